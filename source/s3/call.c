#include "source/s3/call.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/url.h"
#include "source/s3/answers.h"
#include "source/s3/keys.h"
#include "source/s3/sigv4.h"

enum { MAX_ROUNDS = 3 }; /* one more for the right region or payer, and one for fresh keys */

struct ag_bucket {
    ag_arena arena;
    ag_s3_settings settings;
    ag_keyring *keyring;
    pthread_mutex_t lock;
    char region[AG_REGION_SIZE];   /* The service may correct that of the settings. */
    atomic_bool pays_for_requests; /* Google may demand it. */
};

typedef struct {
    ag_bucket *bucket;
    const ag_object *object;
    const ag_s3_call *call;
    ag_sha256_hex payload_hash;
    ag_arena arena;
    bool takes_gzip;

    /* Of the last try. */
    ag_credentials keys;
    char region[AG_REGION_SIZE];
    const char *host;
    bool has_paid;
} operation;

typedef enum { OTHER, NO_OBJECT, NO_BUCKET, CLOCK, KEY_ID, SECRET, TOKEN, DENIED } cause;

static const struct {
    const char *code;
    cause cause;
} causes[] = {
    {"NoSuchKey", NO_OBJECT},          {"NoSuchBucket", NO_BUCKET},     {"InvalidBucketName", NO_BUCKET},
    {"RequestTimeTooSkewed", CLOCK},   {"InvalidAccessKeyId", KEY_ID},  {"InvalidSecurity", KEY_ID},
    {"SignatureDoesNotMatch", SECRET}, {"ExpiredToken", TOKEN},         {"InvalidToken", TOKEN},
    {"InvalidTokenId", TOKEN},         {"TokenRefreshRequired", TOKEN}, {"AccessDenied", DENIED},
    {"AuthenticationRequired", TOKEN},
};

void *ag_bucket_new(const char *scheme, const char *name, ag_error *err)
{
    ag_bucket *bucket = AG_NEW(ag_bucket);
    if (!ag_s3_settings_read(scheme, name, &bucket->arena, &bucket->settings, err)) {
        ag_arena_free(&bucket->arena);
        free(bucket);
        return NULL;
    }
    bucket->keyring = ag_keyring_new(ag_s3_keys_find, &bucket->settings, &bucket->settings.defaults,
                                     ag_arena_printf(&bucket->arena, "the bucket %s", name).ptr);
    bucket->pays_for_requests = bucket->settings.pays_for_requests;
    pthread_mutex_init(&bucket->lock, NULL);
    snprintf(bucket->region, sizeof bucket->region, "%s", bucket->settings.region);
    return bucket;
}

const ag_s3_settings *ag_bucket_settings(const ag_bucket *bucket)
{
    return &bucket->settings;
}

void ag_s3_add_parameter(ag_buf *query, const char *name, ag_str value)
{
    ag_buf_printf(query, "%s%s=", query->len ? "&" : "", name);
    ag_url_encode(query, value, "");
}

/* Returns the URL's path. */
static ag_str write_url(operation *op, ag_buf *url)
{
    const ag_s3_settings *settings = &op->bucket->settings;
    op->host = settings->host;
    if (!op->host)
        op->host = ag_arena_printf(&op->arena, "s3%s.%s.%s", settings->is_fips ? "-fips" : "", op->region,
                                   ag_amazon_domain(op->region))
                       .ptr;
    if (!settings->is_path_style)
        op->host = ag_arena_printf(&op->arena, "%s.%s", settings->bucket, op->host).ptr;
    ag_buf_printf(url, "%s://%s", settings->is_secure ? "https" : "http", op->host);
    size_t path_start = url->len;
    ag_buf_printf(url, "%s/", settings->base);
    if (settings->is_path_style)
        ag_buf_printf(url, "%s%s", settings->bucket, *op->object->key ? "/" : "");
    ag_url_encode(url, ag_str_of(op->object->key), "/");
    ag_str path = ag_arena_str(&op->arena, ag_str_from(ag_buf_str(url), path_start));
    if (op->call->query.len)
        ag_buf_printf(url, "?%.*s", AG_FMT(op->call->query));
    return path;
}

static void authorize(const operation *op, ag_str path, ag_try *try)
{
    const ag_s3_settings *settings = &op->bucket->settings;
    bool signs = op->keys.id, encrypts = op->call->creates_object;
    char date[AG_AMZ_DATE_SIZE];
    ag_amz_date_format(date, ag_now());
    ag_signed_header headers[] = {
        {"host", op->host},
        {"x-amz-content-sha256", signs ? op->payload_hash.text : NULL},
        {"x-amz-date", signs ? date : NULL},
        {"x-amz-request-payer", signs && op->has_paid && !settings->is_google ? "requester" : NULL},
        {"x-amz-security-token", signs ? op->keys.token : NULL},
        {"x-amz-server-side-encryption", encrypts ? settings->encryption.algorithm : NULL},
        {"x-amz-server-side-encryption-aws-kms-key-id", encrypts ? settings->encryption.key_id : NULL},
        {"x-amz-server-side-encryption-context", encrypts ? settings->encryption.context : NULL},
        {"x-goog-user-project", op->has_paid ? settings->paying_project : NULL},
    };
    size_t count = 0;
    for (size_t i = 0; i < AG_COUNT(headers); i++)
        if (headers[i].value) {
            ag_try_header(try, headers[i].name, "%s", headers[i].value);
            headers[count++] = headers[i];
        }
    if (signs) {
        const char *method = op->call->method ? op->call->method : "GET";
        ag_signable request = {method,     path, op->call->query, headers, count, op->payload_hash.text, date,
                               op->region, "s3"};
        char *authorization = ag_sigv4_authorization(&request, op->keys.id, op->keys.secret);
        ag_try_header(try, "Authorization", "%s", authorization);
        free(authorization);
    } else if (op->keys.token)
        ag_try_header(try, "Authorization", "Bearer %s", op->keys.token);
}

static bool prepare(void *context, ag_try *try, ag_error *err)
{
    operation *op = context;
    if (!ag_keyring_keys(op->bucket->keyring, &op->arena, &op->keys, err))
        return ag_fail(err, AG_IO, "%s: %s", op->object->subject, err->message);
    pthread_mutex_lock(&op->bucket->lock);
    memcpy(op->region, op->bucket->region, sizeof op->region);
    pthread_mutex_unlock(&op->bucket->lock);
    ag_str path = write_url(op, &try->url);
    if (try->count)
        ag_try_range(try);
    if (op->call->etag)
        ag_try_header(try, "If-Match", "\"%s\"", op->call->etag);
    if (op->takes_gzip)
        ag_try_header(try, "Accept-Encoding", "gzip");
    op->has_paid = op->bucket->pays_for_requests;
    if (op->keys.token && !op->keys.id && !ag_url_is_private(ag_arena_str(&op->arena, ag_buf_str(&try->url)).ptr))
        return ag_fail(err, AG_IO, "%s: the token from %s is sent only over https://", op->object->subject,
                       op->keys.origin);
    authorize(op, path, try);
    return true;
}

static cause cause_of(const ag_s3_error *error)
{
    for (size_t i = 0; i < AG_COUNT(causes); i++)
        if (!strcmp(error->code, causes[i].code))
            return causes[i].cause;
    return OTHER;
}

static bool is_retryable(void *context, const ag_client_response *response)
{
    ag_s3_error error = ag_s3_error_parse(ag_buf_str(&response->body), &((operation *)context)->arena);
    return ag_s3_error_is_retryable(&error, response->status);
}

static bool learn_region(operation *op, const ag_client_response *response, const ag_s3_error *error)
{
    ag_str region = ag_str_or(ag_client_header(response, "x-amz-bucket-region"), ag_str_of(error->region));
    bool is_misplaced = response->status == 301 || response->status == 307 || response->status == 400;
    if (!is_misplaced || !ag_is_region_name(region) || ag_str_is(region, op->region))
        return false;
    pthread_mutex_lock(&op->bucket->lock);
    snprintf(op->bucket->region, sizeof op->bucket->region, "%.*s", AG_FMT(region));
    pthread_mutex_unlock(&op->bucket->lock);
    return true;
}

static bool should_retry(operation *op, const ag_client_response *response, const ag_s3_error *error)
{
    if (response->status == 200) /* The client does not retry an error that comes with 200. */
        return ag_s3_error_is_retryable(error, response->status);
    cause found = cause_of(error);
    bool blames_keys = found == KEY_ID || found == SECRET || found == TOKEN || found == DENIED;
    if (!strcmp(error->code, "UserProjectMissing") && op->bucket->settings.paying_project && !op->has_paid) {
        op->bucket->pays_for_requests = true;
        return true;
    }
    return learn_region(op, response, error) || (blames_keys && ag_keyring_replace(op->bucket->keyring, &op->keys));
}

static ag_str explain_clock(const ag_client_response *response, ag_arena *arena)
{
    int64_t theirs;
    if (!ag_header_date_parse(ag_client_header(response, "Date"), &theirs))
        return AG_STR("this machine's clock is too far from the service's");
    int64_t ahead = (ag_now() - theirs) / 1000;
    return ag_arena_printf(arena, "this machine's clock is %" PRId64 " s %s the service's", imaxabs(ahead),
                           ahead < 0 ? "behind" : "ahead of");
}

static ag_str explain_lack_of_keys(operation *op)
{
    if (op->keys.origin)
        return ag_arena_printf(&op->arena, "the bucket is not public, and %s asks for no keys", op->keys.origin);
    const char *remedy = op->bucket->settings.is_google
                             ? "name a key file in GOOGLE_APPLICATION_CREDENTIALS, or set GS_ACCESS_KEY_ID and "
                               "GS_SECRET_ACCESS_KEY, since gs:// uses no AWS credentials"
                             : "give this machine a role, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY";
    return ag_arena_printf(&op->arena, "the bucket is not public, and no credentials were found (%s): %s",
                           AG_EITHER(op->keys.absence, "no place has any"), remedy);
}

static ag_str explain(operation *op, const ag_client_response *response, cause found)
{
    ag_arena *arena = &op->arena;
    const char *origin = op->keys.origin;
    if (!op->keys.id && !op->keys.token && found >= KEY_ID)
        return explain_lack_of_keys(op);
    switch (found) {
    case NO_OBJECT:
        return AG_STR("there is no such object");
    case NO_BUCKET:
        return ag_arena_printf(arena, "there is no bucket \"%s\" at %s", op->bucket->settings.bucket, op->host);
    case CLOCK:
        return explain_clock(response, arena);
    case KEY_ID:
        return ag_arena_printf(arena, "%s does not know the access key from %s", op->host, origin);
    case SECRET:
        return ag_arena_printf(arena, "the secret key from %s is wrong", origin);
    case TOKEN:
        return ag_arena_printf(arena, "the %stoken from %s is wrong or has expired", op->keys.id ? "session " : "",
                               origin);
    case DENIED:
        return ag_arena_printf(
            arena, op->keys.id ? "the keys from %s are denied access" : "the token from %s is denied access", origin);
    default:
        return ag_arena_printf(arena, "%s has failed the request", op->host);
    }
}

static bool fail(operation *op, const ag_client_response *response, const ag_s3_error *error, ag_error *err)
{
    ag_str secrets[] = {ag_str_of(op->keys.id), ag_str_of(op->keys.secret), ag_str_of(op->keys.token)};
    cause found = cause_of(error);
    /* A bare 404 may be a gateway's, while the storage behind it is away. */
    ag_code code = found == NO_OBJECT && *op->object->key ? AG_NOT_FOUND : AG_IO;
    ag_fail(err, response->status == 412 ? AG_CONFLICT : code, "%s: %.*s (%s)", op->object->subject,
            AG_FMT(explain(op, response, found)),
            ag_s3_error_text(error, response->status, secrets, AG_COUNT(secrets), &op->arena));
    err->is_denied = found == DENIED;
    return false;
}

/* Google unpacks an object that was stored with "Content-Encoding: gzip", and ignores the range, unless the reader
 * takes gzip. No other request says so: a gateway might then pack what is not. */
static bool send_for_stored_bytes(operation *op, const ag_client_request *request, ag_client_response *response,
                                  ag_error *err)
{
    bool is_answered = ag_client_send(request, response, err);
    if (op->takes_gzip || !request->count || response->status != 200 ||
        !ag_str_is(ag_client_header(response, "x-goog-stored-content-encoding"), "gzip"))
        return is_answered;
    op->takes_gzip = true;
    return ag_client_send(request, response, err);
}

static bool send_in_rounds(operation *op, ag_client_response *response, ag_error *err)
{
    ag_client_request request = op->bucket->settings.defaults;
    request.method = op->call->method;
    request.subject = op->object->subject;
    request.payload = op->call->payload;
    request.prepare = prepare;
    request.is_retryable = is_retryable;
    request.context = op;
    request.offset = op->call->offset;
    request.count = op->call->count;
    if (request.payload.size) /* As in Hadoop, an upload may take longer than other requests. */
        request.timeout_millis = 0;
    for (int round = 1; send_for_stored_bytes(op, &request, response, err); round++) {
        bool is_good = response->status / 100 == 2;
        if (is_good &&
            !ag_str_is(ag_str_of(request.method), "POST")) /* A POST can still fail after its status was sent. */
            return true;
        ag_s3_error error = ag_s3_error_parse(ag_buf_str(&response->body), &op->arena);
        if (is_good && !*error.code)
            return true;
        if (round == MAX_ROUNDS || !should_retry(op, response, &error))
            return fail(op, response, &error, err);
    }
    return false;
}

bool ag_s3_send(const ag_object *object, const ag_s3_call *call, ag_client_response *response, ag_error *err)
{
    operation op = {object->service, object, call};
    if (!ag_hash_payload(&call->payload, &op.payload_hash))
        return ag_fail(err, AG_IO, "%s: the file to send cannot be read to its end", object->subject);
    bool is_done = send_in_rounds(&op, response, err);
    ag_arena_free(&op.arena);
    return is_done;
}

ag_storage_description ag_bucket_describe(void *service, ag_arena *arena)
{
    ag_bucket *bucket = service;
    operation op = {bucket, &(ag_object){bucket, ""}, &(ag_s3_call){0}};
    pthread_mutex_lock(&bucket->lock);
    memcpy(op.region, bucket->region, sizeof op.region);
    pthread_mutex_unlock(&bucket->lock);
    ag_buf url = {0};
    write_url(&op, &url);
    ag_storage_description description = {
        ag_arena_str(arena, ag_buf_str(&url)).ptr,
        .permissions = bucket->settings.is_google ? "the role Storage Object Viewer on the bucket"
                                                  : "s3:ListBucket and s3:GetObject, and kms:Decrypt for SSE-KMS"};
    ag_credentials keys;
    if (ag_keyring_keys(bucket->keyring, arena, &keys, &(ag_error){0}))
        description.identity =
            keys.id || keys.token
                ? ag_arena_printf(arena, "the %s from %s", keys.id ? "keys" : "token", keys.origin).ptr
                : "no credentials";
    ag_buf_free(&url);
    ag_arena_free(&op.arena);
    return description;
}
