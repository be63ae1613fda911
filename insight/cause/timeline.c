#include "insight/cause/timeline.h"

#include <inttypes.h>

#include "insight/cause/detail.h"

enum { MAX_GROUPS = 5, MAX_LOSSES = 3 };

typedef struct {
    const ag_run_errors *errors;
    ag_arena *arena;
    ag_timeline_entry_list entries;
} timeline;

/* Entries of one time keep the order in which they were added. A place is listed once. */
static void add(timeline *self, int64_t time, ag_str text, const ag_error_place *place)
{
    AG_EACH (entry, self->entries)
        if (place && entry->place && ag_str_eq(entry->place->link.label, place->link.label))
            return;
    ag_timeline_entry entry = {time, text, place ? AG_ARENA_NEW(self->arena, ag_error_place, 1) : NULL};
    if (place)
        *entry.place = *place;
    AG_APPEND(self->arena, self->entries, entry);
    size_t at = self->entries.count - 1;
    for (; at && self->entries.items[at - 1].time > time; at--)
        self->entries.items[at] = self->entries.items[at - 1];
    self->entries.items[at] = entry;
}

static const char *predicate(timeline *self, ag_error_source source, ag_error_kind kind)
{
    bool is_loss = source == AG_SOURCE_EXECUTOR;
    if (ag_kind_is(kind, AG_NO_FAULT))
        return kind == AG_ERROR_SHUTDOWN ? "is cancelled by the shutdown" : "is cancelled";
    if (is_loss && kind == AG_ERROR_LOST)
        return "is lost";
    return ag_arena_printf(self->arena, "%s: %s", is_loss ? "is lost" : "fails", ag_error_kinds[kind].title).ptr;
}

/* A failed job is listed as the job, not as its task. A loss is listed as its executor. */
static void add_occurrence(timeline *self, ag_occurrence seen, ag_error_kind kind, const char *remark)
{
    ag_locate(self->errors, &seen);
    if (seen.source != AG_SOURCE_TASK)
        seen.task = AG_NONE;
    if (seen.source != AG_SOURCE_TASK && seen.source != AG_SOURCE_EXECUTOR)
        seen.executor = NULL;
    ag_error_place place = ag_place_of(self->errors, &seen);
    ag_str text =
        ag_arena_printf(self->arena, "%.*s %s%s", AG_FMT(place.link.label), predicate(self, seen.source, kind), remark);
    add(self, seen.time, text, &place);
}

static void add_group(timeline *self, const ag_group *group)
{
    const ag_error_group *counts = &group->counts;
    int64_t count = counts->tasks.count ? counts->tasks.count : counts->jobs.count;
    const char *remark = count > 1 ? ag_arena_printf(self->arena, " (the first of %" PRId64 ")", count).ptr : "";
    if (group->losses.count) {
        for (size_t i = 0; i < group->losses.count; i++)
            if (!i || i + MAX_LOSSES >= group->losses.count)
                add_occurrence(self, group->losses.items[i]->loss, group->kind, "");
        return;
    }
    add_occurrence(self, group->first, group->kind, remark);
    if (group->has_failed_work)
        add_occurrence(self, group->last, group->kind, "");
}

static void add_cause(timeline *self, const ag_judgement *judgement, const ag_root_cause *cause)
{
    if (cause->task_index != AG_NONE) {
        ag_occurrence task = judgement->seen;
        task.source = AG_SOURCE_TASK;
        task.time = cause->time;
        ag_str remark = ag_arena_printf(self->arena, " (failure %" PRId64 " of its index)", cause->task_failures);
        add_occurrence(self, task, judgement->kind, cause->task_failures > 1 ? remark.ptr : "");
    }
    if (judgement->has_failure)
        add_occurrence(self, judgement->failure.seen, judgement->failure.group->kind, "");
}

ag_timeline_entry_list ag_error_timeline(const ag_run_errors *errors, const ag_judgement *judgement,
                                         const ag_root_cause *cause)
{
    const ag_run_summary *summary = &errors->meta->summary;
    timeline self = {errors, errors->arena};
    if (!cause && !errors->groups.count)
        return self.entries;
    add(&self, errors->meta->start_time, AG_STR("the application starts"), NULL);
    if (judgement->group && judgement->group->losses.count) /* Spark gives a loss and what it fails the same time. */
        add_group(&self, judgement->group);
    if (cause)
        add_cause(&self, judgement, cause);
    if (summary->end_time != AG_NONE)
        add(&self, summary->end_time, AG_STR("the context shuts down"), NULL);
    else if (judgement->verdict == AG_VERDICT_CUT_SHORT)
        add(&self, summary->last_event_time, AG_STR("the log stops"), NULL);
    for (size_t i = 0; i < AG_MIN(errors->groups.count, (size_t)MAX_GROUPS); i++)
        add_group(&self, errors->groups.items[i]);
    return self.entries;
}
