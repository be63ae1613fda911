#include "replay/report.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/log.h"

enum { MAX_LOGGED = 20, MAX_NAME = 300 };

static void log_problem(const ag_reporter *reporter, ag_level level, const char *file, int64_t line, const char *prefix,
                        ag_str text)
{
    const char *path = reporter->log_path;
    if (!path)
        return;
    bool is_inside = !ag_str_ends(ag_str_of(path), file);
    char place[32] = "";
    if (line != AG_NONE)
        snprintf(place, sizeof place, ", line %" PRId64, line);
    ag_log_message(level, "%s%s%s%s: %s%.*s", path, is_inside ? ": " : "", is_inside ? file : "", place, prefix,
                   AG_FMT(text));
}

void ag_report_problem(ag_reporter *reporter, const char *file, int64_t line, ag_str cause)
{
    ag_replay_report *report = &reporter->report;
    if (++report->problem_count <= MAX_LOGGED)
        log_problem(reporter, AG_WARNING, file, line, "", cause);
    else if (report->problem_count == MAX_LOGGED + 1)
        log_problem(reporter, AG_WARNING, file, line, "",
                    AG_STR("further problems are listed only by the application's replay route"));
    if (report->problems.count < AG_MAX_PROBLEMS)
        AG_APPEND(
            &reporter->arena, report->problems,
            (ag_problem){ag_arena_str(&reporter->arena, ag_str_of(file)), line, ag_arena_str(&reporter->arena, cause)});
}

static void count_unknown(ag_reporter *reporter, ag_str name, const char *file, int64_t line)
{
    ag_unknown_event_list *known = &reporter->report.unknown_events;
    ag_map_entry *entry = ag_map_find(&reporter->unknown_places, name);
    if (!entry) {
        if (known->count == AG_MAX_PROBLEMS)
            return;
        if (known->count < MAX_LOGGED)
            log_problem(reporter, AG_INFO, file, line, "passing over unknown events named ", name);
        name = ag_arena_str(&reporter->arena, name);
        entry = ag_map_put(&reporter->unknown_places, name);
        entry->number = (int64_t)known->count;
        AG_APPEND(&reporter->arena, *known,
                  (ag_unknown_event){name, 0, ag_arena_str(&reporter->arena, ag_str_of(file)), line});
    }
    known->items[entry->number].count++;
}

void ag_report_event(ag_reporter *reporter, const ag_event *event, const char *file, int64_t line)
{
    ag_replay_report *report = &reporter->report;
    report->events_read += event->kind < AG_EVENT_BAD;
    report->lines_skipped += event->kind == AG_EVENT_BAD;
    if (event->kind == AG_EVENT_TASK_START || event->kind == AG_EVENT_TASK_END) {
        report->task_events++;
        report->fast_task_events += event->is_scanned;
    }
    if (event->kind == AG_EVENT_UNKNOWN)
        count_unknown(reporter, ag_str_head(event->note, MAX_NAME), file, line);
    else if (event->note.ptr)
        ag_report_problem(reporter, file, line, event->note);
}

ag_reporter ag_reporter_copy(const ag_reporter *reporter)
{
    ag_reporter copy = {reporter->report, reporter->log_path};
    copy.report.problems = (ag_problem_list){0};
    AG_EACH (problem, reporter->report.problems)
        AG_APPEND(&copy.arena, copy.report.problems, *problem);
    return copy;
}

void ag_reporter_free(ag_reporter *reporter)
{
    ag_map_free(&reporter->unknown_places);
    ag_arena_free(&reporter->arena);
}
