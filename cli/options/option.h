/* An option as a row, and how a text becomes its value. */
#pragma once

#include "base/properties.h"

typedef struct {
    const char **items;
    size_t count;
} ag_words;

/* Each kind is stored in a member of the type beside it. A Spark setting has Spark's spelling, in brackets. */
typedef enum {
    AG_OPTION_FLAG,     /* bool [true or false] */
    AG_OPTION_TEXT,     /* const char * */
    AG_OPTION_TEXTS,    /* ag_words: the option may repeat [a list with commas] */
    AG_OPTION_NUMBER,   /* int64_t, from 0 */
    AG_OPTION_SIZE,     /* int64_t bytes: 4096, 512M, 10G */
    AG_OPTION_DURATION, /* int64_t milliseconds: 500ms, 30s, 5m, 2h, 7d [seconds if it has no unit] */
    AG_OPTION_TIME,     /* int64_t milliseconds since 1970: a date, or a duration that counts back from now */
} ag_option_kind;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is that in which a row reads best */
typedef struct {
    const char *name; /* without the dashes; NULL if only a setting gives it */
    ag_option_kind kind;
    size_t offset;             /* The value's place in the group's struct. */
    const char *value_name;    /* in --help: "DIR" */
    const char *default_value; /* as a user would type it; NULL leaves the member zero */
    const char *help;
    int64_t max, min;    /* These bound a number. A `max` of 0 is no bound. */
    const char *setting; /* Spark's settings for it, with spaces between. The first that is set counts. */
    bool is_secret;      /* Its value is never shown. */
} ag_option;

typedef struct {
    const ag_option *rows; /* ends with a zeroed row */
    size_t offset;         /* The place of the group's struct in the command's settings. */
} ag_option_group;

/* A row with its place in a command's settings, and what was put there. */
typedef struct {
    const ag_option *row;
    void *member;
    const char *text;           /* as it was given; NULL if it has its default */
    const ag_property *setting; /* NULL unless a setting gave the value. */
} ag_bound_option;

/* The text is NULL for a flag. It must last as long as the settings. */
bool ag_option_set(ag_bound_option *option, const char *text, ag_arena *arena, ag_error *err);

/* Does nothing if the flag was given, or none of the row's settings has a value. */
bool ag_option_set_from(ag_bound_option *option, const ag_properties *settings, ag_arena *arena, ag_error *err);

/* A parsed command line. Spark's settings fill in the options that it does not give. */
typedef struct {
    struct {
        ag_bound_option *items;
        size_t count;
    } options;
    void *settings;
    ag_words operands;
    const ag_property *operand_setting; /* NULL unless a setting gave the operand. */
    ag_arena *arena;
} ag_invocation;

/* The options of every command that scans log directories, of those that also build stores, and of a server alone. The
 * struct of each group is an ag_catalog_options. */
extern const ag_option ag_catalog_option_rows[], ag_building_option_rows[], ag_serving_option_rows[];
