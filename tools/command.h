/* A subcommand and its options, as rows from which both parsing and --help follow. main.c lists the commands. */
#pragma once

#include "base/error.h"

typedef struct {
    const char **items;
    size_t count;
} ag_words;

/* Each kind is stored in a member of the type beside it. */
typedef enum {
    AG_OPTION_FLAG,     /* bool */
    AG_OPTION_TEXT,     /* const char * */
    AG_OPTION_TEXTS,    /* ag_words: the option may repeat */
    AG_OPTION_NUMBER,   /* int64_t, from 0 */
    AG_OPTION_SIZE,     /* int64_t bytes: 4096, 512M, 10G */
    AG_OPTION_DURATION, /* int64_t milliseconds: 500ms, 30s, 5m, 2h, 7d */
    AG_OPTION_TIME,     /* int64_t milliseconds since 1970: a date, or a duration that counts back from now */
} ag_option_kind;

typedef struct {
    const char *name; /* without the dashes */
    ag_option_kind kind;
    size_t offset;          /* of its member, in the group's struct */
    const char *value_name; /* in --help: "DIR" */
    const char *fallback;   /* as a user would type it; NULL leaves the member zero */
    const char *help;
    int64_t most; /* of a number; 0: no bound */
} ag_option;

typedef struct {
    const ag_option *rows; /* ends with a zeroed row */
    size_t offset;         /* of the group's struct, in the command's settings */
} ag_option_group;

typedef struct {
    const char *name;
    const char *operands; /* in --help: "DIR..." */
    const char *summary;
    size_t fewest_operands, most_operands;
    size_t settings_size;
    ag_option_group groups[4];

    /* On false, main prints the message and exits with 1, or with 2 if the code is AG_BAD_REQUEST. */
    bool (*run)(void *settings, ag_words operands, ag_error *err);
} ag_command;

/* Parses the words after the command's name, which is argv[0], and runs the command or prints its help. */
bool ag_command_run(const ag_command *command, int argc, char **argv, ag_error *err);

/* The options of every command that scans log directories, and those that only a server has. The struct of both groups
 * is an ag_catalog_options. */
extern const ag_option ag_catalog_option_rows[], ag_serving_option_rows[];

extern const ag_command ag_serve_command, ag_get_command, ag_reindex_command, ag_store_command;
