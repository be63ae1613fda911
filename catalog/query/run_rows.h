/* The columns that come from the listing. */
#pragma once

#include "catalog/query/statement.h"

typedef struct {
    ag_statement *statement;
    const ag_owner *owner;
    const ag_listed_log *log; /* This is the owner's newest attempt. */
    ag_str bytes;
    ag_arena *arena;
} ag_part_input;

/* Some columns of a table, which are worked out together. */
typedef struct {
    const ag_type *type;
    const char *const *notes;
    /* Its texts are not masked yet. This is NULL for a part that is decoded, whose texts are. */
    void (*fill)(const ag_part_input *in, void *row);
    bool is_of_row; /* It differs from row to row, and not only from run to run. */
} ag_row_part;

extern const ag_row_part ag_key_part, ag_names_part, ag_team_part, ag_standing_part, ag_cause_part, ag_log_part,
    ag_hours_part, ag_totals_part, ag_saving_part;
