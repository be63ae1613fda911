#include "server/api/secrets.h"

#include <ctype.h>

#include "base/map.h"
#include "schemas/environment.h"
#include "schemas/sql.h"

/* Shorter values would be found all over. Those below `UNMISTAKABLE` count only as whole words. */
enum { SHORTEST_VALUE = 4, UNMISTAKABLE = 8, MOST_VALUES = 1000 };

enum { LONGEST_USER_INFO = 4096 }; /* keeps the search linear in a text of URLs without spaces */

/* Spark's default pattern knows none of these, which are in signed URLs, connection strings and settings. */
static const char *const other_words[] = {"sig",        "signature",  "x-amz-signature", "x-goog-signature",
                                          "pwd",        "passwd",     "apikey",          "api_key",
                                          "accountkey", "credential", "credentials",     "delegation"};

/* Of Hadoop's file systems only: elsewhere a name that ends in .key is more likely a column's. */
static bool is_storage_key(ag_str name)
{
    return ag_str_find(name, AG_STR("fs.")) &&
           (ag_str_ends(name, ".key") || ag_str_find(name, AG_STR(".account.key.")) ||
            ag_str_find(name, AG_STR(".sas.")));
}

/* The name is a setting's, or stands before a value in a text. */
static bool is_secret_name(const ag_redactor *redactor, ag_str name)
{
    const char *dot = name.len ? memrchr(name.ptr, '.', name.len) : NULL;
    ag_str word = dot ? ag_str_from(name, (size_t)(dot + 1 - name.ptr)) : name;
    for (size_t i = 0; i < AG_COUNT(other_words); i++)
        if (ag_str_is_nocase(word, other_words[i]))
            return true;
    return is_storage_key(name) || ag_is_sensitive(redactor, name);
}

static bool is_in_name(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '.' || c == '-';
}

static bool is_quote(char c)
{
    return c == '\'' || c == '"';
}

static size_t skip(ag_str text, size_t place, const char *characters)
{
    while (place < text.len && text.ptr[place] && strchr(characters, text.ptr[place]))
        place++;
    return place;
}

static ag_str up_to(ag_str text, size_t start, const char *ends)
{
    size_t end = start;
    while (end < text.len && !strchr(ends, text.ptr[end]))
        end++;
    return ag_str_from(ag_str_head(text, end), start);
}

/* What is assigned to the name that ends at `place`: after an equals sign or an arrow, or in quotes. */
static ag_str value_after(ag_str text, size_t place)
{
    size_t sign = skip(text, place + (place < text.len && is_quote(text.ptr[place])), " ");
    ag_str rest = ag_str_from(text, sign);
    bool is_assigned = ag_str_starts(rest, "=") || ag_str_starts(rest, "->");
    size_t start = skip(text, skip(text, sign + ag_str_starts(rest, "->"), "=>:"), " ");
    if (start < text.len && start > place && is_quote(text.ptr[start]))
        return up_to(text, start + 1, text.ptr[start] == '"' ? "\"\n" : "'\n");
    return is_assigned ? up_to(text, start, " \t\r\n&;,'\"") : AG_NO_STR;
}

/* As in host:8020/user/ann@REALM and host:1433;user=ann@corp. A bucket has no port. */
static bool begins_with_port(ag_str scheme, ag_str text)
{
    ag_str rest = ag_str_from(text, skip(text, 0, "0123456789"));
    bool has_parameters = (ag_str_starts(rest, ";") || ag_str_starts(rest, "?")) && ag_str_find(rest, AG_STR("="));
    return rest.len < text.len && !ag_str_starts(scheme, "s3") && (ag_str_starts(rest, "/") || has_parameters);
}

/* Of scheme://user:password@host. Few encode the slashes in a key, so it may go on past where the host would end. */
static ag_str password_after(ag_str scheme, ag_str rest)
{
    if (!ag_str_starts(rest, "://") || ag_str_starts(rest, "://["))
        return AG_NO_STR;
    ag_str url = up_to(ag_str_head(rest, LONGEST_USER_INFO), strlen("://"), " \t\r\n'\""), user;
    const char *at = memrchr(url.ptr, '@', up_to(url, 0, "/").len);
    at = at ? at : memchr(url.ptr, '@', url.len);
    ag_str password = ag_str_head(url, at ? (size_t)(at - url.ptr) : 0);
    ag_str_split(&password, ':', &user);
    return memchr(user.ptr, '/', user.len) || begins_with_port(scheme, password) ? AG_NO_STR : password;
}

/* The next secret that its surroundings give away, from *place on. */
static bool next_marked(const ag_redactor *redactor, ag_str text, size_t *place, ag_str *secret)
{
    while (*place < text.len) {
        size_t start = *place, end = start;
        while (end < text.len && is_in_name(text.ptr[end]))
            end++;
        *place = end + (end == start);
        if (end == start)
            continue;
        ag_str name = {text.ptr + start, end - start};
        *secret = password_after(name, ag_str_from(text, end));
        if (!secret->len && is_secret_name(redactor, name))
            *secret = value_after(text, end);
        if (secret->len && !ag_str_starts(*secret, AG_REDACTED)) {
            *place = (size_t)(secret->ptr - text.ptr) + secret->len;
            return true;
        }
    }
    return false;
}

static void add_value(ag_secrets *secrets, ag_map *known, ag_str value)
{
    value = ag_str_trim(value);
    if (value.len < SHORTEST_VALUE || ag_str_is(value, AG_REDACTED) || ag_str_is_nocase(value, "true") ||
        ag_str_is_nocase(value, "false") || known->count == MOST_VALUES || ag_map_find(known, value))
        return;
    value = ag_arena_str(secrets->arena, value);
    ag_map_put(known, value);
    AG_APPEND(secrets->arena, secrets->values, value);
}

static void add_settings(ag_secrets *secrets, ag_map *known, ag_text_map settings)
{
    AG_EACH (setting, settings) {
        if (is_secret_name(secrets->redactor, setting->key))
            add_value(secrets, known, setting->value);
        if (!ag_is_sensitive(secrets->redactor, setting->value) && !ag_str_find(setting->value, AG_STR("://")))
            continue;
        ag_str part;
        for (size_t place = 0; next_marked(secrets->redactor, setting->value, &place, &part);)
            add_value(secrets, known, part);
    }
}

ag_secrets ag_read_secrets(const ag_redactor *redactor, ag_reader *reader)
{
    ag_secrets secrets = {redactor, reader->arena};
    ag_map known = {0};
    ag_settings settings;
    if (ag_read(reader, AG_SETTINGS, AG_KEY(0), &settings)) {
        ag_text_map sections[] = {settings.spark, settings.hadoop, settings.system, settings.metrics};
        for (size_t i = 0; i < AG_COUNT(sections); i++)
            add_settings(&secrets, &known, sections[i]);
    }
    ag_scan *scan = ag_scan_begin(reader, AG_EXECUTIONS, AG_NO_KEY, AG_ASCENDING);
    for (ag_execution query; ag_scan_next(scan, &query);)
        add_settings(&secrets, &known, query.settings);
    ag_scan_end(scan);
    ag_map_free(&known);
    return secrets;
}

/* A password such as "spark" is not to be masked in org.apache.spark, which would also give it away. */
static bool is_inside_name(ag_str text, size_t start, size_t end)
{
    size_t next = end + (end < text.len && text.ptr[end] == '.'); /* which may only end the sentence */
    return (start && is_in_name(text.ptr[start - 1])) || (next < text.len && is_in_name(text.ptr[next]));
}

static void mark_value(ag_str text, ag_str value, bool *is_secret)
{
    for (const char *found = ag_str_find(text, value); found;) {
        size_t start = (size_t)(found - text.ptr), end = start + value.len;
        if (value.len >= UNMISTAKABLE || !is_inside_name(text, start, end))
            memset(is_secret + start, true, value.len);
        found = ag_str_find(ag_str_from(text, end), value);
    }
}

ag_str ag_mask_secrets(const ag_secrets *secrets, ag_str text)
{
    if (!text.len)
        return text.ptr ? AG_STR("") : text;
    bool *is_secret = ag_alloc(text.len); /* secrets may overlap */
    AG_EACH (value, secrets->values)
        mark_value(text, *value, is_secret);
    ag_str part;
    for (size_t place = 0; next_marked(secrets->redactor, text, &place, &part);)
        memset(is_secret + (part.ptr - text.ptr), true, part.len);

    ag_buf masked = {0};
    for (size_t i = 0; i < text.len; i++)
        if (!is_secret[i])
            ag_buf_add_char(&masked, text.ptr[i]);
        else if (!i || !is_secret[i - 1])
            ag_buf_add_str(&masked, AG_STR(AG_REDACTED));
    ag_str kept = ag_arena_str(secrets->arena, ag_buf_str(&masked));
    ag_buf_free(&masked);
    free(is_secret);
    return kept;
}

ag_str ag_mask_setting(const ag_secrets *secrets, ag_str key, ag_str value)
{
    bool is_secret = is_secret_name(secrets->redactor, key) || ag_is_sensitive(secrets->redactor, value);
    return is_secret ? AG_STR(AG_REDACTED) : ag_mask_secrets(secrets, value);
}
