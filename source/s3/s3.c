/* Amazon S3, and services that speak its protocol. */
#include "source/core/backend.h"

#include "base/clock.h"
#include "base/map.h"
#include "source/s3/answers.h"
#include "source/s3/call.h"

typedef struct {
    ag_str prefix;
    bool is_shallow, wants_one;
    const char *token;
} page_query;

static bool get_page(const ag_object *directory, page_query wanted, ag_arena *arena, ag_s3_page *page, ag_error *err)
{
    ag_buf query = {0};
    bool is_old = ag_bucket_settings(directory->service)->list_version == 1;
    if (wanted.token && !is_old)
        ag_s3_add_parameter(&query, "continuation-token", ag_str_of(wanted.token));
    if (wanted.is_shallow)
        ag_s3_add_parameter(&query, "delimiter", AG_STR("/"));
    ag_s3_add_parameter(&query, "encoding-type", AG_STR("url")); /* A key may hold what XML cannot. */
    if (!is_old)
        ag_s3_add_parameter(&query, "list-type", AG_STR("2"));
    else if (wanted.token)
        ag_s3_add_parameter(&query, "marker", ag_str_of(wanted.token));
    if (wanted.wants_one)
        ag_s3_add_parameter(&query, "max-keys", AG_STR("1"));
    ag_s3_add_parameter(&query, "prefix", wanted.prefix);
    ag_object bucket = {directory->service, "", directory->subject};
    ag_client_response response = {0};
    bool is_read = ag_s3_send(&bucket, &(ag_s3_call){.query = ag_buf_str(&query)}, &response, err) &&
                   ((is_old ? ag_s3_old_page_parse : ag_s3_page_parse)(ag_buf_str(&response.body), arena, page, err) ||
                    ag_fail(err, AG_IO, "%s: %s", directory->subject, err->message));
    ag_client_response_free(&response);
    ag_buf_free(&query);
    return is_read;
}

static ag_str inside(const ag_object *directory, ag_arena *arena)
{
    return ag_arena_printf(arena, "%s%s", directory->key, *directory->key ? "/" : "");
}

/* Names an entry as it is called within the directory. False for the directory's own marker, and for a stray. */
static bool shorten_name(ag_source_entry *entry, ag_str directory, bool is_shallow, ag_arena *arena)
{
    ag_str name = ag_str_of(entry->name);
    if (!ag_str_starts(name, directory.ptr))
        return false;
    name = ag_str_from(name, directory.len);
    name.len -= ag_str_ends(name, "/");
    entry->name = ag_arena_str(arena, name).ptr;
    return name.len && !(is_shallow && strchr(entry->name, '/'));
}

static bool list(const ag_object *directory, const char *deep_prefix, ag_source_visit *visit, void *context,
                 ag_error *err)
{
    ag_arena lasting = {0}, arena = {0};
    ag_map tokens = {0}; /* A faulty server could lead in circles. */
    ag_str base = inside(directory, &lasting);
    page_query wanted = {ag_arena_printf(&lasting, "%s%s", base.ptr, deep_prefix ? deep_prefix : ""), !deep_prefix};
    bool is_listed;
    for (ag_s3_page page; (is_listed = get_page(directory, wanted, &arena, &page, err)); ag_arena_reset(&arena)) {
        AG_EACH (entry, page)
            if (shorten_name(entry, base, wanted.is_shallow, &arena))
                visit(entry, context);
        if (!(wanted.token = ag_arena_str(&lasting, ag_str_of(page.next)).ptr))
            break;
        if (ag_map_put(&tokens, ag_str_of(wanted.token))->number++) {
            is_listed = ag_fail(err, AG_IO, "%s: the server repeats a page", directory->subject);
            break;
        }
    }
    ag_map_free(&tokens);
    ag_arena_free(&arena);
    ag_arena_free(&lasting);
    return is_listed;
}

static bool read_description(const ag_client_response *response, ag_source_entry *entry)
{
    ag_str size = ag_client_header(response, response->status == 206 ? "Content-Range" : "Content-Length"), range;
    if (response->status == 206)
        ag_str_split(&size, '/', &range);
    int64_t millis;
    return ag_str_to_i64(size, &entry->size) && entry->size >= 0 &&
           ag_header_date_parse(ag_client_header(response, "Last-Modified"), &millis) &&
           !__builtin_mul_overflow(millis, AG_NANOS_PER_MILLI, &entry->modified) &&
           ag_entry_set_etag(entry, ag_client_header(response, "ETag"));
}

/* It asks for the first byte, because the answer to a HEAD does not say why it has failed. */
static bool stat_file(const ag_object *file, ag_source_entry *entry, int *status, ag_error *err)
{
    ag_client_response response = {0};
    bool is_found = ag_s3_send(file, &(ag_s3_call){.count = 1}, &response, err) &&
                    (read_description(&response, entry) ||
                     ag_fail(err, AG_IO, "%s: the answer has no usable size, time or ETag", file->subject));
    *status = response.status;
    ag_client_response_free(&response);
    return is_found || *status == 416; /* It is empty. */
}

static bool look_inside(const ag_object *object, bool *has_keys, ag_error *err)
{
    ag_arena arena = {0};
    ag_s3_page page;
    bool is_listed = get_page(object, (page_query){inside(object, &arena), .wants_one = true}, &arena, &page, err);
    *has_keys = is_listed && (page.count || page.next);
    ag_arena_free(&arena);
    return is_listed;
}

static bool stat_object(const ag_object *object, ag_source_entry *entry, ag_error *err)
{
    if (!*object->key)
        return entry->is_directory = look_inside(object, &(bool){false}, err);
    int status;
    ag_error file_err = {0};
    bool is_file = stat_file(object, entry, &status, &file_err);
    /* Some tools mark a directory with an empty file, and a policy may hide that a key is missing. */
    bool may_be_directory = is_file ? !entry->size : file_err.code == AG_NOT_FOUND || status == 403;
    if (may_be_directory && !look_inside(object, &entry->is_directory, err) && status != 403)
        return false;
    if (is_file || entry->is_directory)
        return true;
    *err = file_err;
    return false;
}

static bool read_range(const ag_object *file, const char *etag, int64_t offset, int64_t count, ag_buf *bytes,
                       ag_error *err)
{
    ag_client_response response = {0};
    ag_source_entry sent = {0};
    bool is_read = ag_s3_send(file, &(ag_s3_call){.etag = etag, .offset = offset, .count = count}, &response, err);
    if (is_read && etag && ag_entry_set_etag(&sent, ag_client_header(&response, "ETag")) && *sent.etag &&
        strcmp(sent.etag, etag) != 0) /* Not every server heeds If-Match. */
        is_read = ag_fail(err, AG_CONFLICT, "%s: it has another ETag by now", file->subject);
    if (is_read) {
        *bytes = response.body;
        response.body = (ag_buf){0};
    }
    ag_client_response_free(&response);
    return is_read || response.status == 416;
}

static bool remove_object(const ag_object *object, bool is_directory, ag_error *err)
{
    char *key = ag_format("%s%s", object->key, is_directory ? "/" : "");
    ag_client_response response = {0};
    bool is_removed =
        ag_s3_send(&(ag_object){object->service, key, object->subject}, &(ag_s3_call){"DELETE"}, &response, err);
    ag_client_response_free(&response);
    free(key);
    return is_removed;
}

const ag_backend ag_s3_backend = {
    .schemes = {"s3", "s3a", "s3n", "gs"},
    .is_flat = true,
    .connect = ag_bucket_new,
    .list = list,
    .stat = stat_object,
    .read = read_range,
    .put = ag_s3_put,
    .remove = remove_object,
    .describe = ag_bucket_describe,
};
