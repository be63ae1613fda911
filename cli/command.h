/* A subcommand and its options, as rows from which parsing, --help, the manual and completion all follow. */
#pragma once

#include "cli/options/option.h"

typedef struct ag_command ag_command;

/* A command line, parsed, with Spark's settings where it was silent. */
typedef struct {
    struct {
        ag_bound_option *items;
        size_t count;
    } options;
    void *settings;
    ag_words operands;
    const ag_property *operand_setting; /* if the operand came from one */
    ag_arena *arena;
} ag_invocation;

struct ag_command {
    const char *name;
    const char *operands; /* in --help: "DIR..." */
    const char *summary;
    size_t fewest_operands, most_operands;
    bool takes_log_directories; /* so without operands, it takes the one that Spark's settings name */
    size_t leading_operands;    /* how many come before those directories */
    size_t settings_size;
    ag_option_group groups[12];

    /* On false, main prints the message and exits with 1, or with 2 if the code is AG_BAD_REQUEST. */
    bool (*run)(void *settings, ag_words operands, ag_error *err);

    /* Optional: finds what would stop `run` at its start, and fills in defaults, without starting anything. */
    bool (*check)(void *settings, ag_words operands, ag_arena *arena, ag_error *err);

    /* A command about another has these two in place of its own options and `run`. */
    const ag_command *subject;
    bool (*inspect)(const ag_invocation *invocation, ag_error *err);

    bool reports_idle_settings; /* says at its start which of Spark's settings have no effect */
};

/* Parses the words after the command's name, which is argv[0], and runs the command or prints its help. */
bool ag_command_run(const ag_command *command, int argc, char **argv, ag_error *err);

/* The command's options at their defaults: its own, and then those of every command. */
ag_invocation ag_command_defaults(const ag_command *command, ag_arena *arena);

/* The options of every command that scans log directories, of those that also build stores, and of a server alone. The
 * struct of each group is an ag_catalog_options. */
extern const ag_option ag_catalog_option_rows[], ag_building_option_rows[], ag_serving_option_rows[];

extern const ag_command *const ag_commands[]; /* ends with NULL */
