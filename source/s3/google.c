#include "source/s3/google.h"

#include <openssl/err.h>
#include <openssl/pem.h>

#include "base/base64.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/json_tree.h"
#include "source/core/backend.h"

#define TOKEN_URL "https://oauth2.googleapis.com/token"
#define STORAGE_SCOPE "https://www.googleapis.com/auth/devstorage.read_write"
#define CLOUD_SCOPE "https://www.googleapis.com/auth/cloud-platform"

enum { ASSERTION_SECONDS = 3600 };

static const char *text_in(const json_object *object, const char *name, ag_arena *arena)
{
    ag_str text = ag_json_member_text(object, name);
    return text.len ? ag_arena_str(arena, text).ptr : NULL;
}

/* Takes the object. */
static ag_str encode_part(json_object *object, ag_arena *arena)
{
    ag_str part = ag_base64url_encode(ag_json_serialize(object), arena);
    json_object_put(object);
    return part;
}

/* Absent unless the text is an RSA key. */
static ag_str sign(const char *pem, ag_str text, ag_arena *arena)
{
    BIO *input = BIO_new_mem_buf(pem, -1);
    EVP_PKEY *key = PEM_read_bio_PrivateKey(input, NULL, NULL, "");
    EVP_MD_CTX *signer = EVP_MD_CTX_new();
    size_t size = key ? (size_t)EVP_PKEY_get_size(key) : 0;
    unsigned char *signature = ag_arena_alloc(arena, size + 1);
    bool is_signed = key && EVP_PKEY_is_a(key, "RSA") &&
                     EVP_DigestSignInit(signer, NULL, EVP_sha256(), NULL, key) == 1 &&
                     EVP_DigestSign(signer, signature, &size, (const unsigned char *)text.ptr, text.len) == 1;
    EVP_MD_CTX_free(signer);
    EVP_PKEY_free(key);
    BIO_free(input);
    ERR_clear_error();
    return is_signed ? ag_base64url_encode((ag_str){(const char *)signature, size}, arena) : AG_NO_STR;
}

static bool by_key(const ag_credential_search *search, const ag_google_identity *account, const char *place,
                   ag_credentials *found, ag_error *err)
{
    ag_arena *arena = search->arena;
    if (!account->email || !account->private_key)
        return ag_fail(err, AG_IO, "%s must have a service account's email address and its private key", place);
    const char *url = AG_EITHER(account->token_url, TOKEN_URL);
    int64_t now = ag_now() / 1000;
    json_object *header = json_object_new_object(), *claims = json_object_new_object();
    json_object_object_add(header, "alg", json_object_new_string("RS256"));
    json_object_object_add(header, "typ", json_object_new_string("JWT"));
    if (account->key_id)
        json_object_object_add(header, "kid", json_object_new_string(account->key_id));
    json_object_object_add(claims, "iss", json_object_new_string(account->email));
    json_object_object_add(claims, "scope", json_object_new_string(STORAGE_SCOPE));
    json_object_object_add(claims, "aud", json_object_new_string(url));
    json_object_object_add(claims, "iat", json_object_new_int64(now));
    json_object_object_add(claims, "exp", json_object_new_int64(now + ASSERTION_SECONDS));
    ag_str text = ag_arena_printf(arena, "%s.%s", encode_part(header, arena).ptr, encode_part(claims, arena).ptr);
    ag_str signature = sign(account->private_key, text, arena);
    if (!signature.ptr)
        return ag_fail(err, AG_IO, "the private key in %s is no RSA key in PEM", place);
    ag_str assertion = ag_arena_printf(arena, "%s.%s", text.ptr, signature.ptr);
    ag_issuer_request request = {
        ag_arena_printf(arena, "Google (the key of %s in %s)", account->email, place).ptr,
        "POST",
        url,
        {AG_FORM_HEADER},
        AG_FORM(arena, {"grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer"}, {"assertion", assertion.ptr}),
        signature};
    return ag_issuer_get_token(search, &request, found, err);
}

static bool read_subject_token(const json_object *file, const char *path, ag_arena *arena, ag_str *token, ag_error *err)
{
    const json_object *source = json_object_object_get(file, "credential_source");
    const char *token_file = text_in(source, "file", arena);
    if (!token_file)
        return ag_fail(err, AG_IO, "the credential_source in %s must name a file: no other kind is supported", path);
    if (!ag_token_file_read(token_file, arena, token, err))
        return false;
    const char *field = text_in(json_object_object_get(source, "format"), "subject_token_field_name", arena);
    if (!field)
        return true;
    json_object *document = ag_json_parse_object(*token);
    *token = ag_str_of(text_in(document, field, arena));
    json_object_put(document);
    return token->ptr || ag_fail(err, AG_IO, "%s has no member \"%s\"", token_file, field);
}

/* Workload identity federation: another issuer's token is exchanged, and the result may act as a service account. */
static bool by_federation(const ag_credential_search *search, const json_object *file, const char *path,
                          ag_credentials *found, ag_error *err)
{
    ag_arena *arena = search->arena;
    const char *impersonation = text_in(file, "service_account_impersonation_url", arena);
    ag_issuer_request request = {ag_arena_printf(arena, "Google (the workload identity in %s)", path).ptr,
                                 "POST",
                                 AG_EITHER(text_in(file, "token_url", arena), "https://sts.googleapis.com/v1/token"),
                                 {AG_FORM_HEADER}};
    if (!read_subject_token(file, path, arena, &request.secret, err))
        return false;
    request.body = AG_FORM(
        arena, {"grant_type", "urn:ietf:params:oauth:grant-type:token-exchange"},
        {"audience", text_in(file, "audience", arena)}, {"scope", impersonation ? CLOUD_SCOPE : STORAGE_SCOPE},
        {"requested_token_type", "urn:ietf:params:oauth:token-type:access_token"},
        {"subject_token_type", text_in(file, "subject_token_type", arena)}, {"subject_token", request.secret.ptr});
    if (!ag_issuer_get_token(search, &request, found, err))
        return false;
    request = (ag_issuer_request){ag_arena_printf(arena, "Google (the service account that %s acts as)", path).ptr,
                                  "POST",
                                  impersonation,
                                  {{"Content-Type", "application/json"},
                                   {"Authorization", ag_arena_printf(arena, "Bearer %s", found->token).ptr}},
                                  AG_STR("{\"scope\":[\"" STORAGE_SCOPE "\"]}"),
                                  ag_str_of(found->token)};
    return !impersonation || ag_issuer_get_token(search, &request, found, err);
}

/* This is what `gcloud auth application-default login` leaves. */
static bool as_user(const ag_credential_search *search, const json_object *file, const char *path, const char *url,
                    ag_credentials *found, ag_error *err)
{
    ag_arena *arena = search->arena;
    const char *refresh_token = text_in(file, "refresh_token", arena);
    ag_issuer_request request = {ag_arena_printf(arena, "Google (the user in %s)", path).ptr,
                                 "POST",
                                 AG_EITHER(url, TOKEN_URL),
                                 {AG_FORM_HEADER},
                                 AG_FORM(arena, {"grant_type", "refresh_token"}, {"refresh_token", refresh_token},
                                         {"client_id", text_in(file, "client_id", arena)},
                                         {"client_secret", text_in(file, "client_secret", arena)}),
                                 ag_str_of(refresh_token)};
    return ag_issuer_get_token(search, &request, found, err);
}

/* It is read for each token, so a key that is rotated takes no restart. */
static bool by_file(const ag_credential_search *search, const char *path, const char *token_url, ag_credentials *found,
                    ag_error *err)
{
    ag_arena *arena = search->arena;
    ag_buf content = {0};
    bool is_found = ag_read_file(path, &content, err) || ag_fail(err, AG_IO, "%s", err->message);
    ag_str text = ag_buf_str(&content);
    json_object *file = ag_json_parse_object(ag_str_from(text, ag_str_starts(text, "\xEF\xBB\xBF") ? 3 : 0));
    ag_buf_free(&content);
    ag_str type = ag_json_member_text(file, "type");
    ag_google_identity account = {.email = text_in(file, "client_email", arena),
                                  .private_key = text_in(file, "private_key", arena),
                                  .key_id = text_in(file, "private_key_id", arena),
                                  .token_url = AG_EITHER(token_url, text_in(file, "token_uri", arena))};
    if (ag_str_is(type, "service_account"))
        is_found = by_key(search, &account, path, found, err);
    else if (ag_str_is(type, "external_account"))
        is_found = by_federation(search, file, path, found, err);
    else if (ag_str_is(type, "authorized_user"))
        is_found = as_user(search, file, path, account.token_url, found, err);
    else if (is_found)
        is_found =
            ag_fail(err, AG_IO,
                    "%s must be JSON in UTF-8, of the type service_account, external_account or authorized_user", path);
    json_object_put(file);
    return is_found;
}

/* Compute Engine, Dataproc and GKE's workload identity all answer here. Unasked, the machine's token goes only to
 * Google, and a machine without one reads what is public. */
static bool from_metadata_server(const ag_s3_settings *settings, const ag_credential_search *search,
                                 ag_credentials *found, ag_error *err)
{
    const char *host = ag_getenv("GCE_METADATA_HOST");
    bool is_expected = settings->google.kind == AG_GOOGLE_METADATA;
    if (ag_str_is_nocase(ag_str_of(ag_getenv("NO_GCE_CHECK")), "true")) {
        found->absence = "NO_GCE_CHECK rules out the metadata server";
        return true;
    }
    if (!is_expected && !host && !ag_host_is_in(ag_str_of(settings->host), ".googleapis.com")) {
        found->absence = "an endpoint that is not Google's gets the machine's token only with "
                         "fs.gs.auth.type=COMPUTE_ENGINE";
        return true;
    }
    ag_credential_search asked = *search;
    asked.fails_fast |= !is_expected && !host;
    ag_str url = ag_arena_printf(search->arena, "http://%s/computeMetadata/v1/instance/service-accounts/default/token",
                                 AG_EITHER(host, "169.254.169.254"));
    ag_issuer_request request = {
        "Google's metadata server", "GET", url.ptr, {{"Metadata-Flavor", "Google"}}, .is_local = true};
    if (ag_issuer_get_token(&asked, &request, found, err))
        return true;
    *found = (ag_credentials){.absence = ag_arena_str(search->arena, ag_str_of(err->message)).ptr};
    return !is_expected;
}

bool ag_google_token_find(const ag_s3_settings *settings, const ag_credential_search *search, ag_credentials *found,
                          ag_error *err)
{
    const ag_google_identity *given = &settings->google;
    if (given->kind == AG_GOOGLE_NOBODY) {
        found->absence = "the settings ask for none";
        return true;
    }
    if (given->private_key)
        return by_key(search, given, "the settings (fs.gs.auth.service.account.private.key)", found, err);
    const char *file =
        given->kind == AG_GOOGLE_METADATA ? NULL : AG_EITHER(given->file, ag_getenv("GOOGLE_APPLICATION_CREDENTIALS"));
    return file ? by_file(search, file, given->token_url, found, err)
                : from_metadata_server(settings, search, found, err);
}
