#include "insight/cause/timeline.h"

#include <inttypes.h>

#include "insight/cause/detail.h"

enum { TOLD_GROUPS = 5, TOLD_LOSSES = 3 };

typedef struct {
    const ag_clues *clues;
    ag_arena *arena;
    ag_timeline_entry_list entries;
} story;

/* Of two at one time, the one that was added first stays first. One place is told once. */
static void add(story *s, int64_t time, ag_str text, const ag_error_place *place)
{
    AG_EACH (entry, s->entries)
        if (place && entry->place && ag_str_eq(entry->place->link.label, place->link.label))
            return;
    ag_timeline_entry entry = {time, text, place ? AG_ARENA_NEW(s->arena, ag_error_place, 1) : NULL};
    if (place)
        *entry.place = *place;
    AG_APPEND(s->arena, s->entries, entry);
    size_t at = s->entries.count - 1;
    for (; at && s->entries.items[at - 1].time > time; at--)
        s->entries.items[at] = s->entries.items[at - 1];
    s->entries.items[at] = entry;
}

static const char *predicate(story *s, ag_witness witness, ag_error_kind kind)
{
    bool is_loss = witness == AG_WITNESS_EXECUTOR;
    if (ag_kind_is(kind, AG_NO_FAULT))
        return kind == AG_ERROR_SHUTDOWN ? "is cancelled by the shutdown" : "is cancelled";
    if (is_loss && kind == AG_ERROR_LOST)
        return "is lost";
    return ag_arena_printf(s->arena, "%s: %s", is_loss ? "is lost" : "fails", ag_error_kinds[kind].title).ptr;
}

/* A job that failed is told as the job, not as its task, and a loss as its executor. */
static void add_sighting(story *s, ag_sighting seen, ag_error_kind kind, const char *remark)
{
    ag_locate(s->clues, &seen);
    if (seen.witness != AG_WITNESS_TASK)
        seen.task = AG_NONE;
    if (seen.witness != AG_WITNESS_TASK && seen.witness != AG_WITNESS_EXECUTOR)
        seen.executor = NULL;
    ag_error_place place = ag_place_of(s->clues, &seen);
    ag_str text =
        ag_arena_printf(s->arena, "%.*s %s%s", AG_FMT(place.link.label), predicate(s, seen.witness, kind), remark);
    add(s, seen.time, text, &place);
}

static void add_group(story *s, const ag_group *group)
{
    const ag_error_group *counts = &group->counts;
    int64_t count = counts->tasks.count ? counts->tasks.count : counts->jobs.count;
    const char *remark = count > 1 ? ag_arena_printf(s->arena, " (the first of %" PRId64 ")", count).ptr : "";
    if (group->losses.count) {
        for (size_t i = 0; i < group->losses.count; i++)
            if (!i || i + TOLD_LOSSES >= group->losses.count)
                add_sighting(s, group->losses.items[i]->loss, group->kind, "");
        return;
    }
    add_sighting(s, group->first, group->kind, remark);
    if (group->has_failed_work)
        add_sighting(s, group->last, group->kind, "");
}

static void add_cause(story *s, const ag_judgement *judgement, const ag_root_cause *cause)
{
    if (cause->task_index != AG_NONE) {
        ag_sighting task = judgement->seen;
        task.witness = AG_WITNESS_TASK;
        task.time = cause->time;
        ag_str remark = ag_arena_printf(s->arena, " (failure %" PRId64 " of its index)", cause->task_failures);
        add_sighting(s, task, judgement->kind, cause->task_failures > 1 ? remark.ptr : "");
    }
    if (judgement->has_failure)
        add_sighting(s, judgement->failure.seen, judgement->failure.group->kind, "");
}

ag_timeline_entry_list ag_tell_timeline(const ag_clues *clues, const ag_judgement *judgement,
                                        const ag_root_cause *cause)
{
    const ag_run_summary *summary = &clues->meta->summary;
    story s = {clues, clues->arena};
    if (!cause && !clues->groups.count)
        return s.entries;
    add(&s, clues->meta->start_time, AG_STR("the application starts"), NULL);
    if (judgement->group && judgement->group->losses.count) /* Spark stamps a loss and what it fails alike */
        add_group(&s, judgement->group);
    if (cause)
        add_cause(&s, judgement, cause);
    if (summary->end_time != AG_NONE)
        add(&s, summary->end_time, AG_STR("the context shuts down"), NULL);
    else if (judgement->verdict == AG_VERDICT_CUT_SHORT)
        add(&s, summary->last_event_time, AG_STR("the log stops"), NULL);
    for (size_t i = 0; i < AG_MIN(clues->groups.count, (size_t)TOLD_GROUPS); i++)
        add_group(&s, clues->groups.items[i]);
    return s.entries;
}
