#include "server/auth/session_file.h"

#include <pthread.h>

#include <openssl/rand.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/map.h"
#include "catalog/core/journal.h"

enum { MAX_LAG_MILLIS = 1000, MIN_RECORDS_TO_PRUNE = 64 };

/* This is the format "sessions 1". The first record is the secret's bytes, and each other is one of these. */
#define SIGN_OUT_FIELDS(X) X(id, "id", str, 0) X(expiry, "expiry", date, 0)
AG_DECLARE(sign_out, SIGN_OUT_FIELDS);
AG_DEFINE(sign_out, "SignOut", SIGN_OUT_FIELDS);

struct ag_session_file {
    pthread_mutex_t lock; /* It guards all the rest, and comes before the journal's flock. */
    ag_journal *journal;
    int64_t next_read;
    bool is_failing;
    ag_sha256 secret;
    ag_map ended; /* By a session's id, which is in the arena, this has its expiry. */
    ag_arena arena;
};

ag_sha256 ag_random_secret(void)
{
    ag_sha256 secret;
    AG_ASSERT(RAND_bytes(secret.bytes, sizeof secret.bytes) == 1);
    return secret;
}

static void remember(ag_session_file *file, ag_sign_out ended)
{
    if (!ag_map_find(&file->ended, ended.id))
        ag_map_put(&file->ended, ag_arena_str(&file->arena, ended.id))->number = ended.expiry;
}

static void forget_expired(ag_session_file *file)
{
    ag_map all = file->ended;
    ag_arena ids = file->arena;
    file->ended = (ag_map){0};
    file->arena = (ag_arena){0};
    AG_MAP_EACH (entry, &all)
        if (entry->number > ag_now())
            remember(file, (ag_sign_out){entry->text, entry->number});
    ag_map_free(&all);
    ag_arena_free(&ids);
}

static bool take_record(void *context, size_t number, ag_str record)
{
    ag_session_file *file = context;
    ag_sign_out ended;
    if (number ? !ag_value_decode(&ag_sign_out_type, &ended, record, NULL) || !ended.id.len
               : record.len != sizeof file->secret.bytes)
        return false;
    if (number) {
        remember(file, ended);
    } else {
        memcpy(file->secret.bytes, record.ptr, record.len);
        forget_expired(file);
    }
    return true;
}

static bool rewrite(ag_session_file *file, ag_sha256 secret, ag_error *err)
{
    ag_journal_add(file->journal, (ag_str){(const char *)secret.bytes, sizeof secret.bytes});
    AG_MAP_EACH (entry, &file->ended)
        ag_journal_add_value(file->journal, &ag_sign_out_type, &(ag_sign_out){entry->text, entry->number});
    return ag_journal_rewrite(file->journal, err);
}

static bool add_sign_out(ag_session_file *file, const ag_sign_out *ended, ag_error *err)
{
    forget_expired(file);
    if (ag_journal_count(file->journal) >= MIN_RECORDS_TO_PRUNE + 2 * file->ended.count)
        return rewrite(file, file->secret, err);
    ag_journal_add_value(file->journal, &ag_sign_out_type, ended);
    return ag_journal_append(file->journal, err);
}

/* Reads what other servers have written, and then adds `ended` unless that is NULL. */
static void synchronise(ag_session_file *file, const ag_sign_out *ended)
{
    ag_error err;
    bool is_done = ag_journal_lock(file->journal, &err) &&
                   (ag_journal_count(file->journal) || rewrite(file, ag_random_secret(), &err)) &&
                   (!ended || add_sign_out(file, ended, &err));
    ag_journal_unlock(file->journal);
    if (!is_done && !file->is_failing)
        ag_log_message(AG_WARNING, "sessions and sign-outs may not hold on another server, or after a restart: %s",
                       err.message);
    file->is_failing = !is_done;
    file->next_read = ag_monotonic() + MAX_LAG_MILLIS;
}

static void lock_and_catch_up(ag_session_file *file)
{
    pthread_mutex_lock(&file->lock);
    if (ag_monotonic() >= file->next_read)
        synchronise(file, NULL);
}

ag_session_file *ag_session_file_open(const char *data_directory)
{
    ag_session_file *file = AG_NEW(ag_session_file);
    ag_journal_options how = {"sessions 1", .is_durable = true, .on_record = take_record, file};
    *file = (ag_session_file){PTHREAD_MUTEX_INITIALIZER, ag_journal_new(data_directory, "sessions", how)};
    ag_sha256 own = file->secret = ag_random_secret();
    synchronise(file, NULL);
    if (file->is_failing) /* A damaged file may have lost sign-outs, so its sessions must not count. */
        file->secret = own;
    return file;
}

void ag_session_file_close(ag_session_file *file)
{
    if (!file)
        return;
    ag_journal_free(file->journal);
    ag_map_free(&file->ended);
    ag_arena_free(&file->arena);
    free(file);
}

ag_sha256 ag_session_file_secret(ag_session_file *file)
{
    lock_and_catch_up(file);
    ag_sha256 secret = file->secret;
    pthread_mutex_unlock(&file->lock);
    return secret;
}

bool ag_session_file_has_ended(ag_session_file *file, ag_str session_id)
{
    lock_and_catch_up(file);
    bool has_ended = ag_map_find(&file->ended, session_id);
    pthread_mutex_unlock(&file->lock);
    return has_ended;
}

void ag_session_file_end(ag_session_file *file, ag_str session_id, int64_t expiry)
{
    ag_sign_out ended = {session_id, expiry};
    pthread_mutex_lock(&file->lock);
    remember(file, ended);
    synchronise(file, &ended);
    pthread_mutex_unlock(&file->lock);
}
