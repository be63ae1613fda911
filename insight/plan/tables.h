/* Sums up the tables and paths that plans read and wrote. */
#pragma once

#include "base/map.h"
#include "insight/plan/plan.h"

/* Set the arena, which holds the result, and zero the rest. */
typedef struct {
    ag_arena *arena;
    ag_table_use_list uses;
    ag_map places[AG_ACCESS_WRITE + 1]; /* These give a use's place in the list, by its path or else its table. */
} ag_table_adder;

/* A write counts only if its query has not failed. */
void ag_add_tables(ag_table_adder *adder, const ag_plan *plan, bool has_failed);

/* Frees the adder. Lists the writes first, and then by name. */
ag_table_use_list ag_finish_tables(ag_table_adder *adder);

/* Both read every plan that they are about. */
ag_table_use_list ag_tables_of_run(const ag_app_reader *app);
ag_table_use_list ag_tables_of_plan(const ag_plan *plan, bool has_failed, ag_arena *arena);
