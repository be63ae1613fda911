#include "replay/event/accumulables.h"

AG_DEFINE(accumulable, NULL, AG_ACCUMULABLE_FIELDS);

const ag_type ag_accumulables_type = {AG_KIND_CUSTOM, sizeof(ag_accumulables)};

void ag_accumulables_add(ag_accumulables *all, const ag_accumulable *one, ag_arena *arena)
{
    int64_t value;
    if (!one->is_internal && !ag_str_is(one->metadata, "sql"))
        AG_APPEND(arena, all->shown, (ag_accumulator){one->id, one->name, one->update, one->value});
    if (!ag_str_starts(one->name, AG_OWN_ACCUMULATOR) && ag_str_to_i64(one->update, &value))
        AG_APPEND(arena, all->updates, (ag_metric_update){one->id, value});
}
