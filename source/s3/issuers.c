#include "source/s3/issuers.h"

#include <arpa/inet.h>
#include <curl/curl.h>

#include "base/files.h"
#include "base/url.h"
#include "source/core/backend.h"
#include "source/s3/answers.h"

enum { DEFAULT_TRIES = 4, LOCAL_STALL = 2000 };

/* A request with at most one header. */
typedef struct {
    const char *origin;
    const char *method, *url;
    const char *header, *value;
    ag_str body;
    ag_str secret; /* Messages leave this out. */
    bool is_local;
} issuer_request;

static bool prepare(void *context, ag_try *try, ag_error *err)
{
    const issuer_request *q = context;
    ag_buf_add_str(&try->url, ag_str_of(q->url));
    return !q->value || ag_try_header(try, q->header, "%s", q->value) ||
           ag_fail(err, AG_IO, "the token for %s holds a control character", q->origin);
}

static bool is_retryable(void *context, const ag_client_response *response)
{
    (void)context;
    ag_arena arena = {0};
    ag_s3_error error = ag_s3_error_parse(ag_buf_str(&response->body), &arena);
    bool may_retry = ag_s3_error_is_retryable(&error, response->status);
    ag_arena_free(&arena);
    return may_retry;
}

/* Gives the body of a good answer, in the arena. */
static bool call_issuer(const ag_key_request *wanted, issuer_request q, ag_str *body, ag_error *err)
{
    ag_client_request request = {.method = q.method,
                                 .subject = ag_arena_printf(wanted->arena, "%s gives no keys", q.origin).ptr,
                                 .payload = {q.body.len ? q.body.ptr : "", .size = (int64_t)q.body.len},
                                 .prepare = prepare,
                                 .is_retryable = is_retryable,
                                 .context = &q,
                                 .max_tries = wanted->fails_fast ? 1 : DEFAULT_TRIES,
                                 .stall_millis = q.is_local || wanted->fails_fast ? LOCAL_STALL : 0,
                                 .avoids_proxy = q.is_local,
                                 .ca_file = wanted->settings->ca_file};
    ag_client_response response = {0};
    bool is_answered = ag_client_send(&request, &response, err);
    *body = ag_arena_str(wanted->arena, ag_buf_str(&response.body));
    ag_client_response_free(&response);
    if (!is_answered || response.status == 200)
        return is_answered;
    ag_s3_error error = ag_s3_error_parse(*body, wanted->arena);
    return ag_fail(err, AG_IO, "%s: %s", request.subject,
                   ag_s3_error_text(&error, response.status, &q.secret, 1, wanted->arena));
}

/* It is read anew each time, because its issuer replaces it. */
static bool read_token(const char *path, ag_arena *arena, ag_str *token, ag_error *err)
{
    ag_buf content = {0};
    bool is_read = ag_read_file(path, &content, err);
    *token = ag_arena_str(arena, ag_str_trim(ag_buf_str(&content)));
    ag_buf_free(&content);
    return is_read || ag_fail(err, AG_IO, "there is no token to get keys with: %s", err->message);
}

static bool refuse_answer(const char *origin, ag_error *err)
{
    return ag_fail(err, AG_IO, "%s gives an answer that holds no keys", origin);
}

static const char *sts_url(const ag_key_request *wanted)
{
    const char *url = ag_getenv("AWS_ENDPOINT_URL_STS"), *region = wanted->settings->region;
    url = url ? url : ag_getenv("AWS_ENDPOINT_URL");
    return url ? url : ag_arena_printf(wanted->arena, "https://sts.%s.%s/", region, ag_amazon_domain(region)).ptr;
}

bool ag_keys_from_sts(const ag_key_request *wanted, const ag_web_identity *identity, ag_s3_keys *keys, ag_error *err)
{
    issuer_request q = {"STS (web identity)", "POST", sts_url(wanted), "Content-Type",
                        "application/x-www-form-urlencoded"};
    if (!read_token(identity->token_file, wanted->arena, &q.secret, err))
        return false;
    ag_buf form = {0};
    ag_buf_printf(&form, "Action=AssumeRoleWithWebIdentity&Version=2011-06-15&RoleSessionName=");
    ag_url_encode(&form, ag_str_or(ag_str_of(identity->session_name), AG_STR("afterglow")), "");
    if (identity->role) { /* MinIO can do without */
        ag_buf_printf(&form, "&RoleArn=");
        ag_url_encode(&form, ag_str_of(identity->role), "");
    }
    ag_buf_printf(&form, "&WebIdentityToken=");
    ag_url_encode(&form, q.secret, "");
    q.body = ag_buf_str(&form);
    ag_str answer;
    bool is_answered = call_issuer(wanted, q, &answer, err);
    ag_buf_free(&form);
    keys->origin = q.origin;
    return is_answered && (ag_keys_parse_xml(answer, wanted->arena, keys) || refuse_answer(q.origin, err));
}

static bool is_local_host(const char *host)
{
    static const char *const hosts[] = {"localhost", "[::1]", "169.254.170.2", "169.254.170.23", "[fd00:ec2::23]"};
    for (size_t i = 0; i < AG_COUNT(hosts); i++)
        if (!strcasecmp(host, hosts[i]))
            return true;
    struct in_addr address;
    return inet_pton(AF_INET, host, &address) == 1 && ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET;
}

bool ag_is_container_url(const char *url)
{
    char *host = NULL;
    CURLU *parts = curl_url();
    bool is_allowed = !curl_url_set(parts, CURLUPART_URL, url, 0) && !curl_url_get(parts, CURLUPART_HOST, &host, 0) &&
                      (ag_str_starts(ag_str_of(url), "https://") || is_local_host(host));
    curl_free(host);
    curl_url_cleanup(parts);
    return is_allowed;
}

static bool ask_for_keys(const ag_key_request *wanted, issuer_request q, ag_s3_keys *keys, ag_error *err)
{
    ag_str answer;
    keys->origin = q.origin;
    return call_issuer(wanted, q, &answer, err) &&
           (ag_keys_parse_json(answer, wanted->arena, keys) || refuse_answer(q.origin, err));
}

bool ag_keys_from_container(const ag_key_request *wanted, const char *url, ag_s3_keys *keys, ag_error *err)
{
    if (!ag_is_container_url(url))
        return ag_fail(
            err, AG_IO,
            "AWS_CONTAINER_CREDENTIALS_FULL_URI must be https, on loopback, or that of ECS's or EKS's agent");
    issuer_request q = {"the container endpoint", .url = url, .header = "Authorization",
                        .secret = ag_str_of(ag_getenv("AWS_CONTAINER_AUTHORIZATION_TOKEN")),
                        .is_local = !ag_str_starts(ag_str_of(url), "https://")};
    const char *token_file = ag_getenv("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE");
    if (token_file && !read_token(token_file, wanted->arena, &q.secret, err))
        return false;
    q.value = q.secret.ptr;
    return ask_for_keys(wanted, q, keys, err);
}

/* Version 2 of the service: a session's token, then the role's name, then its keys. */
bool ag_keys_from_instance(const ag_key_request *wanted, ag_s3_keys *keys, ag_error *err)
{
    ag_str base =
        ag_str_or(ag_str_of(ag_getenv("AWS_EC2_METADATA_SERVICE_ENDPOINT")), AG_STR("http://169.254.169.254"));
    base.len -= ag_str_ends(base, "/");
    issuer_request q = {.origin = "the instance metadata service",
                        .method = "PUT",
                        .url = ag_arena_printf(wanted->arena, "%.*s/latest/api/token", AG_FMT(base)).ptr,
                        .header = "X-aws-ec2-metadata-token-ttl-seconds",
                        .value = "60",
                        .is_local = true};
    ag_str token, role;
    if (!call_issuer(wanted, q, &token, err))
        return false;
    q.method = "GET";
    q.url = ag_arena_printf(wanted->arena, "%.*s/latest/meta-data/iam/security-credentials/", AG_FMT(base)).ptr;
    q.header = "X-aws-ec2-metadata-token";
    q.secret = ag_arena_str(wanted->arena, ag_str_trim(token));
    q.value = q.secret.ptr;
    if (!call_issuer(wanted, q, &role, err))
        return false;
    ag_buf name = {0};
    ag_url_encode(&name, ag_str_trim(ag_str_first_line(role)), "+=,@");
    q.url = ag_arena_printf(wanted->arena, "%s%.*s", q.url, AG_FMT(ag_buf_str(&name))).ptr;
    ag_buf_free(&name);
    return ask_for_keys(wanted, q, keys, err);
}
