#include "insight/plan/tables.h"

#include "insight/core/executions.h"
#include "insight/plan/datasets.h"

enum { LISTED_QUERIES = 10 };

static void add_to(int64_t *sum, int64_t more)
{
    if (more != AG_NONE && __builtin_add_overflow(ag_or(*sum, 0), more, sum))
        *sum = INT64_MAX;
}

static void merge_use(ag_table_use *use, const ag_table_use *more, ag_arena *arena)
{
    if (!use->dataset.table.ptr)
        use->dataset.table = ag_arena_str(arena, more->dataset.table);
    use->operators += more->operators;
    add_to(&use->rows, more->rows);
    add_to(&use->bytes, more->bytes);
    add_to(&use->files, more->files);
    AG_EACH (id, more->sql_ids)
        if (use->sql_ids.count < LISTED_QUERIES &&
            !(use->sql_ids.count && use->sql_ids.items[use->sql_ids.count - 1] == *id))
            AG_APPEND(arena, use->sql_ids, *id);
}

static void add_use(ag_table_adder *adder, const ag_table_use *more, ag_str key)
{
    ag_map *places = &adder->places[more->access];
    ag_map_entry *entry = ag_map_find(places, key);
    if (!entry) {
        entry = ag_map_put(places, ag_arena_str(adder->arena, key));
        entry->number = (int64_t)adder->uses.count;
        ag_table_use first = {AG_NO_STR, more->access, more->dataset, 0, AG_NONE, AG_NONE, AG_NONE};
        ag_value_own(&ag_dataset_type, &first.dataset, adder->arena);
        AG_APPEND(adder->arena, adder->uses, first);
    }
    AG_ASSERT(adder->uses.items);
    merge_use(&adder->uses.items[entry->number], more, adder->arena);
}

void ag_add_tables(ag_table_adder *adder, const ag_plan *plan, bool has_failed)
{
    int64_t sql_id = plan->sql_id;
    AG_EACH (op, *plan) {
        const ag_dataset *dataset = &op->facts.dataset;
        bool writes = op->facts.kind == AG_OP_WRITE;
        if (!ag_dataset_name(dataset).ptr || (writes && has_failed))
            continue;
        ag_table_use use = {AG_NO_STR,         writes ? AG_ACCESS_WRITE : AG_ACCESS_READ,
                            *dataset,          1,
                            op->work.rows_out, op->work.bytes,
                            op->work.files,    {&sql_id, 1}};
        add_use(adder, &use, ag_str_or(dataset->path, dataset->table));
    }
}

static int compare_uses(const void *left, const void *right)
{
    const ag_table_use *a = left, *b = right;
    return a->access != b->access ? AG_COMPARE(b->access, a->access) : ag_str_compare(a->name, b->name);
}

static void free_places(ag_table_adder *adder)
{
    for (size_t i = 0; i < AG_COUNT(adder->places); i++)
        ag_map_free(&adder->places[i]);
}

/* One plan may name a table and another only its path. A pruned scan names the table with a partition's path. */
ag_table_use_list ag_finish_tables(ag_table_adder *adder)
{
    ag_table_adder named = {adder->arena};
    AG_EACH (use, adder->uses) {
        const ag_map_entry *other =
            use->dataset.path.ptr ? ag_map_find(&adder->places[!use->access], use->dataset.path) : NULL;
        if (other && !use->dataset.table.ptr)
            use->dataset.table = adder->uses.items[other->number].dataset.table;
        add_use(&named, use, ag_dataset_name(&use->dataset));
    }
    AG_EACH (use, named.uses) {
        use->name = ag_dataset_name(&use->dataset);
        ag_sort_distinct(&use->sql_ids);
    }
    AG_SORT(named.uses, compare_uses);
    free_places(adder);
    free_places(&named);
    return named.uses;
}

ag_table_use_list ag_tables_of_plan(const ag_plan *plan, bool has_failed, ag_arena *arena)
{
    ag_table_adder adder = {arena};
    ag_add_tables(&adder, plan, has_failed);
    return ag_finish_tables(&adder);
}

static void add_query(const ag_execution *execution, const ag_plan *plan, void *adder)
{
    ag_add_tables(adder, plan, ag_execution_status(execution) == AG_SQL_FAILED);
}

ag_table_use_list ag_tables_of_run(const ag_app_reader *app)
{
    ag_table_adder adder = {app->reader->arena};
    ag_visit_plans(app->reader, add_query, &adder);
    return ag_finish_tables(&adder);
}
