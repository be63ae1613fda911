#include "source/webhdfs/open_files.h"

#include "base/clock.h"
#include "source/webhdfs/cluster.h"
#include "source/webhdfs/data.h"

enum {
    QUIET_SHARE = 16, /* A file is measured again after this share of the time for which it has not grown. */
    MAX_PAUSE = 5 * 60 * 1000,
    STALE_MILLIS = 60 * 60 * 1000,
    MAX_RECENT_PER_LISTING = 16,
    MAX_STALE_PER_LISTING = 4,
    MAX_FILES = 1 << 16, /* Nothing says that a file has gone, so all are forgotten when there are this many. */
};

/* Times are in milliseconds. */
typedef struct {
    int64_t reported_time; /* If the name node reports another time, the file was closed or replaced. */
    int64_t size, modified;
    int64_t measured;
} open_file;

static int64_t id_of(const ag_object *file)
{
    return (int64_t)ag_stable_hash(ag_str_of(file->key), 0);
}

static bool recall(const ag_object *file, open_file *known)
{
    ag_hdfs_cluster *cluster = file->service;
    pthread_mutex_lock(&cluster->files_lock);
    const open_file *found = ag_map_get_id(&cluster->open_files, id_of(file));
    if (found)
        *known = *found;
    pthread_mutex_unlock(&cluster->files_lock);
    return found;
}

/* Another thread may have measured more meanwhile, in which case *latest gets that. */
static void remember(const ag_object *file, open_file *latest)
{
    ag_hdfs_cluster *cluster = file->service;
    pthread_mutex_lock(&cluster->files_lock);
    if (cluster->open_files.count >= MAX_FILES) {
        AG_MAP_EACH (entry, &cluster->open_files)
            free(entry->value);
        ag_map_clear(&cluster->open_files);
    }
    ag_map_entry *entry = ag_map_put_id(&cluster->open_files, id_of(file));
    open_file *kept = entry->value;
    if (kept && kept->reported_time == latest->reported_time && kept->size >= latest->size) {
        latest->size = kept->size;
        latest->modified = kept->modified;
    }
    if (!kept)
        entry->value = kept = AG_NEW(open_file);
    *kept = *latest;
    pthread_mutex_unlock(&cluster->files_lock);
}

void ag_hdfs_correct_open(const ag_object *file, ag_source_entry *entry, ag_measure_counts *counts)
{
    int64_t now = ag_now(), reported_time = entry->modified / AG_NANOS_PER_MILLI, size;
    open_file known;
    if (!recall(file, &known) || known.reported_time != reported_time)
        known = (open_file){reported_time, entry->size, reported_time};
    /* What a crash has left looks the same as an open file, for good, and should not cost requests at every scan. */
    int64_t quiet = now - known.modified, pause = quiet / QUIET_SHARE;
    bool is_surely_open = known.measured && known.size != entry->size,
         is_stale = quiet > STALE_MILLIS || !known.measured;
    bool is_rationed = counts && !is_surely_open;
    bool is_due = entry->size > known.size || !known.measured ||
                  now - known.measured >= (is_rationed ? pause : AG_MIN(pause, MAX_PAUSE));
    if (is_due && is_rationed)
        is_due = is_stale ? counts->stale++ < MAX_STALE_PER_LISTING : counts->recent++ < MAX_RECENT_PER_LISTING;
    entry->is_unmeasured = !is_due && !known.measured;
    if (is_due) {
        ag_error ignored;
        int64_t least = AG_MAX(known.size, entry->size);
        if (!ag_hdfs_measure(file, least, &size, &ignored))
            size = least;
        known = (open_file){reported_time, size, size > known.size ? now : known.modified, now};
        remember(file, &known);
    }
    entry->size = known.size;
    entry->modified = known.modified * AG_NANOS_PER_MILLI;
}

bool ag_hdfs_was_open(const ag_object *file)
{
    return recall(file, &(open_file){0});
}

void ag_hdfs_forget_open(const ag_object *file)
{
    ag_hdfs_cluster *cluster = file->service;
    pthread_mutex_lock(&cluster->files_lock);
    free(ag_map_remove(&cluster->open_files, ag_map_find_id(&cluster->open_files, id_of(file))));
    pthread_mutex_unlock(&cluster->files_lock);
}
