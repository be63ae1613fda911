#include "replay/event/event.h"

#include <pthread.h>

#include "base/map.h"

#define AS_NAME(kind, T, name) {name, AG_EVENT_##kind},
static const struct {
    const char *name;
    ag_event_kind kind;
} names[] = {
    AG_EVENTS(AS_NAME)
    /* Other names for the same. */
    {AG_SCHEDULER "NodeExcluded", AG_EVENT_EXCLUDED},
    {AG_SCHEDULER "NodeBlacklisted", AG_EVENT_EXCLUDED},
    {AG_SCHEDULER "ExecutorBlacklisted", AG_EVENT_EXCLUDED},
    {AG_SCHEDULER "NodeUnexcluded", AG_EVENT_UNEXCLUDED},
    {AG_SCHEDULER "NodeUnblacklisted", AG_EVENT_UNEXCLUDED},
    {AG_SCHEDULER "ExecutorUnblacklisted", AG_EVENT_UNEXCLUDED},
    {AG_SCHEDULER "NodeExcludedForStage", AG_EVENT_EXCLUDED_FOR_STAGE},
    {AG_SCHEDULER "NodeBlacklistedForStage", AG_EVENT_EXCLUDED_FOR_STAGE},
    {AG_SCHEDULER "ExecutorBlacklistedForStage", AG_EVENT_EXCLUDED_FOR_STAGE},
    /* Those that change no answer. */
    {"SparkListenerTaskGettingResult", AG_EVENT_UNUSED},
    {"SparkListenerBlockManagerRemoved", AG_EVENT_UNUSED},
    {AG_SCHEDULER "SpeculativeTaskSubmitted", AG_EVENT_UNUSED},
    {AG_SCHEDULER "UnschedulableTaskSetAdded", AG_EVENT_UNUSED},
    {AG_SCHEDULER "UnschedulableTaskSetRemoved", AG_EVENT_UNUSED},
    {AG_CONNECT "ServiceStarted", AG_EVENT_UNUSED},
    {AG_CONNECT "ServiceEnd", AG_EVENT_UNUSED},
};

static ag_map kinds;

static void index_names(void)
{
    for (size_t i = 0; i < AG_COUNT(names); i++)
        ag_map_put(&kinds, ag_str_of(names[i].name))->number = names[i].kind;
}

ag_event_kind ag_event_kind_of(ag_str name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, index_names);
    const ag_map_entry *entry = ag_map_find(&kinds, name);
    if (entry)
        return (ag_event_kind)entry->number;
    return ag_str_starts(name, "org.apache.spark.sql.catalyst.catalog.") ? AG_EVENT_UNUSED : AG_EVENT_UNKNOWN;
}

#define AS_TYPE(kind, T, name) &ag_##T##_type,
const ag_type *ag_every_event(ag_event_kind kind)
{
    static const ag_type *const types[] = {AG_EVENTS(AS_TYPE)};
    return kind < AG_COUNT(types) ? types[kind] : NULL;
}

const ag_field *ag_fill_absent(const ag_type *type, void *record, uint64_t present)
{
    const ag_field *fields = type->fields();
    AG_ASSERT(type->count < 64);
    for (uint64_t absent = ~present & ((1ULL << type->count) - 1); absent; absent &= absent - 1) {
        const ag_field *field = &fields[__builtin_ctzll(absent)];
        void *member = (char *)record + field->offset;
        if (field->flags & AG_REQUIRED)
            return field;
        if (field->type->kind == AG_KIND_STRUCT)
            ag_record_init(field->type, member);
        else if ((field->flags & AG_OPTIONAL) && field->type->kind == AG_KIND_I64)
            *(int64_t *)member = AG_NONE;
    }
    return NULL;
}
