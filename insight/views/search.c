#include "insight/views/search.h"

#include <ctype.h>

#include "insight/core/executors.h"
#include "insight/core/items.h"
#include "insight/views/task_filter.h"

enum { LEAD_IN = 80 }; /* An excerpt starts at most this many bytes before the match. */
enum { CHECKED_EVERY = 256 };

typedef struct {
    const ag_app_reader *app;
    ag_arena *arena;
    ag_text_query query;
    int64_t limit;
    const ag_item_kind *kind;
    ag_i64_map totals;
    ag_match_list by_id, by_text;
} search;

static ag_str excerpt_of(ag_str whole, const ag_text_query *query)
{
    const char *found = ag_str_find_nocase(whole, query->text);
    found = found ? found : ag_str_find_nocase(whole, query->words[0]);
    size_t place = found ? (size_t)(found - whole.ptr) : 0, start = place;
    while (start && place - start < LEAD_IN && whole.ptr[start - 1] != '\n')
        start--;
    while (start && start < place && !isspace((unsigned char)whole.ptr[start - 1])) /* Skip a cut word. */
        start++;
    return ag_headline(ag_str_from(whole, start));
}

/* Counts a match. Returns it for the caller to fill in its ids, or NULL if its kind has reached the limit. */
static ag_match *add_match(search *s, ag_match_kind kind, ag_text_entry field)
{
    bool is_by_id = ag_str_is(field.key, "id");
    if (s->totals.items[kind].value++ >= s->limit && !is_by_id)
        return NULL;
    ag_match_list *list = is_by_id ? &s->by_id : &s->by_text;
    ag_match match;
    ag_record_init(&ag_match_type, &match);
    match.kind = kind;
    match.field = field.key;
    match.excerpt = ag_arena_str(s->arena, is_by_id ? ag_headline(field.value) : excerpt_of(field.value, &s->query));
    AG_APPEND(s->arena, *list, match);
    return &list->items[list->count - 1];
}

static void search_item(const ag_item_record *record, const ag_item *item, void *context)
{
    search *s = context;
    const ag_text_entry named = {AG_STR("id"), item->title},
                        *field = item->id == ag_wanted_id(&s->query, s->kind->match)
                                     ? &named
                                     : ag_find_text(s->kind->texts_of(s->app, record), &s->query);
    ag_match *match = field ? add_match(s, s->kind->match, *field) : NULL;
    if (!match)
        return;
    *(match->kind == AG_MATCH_JOB   ? &match->job
      : match->kind == AG_MATCH_SQL ? &match->sql_id
                                    : &match->stage) = item->id;
    if (match->kind == AG_MATCH_STAGE)
        match->attempt = item->attempt;
}

static ag_match *add_task(search *s, ag_walk *walk, size_t row, const char *field, int column)
{
    ag_match *match = add_match(s, AG_MATCH_TASK, (ag_text_entry){ag_str_of(field), ag_walk_text(walk, column, row)});
    if (match) {
        match->stage = walk->block.stage;
        match->attempt = walk->block.attempt;
        match->task = AG_CELL(walk, id, row);
        match->count = 1;
    }
    return match;
}

static void search_task_id(search *s)
{
    size_t row;
    ag_walk *walk = ag_walk_begin(s->app, AG_NO_KEY);
    if (ag_walk_to_task(walk, s->query.number, &row))
        add_task(s, walk, row, "id", AG_TEXT_COLUMN(host));
    ag_walk_end(walk);
}

/* A successful task has no error, and the stored sums name every executor, host and locality that one had. */
static bool may_match_successes(const search *s)
{
    bool may_match = false;
    ag_scan *scan = ag_scan_begin(s->app->reader, AG_SUCCESS_SUMS, AG_NO_KEY, AG_ASCENDING);
    for (ag_task_sums sums; !may_match && ag_scan_next(scan, &sums);) {
        AG_EACH (executor, sums.executors)
            may_match |= ag_str_eq(executor->id, s->query.id) || ag_is_in_host(executor->host, s->query.words[0]);
        AG_EACH (locality, sums.localities)
            may_match |= ag_str_contains_nocase(locality->name, s->query.words[0]);
    }
    ag_scan_end(scan);
    return may_match;
}

static void search_task_texts(search *s)
{
    static const char *const fields[AG_COLUMNS] = {[AG_TEXT_COLUMN(executor)] = "executorId",
                                                   [AG_TEXT_COLUMN(host)] = "host",
                                                   [AG_TEXT_COLUMN(locality)] = "locality",
                                                   [AG_TEXT_COLUMN(error)] = "error"};
    ag_match *match = NULL;
    bool has_match = false; /* One match stands for all the tasks of a stage attempt. */
    uint64_t shown = 0;
    int64_t stage = AG_NONE, attempt = AG_NONE;
    ag_walk *walk = (may_match_successes(s) ? ag_walk_begin : ag_walk_begin_unsuccessful)(s->app, AG_NO_KEY);
    while (ag_walk_next(walk)) {
        has_match &= walk->block.stage == stage && walk->block.attempt == attempt;
        stage = walk->block.stage;
        attempt = walk->block.attempt;
        for (size_t row = 0; row < walk->block.rows; row++) {
            int column = ag_task_text_column(walk, row, &s->query);
            if (column && !has_match) {
                match = add_task(s, walk, row, fields[column], column);
                shown = match ? ag_stable_hash(ag_walk_text(walk, column, row), 0) : 0;
            } else if (column && match) {
                match->count++;
                match->is_mixed = match->is_mixed || ag_stable_hash(ag_walk_text(walk, column, row), 0) != shown;
            }
            has_match |= column != 0;
        }
    }
    ag_walk_end(walk);
}

static void search_executors(search *s)
{
    ag_executor_table executors = ag_read_executors(s->app->reader);
    AG_EACH (executor, executors) {
        /* The table is in memory, so no read gives the scheduler its turn. */
        if ((executor - executors.items + 1) % CHECKED_EVERY == 0 && !ag_reader_may_go_on(s->app->reader))
            return;
        ag_text_entry named = {AG_STR("id"), executor->host},
                      texts[] = {{AG_STR("host"), executor->address}, {AG_STR("removeReason"), executor->reason}};
        const ag_text_entry *field = s->query.id_kinds >> AG_MATCH_EXECUTOR & 1 && ag_str_eq(executor->id, s->query.id)
                                         ? &named
                                         : ag_find_text((ag_text_map){texts, AG_COUNT(texts)}, &s->query);
        ag_match *match = field ? add_match(s, AG_MATCH_EXECUTOR, *field) : NULL;
        if (match)
            match->executor = executor->id;
    }
}

ag_matches ag_search_app(const ag_app_reader *app, ag_str text, int64_t limit)
{
    static const ag_item_kind *const kinds[] = {&ag_stage_items, &ag_job_items, &ag_sql_items};
    ag_arena *arena = app->reader->arena;
    search s = {app, arena, ag_text_query_of(text), limit, .totals = ag_zero_counts(&ag_match_kind_type, arena)};
    if (!s.query.count)
        return (ag_matches){s.totals};
    if (ag_wanted_id(&s.query, AG_MATCH_TASK) != AG_NONE)
        search_task_id(&s);
    else
        search_task_texts(&s);
    for (size_t i = 0; i < AG_COUNT(kinds); i++)
        ag_items_search(app, s.kind = kinds[i], &s.query, search_item, &s);
    search_executors(&s);
    AG_EACH (match, s.by_text)
        AG_APPEND(arena, s.by_id, *match);
    return (ag_matches){s.totals, s.by_id};
}
