/* What a program's actions did to the world outside it. An action is a query, or a job outside any query. */
#pragma once

#include "insight/core/app_reader.h"

typedef enum { AG_EFFECT_NONE, AG_EFFECT_WRITE, AG_EFFECT_CLEANUP } ag_effect_kind;

typedef struct {
    ag_effect_kind kind;
    ag_str target; /* The path or table of a write, where its plan names one. */
} ag_effect;

/* Goes by the query if there is one, and else by the job. Either id may be AG_NONE. */
ag_effect ag_effect_of(const ag_app_reader *app, int64_t query, int64_t job);

typedef struct {
    bool is_small; /* If not, the other fields count only a part. */
    int64_t actions, writes, cleanups;
    int64_t rows;       /* The most that one stage read or wrote. */
    bool repeats_write; /* One of them has the given target. */
} ag_later_work;

/* Sums up the actions that started after a time. It stops as soon as they are more than a program's last words. */
ag_later_work ag_work_after(const ag_app_reader *app, int64_t time, ag_str target);

/* Whether a write had succeeded by then. */
bool ag_has_output(const ag_app_reader *app, int64_t time);
