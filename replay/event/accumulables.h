/* The "Accumulables" of a task or stage. Most of them repeat the task's metrics, and are dropped as they are read. */
#pragma once

#include "schemas/task.h"

#define AG_OWN_ACCUMULATOR "internal.metrics."

#define AG_ACCUMULABLE_FIELDS(X)        \
    X(id, "ID", i64, AG_REQUIRED)       \
    X(name, "Name", text, 0)            \
    X(update, "Update", text, 0)        \
    X(value, "Value", text, 0)          \
    X(is_internal, "Internal", flag, 0) \
    X(metadata, "Metadata", text, 0)
AG_DECLARE(accumulable, AG_ACCUMULABLE_FIELDS);

typedef struct {
    int64_t id, value;
} ag_metric_update;
AG_DECLARE_LIST(metric_update);

typedef struct {
    ag_accumulator_list shown;     /* those that Spark's routes show */
    ag_metric_update_list updates; /* those that may be SQL metrics */
} ag_accumulables;
extern const ag_type ag_accumulables_type;

void ag_accumulables_add(ag_accumulables *all, const ag_accumulable *one, ag_arena *arena);
