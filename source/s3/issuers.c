#include "source/s3/issuers.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/url.h"
#include "source/core/backend.h"
#include "source/s3/answers.h"
#include "source/s3/sigv4.h"

#define STS_VERSION "2011-06-15"

static bool is_retryable(void *context, const ag_client_response *response)
{
    (void)context;
    ag_arena arena = {0};
    ag_s3_error error = ag_s3_error_parse(ag_buf_str(&response->body), &arena);
    bool may_retry = ag_s3_error_is_retryable(&error, response->status);
    ag_arena_free(&arena);
    return may_retry;
}

/* True for an answer of 200. */
static bool call_issuer(const ag_credential_search *search, ag_issuer_request request, ag_issuer_answer *answer,
                        ag_error *err)
{
    request.is_retryable = is_retryable;
    if (!ag_issuer_send(search, &request, answer, err))
        return false;
    ag_s3_error error = ag_s3_error_parse(answer->body, search->arena);
    return answer->status == 200 ||
           ag_fail(err, AG_IO, "%s gives no keys: %s", request.origin,
                   ag_s3_error_text(&error, answer->status, &request.secret, 1, search->arena));
}

static bool ask_for_keys(const ag_credential_search *search, ag_issuer_request request,
                         bool (*parse)(ag_str, ag_arena *, ag_credentials *), ag_credentials *keys, ag_error *err)
{
    ag_issuer_answer answer;
    *keys = (ag_credentials){.origin = request.origin};
    return call_issuer(search, request, &answer, err) &&
           (parse(answer.body, search->arena, keys) ||
            ag_fail(err, AG_IO, "%s gives an answer that holds no keys", request.origin));
}

static const char *sts_url(const char *region, ag_arena *arena)
{
    const char *url = AG_EITHER(ag_getenv("AWS_ENDPOINT_URL_STS"), ag_getenv("AWS_ENDPOINT_URL"));
    return url ? url : ag_arena_printf(arena, "https://sts.%s.%s/", region, ag_amazon_domain(region)).ptr;
}

bool ag_keys_from_web_identity(const ag_credential_search *search, const char *region, const ag_web_identity *identity,
                               ag_credentials *keys, ag_error *err)
{
    ag_issuer_request request = {"STS (web identity)", "POST", sts_url(region, search->arena), {AG_FORM_HEADER}};
    if (!ag_token_file_read(identity->token_file, search->arena, &request.secret, err))
        return false;
    request.body = AG_FORM(search->arena, {"Action", "AssumeRoleWithWebIdentity"}, {"Version", STS_VERSION},
                           {"RoleSessionName", AG_EITHER(identity->session_name, "afterglow")},
                           {"RoleArn", identity->role}, {"WebIdentityToken", request.secret.ptr});
    return ask_for_keys(search, request, ag_keys_parse_xml, keys, err);
}

/* A signature holds for minutes, so it serves for all tries. */
static void sign(ag_issuer_request *request, const char *region, const ag_credentials *keys, ag_arena *arena)
{
    char *date = ag_arena_alloc(arena, AG_AMZ_DATE_SIZE);
    ag_amz_date_format(date, ag_now());
    ag_str host = ag_url_authority(ag_str_of(request->url));
    const char *path = host.ptr && host.ptr[host.len] ? host.ptr + host.len : "/";
    ag_signed_header headers[] = {{"host", ag_arena_printf(arena, "%.*s", AG_FMT(host)).ptr},
                                  {"x-amz-date", date},
                                  {"x-amz-security-token", keys->token}};
    size_t count = AG_COUNT(headers) - !keys->token;
    ag_sha256_hex hash = ag_sha256_in_hex(ag_sha256_of(request->body));
    ag_signable signable = {"POST", ag_str_of(path), AG_STR(""), headers, count, hash.text, date, region, "sts"};
    char *authorization = ag_sigv4_authorization(&signable, keys->id, keys->secret);
    request->headers[1] = (ag_field_text){"Authorization", ag_arena_str(arena, ag_str_of(authorization)).ptr};
    free(authorization);
    for (size_t i = 0; i < count; i++)
        request->headers[2 + i] = (ag_field_text){headers[i].name, headers[i].value};
}

bool ag_keys_assume_role(const ag_credential_search *search, const char *region, const ag_aws_role *role,
                         ag_credentials *keys, ag_error *err)
{
    ag_arena *arena = search->arena;
    if (!keys->id)
        return ag_fail(err, AG_IO, "there are no keys with which to assume the role %s%s%s", role->arn,
                       keys->absence ? ": " : "", AG_EITHER(keys->absence, ""));
    const char *url = role->sts_endpoint;
    if (url && !strstr(url, "://"))
        url = ag_arena_printf(arena, "https://%s", url).ptr;
    bool is_global = ag_str_is(ag_url_authority(ag_str_of(url)), "sts.amazonaws.com");
    region = is_global ? "us-east-1" : AG_EITHER(role->sts_region, region);
    const char *seconds = ag_arena_printf(arena, "%" PRId64, role->duration_millis / 1000).ptr;
    ag_issuer_request request = {
        ag_arena_printf(arena, "STS (the role %s, assumed with the keys from %s)", role->arn, keys->origin).ptr,
        "POST",
        url ? url : sts_url(region, arena),
        {AG_FORM_HEADER},
        AG_FORM(arena, {"Action", "AssumeRole"}, {"Version", STS_VERSION}, {"RoleArn", role->arn},
                {"RoleSessionName", AG_EITHER(role->session_name, "afterglow")}, {"ExternalId", role->external_id},
                {"DurationSeconds", role->duration_millis ? seconds : NULL}, {"Policy", role->policy}),
        .secret = ag_str_of(AG_EITHER(keys->token, keys->id))};
    sign(&request, region, keys, arena);
    return ask_for_keys(search, request, ag_keys_parse_xml, keys, err);
}

bool ag_is_container_url(const char *url)
{
    static const char *const agents[] = {"169.254.170.2", "169.254.170.23", "[fd00:ec2::23]"};
    ag_str authority = ag_url_authority(ag_str_of(url));
    bool is_plain = ag_str_starts(ag_str_of(url), "http://") && ag_name_has_only(authority, ".:[]");
    for (size_t i = 0; is_plain && i < AG_COUNT(agents); i++)
        if (ag_str_is_nocase(ag_url_host(authority), agents[i]))
            return true;
    return ag_url_is_private(url);
}

bool ag_keys_from_container(const ag_credential_search *search, const char *url, ag_credentials *keys, ag_error *err)
{
    if (!ag_is_container_url(url))
        return ag_fail(
            err, AG_IO,
            "AWS_CONTAINER_CREDENTIALS_FULL_URI must be https, on loopback, or that of ECS's or EKS's agent");
    ag_issuer_request request = {"the container endpoint", .url = url,
                                 .secret = ag_str_of(ag_getenv("AWS_CONTAINER_AUTHORIZATION_TOKEN")),
                                 .is_local = !ag_str_starts(ag_str_of(url), "https://")};
    const char *token_file = ag_getenv("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE");
    if (token_file && !ag_token_file_read(token_file, search->arena, &request.secret, err))
        return false;
    request.headers[0] = (ag_field_text){"Authorization", request.secret.ptr};
    return ask_for_keys(search, request, ag_keys_parse_json, keys, err);
}

/* It asks for a session's token, then for the role's name, and then for its keys. Version 1 of the service has no
 * token, and is all that a container can reach if the token's answer may not make the hop to it. */
bool ag_keys_from_instance(const ag_credential_search *search, bool is_expected, ag_credentials *keys, ag_error *err)
{
    ag_arena *arena = search->arena;
    ag_str base = ag_str_of(AG_EITHER(ag_getenv("AWS_EC2_METADATA_SERVICE_ENDPOINT"), "http://169.254.169.254"));
    base.len -= ag_str_ends(base, "/");
    ag_credential_search first = *search;
    first.fails_fast |= !is_expected;
    ag_issuer_request request = {"the instance metadata service",
                                 "PUT",
                                 ag_arena_printf(arena, "%.*s/latest/api/token", AG_FMT(base)).ptr,
                                 {{"X-aws-ec2-metadata-token-ttl-seconds", "60"}},
                                 .is_local = true};
    ag_issuer_answer token, role;
    bool has_token = call_issuer(&first, request, &token, err);
    if (!has_token && ag_str_is_nocase(ag_str_of(ag_getenv("AWS_EC2_METADATA_V1_DISABLED")), "true"))
        return false;
    request.method = "GET";
    request.url = ag_arena_printf(arena, "%.*s/latest/meta-data/iam/security-credentials/", AG_FMT(base)).ptr;
    request.secret = has_token ? ag_arena_str(arena, ag_str_trim(token.body)) : AG_NO_STR;
    request.headers[0] = (ag_field_text){"X-aws-ec2-metadata-token", request.secret.ptr};
    if (!call_issuer(token.status ? search : &first, request, &role, err)) {
        if (role.status == 404)
            ag_fail(err, AG_IO, "this instance has no role");
        else if (role.status == 401 && !token.status)
            ag_fail(err, AG_IO, "%s wants a token, whose answer does not arrive: raise its hop limit to 2",
                    request.origin);
        return false;
    }
    ag_buf name = {0};
    ag_url_encode(&name, ag_str_trim(ag_str_first_line(role.body)), "+=,@");
    request.url = ag_arena_printf(arena, "%s%.*s", request.url, AG_FMT(ag_buf_str(&name))).ptr;
    ag_buf_free(&name);
    return ask_for_keys(search, request, ag_keys_parse_json, keys, err);
}
