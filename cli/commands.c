/* The commands, in the order in which --help shows them. */
#include "cli/command.h"

/* clang-format off */
#define COMMANDS(X) \
    X(ag_serve_command) \
    X(ag_config_command) \
    X(ag_get_command) \
    X(ag_diagnose_command) \
    X(ag_compare_command) \
    X(ag_fleet_command) \
    X(ag_export_command) \
    X(ag_reindex_command) \
    X(ag_savepoint_command) \
    X(ag_store_command)
/* clang-format on */

#define AS_DECLARATION(command) extern const ag_command command;
COMMANDS(AS_DECLARATION)

#define AS_ITEM(command) &(command),
const ag_command *const ag_commands[] = {COMMANDS(AS_ITEM) NULL};
