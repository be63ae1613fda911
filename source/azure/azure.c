/* Azure Blob Storage and ADLS, through the Blob service. */
#include "source/core/backend.h"

#include "source/azure/account.h"
#include "source/azure/page.h"
#include "source/azure/request.h"

static const int64_t MAX_PUT = (int64_t)5000 << 20;

static void *connect_container(const char *scheme, const char *authority, ag_error *err)
{
    (void)scheme; /* Each of them is read over TLS, unless an endpoint says otherwise. */
    return ag_azure_container_new(authority, err);
}

typedef struct {
    const ag_object *directory;
    const char *deep_prefix;
    ag_source_visit *visit; /* NULL: only whether it has an entry is asked */
    void *context;
    bool has_entry;
} listing;

/* A directory that holds anything comes as a prefix, so the blob that stands for it is left out. */
static void visit_page(const listing *l, const ag_azure_page *page, const char *start, ag_arena *arena)
{
    AG_EACH (item, *page) {
        ag_str key = ag_str_of(item->name), name = ag_str_from(key, strlen(start));
        bool has_slash = ag_str_ends(name, "/"), is_prefix = item->is_directory && has_slash && !l->deep_prefix;
        if (!ag_str_starts(key, start) || (!is_prefix && (item->is_directory || has_slash)))
            continue;
        name.len -= is_prefix;
        item->name = ag_arena_str(arena, name).ptr;
        if (name.len)
            l->visit(item, l->context);
    }
}

static bool get_page(const listing *l, const char *start, const char *marker, ag_arena *arena, ag_azure_page *page,
                     ag_error *err)
{
    const char *subject = l->directory->subject;
    ag_str prefix = ag_arena_printf(arena, "%s%s", start, l->deep_prefix ? l->deep_prefix : "");
    ag_azure_request request = {l->directory,
                                "GET",
                                {{"comp", "list"},
                                 {"delimiter", l->deep_prefix ? NULL : "/"},
                                 {"include", "metadata"},
                                 {"marker", marker},
                                 {"maxresults", l->visit ? NULL : "1"},
                                 {"prefix", prefix.len ? prefix.ptr : NULL},
                                 {"restype", "container"}}};
    ag_client_response response = {0};
    bool is_got =
        ag_azure_send(&request, &response, err) && (ag_azure_page_parse(ag_buf_str(&response.body), arena, page, err) ||
                                                    ag_fail(err, AG_IO, "%s: %s", subject, err->message));
    ag_client_response_free(&response);
    if (is_got && marker && page->marker && !strcmp(marker, page->marker))
        return ag_fail(err, AG_IO, "%s: the listing gives one page over and over", subject);
    return is_got;
}

static bool list_pages(listing *l, ag_error *err)
{
    char *start = ag_format("%s%s", l->directory->key, *l->directory->key ? "/" : ""), *marker = NULL;
    ag_arena arena = {0};
    bool is_listed;
    do {
        ag_azure_page page = {0};
        is_listed = get_page(l, start, marker, &arena, &page, err);
        l->has_entry |= page.count > 0;
        if (is_listed && l->visit)
            visit_page(l, &page, start, &arena);
        free(marker);
        marker = is_listed && page.marker && (l->visit || !l->has_entry) ? ag_strdup(page.marker) : NULL;
        ag_arena_reset(&arena);
    } while (marker);
    ag_arena_free(&arena);
    free(start);
    return is_listed;
}

static bool list(const ag_object *directory, const char *deep_prefix, ag_source_visit *visit, void *context,
                 ag_error *err)
{
    return list_pages(&(listing){directory, deep_prefix, visit, context}, err);
}

static bool describe(const ag_client_response *response, ag_source_entry *entry)
{
    entry->is_directory = ag_str_is_nocase(ag_client_header(response, "x-ms-meta-hdi_isfolder"), "true") ||
                          ag_str_is(ag_client_header(response, "x-ms-resource-type"), "directory");
    return entry->is_directory ||
           ag_azure_describe(ag_client_header(response, "Content-Length"), ag_client_header(response, "Last-Modified"),
                             ag_client_header(response, "ETag"), entry);
}

static bool stat_blob(const ag_object *object, ag_source_entry *entry, ag_error *err)
{
    ag_client_response response = {0};
    bool is_found = ag_azure_send(&(ag_azure_request){object, "HEAD"}, &response, err) &&
                    (describe(&response, entry) ||
                     ag_fail(err, AG_IO, "%s: the answer lacks the blob's size or time", object->subject));
    ag_client_response_free(&response);
    return is_found;
}

static bool stat_any(const ag_object *object, ag_source_entry *entry, ag_error *err)
{
    bool is_root = !*object->key;
    ag_error missing = {0};
    if (!is_root && stat_blob(object, entry, &missing))
        return true;
    listing below = {object};
    if ((is_root || missing.code == AG_NOT_FOUND) && !list_pages(&below, err))
        return false;
    entry->is_directory = is_root || below.has_entry;
    if (!entry->is_directory)
        *err = missing;
    return entry->is_directory;
}

static bool read_range(const ag_object *file, const char *etag, int64_t offset, int64_t count, ag_buf *bytes,
                       ag_error *err)
{
    ag_azure_request request = {file, "GET", .etag = etag && *etag ? etag : NULL, .offset = offset, .count = count};
    ag_client_response response = {0};
    bool is_read = ag_azure_send(&request, &response, err);
    if (is_read && response.status / 100 == 2) {
        ag_buf_free(bytes);
        *bytes = response.body;
        response.body = (ag_buf){0};
    }
    ag_client_response_free(&response);
    return is_read;
}

static bool put(const ag_object *file, const ag_payload *content, ag_error *err)
{
    if (content->size > MAX_PUT)
        return ag_fail(err, AG_IO, "%s: it is larger than the 5,000 MiB that Azure takes at once", file->subject);
    ag_client_response response = {0};
    bool is_put = ag_azure_send(&(ag_azure_request){file, "PUT", .content = content}, &response, err);
    ag_client_response_free(&response);
    return is_put;
}

static bool remove_blob(const ag_object *object, bool is_directory, ag_error *err)
{
    (void)is_directory; /* A blob of its name stands for a directory. */
    ag_client_response response = {0};
    bool is_removed = ag_azure_send(&(ag_azure_request){object, "DELETE"}, &response, err);
    ag_client_response_free(&response);
    return is_removed;
}

static ag_storage_description describe_container(void *service, ag_arena *arena)
{
    const ag_azure_container *container = service;
    ag_storage_description description = {ag_arena_printf(arena, "%s%s", container->origin, container->path).ptr,
                                          "no credentials",
                                          "the role Storage Blob Data Reader, or a SAS token that may read and list"};
    if (container->keyring)
        description.identity = ag_arena_printf(arena, "the token from %s", container->identity.origin).ptr;
    else if (container->source)
        description.identity =
            ag_arena_printf(arena, "the %s in %s", container->sas ? "SAS token" : "key", container->source).ptr;
    return description;
}

const ag_backend ag_azure_backend = {
    .schemes = {"abfss", "abfs", "wasbs", "wasb"},
    .is_flat = true,
    .connect = connect_container,
    .list = list,
    .stat = stat_any,
    .read = read_range,
    .put = put,
    .remove = remove_blob,
    .describe = describe_container,
};
