#include "insight/plan/lineage.h"

#include <inttypes.h>

#include "base/clock.h"
#include "insight/plan/tables.h"

#define PRODUCER AG_STR("urn:afterglow")
#define SPEC "https://openlineage.io/spec/"

/* OpenLineage splits a URL after its authority, and calls the local file system "file". */
static ag_lineage_dataset dataset_of(const ag_table_use *use, ag_str space)
{
    ag_str path = use->dataset.path;
    const char *colon = path.len ? memchr(path.ptr, ':', path.len) : NULL;
    if (!colon)
        return (ag_lineage_dataset){space, use->name};
    ag_str scheme = ag_str_head(path, (size_t)(colon - path.ptr)), rest = ag_str_from(path, scheme.len + 1);
    if (!ag_str_starts(rest, "//"))
        return (ag_lineage_dataset){scheme, rest};
    ag_str name = ag_str_from(rest, 2), authority = AG_NO_STR;
    ag_str_split(&name, '/', &authority);
    size_t length = scheme.len + strlen("://") + authority.len;
    bool is_bucket = !ag_str_ends(scheme, "hdfs") && !ag_str_is(scheme, "file") && !ag_str_is(scheme, "viewfs");
    return (ag_lineage_dataset){authority.len ? ag_str_head(path, length) : scheme, !name.len ? AG_STR("/")
                                                                                    : is_bucket
                                                                                        ? name
                                                                                        : ag_str_from(path, length)};
}

static ag_statistics_facet_map statistics_of(const ag_table_use *use, ag_arena *arena)
{
    bool writes = use->access == AG_ACCESS_WRITE;
    ag_str schema =
        writes
            ? AG_STR(SPEC
                     "facets/1-0-2/OutputStatisticsOutputDatasetFacet.json#/$defs/OutputStatisticsOutputDatasetFacet")
            : AG_STR(SPEC "facets/1-0-0/InputStatisticsInputDatasetFacet.json#/$defs/InputStatisticsInputDatasetFacet");
    ag_statistics_facet_map facets = {0};
    if (use->rows != AG_NONE || use->bytes != AG_NONE)
        AG_APPEND(arena, facets,
                  (ag_statistics_facet_entry){writes ? AG_STR("outputStatistics") : AG_STR("inputStatistics"),
                                              {{PRODUCER, schema}, use->rows, use->bytes, use->files}});
    return facets;
}

static void add_datasets(ag_lineage_event *event, ag_table_use_list uses, bool has_ended, ag_arena *arena)
{
    AG_EACH (use, uses) {
        ag_lineage_dataset dataset = dataset_of(use, event->job.space);
        if (ag_str_starts(dataset.space, "s3a://") || ag_str_starts(dataset.space, "s3n://"))
            dataset.space = ag_arena_printf(arena, "s3%.*s", AG_FMT(ag_str_from(dataset.space, strlen("s3a"))));
        bool writes = use->access == AG_ACCESS_WRITE;
        if (has_ended)
            *(writes ? &dataset.output_facets : &dataset.input_facets) = statistics_of(use, arena);
        ag_lineage_dataset_list *list = writes ? &event->outputs : &event->inputs;
        AG_APPEND(arena, *list, dataset);
    }
}

/* This is a UUID of version 7: the query's start, and then a hash of its ids. */
static ag_str run_id_of(const ag_log_head *head, const ag_execution *query, ag_arena *arena)
{
    uint64_t low = ag_stable_hash(head->attempt_id, ag_stable_hash(head->app_id, (uint64_t)query->id));
    uint64_t time = (uint64_t)query->submission_time;
    return ag_arena_printf(arena, "%08" PRIx64 "-%04" PRIx64 "-7%03" PRIx64 "-%04" PRIx64 "-%012" PRIx64,
                           time >> 16 & UINT32_MAX, time & UINT16_MAX, (uint64_t)query->id & 0xFFF, 0x8000 | low >> 50,
                           low & 0xFFFFFFFFFFFF);
}

static ag_str time_text(int64_t time, ag_arena *arena)
{
    char date[AG_DATE_SIZE];
    ag_str text = {date, ag_date_format(date, time)};
    return ag_arena_printf(arena, "%.*sZ", AG_FMT(ag_str_head(text, text.len - strlen("GMT"))));
}

typedef struct {
    const ag_log_head *head;
    ag_str space;
    ag_arena *arena;
    ag_lineage_event_list events;
} teller;

/* Queries that write the same table in runs of the same name are one job. */
static void tell_query(const ag_execution *query, const ag_plan *plan, void *context)
{
    teller *t = context;
    ag_sql_status status = ag_execution_status(query);
    ag_table_use_list uses = ag_tables_of_plan(plan, status == AG_SQL_FAILED, t->arena);
    if (!uses.count || query->submission_time < 0)
        return;
    ag_str name = ag_arena_printf(t->arena, "%.*s.%s.%.*s", AG_FMT(t->head->name),
                                  ag_table_access_type.names[uses.items->access], AG_FMT(uses.items->name));
    ag_lineage_event start = {AG_STR("START"),
                              time_text(query->submission_time, t->arena),
                              PRODUCER,
                              AG_STR(SPEC "2-0-2/OpenLineage.json#/$defs/RunEvent"),
                              {run_id_of(t->head, query, t->arena)},
                              {t->space, name}},
                     end = start;
    add_datasets(&start, uses, false, t->arena);
    AG_APPEND(t->arena, t->events, start);
    if (query->completion_time == AG_NONE)
        return;
    end.type = status == AG_SQL_FAILED ? AG_STR("FAIL") : AG_STR("COMPLETE");
    end.time = time_text(query->completion_time, t->arena);
    add_datasets(&end, uses, true, t->arena);
    AG_APPEND(t->arena, t->events, end);
}

ag_lineage_event_list ag_lineage_of_run(const ag_app_reader *app, ag_str space)
{
    teller t = {&ag_store_meta_of(app->reader->store)->head, space, app->reader->arena};
    ag_visit_plans(app->reader, tell_query, &t);
    return t.events;
}
