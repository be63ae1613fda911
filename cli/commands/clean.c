#include "cli/command.h"

const ag_command ag_clean_command = {.name = "clean", .operands = "", .summary = ""};
