/* HDFS, through WebHDFS. */
#include "source/core/backend.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/url.h"
#include "source/webhdfs/answers.h"
#include "source/webhdfs/cluster.h"
#include "source/webhdfs/data.h"
#include "source/webhdfs/kerberos.h"
#include "source/webhdfs/open_files.h"

static void *connect_cluster(const char *scheme, const char *authority, ag_error *err)
{
    return ag_hdfs_check_keytab(err) ? ag_hdfs_cluster_new(scheme, authority, err) : NULL;
}

static bool read_statuses(const ag_object *object, const ag_client_response *response, ag_arena *arena,
                          ag_hdfs_statuses *statuses, ag_error *err)
{
    if (response->status != 200)
        return ag_hdfs_fail(object, response, err);
    return ag_hdfs_statuses_parse(ag_buf_str(&response->body), arena, statuses, err) ||
           ag_fail(err, AG_IO, "%s: %s", object->subject, err->message);
}

static ag_source_entry entry_of(const ag_hdfs_status *status)
{
    return (ag_source_entry){status->name, status->is_directory, status->size, status->modified * AG_NANOS_PER_MILLI};
}

/* Spark keeps two kinds of file open: a single log with this suffix, and the last part of a rolling log whose empty
 * marker has it. */
static bool is_in_progress(const char *name)
{
    return ag_str_ends(ag_str_of(name), ".inprogress");
}

static bool is_marker(const char *name)
{
    return ag_str_starts(ag_str_of(name), "appstatus_");
}

/* -1 for any other file. */
static int64_t part_number(const char *name)
{
    return ag_str_starts(ag_str_of(name), "events_") ? strtoll(name + strlen("events_"), NULL, 10) : -1;
}

typedef struct {
    const ag_object *directory;
    ag_source_visit *visit;
    void *context;
    const char *prefix; /* Only names that begin with this are wanted. */
    ag_measure_counts counts;
    bool is_rolling;           /* its marker, which is listed before the parts, says that it is in progress */
    ag_source_entry last_part; /* held back until no later one can come; its name is on the heap */
} listing;

static void visit_file(listing *l, ag_source_entry entry, bool may_be_open)
{
    if (may_be_open || part_number(entry.name) >= 0) {
        const ag_object *directory = l->directory;
        char *key = ag_format("%s%s%s", directory->key, *directory->key ? "/" : "", entry.name);
        ag_object file = {directory->service, key, directory->subject};
        if (may_be_open)
            ag_hdfs_correct_open(&file, &entry, &l->counts);
        else
            ag_hdfs_forget_open(&file);
        free(key);
    }
    l->visit(&entry, l->context);
}

static void release_last_part(listing *l, bool may_be_open)
{
    if (l->last_part.name)
        visit_file(l, l->last_part, may_be_open);
    free((char *)l->last_part.name);
}

static void visit_status(listing *l, const ag_hdfs_status *status)
{
    ag_source_entry entry = entry_of(status);
    const char *name = status->name;
    if (status->is_directory) {
        l->visit(&entry, l->context);
        return;
    }
    l->is_rolling |= is_marker(name) && is_in_progress(name);
    if (l->is_rolling && part_number(name) > (l->last_part.name ? part_number(l->last_part.name) : -1)) {
        release_last_part(l, false);
        l->last_part = entry;
        l->last_part.name = ag_strdup(name);
    } else
        visit_file(l, entry, is_in_progress(name) && !is_marker(name));
}

static bool ask_for_batch(const ag_object *directory, const char *after, ag_client_response *response, ag_error *err)
{
    ag_hdfs_cluster *cluster = directory->service;
    if (!cluster->lacks_batches) {
        ag_buf query = {0};
        ag_buf_printf(&query, "op=LISTSTATUS_BATCH%s", after ? "&startAfter=" : "");
        ag_url_encode(&query, ag_str_of(after), "");
        ag_buf_add_char(&query, '\0');
        bool is_answered = ag_hdfs_send(&(ag_hdfs_request){directory, .query = query.data}, response, err);
        ag_buf_free(&query);
        if (!is_answered || response->status != 400)
            return is_answered;
    }
    bool is_answered = ag_hdfs_send(&(ag_hdfs_request){directory, .query = "op=LISTSTATUS"}, response, err);
    if (is_answered && response->status == 200)
        cluster->lacks_batches = true;
    return is_answered;
}

/* Replaces *after with the name that the next batch starts after, or with NULL. */
static bool list_batch(listing *l, char **after, ag_arena *arena, ag_error *err)
{
    ag_client_response response = {0};
    ag_hdfs_statuses batch = {0};
    bool is_listed = ask_for_batch(l->directory, *after, &response, err) &&
                     read_statuses(l->directory, &response, arena, &batch, err);
    ag_client_response_free(&response);
    const char *last = batch.count ? batch.items[batch.count - 1].name : NULL;
    if (is_listed && batch.has_more && (!last || (*after && !strcmp(last, *after))))
        is_listed = ag_fail(err, AG_IO, "%s: the listing gives one batch over and over", l->directory->subject);
    for (size_t i = 0; is_listed && i < batch.count; i++)
        if (*batch.items[i].name && !batch.items[i].is_link && ag_str_starts(ag_str_of(batch.items[i].name), l->prefix))
            visit_status(l, &batch.items[i]);
    free(*after);
    bool is_past_prefix = last && strncmp(last, l->prefix, strlen(l->prefix)) > 0;
    *after = is_listed && batch.has_more && !is_past_prefix ? ag_strdup(last) : NULL;
    return is_listed;
}

static bool list(const ag_object *directory, const char *deep_prefix, ag_source_visit *visit, void *context,
                 ag_error *err)
{
    listing l = {directory, visit, context, AG_EITHER(deep_prefix, "")};
    ag_arena arena = {0};
    /* Names come in order, so the listing can start just before the prefix. */
    char *after = strlen(l.prefix) > 1 ? ag_format("%.*s", (int)strlen(l.prefix) - 1, l.prefix) : NULL;
    bool is_listed;
    do {
        is_listed = list_batch(&l, &after, &arena, err);
        ag_arena_reset(&arena);
    } while (after);
    release_last_part(&l, true);
    ag_arena_free(&arena);
    return is_listed;
}

static bool stat_any(const ag_object *object, ag_source_entry *entry, ag_error *err)
{
    ag_client_response response = {0};
    ag_arena arena = {0};
    ag_hdfs_statuses found = {0};
    bool is_found = ag_hdfs_send(&(ag_hdfs_request){object, .query = "op=GETFILESTATUS"}, &response, err) &&
                    read_statuses(object, &response, &arena, &found, err);
    if (is_found && found.count == 1) {
        const char *slash = strrchr(object->key, '/'), *name = slash ? slash + 1 : object->key;
        found.items->name = entry->name;
        *entry = entry_of(found.items);
        if (!entry->is_directory && !is_marker(name) && (is_in_progress(name) || ag_hdfs_was_open(object)))
            ag_hdfs_correct_open(object, entry, NULL);
    } else if (is_found)
        is_found = ag_fail(err, AG_IO, "%s: the answer is not that of WebHDFS", object->subject);
    ag_arena_free(&arena);
    ag_client_response_free(&response);
    return is_found;
}

static bool read_range(const ag_object *file, const char *etag, int64_t offset, int64_t count, ag_buf *bytes,
                       ag_error *err)
{
    (void)etag; /* HDFS has none, and never changes bytes that it has */
    return ag_hdfs_read(file, offset, count, bytes, err);
}

static bool rename_over(const ag_object *draft, const char *key, ag_error *err)
{
    ag_buf query = {0};
    ag_buf_printf(&query, "op=RENAME&renameoptions=OVERWRITE&destination=/");
    ag_url_encode(&query, ag_str_of(key), "/");
    ag_buf_add_char(&query, '\0');
    ag_client_response response = {0};
    bool is_renamed = ag_hdfs_send(&(ag_hdfs_request){draft, "PUT", query.data}, &response, err) &&
                      (response.status == 200 || ag_hdfs_fail(draft, &response, err));
    if (is_renamed && ag_str_find(ag_buf_str(&response.body), AG_STR("false")))
        is_renamed = ag_fail(err, AG_IO, "%s: the server does not replace the file that is there", draft->subject);
    ag_client_response_free(&response);
    ag_buf_free(&query);
    return is_renamed;
}

/* The answer is "false" for what is already gone. */
static bool remove_path(const ag_object *object, bool is_directory, ag_error *err)
{
    (void)is_directory;
    ag_client_response response = {0};
    bool is_removed = ag_hdfs_send(&(ag_hdfs_request){object, "DELETE", "op=DELETE&recursive=false"}, &response, err) &&
                      (response.status == 200 || ag_hdfs_fail(object, &response, err));
    if (ag_hdfs_has_exception(&response, "PathIsNotEmptyDirectoryException"))
        err->code = AG_CONFLICT;
    ag_client_response_free(&response);
    ag_hdfs_forget_open(object);
    return is_removed;
}

/* A file shows from its first byte on, so it is written under a hidden name. */
static bool put(const ag_object *file, const ag_payload *content, ag_error *err)
{
    const char *slash = strrchr(file->key, '/');
    char *key = ag_format("%.*s.draft-%016" PRIx64, slash ? (int)(slash + 1 - file->key) : 0, file->key, ag_random());
    ag_object draft = {file->service, key, file->subject};
    bool is_put = ag_hdfs_create(&draft, content, err) && rename_over(&draft, file->key, err);
    if (!is_put)
        remove_path(&draft, false, &(ag_error){0});
    free(key);
    return is_put;
}

const ag_backend ag_webhdfs_backend = {
    .schemes = {"hdfs", "webhdfs", "swebhdfs"},
    .connect = connect_cluster,
    .list = list,
    .stat = stat_any,
    .read = read_range,
    .put = put,
    .remove = remove_path,
    .describe = ag_hdfs_describe,
    .disconnect = ag_hdfs_cancel_token,
};
