#include "insight/views/matches.h"

#include <ctype.h>

#include "insight/core/executors.h"
#include "insight/core/items.h"
#include "insight/views/task_filter.h"

enum { LEAD_IN = 80 }; /* bytes of an excerpt before the text */

typedef struct {
    const ag_app_reader *app;
    ag_arena *arena;
    ag_str text;
    int64_t id, limit;
    const ag_item_kind *kind;
    ag_i64_map totals;
    ag_match_list by_id, by_text;
} search;

static ag_str excerpt_of(ag_str whole, ag_str text)
{
    const char *found = ag_str_find_nocase(whole, text);
    size_t place = found ? (size_t)(found - whole.ptr) : 0, start = place;
    while (start && place - start < LEAD_IN && whole.ptr[start - 1] != '\n')
        start--;
    while (start && start < place && !isspace((unsigned char)whole.ptr[start - 1])) /* not inside a word */
        start++;
    return ag_headline(ag_str_from(whole, start));
}

/* Returns the match, for the caller to say whose it is, unless enough of its kind are shown. */
static ag_match *add_match(search *s, ag_match_kind kind, ag_text_entry holder)
{
    bool is_by_id = ag_str_is(holder.key, "id");
    if (s->totals.items[kind].value++ >= s->limit && !is_by_id)
        return NULL;
    ag_match_list *list = is_by_id ? &s->by_id : &s->by_text;
    ag_match match;
    ag_record_init(&ag_match_type, &match);
    match.kind = kind;
    match.field = holder.key;
    match.excerpt = ag_arena_str(s->arena, is_by_id ? ag_headline(holder.value) : excerpt_of(holder.value, s->text));
    AG_APPEND(s->arena, *list, match);
    return &list->items[list->count - 1];
}

static void search_item(const ag_item_record *record, const ag_item *item, void *context)
{
    search *s = context;
    const ag_text_entry named = {AG_STR("id"), item->title},
                        *holder =
                            item->id == s->id ? &named : ag_text_holder(s->kind->texts_of(s->app, record), s->text);
    ag_match *match = holder ? add_match(s, s->kind->match, *holder) : NULL;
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
    if (ag_walk_to_task(walk, s->id, &row))
        add_task(s, walk, row, "id", AG_TEXT_COLUMN(host));
    ag_walk_end(walk);
}

static void search_task_texts(search *s)
{
    static const char *const fields[AG_COLUMNS] = {[AG_TEXT_COLUMN(executor)] = "executorId",
                                                   [AG_TEXT_COLUMN(host)] = "host",
                                                   [AG_TEXT_COLUMN(locality)] = "locality",
                                                   [AG_TEXT_COLUMN(error)] = "error"};
    ag_match *match = NULL;
    bool has_match = false; /* in this stage attempt, shown or not */
    ag_walk *walk = ag_walk_begin(s->app, AG_NO_KEY);
    while (ag_walk_next(walk)) {
        has_match &= walk->block.number > 0;
        for (size_t row = 0; row < walk->block.rows; row++) {
            int column = ag_task_text_column(walk, row, s->text);
            if (column && !has_match)
                match = add_task(s, walk, row, fields[column], column);
            else if (column && match)
                match->count++;
            has_match |= column != 0;
        }
    }
    ag_walk_end(walk);
}

static void search_executors(search *s)
{
    ag_executor_lives lives = ag_read_lives(s->app->reader);
    AG_EACH (life, lives) {
        ag_text_entry named = {AG_STR("id"), life->host},
                      texts[] = {{AG_STR("host"), life->host}, {AG_STR("removeReason"), life->reason}};
        const ag_text_entry *holder =
            ag_str_eq(life->id, s->text) ? &named : ag_text_holder((ag_text_map){texts, AG_COUNT(texts)}, s->text);
        ag_match *match = holder ? add_match(s, AG_MATCH_EXECUTOR, *holder) : NULL;
        if (match)
            match->executor = life->id;
    }
}

ag_matches ag_find_matches(const ag_app_reader *app, ag_str text, int64_t limit)
{
    static const ag_item_kind *const kinds[] = {&ag_stage_items, &ag_job_items, &ag_sql_items};
    ag_arena *arena = app->reader->arena;
    search s = {app, arena, text, ag_id_in(text), limit, .totals = ag_counts_by(&ag_match_kind_type, arena)};
    if (s.id != AG_NONE)
        search_task_id(&s);
    search_task_texts(&s);
    for (size_t i = 0; i < AG_COUNT(kinds); i++)
        ag_items_visit(app, s.kind = kinds[i], AG_MASKED_TEXTS, search_item, &s);
    search_executors(&s);
    AG_EACH (match, s.by_text)
        AG_APPEND(arena, s.by_id, *match);
    return (ag_matches){s.totals, s.by_id};
}
