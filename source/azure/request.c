#include "source/azure/request.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/clock.h"
#include "base/sha256.h"
#include "base/url.h"
#include "source/azure/account.h"
#include "source/core/xml.h"

#define VERSION "2021-08-06" /* It lists any name, tells directories, and takes 5,000 MiB at once. */

enum { MINUTE = 60 * 1000, MAX_SKEW = 15 * MINUTE, MAX_CODE = 64 };

static bool is_about_container(const ag_azure_request *request)
{
    return request->query[0].name;
}

static void add_path(ag_buf *out, const ag_azure_request *request)
{
    const ag_azure_container *container = request->object->service;
    ag_buf_printf(out, "%s", container->path);
    if (is_about_container(request))
        return;
    ag_buf_add_char(out, '/');
    ag_url_encode(out, ag_str_of(request->object->key), "/");
}

static void add_url(ag_buf *url, const ag_azure_request *request)
{
    const ag_azure_container *container = request->object->service;
    ag_buf_printf(url, "%s", container->origin);
    add_path(url, request);
    char separator = '?';
    for (size_t i = 0; i < AG_COUNT(request->query); i++)
        if (request->query[i].value) {
            ag_buf_printf(url, "%c%s=", separator, request->query[i].name);
            ag_url_encode(url, ag_str_of(request->query[i].value), "");
            separator = '&';
        }
    if (container->sas)
        ag_buf_printf(url, "%c%s", separator, container->sas);
}

/* Shared Key has a line for each of eleven standard headers, sent or not, and then the x-ms ones and the resource. */
static void add_text_to_sign(ag_buf *text, const ag_azure_request *request, const ag_try *try, const char *date)
{
    const ag_azure_container *container = request->object->service;
    ag_buf_printf(text, "%s\n\n\n", request->method);
    if (request->content && request->content->size)
        ag_buf_printf(text, "%" PRId64, request->content->size);
    ag_buf_printf(text, "\n\n\n\n\n");
    if (request->etag)
        ag_buf_printf(text, "\"%s\"", request->etag);
    ag_buf_printf(text, "\n\n\n");
    if (request->count)
        ag_buf_printf(text, "bytes=%" PRId64 "-%" PRId64, try->offset, try->offset + try->count - 1);
    ag_buf_printf(text, "\n%sx-ms-date:%s\nx-ms-version:" VERSION "\n/%s",
                  request->content ? "x-ms-blob-type:BlockBlob\n" : "", date, container->account);
    add_path(text, request);
    for (size_t i = 0; i < AG_COUNT(request->query); i++)
        if (request->query[i].value)
            ag_buf_printf(text, "\n%s:%s", request->query[i].name, request->query[i].value);
}

static void sign(const ag_azure_request *request, ag_try *try, const char *date)
{
    const ag_azure_container *container = request->object->service;
    ag_buf text = {0};
    add_text_to_sign(&text, request, try, date);
    ag_sha256_base64 signature = ag_sha256_in_base64(ag_hmac_sha256(container->key, ag_buf_str(&text)));
    ag_try_header(try, "Authorization", "SharedKey %s:%s", container->account, signature.text);
    ag_buf_free(&text);
}

typedef struct {
    const ag_azure_request *request;
    ag_credentials token; /* That of the last try. */
    ag_arena arena;
} operation;

static bool prepare(void *context, ag_try *try, ag_error *err)
{
    operation *op = context;
    const ag_azure_request *request = op->request;
    const ag_azure_container *container = request->object->service;
    if (container->keyring && !ag_keyring_keys(container->keyring, &op->arena, &op->token, err))
        return ag_fail(err, AG_IO, "%s: %s", request->object->subject, err->message);
    if (op->token.token)
        ag_try_header(try, "Authorization", "Bearer %s", op->token.token);
    char date[AG_HEADER_DATE_SIZE];
    ag_header_date_format(date, ag_now());
    add_url(&try->url, request);
    ag_try_header(try, "x-ms-date", "%s", date);
    ag_try_header(try, "x-ms-version", VERSION);
    if (request->content)
        ag_try_header(try, "x-ms-blob-type", "BlockBlob");
    if (request->count)
        ag_try_range(try);
    if (request->etag && !ag_try_header(try, "If-Match", "\"%s\"", request->etag))
        return ag_fail(err, AG_IO, "%s: its ETag is not text", request->object->subject);
    if (container->key.ptr)
        sign(request, try, date);
    return true;
}

/* Nothing else of an error is shown: its details quote the signature. */
static ag_str error_code(const ag_client_response *response, ag_arena *arena)
{
    ag_error ignored;
    ag_str code = ag_client_header(response, "x-ms-error-code");
    if (!code.ptr)
        code = ag_str_of(ag_xml_text(ag_xml_parse(ag_buf_str(&response->body), arena, &ignored), "Code"));
    size_t length = 0;
    while (length < AG_MIN(code.len, (size_t)MAX_CODE) && isalnum((unsigned char)code.ptr[length]))
        length++;
    return ag_str_head(code, length);
}

/* Zero if the token has no such time. */
static int64_t time_in_sas(const char *sas, const char *start)
{
    ag_str rest = ag_str_of(sas), part;
    ag_buf text = {0};
    int64_t time = 0;
    while (ag_str_split(&rest, '&', &part))
        if (ag_str_starts(part, start) && ag_url_decode(&text, ag_str_from(part, strlen(start)), false) &&
            !ag_date_parse(ag_buf_str(&text), &time))
            time = 0;
    ag_buf_free(&text);
    return time;
}

static ag_str explain_sas(const ag_azure_container *container, int64_t service_time, ag_arena *arena)
{
    int64_t start = time_in_sas(container->sas, "st="), expiry = time_in_sas(container->sas, "se=");
    char date[AG_DATE_SIZE];
    if (expiry && expiry <= service_time)
        return ag_arena_printf(arena, "the SAS token in %s expired at %.*s", container->source,
                               (int)ag_date_format(date, expiry), date);
    if (start > service_time)
        return ag_arena_printf(arena, "the SAS token in %s is not valid before %.*s", container->source,
                               (int)ag_date_format(date, start), date);
    return ag_arena_printf(arena, "the SAS token in %s is wrong for the container %s, or does not permit this",
                           container->source, container->container);
}

static ag_str explain_refusal(const ag_azure_container *container, const ag_client_response *response, ag_str code,
                              ag_arena *arena)
{
    int64_t now = ag_now(), service_time;
    if (!ag_header_date_parse(ag_client_header(response, "Date"), &service_time))
        service_time = now;
    if (container->sas)
        return explain_sas(container, service_time, arena);
    if (llabs(now - service_time) >= MAX_SKEW)
        return ag_arena_printf(arena, "this machine's clock is %" PRId64 " minutes %s Azure's",
                               (int64_t)(llabs(now - service_time) + MINUTE / 2) / MINUTE,
                               now > service_time ? "ahead of" : "behind");
    return ag_arena_printf(arena, "the account %s refuses the key in %s%s", container->account, container->source,
                           ag_str_is(code, "AuthorizationFailure") ? ", or this machine's address" : "");
}

static ag_str explain(const ag_azure_container *container, const ag_client_response *response, ag_str code,
                      ag_arena *arena)
{
    if (ag_str_is(code, "ContainerNotFound"))
        return ag_arena_printf(arena, "the account %s has no container %s", container->account, container->container);
    if (ag_status_is_retryable(response->status))
        return ag_arena_printf(arena, "%s is busy or failing", container->origin);
    if (container->keyring && (response->status == 401 || response->status == 403))
        return ag_arena_printf(arena, "the account %s %s the token from %s", container->account,
                               response->status == 401 ? "does not accept" : "denies access to",
                               container->identity.origin);
    if (!container->source && !container->keyring)
        return ag_arena_printf(arena, "no key, SAS token or identity is given for the account %s, and %s is not public",
                               container->account, container->container);
    if (response->status == 401 || response->status == 403)
        return explain_refusal(container, response, code, arena);
    return ag_arena_printf(arena, "%s refuses the request", container->origin);
}

static bool fail(const ag_azure_request *request, const ag_client_response *response, ag_error *err)
{
    const char *subject = request->object->subject;
    ag_arena arena = {0};
    ag_str code = error_code(response, &arena);
    if (ag_str_is(code, "BlobNotFound") && !is_about_container(request))
        ag_fail(err, AG_NOT_FOUND, "%s: there is no such blob", subject);
    else if (response->status == 412 && request->etag)
        ag_fail(err, AG_CONFLICT, "%s: it has changed meanwhile", subject);
    else
        ag_fail(err, AG_IO, "%s: %s (%d%s%.*s)", subject, explain(request->object->service, response, code, &arena).ptr,
                response->status, code.len ? " " : "", AG_FMT(code));
    err->is_denied = ag_str_is(code, "AuthorizationPermissionMismatch");
    ag_arena_free(&arena);
    return false;
}

bool ag_azure_send(const ag_azure_request *request, ag_client_response *response, ag_error *err)
{
    const ag_azure_container *container = request->object->service;
    operation op = {request};
    ag_client_request sent = container->defaults;
    sent.method = request->method;
    sent.subject = request->object->subject;
    sent.payload = request->content ? *request->content : (ag_payload){0};
    sent.prepare = prepare;
    sent.context = &op;
    sent.offset = request->offset;
    sent.count = request->count;
    bool is_answered = ag_client_send(&sent, response, err);
    if (is_answered && response->status == 401 && container->keyring &&
        ag_keyring_replace(container->keyring, &op.token))
        is_answered = ag_client_send(&sent, response, err);
    ag_arena_free(&op.arena);
    if (!is_answered)
        return false;
    return response->status / 100 == 2 || (response->status == 416 && request->count) || fail(request, response, err);
}
