#include "redact/secrets.h"

#include "base/url.h"
#include "redact/search.h"
#include "redact/values.h"

/* A secret may name others, as a connection string does, and those may again. */
enum { MAX_NESTING = 3 };

void ag_add_secret(ag_secrets *secrets, ag_str value)
{
    if (value.len < AG_MIN_SECRET || ag_map_find(&secrets->known, value))
        return;
    value = ag_arena_str(&secrets->arena, value);
    ag_map_put(&secrets->known, value);
    AG_APPEND(&secrets->arena, secrets->values, value);
}

/* Each line counts alone, since an answer may show only one. The lines around a PEM key are no secret. */
static void add_lines(ag_secrets *secrets, ag_str value)
{
    bool has_lines = value.len && memchr(value.ptr, '\n', value.len);
    for (ag_str line; ag_str_split(&value, '\n', &line);) {
        line = ag_str_trim(line);
        if (ag_str_starts(line, "-----") || (has_lines && !ag_looks_random(line)))
            continue;
        size_t last = line.len - AG_MIN(line.len, (size_t)AG_MAX_SECRET);
        for (size_t start = 0; start < last; start += AG_MAX_SECRET)
            ag_add_secret(secrets, ag_str_head(ag_str_from(line, start), AG_MAX_SECRET));
        ag_add_secret(secrets, ag_str_from(line, last));
    }
}

/* Other texts may have the value with or without the escapes of a URL or of a quoted string. */
static void add_spellings(ag_secrets *secrets, ag_str value)
{
    add_lines(secrets, value);
    ag_buf other = {0};
    if (ag_url_decode(&other, value, false))
        add_lines(secrets, ag_buf_str(&other));
    other.len = 0;
    ag_url_encode(&other, value, "");
    add_lines(secrets, ag_buf_str(&other));
    other.len = 0;
    for (size_t i = 0; i < value.len; i++) {
        if (ag_is_one_of(value.ptr[i], "\"\\"))
            ag_buf_add_char(&other, '\\');
        ag_buf_add_char(&other, value.ptr[i]);
    }
    add_lines(secrets, ag_buf_str(&other));
    ag_buf_free(&other);
}

static void learn_from_text(ag_secrets *secrets, ag_str text, int nesting);

static void learn_value(ag_secrets *secrets, ag_str value, int nesting)
{
    if (value.len < AG_MIN_SECRET || nesting > MAX_NESTING || ag_map_find(&secrets->known, value))
        return;
    add_spellings(secrets, value);
    learn_from_text(secrets, value, nesting + 1);

    ag_str user, password = value; /* As in ZooKeeper's digests and OAuth's credentials. */
    if (ag_str_split(&password, ':', &user) && ag_looks_random(password) && password.ptr[0] != '/')
        learn_value(secrets, password, nesting + 1);
    ag_buf unescaped = {0};
    ag_buf_add_unescaped(&unescaped, value);
    if (unescaped.len < value.len)
        learn_value(secrets, ag_buf_str(&unescaped), nesting + 1);
    ag_buf_free(&unescaped);
}

static void learn_from_text(ag_secrets *secrets, ag_str text, int nesting)
{
    const ag_triggers *triggers = ag_builtin_triggers();
    ag_search search = {0};
    unsigned kinds;
    for (size_t place = 0; (place = ag_next_trigger(triggers, text, place, &kinds)) < text.len; place++)
        learn_value(secrets, ag_secret_at(&search, text, place, kinds), nesting);
}

void ag_learn_from_text(ag_secrets *secrets, ag_str text)
{
    learn_from_text(secrets, text, 0);
}

void ag_learn_from_settings(ag_secrets *secrets, ag_text_map settings)
{
    AG_EACH (setting, settings) {
        /* A setting that only may be a secret teaches no ordinary word or path. */
        if (ag_may_hold_secret_name(setting->key) &&
            ag_is_secret_value(setting->value, ag_name_secrecy(setting->key, true), AG_COMPARED))
            learn_value(secrets, ag_str_trim(setting->value), 0);
        else
            learn_from_text(secrets, setting->value, 0);
    }
}

void ag_learn_from_environment(ag_secrets *secrets, const ag_settings *environment)
{
    ag_learn_from_settings(secrets, environment->spark);
    ag_learn_from_settings(secrets, environment->hadoop);
    ag_learn_from_settings(secrets, environment->system);
    ag_learn_from_settings(secrets, environment->metrics);
}

void ag_secrets_free(ag_secrets *secrets)
{
    ag_map_free(&secrets->known);
    ag_arena_free(&secrets->arena);
    *secrets = (ag_secrets){0};
}
