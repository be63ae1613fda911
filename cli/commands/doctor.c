#include "cli/command.h"

const ag_command ag_doctor_command = {.name = "doctor", .operands = "", .summary = ""};
