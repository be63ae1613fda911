#include "cli/command.h"

const ag_command ag_query_command = {.name = "query", .operands = "", .summary = ""};
