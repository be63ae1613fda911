/* What --help prints. */
#pragma once

#include <stdio.h>

#include "cli/command.h"

void ag_print_overview(FILE *out);
void ag_print_help(const ag_command *command, const ag_invocation *defaults);
