#include "catalog/config/resolve.h"

#include <inttypes.h>
#include <pwd.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "base/thread.h"
#include "catalog/config/data_dirs.h"
#include "catalog/listing/log_sources.h"
#include "source/traits.h"

enum {
    DEFAULT_OPEN_STORES = 64,
    DESCRIPTORS_PER_STORE = 16, /* A store takes a few. The rest are left for clients and replays. */
    DEFAULT_LIVE_MEMORY = 512 << 20,
    MIN_LIVE_REPLAYS = 16,
    DEFAULT_SCAN_INTERVAL = 1000,
    DEFAULT_REMOTE_SCAN_INTERVAL = 10 * 1000, /* List requests cost money. */
    DEFAULT_ABANDON_AFTER = 60 * 60 * 1000,
};

static const int64_t DEFAULT_QUOTA = (int64_t)10 << 30; /* Spark's */

static const char *own(ag_arena *arena, const char *text)
{
    return ag_arena_str(arena, ag_str_of(text)).ptr;
}

/* Follows the XDG base directory specification. NULL if the user has no home. */
static const char *user_directory(ag_arena *arena, const char *variable, const char *under_home)
{
    const char *base = getenv(variable), *home = getenv("HOME");
    if (base && *base == '/')
        return ag_arena_printf(arena, "%s/afterglow", base).ptr;
    const struct passwd *user = home && *home ? NULL : getpwuid(getuid());
    if (user)
        home = user->pw_dir;
    return home && *home ? ag_arena_printf(arena, "%s/%s/afterglow", home, under_home).ptr : NULL;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool resolve_paths(ag_paths given, ag_arena *arena, ag_paths *paths, ag_error *err)
{
    *paths = (ag_paths){0};
    AG_EACH (location, given) {
        const ag_log_source *source = ag_log_source_given_as(*location);
        char *path = source && source->may_be_absent ? ag_strdup(source->path) : ag_source_resolve(*location, err);
        if (!path)
            return false;
        bool is_repeated = false;
        AG_EACH (earlier, *paths)
            is_repeated |= !strcmp(*earlier, path);
        if (!is_repeated)
            AG_APPEND(arena, *paths, own(arena, path));
        free(path);
    }
    AG_SORT(*paths, compare_paths);
    return true;
}

static bool choose_directories(ag_arena *arena, ag_catalog_options *options, bool may_write, ag_error *err)
{
    const char *const directories[] = {options->store_directory, options->data_directory};
    for (size_t i = 0; i < AG_COUNT(directories); i++)
        if (directories[i] && !ag_source_traits_of(directories[i]).is_file_system)
            return ag_fail(err, AG_BAD_REQUEST, "--store and --data must be local directories: see --shared-store");
    options->store_directory = own(arena, options->store_directory);
    options->data_directory = own(arena, options->data_directory);
    if (!options->store_directory && !(options->store_directory = user_directory(arena, "XDG_CACHE_HOME", ".cache")))
        return ag_fail(err, AG_BAD_REQUEST, "there is no home directory to keep stores in: give --store");
    options->savepoint_homes = options->former_directories = (ag_paths){0};
    if (options->data_directory) {
        AG_APPEND(arena, options->savepoint_homes,
                  ag_arena_printf(arena, "%s/savepoints", options->data_directory).ptr);
        return true;
    }
    const char *root = user_directory(arena, "XDG_DATA_HOME", ".local/share");
    options->data_directory = root ? root : options->store_directory;
    if (!options->single_log && options->log_directories.count)
        ag_choose_data_directories(options, options->data_directory, may_write, arena);
    return true;
}

/* A command without --quota must not evict what a server with a larger quota keeps in the same directory. */
static void choose_quota(ag_arena *arena, ag_catalog_options *options, bool may_write)
{
    const char *path = ag_arena_printf(arena, "%s/quota", options->store_directory).ptr;
    ag_buf text = {0};
    ag_error err;
    int64_t recorded = 0;
    if (ag_read_file(path, &text, &err))
        ag_str_to_i64(ag_str_trim(ag_buf_str(&text)), &recorded);
    ag_buf_free(&text);
    recorded = AG_MAX(recorded, DEFAULT_QUOTA);
    if (options->quota <= 0)
        options->quota = recorded;
    if (may_write && AG_MAX(options->quota, DEFAULT_QUOTA) != recorded &&
        !(ag_make_directory(options->store_directory, &err) &&
          ag_replace_file(path, ag_arena_printf(arena, "%" PRId64 "\n", options->quota), &err)))
        ag_log_message(AG_WARNING, "other processes will not know of this quota: %s", err.message);
}

static int64_t stores_within_descriptors(void)
{
    struct rlimit limit = {RLIM_INFINITY};
    getrlimit(RLIMIT_NOFILE, &limit);
    return (int64_t)(limit.rlim_cur / DESCRIPTORS_PER_STORE + 1);
}

static void set_default(int64_t *value, int64_t fallback)
{
    if (*value <= 0)
        *value = fallback;
}

static bool resolve(const ag_catalog_options *given, bool may_write, ag_arena *arena, ag_catalog_options *options,
                    ag_error *err)
{
    *options = *given;
    options->single_log = own(arena, given->single_log);
    AG_EACH (path, given->log_directories)
        options->has_remote_logs |= ag_source_traits_of(*path).has_costly_requests;
    if (given->single_log)
        options->has_remote_logs = ag_source_traits_of(given->single_log).has_costly_requests;
    set_default(&options->open_stores, AG_MIN(stores_within_descriptors(), DEFAULT_OPEN_STORES));
    set_default(&options->live_replays, AG_MAX(stores_within_descriptors(), MIN_LIVE_REPLAYS));
    set_default(&options->live_memory, DEFAULT_LIVE_MEMORY);
    set_default(&options->scan_interval,
                options->has_remote_logs ? DEFAULT_REMOTE_SCAN_INTERVAL : DEFAULT_SCAN_INTERVAL);
    set_default(&options->abandon_after, DEFAULT_ABANDON_AFTER);
    set_default(&options->threads, ag_core_count());
    ag_paths paths = given->single_log ? (ag_paths){&options->single_log, 1} : given->log_directories;
    if (!resolve_paths(paths, arena, &options->log_directories, err) ||
        !choose_directories(arena, options, may_write, err))
        return false;
    choose_quota(arena, options, may_write);
    return true;
}

bool ag_catalog_options_resolve(const ag_catalog_options *given, ag_arena *arena, ag_catalog_options *options,
                                ag_error *err)
{
    return resolve(given, false, arena, options, err);
}

bool ag_catalog_options_commit(const ag_catalog_options *given, ag_arena *arena, ag_catalog_options *options,
                               ag_error *err)
{
    return resolve(given, !given->dry_run, arena, options, err);
}
