#include "catalog/cache/shared.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/log.h"
#include "base/map.h"
#include "base/sha256.h"
#include "base/thread.h"
#include "catalog/cache/bundle.h"
#include "catalog/core/counters.h"
#include "schemas/tables.h"
#include "source/remote.h"
#include "source/traits.h"
#include "source/upload.h"

enum {
    PUBLISHERS = 4,
    PUBLISHER_NICE = 10,
    BACKOFF_MILLIS = 10 * 1000, /* After an outage, calls fail at once for this long. */
    DRAIN_MILLIS = 5 * 1000,
    HASH_DIGITS = 32,
    STEP = 1 << 20,
};

struct ag_shared {
    char *root;
    ag_source_traits traits;
    ag_pool *publishers; /* NULL unless it shares in the background */

    pthread_mutex_t lock;
    int64_t backoff_until;
    ag_error outage;
    int64_t offers; /* This counts the stores that are queued or being published. */
    pthread_cond_t drained;
    atomic_bool drops_offers;
};

static char *resolve_root(const char *location, ag_error *err)
{
    if (!ag_source_traits_of(location).is_file_system)
        return ag_source_resolve(location, err);
    ag_str path = ag_str_of(location); /* It need not exist yet. */
    if (ag_str_starts(path, "file:"))
        path = ag_str_from(path, strlen(ag_str_starts(path, "file://") ? "file://" : "file:"));
    if (path.len)
        return ag_strdup(path.ptr);
    ag_fail(err, AG_BAD_REQUEST, "it needs a URL or a directory");
    return NULL;
}

bool ag_shared_attach(ag_store_dir *dir, const char *location, ag_sharing sharing, ag_error *err)
{
    if (!location)
        return true;
    char *root = resolve_root(location, err);
    if (!root)
        return ag_fail(err, AG_BAD_REQUEST, "--shared-store: %s", err->message);
    ag_pool *pool = NULL;
    if (sharing == AG_SHARE_IN_BACKGROUND &&
        !(pool = ag_pool_new((ag_pool_options){"publish", PUBLISHERS, PUBLISHER_NICE}, err))) {
        free(root);
        return false;
    }
    dir->shared = AG_NEW(ag_shared);
    *dir->shared = (ag_shared){root, ag_source_traits_of(root), pool, PTHREAD_MUTEX_INITIALIZER,
                               .drained = PTHREAD_COND_INITIALIZER};
    return true;
}

void ag_shared_drain(ag_store_dir *dir)
{
    ag_shared *shared = dir->shared;
    if (!shared)
        return;
    int64_t now = ag_monotonic(), end = now + DRAIN_MILLIS;
    pthread_mutex_lock(&shared->lock);
    for (; shared->offers && now < end && now >= shared->backoff_until; now = ag_monotonic())
        ag_cond_wait_for(&shared->drained, &shared->lock, end - now);
    int64_t left = shared->offers;
    shared->drops_offers = true;
    pthread_mutex_unlock(&shared->lock);
    if (left)
        ag_log_message(AG_WARNING, "stores that have not reached the shared store: %" PRId64 "; reindex publishes them",
                       left);
}

void ag_shared_detach(ag_store_dir *dir)
{
    if (!dir->shared)
        return;
    ag_pool_free(dir->shared->publishers);
    free(dir->shared->root);
    free(dir->shared);
    dir->shared = NULL;
}

/* The hash comes first: object stores divide their load by prefix, and a scan takes no such name for a log's. */
ag_shared_key ag_shared_key_of(const ag_listed_log *listed, int64_t identity)
{
    ag_buf text = {0};
    ag_buf_printf(&text, "%s%c%.*s%c%" PRId64, ag_source_without_scheme(listed->path.ptr), '\0', AG_FMT(listed->inner),
                  '\0', identity);
    ag_sha256_hex hash = ag_sha256_in_hex(ag_sha256_of(ag_buf_str(&text)));
    ag_buf_free(&text);
    ag_directory_name name = ag_store_name_of(listed);
    ag_shared_key key;
    snprintf(key.text, sizeof key.text, "v%d-%016" PRIx64 "/%.*s-%.*s.store", AG_STORE_VERSION, ag_tables_fingerprint(),
             HASH_DIGITS, hash.text, (int)strcspn(name.text, "."), name.text);
    return key;
}

static char *path_of(const ag_shared *shared, const ag_shared_key *key)
{
    return ag_format("%s%s%s", shared->root, ag_str_ends(ag_str_of(shared->root), "/") ? "" : "/", key->text);
}

static bool is_available(ag_shared *shared, ag_error *err)
{
    pthread_mutex_lock(&shared->lock);
    bool is_backing_off = ag_monotonic() < shared->backoff_until;
    if (is_backing_off)
        *err = shared->outage;
    pthread_mutex_unlock(&shared->lock);
    return !is_backing_off;
}

/* A file system needs no backoff: it fails at once, and often for one file alone. */
static bool note_failure(ag_shared *shared, const ag_error *err)
{
    if (!shared->traits.has_outages || err->code != AG_IO)
        return false;
    pthread_mutex_lock(&shared->lock);
    shared->backoff_until = ag_monotonic() + BACKOFF_MILLIS;
    shared->outage = *err;
    pthread_mutex_unlock(&shared->lock);
    return false;
}

bool ag_shared_find(ag_store_dir *dir, const ag_shared_key *key, ag_source_entry *found, ag_error *err)
{
    ag_shared *shared = dir->shared;
    if (!is_available(shared, err))
        return false;
    char *path = path_of(shared, key);
    ag_remote_set_fail_fast(shared->publishers);
    bool is_found = ag_source_stat(path, found, err) || note_failure(shared, err);
    ag_remote_set_fail_fast(false);
    found->name = NULL;
    free(path);
    return is_found;
}

typedef struct {
    int directory, file;
} unpacker;

/* Nothing is synced: RocksDB notices what a crash has spoilt, and the store is fetched again. */
static bool begin_file(void *context, const char *name, ag_error *err)
{
    unpacker *u = context;
    if (u->file >= 0)
        close(u->file);
    u->file = openat(u->directory, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (u->file < 0 && errno == EEXIST)
        return ag_fail(err, AG_CORRUPT, "it has the file %s twice", name);
    return u->file >= 0 || ag_fail_errno(err, "cannot unpack its file %s", name);
}

static bool add_bytes(void *context, ag_str bytes, ag_error *err)
{
    return ag_write_all(((unpacker *)context)->file, bytes) || ag_fail_errno(err, "cannot unpack it");
}

static bool unpack(ag_store_dir *dir, ag_source_file *file, int64_t size, ag_unbundler *unbundler, ag_error *err)
{
    size_t step = (size_t)AG_MIN(size, STEP);
    char *bytes = ag_realloc(NULL, step + 1);
    bool is_sound = true;
    for (int64_t offset = 0; is_sound && offset < size; offset += STEP) {
        int64_t count = ag_source_read(file, offset, bytes, step, err);
        if (count < 0)
            is_sound = note_failure(dir->shared, err);
        else if (!count)
            break;
        else
            is_sound = ag_unbundler_add(unbundler, (ag_str){bytes, (size_t)count}, err);
    }
    free(bytes);
    return is_sound && ag_unbundler_end(unbundler, err);
}

bool ag_shared_download(ag_store_dir *dir, const ag_shared_key *key, const ag_source_entry *found, int directory,
                        ag_error *err)
{
    char *path = path_of(dir->shared, key);
    int64_t size = found->size;
    ag_source_file *file = ag_source_open_version(&(ag_source_version){path, size, found->modified, found->etag}, err);
    unpacker u = {directory, -1};
    ag_unbundler *unbundler = ag_unbundler_new(key->text, size, (ag_bundle_sink){begin_file, add_bytes, &u});
    bool is_unpacked = file && unpack(dir, file, size, unbundler, err);
    if (!is_unpacked && err->code == AG_CORRUPT)
        ag_fail(err, AG_CORRUPT, "%s is damaged: %s", path, err->message);
    if (u.file >= 0)
        close(u.file);
    ag_unbundler_free(unbundler);
    ag_source_close(file);
    free(path);
    return is_unpacked;
}

static bool write_bundle(const char *path, const ag_shared_key *key, const ag_held_store *held, bool syncs,
                         int64_t *size, ag_error *err)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return ag_fail_errno(err, "cannot write %s", path);
    bool is_written = ag_bundle_write(held->lock, AG_LABEL_FILE, key->text, file, err) &&
                      (!syncs || !fsync(file) || ag_fail_errno(err, "cannot write %s", path));
    *size = lseek(file, 0, SEEK_CUR);
    close(file);
    return is_written;
}

static bool put_in_directory(const char *path, const ag_shared_key *key, const ag_held_store *held, int64_t *size,
                             ag_error *err)
{
    char *directory = ag_format("%.*s", (int)(strrchr(path, '/') - path), path);
    char *draft = ag_format("%s/." AG_DRAFT_PREFIX "%016" PRIx64, directory, ag_random());
    bool is_put = ag_make_directory(directory, err) && write_bundle(draft, key, held, true, size, err) &&
                  (!rename(draft, path) || ag_fail_errno(err, "cannot write %s", path));
    if (!is_put)
        unlink(draft);
    free(draft);
    free(directory);
    return is_put;
}

static bool upload(ag_store_dir *dir, const char *path, const ag_shared_key *key, const ag_held_store *held,
                   int64_t *size, ag_error *err)
{
    ag_draft_directory directory;
    if (!ag_draft_directory_make(dir, &directory, err))
        return false;
    char *bundle = ag_format("%s/bundle", directory.path);
    bool is_put = write_bundle(bundle, key, held, false, size, err) && ag_upload_file(path, bundle, err);
    free(bundle);
    ag_draft_directory_remove(directory);
    return is_put;
}

static bool publish(ag_store_dir *dir, const ag_shared_key *key, const ag_held_store *held, ag_error *err)
{
    char *path = path_of(dir->shared, key);
    int64_t size = 0;
    bool is_put = !dir->shared->traits.is_file_system ? upload(dir, path, key, held, &size, err)
                                                      : put_in_directory(path, key, held, &size, err);
    ag_counter_add(is_put ? AG_COUNT_PUBLISHES : AG_COUNT_PUBLISH_FAILURES, 1);
    ag_counter_add(AG_COUNT_PUBLISHED_BYTES, is_put ? size : 0);
    free(path);
    return is_put;
}

bool ag_shared_publish(ag_store_dir *dir, const ag_listed_log *listed, const ag_held_store *held, ag_error *err)
{
    ag_shared_key key = ag_shared_key_of(listed, ag_store_meta_of(held->store)->log_identity);
    return (is_available(dir->shared, err) && publish(dir, &key, held, err)) ||
           ag_fail(err, AG_IO, "its store is not published: %s", err->message);
}

/* It names the store rather than holding it, so that a long queue takes no descriptors and hinders no eviction. */
typedef struct {
    ag_store_dir *dir;
    ag_directory_name name;
    ag_shared_key key;
    int64_t identity;
} offer;

static void count_offers(ag_shared *shared, int change)
{
    pthread_mutex_lock(&shared->lock);
    shared->offers += change;
    pthread_cond_broadcast(&shared->drained);
    pthread_mutex_unlock(&shared->lock);
}

static void publish_offer(void *argument)
{
    offer *o = argument;
    ag_error err = {0};
    ag_held_store *held = o->dir->shared->drops_offers ? NULL : ag_store_dir_open(o->dir, o->name.text, &err);
    if (held) {
        if (ag_store_meta_of(held->store)->log_identity == o->identity && !publish(o->dir, &o->key, held, &err))
            ag_log_message(AG_WARNING, "the store %s is not published: %s", o->name.text, err.message);
        ag_held_store_release(held);
    }
    count_offers(o->dir->shared, -1);
    free(o);
}

void ag_shared_offer(ag_store_dir *dir, const ag_listed_log *listed, const ag_held_store *held)
{
    if (!dir->shared || !dir->shared->publishers)
        return;
    int64_t identity = ag_store_meta_of(held->store)->log_identity;
    offer *o = AG_NEW(offer);
    *o = (offer){dir, ag_store_name_of(listed), ag_shared_key_of(listed, identity), identity};
    count_offers(dir->shared, 1);
    ag_pool_submit(dir->shared->publishers, publish_offer, o);
}
