#include "catalog/listing/reports.h"

#include <libgen.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/map.h"
#include "catalog/core/directories.h"
#include "catalog/core/journal.h"

#define FORMAT "reports 1" /* Its records are ag_exit_report. */

enum { MAX_LOCK_WAIT_MILLIS = 3000, LOCK_POLL_MICROS = 5000 };

typedef struct entry {
    ag_exit_report report;
    struct entry *next; /* It has the same start time, and was read earlier. */
} entry;

typedef struct {
    ag_journal *journal;
    bool is_failing;
} report_file;

struct ag_reports {
    const ag_catalog_options *options;
    pthread_mutex_t files_lock; /* It guards the files and the arena. */
    AG_VEC(report_file) files;
    ag_arena arena;
    pthread_mutex_t lock; /* It guards the map, and is never held for I/O. */
    ag_map by_start_time;
    atomic_size_t count;
};

static bool take_record(void *context, size_t number, ag_str record)
{
    (void)number;
    ag_reports *reports = context;
    entry *added = AG_ARENA_NEW(&reports->arena, entry, 1);
    if (!ag_value_decode(&ag_exit_report_type, &added->report, ag_arena_str(&reports->arena, record), NULL))
        return false;
    pthread_mutex_lock(&reports->lock);
    ag_map_entry *slot = ag_map_put_id(&reports->by_start_time, added->report.start_time);
    added->next = slot->value;
    slot->value = added;
    reports->count++;
    pthread_mutex_unlock(&reports->lock);
    return true;
}

ag_reports *ag_reports_new(const ag_catalog_options *options)
{
    ag_reports *reports = AG_NEW(ag_reports);
    *reports = (ag_reports){options, PTHREAD_MUTEX_INITIALIZER, .lock = PTHREAD_MUTEX_INITIALIZER};
    ag_journal_options how = {FORMAT, .is_durable = true, .never_waits = true, .on_record = take_record, reports};
    AG_EACH (home, options->savepoint_homes) {
        char *path = ag_format("%s", *home);
        AG_PUSH(reports->files, (report_file){ag_journal_new(dirname(path), "reports", how)});
        free(path);
    }
    return reports;
}

void ag_reports_free(ag_reports *reports)
{
    AG_EACH (file, reports->files)
        ag_journal_free(file->journal);
    free(reports->files.items);
    ag_map_free(&reports->by_start_time);
    ag_arena_free(&reports->arena);
    free(reports);
}

static bool lock_file(report_file *file, int64_t wait_millis, ag_error *err)
{
    for (int64_t deadline = ag_monotonic() + wait_millis;; usleep(LOCK_POLL_MICROS)) {
        *err = (ag_error){0};
        if (ag_journal_lock(file->journal, err) || err->code != AG_CONFLICT || ag_monotonic() >= deadline)
            return !err->code;
    }
}

bool ag_reports_load(ag_reports *reports, bool may_wait)
{
    pthread_mutex_lock(&reports->files_lock);
    size_t known = reports->count;
    AG_EACH (file, reports->files) {
        ag_error err = {0};
        if (ag_journal_exists(file->journal) && lock_file(file, may_wait ? MAX_LOCK_WAIT_MILLIS : 0, &err))
            ag_journal_unlock(file->journal);
        bool is_failing = err.code && err.code != AG_CONFLICT;
        if (is_failing && !file->is_failing)
            ag_log_message(AG_ERROR, "outcomes are judged without some exit reports: %s", err.message);
        file->is_failing = is_failing;
    }
    bool has_new = reports->count > known;
    pthread_mutex_unlock(&reports->files_lock);
    return has_new;
}

bool ag_reports_add(ag_reports *reports, ag_str log_path, const ag_exit_report *report, ag_error *err)
{
    if (!reports->files.count)
        return ag_fail(err, AG_BAD_REQUEST, "a single log has no data directory to keep a report in");
    pthread_mutex_lock(&reports->files_lock);
    report_file *file = &reports->files.items[ag_home_of_log(reports->options, log_path.ptr)];
    bool is_added = lock_file(file, MAX_LOCK_WAIT_MILLIS, err);
    if (is_added) {
        ag_journal_add_value(file->journal, &ag_exit_report_type, report);
        is_added = ag_journal_append(file->journal, err);
        ag_journal_unlock(file->journal);
    }
    pthread_mutex_unlock(&reports->files_lock);
    return is_added;
}

const ag_exit_report *ag_reports_find(ag_reports *reports, const ag_log_head *head)
{
    if (!reports->count)
        return NULL;
    pthread_mutex_lock(&reports->lock);
    const entry *each = ag_map_get_id(&reports->by_start_time, head->start_time);
    pthread_mutex_unlock(&reports->lock);
    const ag_exit_report *latest = NULL;
    for (; each; each = each->next)
        if (ag_str_eq(each->report.app_id, head->app_id) && ag_str_eq(each->report.attempt_id, head->attempt_id) &&
            (!latest || each->report.time > latest->time))
            latest = &each->report;
    return latest;
}
