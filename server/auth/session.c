#include "server/auth/session.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/clock.h"
#include "server/auth/headers.h"
#include "server/auth/session_file.h"
#include "server/auth/token.h"

/* A browser keeps 4096 bytes of a cookie. So a session with many groups goes on in the cookies NAME-1, NAME-2 and so
 * forth, and its first cookie begins with the number of parts. */
enum { PART_SIZE = 3800, MAX_PARTS = 4, ID_LENGTH = 32 };

static const ag_token_rules session_rules = {.user_claim = "sub", .groups_claim = "groups"};
static const char *const part_suffixes[MAX_PARTS] = {"", "-1", "-2", "-3"};

struct ag_sessions {
    const ag_session_options *options;
    ag_keys given; /* It has the secret of options->secret_file, or nothing. */
    ag_session_file *file;
    char cookie_name[32];
};

ag_sessions *ag_sessions_new(const ag_session_options *options, ag_error *err)
{
    ag_sessions *sessions = AG_NEW(ag_sessions);
    sessions->options = options;
    /* With __Host-, no sibling domain can plant the cookie. The hash keeps apart the servers of one host. */
    snprintf(sessions->cookie_name, sizeof sessions->cookie_name, "%safterglow-%.8s",
             options->is_secure ? "__Host-" : "", ag_sha256_in_hex(ag_sha256_of(options->scope)).text);
    if (!options->secret_file || ag_keys_add_secret_file(&sessions->given, options->secret_file, err))
        return sessions;
    ag_sessions_free(sessions);
    return NULL;
}

void ag_sessions_start(ag_sessions *sessions, const char *data_directory)
{
    sessions->file = ag_session_file_open(data_directory);
}

void ag_sessions_free(ag_sessions *sessions)
{
    if (!sessions)
        return;
    ag_keys_free(&sessions->given);
    ag_session_file_close(sessions->file);
    free(sessions);
}

/* ---- secrets and tokens ---- */

ag_str ag_random_id(ag_arena *arena)
{
    return ag_arena_printf(arena, "%.*s", ID_LENGTH, ag_sha256_in_hex(ag_random_secret()).text);
}

ag_str ag_sessions_derive(ag_sessions *sessions, const char *purpose, ag_str input, ag_arena *arena)
{
    ag_sha256 kept = ag_session_file_secret(sessions->file);
    ag_str secret =
        sessions->given.count ? sessions->given.items[0].secret : (ag_str){(const char *)kept.bytes, sizeof kept.bytes};
    ag_str text = ag_arena_printf(arena, "%s\n%.*s\n%.*s", purpose, AG_FMT(sessions->options->scope), AG_FMT(input));
    return ag_arena_printf(arena, "%s", ag_sha256_in_hex(ag_hmac_sha256(secret, text)).text);
}

ag_str ag_sessions_sign(ag_sessions *sessions, const char *purpose, json_object *claims, int64_t lifetime,
                        ag_arena *arena)
{
    json_object_object_add(claims, "exp", json_object_new_int64((ag_now() + lifetime + 999) / 1000));
    ag_str token = ag_token_sign(claims, ag_sessions_derive(sessions, purpose, AG_NO_STR, arena), arena);
    json_object_put(claims);
    return token;
}

json_object *ag_sessions_verify(ag_sessions *sessions, const char *purpose, ag_str token, ag_arena *arena)
{
    ag_token_key key = {AG_KEY_SECRET, ag_sessions_derive(sessions, purpose, AG_NO_STR, arena)};
    return ag_token_claims(token, &(ag_keys){&key, 1}, &session_rules, ag_now(), arena, &(const char *){NULL});
}

/* ---- cookies ---- */

const char *ag_session_cookie_name(const ag_sessions *sessions)
{
    return sessions->cookie_name;
}

ag_str ag_sessions_cookie(const ag_sessions *sessions, const ag_auth_exchange *exchange, const char *suffix)
{
    return ag_cookie_in(exchange->cookies,
                        ag_arena_printf(&exchange->request->arena, "%s%s", sessions->cookie_name, suffix).ptr);
}

/* With SameSite=Strict, a browser would send no cookie when it comes back from the provider, or follows an alert. */
void ag_sessions_set_cookie(const ag_sessions *sessions, ag_auth_exchange *exchange, const char *suffix, ag_str value,
                            int64_t lifetime)
{
    ag_auth_add_header(exchange, "Set-Cookie",
                       ag_arena_printf(&exchange->request->arena,
                                       "%s%s=%.*s; Max-Age=%" PRId64 "; Path=/; HttpOnly; SameSite=Lax%s",
                                       sessions->cookie_name, suffix, AG_FMT(value), lifetime / 1000,
                                       sessions->options->is_secure ? "; Secure" : ""));
}

/* Sets so many parts, and removes any others that the browser has. */
static void set_parts(const ag_sessions *sessions, ag_auth_exchange *exchange, ag_str value, size_t count,
                      int64_t lifetime)
{
    for (size_t i = 0; i < MAX_PARTS; i++)
        if (i < count || ag_sessions_cookie(sessions, exchange, part_suffixes[i]).ptr)
            ag_sessions_set_cookie(sessions, exchange, part_suffixes[i],
                                   ag_str_head(ag_str_from(value, i * PART_SIZE), PART_SIZE), i < count ? lifetime : 0);
}

static ag_str join_parts(const ag_sessions *sessions, const ag_auth_exchange *exchange)
{
    ag_str first = ag_sessions_cookie(sessions, exchange, ""), token = ag_str_from(first, 1);
    for (int i = 1; first.len && i < AG_MIN(first.ptr[0] - '0', MAX_PARTS); i++) {
        ag_str part = ag_sessions_cookie(sessions, exchange, part_suffixes[i]);
        token = ag_arena_printf(&exchange->request->arena, "%.*s%.*s", AG_FMT(token), AG_FMT(part));
    }
    return token;
}

/* ---- sessions ---- */

static json_object *claims_of(const ag_caller *caller)
{
    json_object *claims = json_object_new_object();
    json_object_object_add(claims, "sub", json_object_new_string_len(caller->user.ptr, (int)caller->user.len));
    if (!caller->has_own_groups)
        return claims;
    json_object *groups = json_object_new_array();
    AG_EACH (group, caller->groups)
        json_object_array_add(groups, json_object_new_string_len(group->ptr, (int)group->len));
    json_object_object_add(claims, "groups", groups);
    return claims;
}

bool ag_session_begin(ag_sessions *sessions, ag_auth_exchange *exchange, int64_t max_lifetime, bool allows_sign_out)
{
    ag_arena *arena = &exchange->request->arena;
    int64_t lifetime = AG_MIN(max_lifetime, sessions->options->lifetime);
    json_object *claims = claims_of(&exchange->request->caller);
    if (allows_sign_out)
        json_object_object_add(claims, "jti", json_object_new_string(ag_random_id(arena).ptr));
    ag_str token = ag_sessions_sign(sessions, "session", claims, lifetime, arena);
    size_t count = token.len / PART_SIZE + 1;
    if (count <= MAX_PARTS)
        set_parts(sessions, exchange, ag_arena_printf(arena, "%zu%s", count, token.ptr), count, lifetime);
    return count <= MAX_PARTS;
}

/* Returns the claims of the request's session, or NULL if that has ended in any way. */
static json_object *open_session(ag_sessions *sessions, const ag_auth_exchange *exchange)
{
    json_object *claims =
        ag_sessions_verify(sessions, "session", join_parts(sessions, exchange), &exchange->request->arena);
    ag_str id = ag_json_member_text(claims, "jti");
    if (!id.ptr || !ag_session_file_has_ended(sessions->file, id))
        return claims;
    json_object_put(claims);
    return NULL;
}

void ag_session_resume(ag_sessions *sessions, ag_auth_exchange *exchange)
{
    ag_caller *caller = &exchange->request->caller;
    if (!ag_sessions_cookie(sessions, exchange, "").ptr)
        return;
    json_object *claims = open_session(sessions, exchange);
    if (claims && !ag_token_identify(claims, &session_rules, &exchange->request->arena, caller)) {
        exchange->can_sign_out = ag_json_member_text(claims, "jti").ptr;
    } else { /* Without the cookie, the browser's next page leads to the sign-in. */
        caller->problem = AG_STR("The session has ended.");
        set_parts(sessions, exchange, AG_NO_STR, 0, 0);
    }
    json_object_put(claims);
}

void ag_session_end(ag_sessions *sessions, ag_auth_exchange *exchange)
{
    json_object *claims = open_session(sessions, exchange);
    ag_str id = ag_json_member_text(claims, "jti");
    if (id.len)
        ag_session_file_end(sessions->file, id, json_object_get_int64(json_object_object_get(claims, "exp")) * 1000);
    json_object_put(claims);
    set_parts(sessions, exchange, AG_NO_STR, 0, 0);
}
