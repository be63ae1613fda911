/* Says what differed in a run, as far as the summaries show it. A comparison of the two stores shows more. */
#include "catalog/news/rules.h"
#include "insight/compare/incidental.h"
#include "insight/compare/noise.h"
#include "schemas/fleet.h"

enum { MAX_LISTED = 10, SEARCHED_RUNS = 100 };
static const double min_ratio = 1.25;

typedef struct {
    const ag_listed_log *log;
    ag_run_totals totals;
    int64_t core_time;
    ag_str rows[AG_DETAIL_TABLE_COUNT];
    ag_text_map settings[AG_SET_BY_COMMAND + 1]; /* Each is sorted, and has a name once. */
    ag_run_ids ids;
} side;

typedef struct {
    side before, after;
    side *earlier; /* What differs between this run and `before` too differs on every run. It may be NULL. */
    ag_news_differences *found;
    ag_arena *arena, scratch;
} comparer;

/* A session may give a setting several values, of which its last counts. */
static void read_settings(side *run, ag_arena *arena)
{
    ag_map places[AG_COUNT(run->settings)] = {0};
    ag_setting_row row;
    for (ag_str *rows = run->rows + AG_SETTING_ROWS; rows < run->rows + AG_DETAIL_TABLE_COUNT; rows++)
        while (ag_rows_read(rows, &ag_setting_row_type, &row)) {
            ag_text_map *settings = &run->settings[row.source];
            ag_map_entry *place = ag_map_put(&places[row.source], row.name);
            if (!place->number) {
                AG_APPEND(arena, *settings, (ag_text_entry){row.name});
                place->number = (int64_t)settings->count;
            }
            AG_ASSERT(settings->items);
            settings->items[place->number - 1].value = row.value;
        }
    for (size_t i = 0; i < AG_COUNT(places); i++) {
        AG_SORT(run->settings[i], ag_compare_strs);
        ag_map_free(&places[i]);
    }
}

static side read_side(ag_survey *survey, const ag_listed_log *log, ag_arena *arena)
{
    side run = {log};
    ag_value_decode(&ag_run_totals_type, &run.totals, log->totals, NULL);
    ag_usage usage;
    run.core_time =
        ag_value_decode(&ag_usage_type, &usage, log->usage, arena) && usage.cores ? usage.cores->held : AG_NONE;
    for (ag_detail_table table = 0; table < AG_DETAIL_TABLE_COUNT; table++)
        if (table != AG_STAGE_ROWS && table != AG_QUERY_ROWS) /* These may be large, and are not compared. */
            run.rows[table] = ag_arena_str(arena, ag_details_read(&survey->details, log, table));
    read_settings(&run, arena);
    run.ids =
        ag_run_ids_of(&(ag_run){log->head.app_id, .start_time = log->head.start_time}, run.settings[AG_SET_AT_START]);
    return run;
}

/* Whether a list that has `count` items takes one more. If not, that is counted. */
static bool has_room(const comparer *both, size_t count)
{
    both->found->omitted += count >= MAX_LISTED;
    return count < MAX_LISTED;
}

/* ---- settings ---- */

static bool differ(ag_str a, ag_str b)
{
    return !a.ptr != !b.ptr || !ag_str_eq(a, b);
}

static void add_difference(const comparer *both, ag_difference difference)
{
    if (differ(difference.before, difference.after) && has_room(both, both->found->settings.count)) {
        ag_value_own(&ag_difference_type, &difference, both->arena);
        AG_APPEND(both->arena, both->found->settings, difference);
    }
}

static ag_str find_setting(ag_text_map settings, ag_str name)
{
    const ag_text_entry *entry =
        settings.count ? bsearch(&name, settings.items, settings.count, sizeof *entry, ag_compare_strs) : NULL;
    return entry ? entry->value : AG_NO_STR;
}

static ag_str value_of(const side *run, ag_setting_source source, ag_str name)
{
    ag_str value = find_setting(run->settings[source], name);
    return source == AG_SET_IN_SESSION ? ag_str_or(value, find_setting(run->settings[AG_SET_AT_START], name)) : value;
}

/* Gives the text with its digits left out, so that the dates of two runs look the same. */
static ag_str without_digits(ag_str text, ag_arena *arena)
{
    char *kept = ag_arena_take(arena, text.len);
    size_t length = 0;
    for (size_t i = 0; i < text.len; i++)
        if (!ag_is_digit(text.ptr[i]))
            kept[length++] = text.ptr[i];
    return (ag_str){kept, length};
}

static bool always_differs(comparer *both, ag_setting_source source, const ag_difference *difference)
{
    ag_str earlier = both->earlier ? value_of(both->earlier, source, difference->name) : AG_NO_STR;
    if (!earlier.ptr || !difference->before.ptr || !difference->after.ptr || !differ(earlier, difference->before) ||
        !differ(earlier, difference->after))
        return false;
    /* New arguments are worth knowing, although the date among them changes every time. */
    ag_arena *scratch = &both->scratch;
    return source != AG_SET_BY_COMMAND ||
           ag_str_eq(without_digits(difference->before, scratch), without_digits(difference->after, scratch));
}

static void compare_setting(comparer *both, ag_setting_source source, ag_str name)
{
    static const ag_setting_section sections[] = {[AG_SET_AT_START] = AG_SECTION_SPARK,
                                                  [AG_SET_IN_SESSION] = AG_SECTION_SESSION,
                                                  [AG_SET_BY_COMMAND] = AG_SECTION_COMMAND};
    ag_difference difference = {name, sections[source], value_of(&both->before, source, name),
                                value_of(&both->after, source, name)};
    if (differ(difference.before, difference.after) && !always_differs(both, source, &difference) &&
        !ag_is_incidental(&difference, &both->before.ids, &both->after.ids))
        add_difference(both, difference);
}

static void compare_settings(comparer *both)
{
    const side *before = &both->before, *after = &both->after;
    add_difference(both, (ag_difference){AG_STR("Spark"), AG_SECTION_RUNTIME, before->log->head.spark_version,
                                         after->log->head.spark_version});
    add_difference(both, (ag_difference){AG_STR("Java"), AG_SECTION_RUNTIME, before->totals.java_version,
                                         after->totals.java_version});
    add_difference(both, (ag_difference){AG_STR("Scala"), AG_SECTION_RUNTIME, before->totals.scala_version,
                                         after->totals.scala_version});
    for (ag_setting_source source = 0; source < AG_COUNT(after->settings); source++) {
        AG_EACH (setting, after->settings[source])
            compare_setting(both, source, setting->key);
        AG_EACH (setting, before->settings[source])
            if (!find_setting(after->settings[source], setting->key).ptr)
                compare_setting(both, source, setting->key);
    }
}

/* ---- what the runs did ---- */

/* A run that failed did less of everything, and had failed tasks, which says nothing. */
static void compare_totals(const comparer *both, bool has_failed)
{
    const ag_work_row *was = &both->before.totals.work, *is = &both->after.totals.work;
    const struct {
        ag_quantity quantity;
        int64_t before, after;
    } totals[] = {{AG_QUANTITY_INPUT, was->input_bytes, is->input_bytes},
                  {AG_QUANTITY_OUTPUT, was->output_bytes, is->output_bytes},
                  {AG_QUANTITY_SHUFFLE_WRITE, was->shuffle_write_bytes, is->shuffle_write_bytes},
                  {AG_QUANTITY_DISK_SPILL, was->disk_spilled_bytes, is->disk_spilled_bytes},
                  {AG_QUANTITY_TASK_TIME, was->task_time, is->task_time},
                  {AG_QUANTITY_GC_TIME, was->gc_time, is->gc_time},
                  {AG_QUANTITY_FAILED_TASKS, was->failed_tasks, has_failed ? 0 : is->failed_tasks},
                  {AG_QUANTITY_EXECUTORS, both->before.totals.executors, both->after.totals.executors},
                  {AG_QUANTITY_CORE_TIME, both->before.core_time, both->after.core_time}};
    for (size_t i = 0; i < AG_COUNT(totals); i++) {
        int64_t before = totals[i].before, after = totals[i].after;
        ag_change change = ag_judge_total(totals[i].quantity, before, after);
        if (before != AG_NONE && after != AG_NONE && change.is_above_noise &&
            (double)AG_MAX(before, after) >= min_ratio * (double)AG_MIN(before, after) &&
            (!has_failed || after > before))
            AG_APPEND(both->arena, both->found->changes, change);
    }
}

static bool shapes_plan(ag_operator_kind kind)
{
    return kind == AG_OP_JOIN || kind == AG_OP_SHUFFLE || kind == AG_OP_PYTHON || kind == AG_OP_WINDOW ||
           kind == AG_OP_CACHE_SCAN || kind == AG_OP_GENERATE;
}

static void count_operators(comparer *both, const side *run, ag_map *counts)
{
    ag_str rows = run->rows[AG_OPERATOR_ROWS];
    for (ag_operator_row row; ag_rows_read(&rows, &ag_operator_row_type, &row);) {
        if (!shapes_plan(row.kind))
            continue;
        ag_map_entry *entry = ag_map_put(counts, row.name);
        if (!entry->value)
            *(ag_operator_change *)(entry->value = AG_ARENA_NEW(&both->scratch, ag_operator_change, 1)) =
                (ag_operator_change){ag_arena_str(both->arena, row.name)};
        ag_operator_change *change = entry->value;
        *(run == &both->before ? &change->before : &change->after) += row.occurrences;
    }
}

static void compare_operators(comparer *both, bool has_failed)
{
    ag_map counts = {0};
    count_operators(both, &both->before, &counts);
    count_operators(both, &both->after, &counts);
    ag_operator_change_list *changes = &both->found->operators;
    AG_MAP_EACH (entry, &counts) {
        const ag_operator_change *change = entry->value;
        if (has_failed ? change->after > change->before : change->after != change->before)
            AG_APPEND(both->arena, *changes, *change);
    }
    ag_map_free(&counts);
    AG_SORT(*changes, ag_compare_strs);
    both->found->omitted += (int64_t)(changes->count - AG_MIN(changes->count, (size_t)MAX_LISTED));
    changes->count = AG_MIN(changes->count, (size_t)MAX_LISTED);
}

static bool is_new_table(comparer *both, ag_map *known, const ag_table_row *row)
{
    return !ag_map_put_id(known, (int64_t)ag_stable_hash(without_digits(row->name, &both->scratch), row->access))
                ->number++;
}

static void find_new_tables(comparer *both)
{
    ag_map known = {0};
    ag_table_row row;
    for (ag_str rows = both->before.rows[AG_TABLE_ROWS]; ag_rows_read(&rows, &ag_table_row_type, &row);)
        is_new_table(both, &known, &row);
    for (ag_str rows = both->after.rows[AG_TABLE_ROWS]; ag_rows_read(&rows, &ag_table_row_type, &row);)
        if (is_new_table(both, &known, &row) && has_room(both, both->found->new_tables.count))
            AG_APPEND(both->arena, both->found->new_tables, ag_arena_str(both->arena, row.name));
    ag_map_free(&known);
}

static void find_new_findings(const comparer *both, bool has_failed)
{
    bool is_known[AG_FINDING_KINDS] = {[AG_FINDING_WASTED_WORK] = has_failed};
    ag_finding_row row;
    for (ag_str rows = both->before.rows[AG_FINDING_ROWS]; ag_rows_read(&rows, &ag_finding_row_type, &row);)
        is_known[row.kind] = true;
    for (ag_str rows = both->after.rows[AG_FINDING_ROWS]; ag_rows_read(&rows, &ag_finding_row_type, &row);) {
        if (!is_known[row.kind] && has_room(both, both->found->new_findings.count))
            AG_APPEND(both->arena, both->found->new_findings, ag_arena_str(both->arena, row.statement));
        is_known[row.kind] = true;
    }
}

/* Gives the place of the last good run with details before this place, or SIZE_MAX. */
static size_t good_run_before(ag_survey *survey, const ag_job_history *job, size_t place)
{
    for (size_t i = place; i-- > 0 && place - i <= SEARCHED_RUNS;)
        if (job->items[i]->app->logs[0]->details_id && ag_judged(survey, job->items[i])->is_good)
            return i;
    return SIZE_MAX;
}

void ag_add_differences(ag_survey *survey, ag_news_draft *draft)
{
    const ag_job_history *job = draft->first->job;
    size_t place = job ? job->count - 1 : 0;
    while (job && job->items[place] != draft->first)
        place--;
    size_t before = job ? good_run_before(survey, job, place) : SIZE_MAX;
    if (before == SIZE_MAX || !draft->first_attempt->details_id) {
        draft->item.note = !job ? AG_STR("The run belongs to no job, so there is none to compare it with.")
                           : before == SIZE_MAX
                               ? AG_STR("Its job has no summarised good run before it to compare it with.")
                               : AG_STR("The run has no summary yet, so it cannot be compared.");
        return;
    }
    comparer both = {.found = draft->item.differences = AG_ARENA_NEW(survey->arena, ag_news_differences, 1),
                     survey->arena};
    both.before = read_side(survey, job->items[before]->app->logs[0], &both.scratch);
    both.after = read_side(survey, draft->first_attempt, &both.scratch);
    size_t earlier = good_run_before(survey, job, before);
    if (earlier != SIZE_MAX)
        *(both.earlier = AG_ARENA_NEW(&both.scratch, side, 1)) =
            read_side(survey, job->items[earlier]->app->logs[0], &both.scratch);
    bool has_failed = ag_judged(survey, draft->first)->has_failed || draft->first_attempt != draft->first->app->logs[0];
    both.found->before = ag_news_run_of(both.before.log);
    compare_settings(&both);
    compare_totals(&both, has_failed);
    compare_operators(&both, has_failed);
    find_new_tables(&both);
    find_new_findings(&both, has_failed);
    ag_arena_free(&both.scratch);
}
