/* The value that a setting had in a run, and changes to it. */
#pragma once

#include "insight/core/settings.h"
#include "insight/findings/draft.h"

typedef struct {
    ag_str value; /* It is absent if the run's Spark has no such setting, or no default for it. */
    bool is_default;
} ag_setting;

/* A query may have changed the run's value. `sql_id` may be AG_NONE. */
ag_setting ag_setting_in(const ag_run_stats *stats, int64_t sql_id, const char *name);

bool ag_setting_is(const ag_run_stats *stats, const char *name, const char *value);
bool ag_setting_has_number(const ag_run_stats *stats, int64_t sql_id, const char *name, int64_t number);

/* Each adds a change to the finding, and gives it as words for the next step, such as "a.b=8 (now 200)". */
const char *ag_propose_setting(ag_draft *draft, int64_t sql_id, const char *name, const char *format, ...) AG_PRINTF(4);
const char *ag_propose_code(ag_draft *draft, const char *current, const char *format, ...) AG_PRINTF(3);
