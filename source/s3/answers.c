#include "source/s3/answers.h"

#include "base/clock.h"
#include "base/json_tree.h"
#include "base/url.h"
#include "source/core/backend.h"
#include "source/core/xml.h"

enum { MAX_KEYS = 1 << 20 };

/* A server that does not say that it has encoded the keys has not. */
static const char *read_key(const char *text, bool is_encoded, ag_arena *arena)
{
    if (!text || !is_encoded)
        return text;
    ag_buf key = {0};
    bool is_decoded = ag_url_decode(&key, ag_str_of(text), true);
    /* One that holds a NUL can be no log's, and must not spoil the listing. */
    const char *kept = is_decoded ? ag_arena_str(arena, ag_buf_str(&key)).ptr : "";
    ag_buf_free(&key);
    return kept;
}

static bool read_object(const ag_xml *object, ag_source_entry *entry)
{
    int64_t millis;
    return ag_str_to_i64(ag_str_of(ag_xml_text(object, "Size")), &entry->size) && entry->size >= 0 &&
           ag_xml_text(object, "LastModified") &&
           ag_date_parse(ag_str_of(ag_xml_text(object, "LastModified")), &millis) &&
           !__builtin_mul_overflow(millis, AG_NANOS_PER_MILLI, &entry->modified) &&
           ag_entry_set_etag(entry, ag_str_of(ag_xml_text(object, "ETag")));
}

/* The first version of the listing goes on after a marker, which is the last key unless the page gives another. */
static const char *next_marker(const ag_xml *root, bool is_encoded, const ag_s3_page *page, ag_arena *arena)
{
    const char *marker = read_key(ag_xml_text(root, "NextMarker"), is_encoded, arena);
    return (marker && *marker) || !page->count ? marker : page->items[page->count - 1].name;
}

static bool parse_page(ag_str body, bool is_old, ag_arena *arena, ag_s3_page *page, ag_error *err)
{
    *page = (ag_s3_page){0};
    const ag_xml *root = ag_xml_parse(body, arena, err);
    if (!root)
        return false;
    if (strcmp(root->name, "ListBucketResult") != 0)
        return ag_fail(err, AG_IO, "the answer is no listing of a bucket: check the endpoint");
    bool is_encoded = ag_str_is(ag_str_of(ag_xml_text(root, "EncodingType")), "url");
    AG_XML_EACH (element, root) {
        ag_source_entry entry = {.is_directory = !strcmp(element->name, "CommonPrefixes")};
        if (!entry.is_directory && strcmp(element->name, "Contents") != 0)
            continue;
        entry.name = read_key(ag_xml_text(element, entry.is_directory ? "Prefix" : "Key"), is_encoded, arena);
        if (!entry.name)
            return ag_fail(err, AG_IO, "the listing has an entry without a key");
        entry.is_directory |= ag_str_ends(ag_str_of(entry.name), "/");
        if (!entry.is_directory && !read_object(element, &entry))
            return ag_fail(err, AG_IO, "the listing has no usable size, time or ETag for %s", entry.name);
        AG_APPEND(arena, *page, entry);
    }
    if (!ag_str_is_nocase(ag_str_of(ag_xml_text(root, "IsTruncated")), "true"))
        return true;
    page->next = is_old ? next_marker(root, is_encoded, page, arena) : ag_xml_text(root, "NextContinuationToken");
    return (page->next && *page->next) || ag_fail(err, AG_IO,
                                                  "the listing is cut off with no token for the rest: if the server "
                                                  "lacks ListObjectsV2, set fs.s3a.list.version=1");
}

bool ag_s3_page_parse(ag_str body, ag_arena *arena, ag_s3_page *page, ag_error *err)
{
    return parse_page(body, false, arena, page, err);
}

bool ag_s3_old_page_parse(ag_str body, ag_arena *arena, ag_s3_page *page, ag_error *err)
{
    return parse_page(body, true, arena, page, err);
}

static const char *text_or_empty(const ag_xml *parent, const char *name)
{
    const char *text = ag_xml_text(parent, name);
    return text ? text : "";
}

ag_s3_error ag_s3_error_parse(ag_str body, ag_arena *arena)
{
    const ag_xml *root = ag_xml_parse(body, arena, &(ag_error){0});
    if (root && strcmp(root->name, "Error") != 0) /* STS wraps it */
        root = ag_xml_child(root, "Error");
    return (ag_s3_error){text_or_empty(root, "Code"), text_or_empty(root, "Message"), text_or_empty(root, "Region")};
}

bool ag_s3_error_is_retryable(const ag_s3_error *error, int status)
{
    static const char *const codes[] = {"RequestTimeout",       "IncompleteBody", "OperationAborted",
                                        "InternalError",        "SlowDown",       "RequestLimitExceeded",
                                        "IDPCommunicationError"};
    bool is_retryable = ag_status_is_retryable(status) || strstr(error->code, "Throttl");
    for (size_t i = 0; i < AG_COUNT(codes); i++)
        is_retryable |= !strcmp(error->code, codes[i]);
    return is_retryable;
}

const char *ag_s3_error_text(const ag_s3_error *error, int status, const ag_str *secrets, size_t secret_count,
                             ag_arena *arena)
{
    return ag_refusal_text(status, ag_str_of(error->code), ag_str_of(error->message), secrets, secret_count, arena);
}

static bool are_whole(ag_credentials *keys, const char *expiration)
{
    keys->expires = 0;
    return keys->id && *keys->id && keys->secret && *keys->secret &&
           (!expiration || ag_date_parse(ag_str_of(expiration), &keys->expires));
}

bool ag_keys_parse_xml(ag_str body, ag_arena *arena, ag_credentials *keys)
{
    const ag_xml *root = ag_xml_parse(body, arena, &(ag_error){0});
    const ag_xml *result =
        AG_EITHER(ag_xml_child(root, "AssumeRoleResult"), ag_xml_child(root, "AssumeRoleWithWebIdentityResult"));
    const ag_xml *found = ag_xml_child(result, "Credentials");
    keys->id = ag_xml_text(found, "AccessKeyId");
    keys->secret = ag_xml_text(found, "SecretAccessKey");
    keys->token = ag_xml_text(found, "SessionToken");
    return are_whole(keys, ag_xml_text(found, "Expiration"));
}

static const char *json_text(const json_object *object, const char *name, ag_arena *arena)
{
    return ag_arena_str(arena, ag_json_member_text(object, name)).ptr;
}

bool ag_keys_parse_json(ag_str body, ag_arena *arena, ag_credentials *keys)
{
    json_object *root = ag_json_parse_object(ag_str_head(body, MAX_KEYS));
    keys->id = json_text(root, "AccessKeyId", arena);
    keys->secret = json_text(root, "SecretAccessKey", arena);
    keys->token = json_text(root, "Token", arena);
    const char *expiration = json_text(root, "Expiration", arena);
    json_object_put(root);
    return are_whole(keys, expiration);
}
