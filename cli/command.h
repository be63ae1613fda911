/* A subcommand and its options, as rows from which parsing, --help, the manual and completion all follow. */
#pragma once

#include "cli/options/option.h"

typedef struct ag_command ag_command;

struct ag_command {
    const char *name;
    const char *operands; /* in --help: "DIR..." */
    const char *summary;
    size_t min_operands, max_operands;
    bool takes_log_directories; /* Without any, it takes the directory that Spark's settings name. */
    bool takes_logs;            /* They may be on a server, so it has the options of cli/options/server.h. */
    bool takes_server;          /* It has those options but for --wait, and with --server it needs no operand. */
    size_t leading_operands;    /* So many operands come before the directories. */
    size_t settings_size;
    ag_option_group groups[12];

    /* On false, main prints the message and exits with 1, or with 2 if the code is AG_BAD_REQUEST. */
    bool (*run)(void *settings, ag_words operands, ag_error *err);

    /* Optional: finds what would stop `run` at its start, and fills in defaults, without starting anything. */
    bool (*check)(void *settings, ag_words operands, ag_arena *arena, ag_error *err);

    /* A command about another has these two in place of its own options and `run`. */
    const ag_command *subject;
    bool (*inspect)(const ag_invocation *invocation, ag_error *err);

    bool reports_ignored_settings; /* It warns of each Spark setting that has no effect. */
};

enum { AG_EXIT_CHECK_FAILED = 3 };

/* The program's status if `run` returns true. A command whose answer is "no" sets it. */
extern int ag_exit_status;

/* Parses the words after the command's name, which is argv[0], and runs the command or prints its help. */
bool ag_command_run(const ag_command *command, int argc, char **argv, ag_error *err);
