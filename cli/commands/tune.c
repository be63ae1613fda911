#include "cli/command.h"

const ag_command ag_tune_command = {.name = "tune", .operands = "", .summary = ""};
