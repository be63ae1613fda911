#include "server/alerts/webhook.h"

#include <fnmatch.h>

#include "base/base64.h"
#include "base/files.h"
#include "base/properties.h"
#include "base/url.h"
#include "server/core/page_url.h"

enum { MAX_HOOKS = 64, MAX_NAME = 64, MIN_KEY_BYTES = 24 };

#define ENCODED_KEY "whsec_"

static bool refuse(const ag_property *setting, const char *problem, ag_error *err)
{
    return ag_fail(err, AG_BAD_REQUEST, "%s: %s %s", setting->origin, setting->key, problem);
}

static ag_str_list split_list(const char *text, ag_arena *arena)
{
    ag_str_list items = {0};
    for (ag_str rest = ag_str_of(text), item; ag_str_split(&rest, ',', &item);)
        if (ag_str_trim(item).len)
            AG_APPEND(arena, items, ag_arena_str(arena, ag_str_trim(item)));
    return items;
}

static bool set_events(ag_webhook *hook, const ag_property *setting, ag_arena *arena, ag_error *err)
{
    ag_str_list names = split_list(setting->value, arena);
    hook->events = 0;
    AG_EACH (name, names) {
        size_t event = 0;
        while (event < ag_alert_event_type.count && !ag_str_is(*name, ag_alert_event_type.names[event]))
            event++;
        if (event == ag_alert_event_type.count)
            return refuse(setting, "takes failed, abandoned and regressed, with commas between them", err);
        hook->events |= 1U << event;
    }
    return hook->events || refuse(setting, "names no event", err);
}

static bool set_url(ag_webhook *hook, const ag_property *setting, ag_str url, ag_error *err)
{
    bool is_url = ag_is_http_url(url) && ag_url_authority(url).len;
    for (size_t i = 0; i < url.len; i++)
        is_url &= url.ptr[i] > ' ' && url.ptr[i] < 0x7F;
    hook->url = url.ptr;
    return is_url || refuse(setting, "must be an http:// or https:// URL, in ASCII and without spaces", err);
}

static bool set_key(ag_webhook *hook, const ag_property *setting, ag_str secret, ag_arena *arena, ag_error *err)
{
    bool is_encoded = ag_str_starts(secret, ENCODED_KEY);
    hook->key = is_encoded ? ag_base64_decode(ag_str_from(secret, strlen(ENCODED_KEY)), arena) : secret;
    return hook->key.len >= MIN_KEY_BYTES ||
           refuse(setting, "must have at least 24 bytes, as they are or as " ENCODED_KEY " and their Base64", err);
}

static bool set_member(ag_webhook *hook, ag_str key, const ag_property *setting, ag_arena *arena, ag_error *err)
{
    ag_str value = ag_arena_str(arena, ag_str_trim(ag_str_of(setting->value)));
    if (ag_str_is(key, "url"))
        return set_url(hook, setting, value, err);
    if (ag_str_is(key, "secret"))
        return set_key(hook, setting, value, arena, err);
    if (ag_str_is(key, "events"))
        return set_events(hook, setting, arena, err);
    if (ag_str_is(key, "format")) {
        hook->is_slack = ag_str_is(value, "slack");
        return hook->is_slack || ag_str_is(value, "json") || refuse(setting, "takes json or slack", err);
    }
    ag_str_list *patterns = ag_str_is(key, "jobs") ? &hook->jobs : ag_str_is(key, "teams") ? &hook->teams : NULL;
    if (!patterns) /* The key is not shown, since a line without one may be a secret. */
        return ag_fail(err, AG_BAD_REQUEST, "%s: a key must be NAME.url, .secret, .format, .events, .jobs or .teams",
                       setting->origin);
    *patterns = split_list(value.ptr, arena);
    return patterns->count || refuse(setting, "has no value", err);
}

static ag_webhook *hook_named(ag_webhooks *hooks, ag_str name, ag_arena *arena)
{
    AG_EACH (hook, *hooks)
        if (ag_str_is(name, hook->name))
            return hook;
    AG_APPEND(arena, *hooks,
              (ag_webhook){ag_arena_str(arena, name).ptr, .events = (1U << ag_alert_event_type.count) - 1});
    return &hooks->items[hooks->count - 1];
}

static bool take_setting(ag_webhooks *hooks, const ag_property *setting, ag_arena *arena, ag_error *err)
{
    ag_str key = ag_str_of(setting->key), name;
    ag_str_split(&key, '.', &name);
    bool is_name = name.len && name.len <= MAX_NAME;
    for (size_t i = 0; i < name.len; i++)
        is_name &= ag_is_alphanumeric(name.ptr[i]) || ag_is_one_of(name.ptr[i], "-_");
    if (!is_name)
        return ag_fail(err, AG_BAD_REQUEST, "%s: a webhook's name has up to %d letters, digits, - and _",
                       setting->origin, MAX_NAME);
    ag_webhook *hook = hook_named(hooks, name, arena);
    if (hooks->count > MAX_HOOKS)
        return ag_fail(err, AG_BAD_REQUEST, "%s: there are more than %d webhooks", setting->origin, MAX_HOOKS);
    return set_member(hook, key, setting, arena, err);
}

bool ag_webhooks_read(const char *path, ag_arena *arena, ag_webhooks *hooks, ag_error *err)
{
    ag_buf content = {0};
    ag_properties settings = {0};
    bool is_read =
        ag_read_file(path, &content, err) && ag_properties_parse(ag_buf_str(&content), path, arena, &settings, err);
    ag_buf_free(&content);
    *hooks = (ag_webhooks){0};
    AG_EACH (setting, settings)
        is_read = is_read && take_setting(hooks, setting, arena, err);
    AG_EACH (hook, *hooks)
        if (is_read && (!hook->url || !(hook->key.ptr || hook->is_slack)))
            return ag_fail(err, AG_BAD_REQUEST, "%s: the webhook %s needs the key %s.%s", path, hook->name, hook->name,
                           hook->url ? "secret" : "url");
    return is_read;
}

static bool matches_any(ag_str_list patterns, ag_str text)
{
    bool matches = !patterns.count;
    char *terminated = matches || !text.ptr ? NULL : ag_format("%.*s", AG_FMT(text));
    for (size_t i = 0; terminated && i < patterns.count; i++)
        matches |= !fnmatch(patterns.items[i].ptr, terminated, 0);
    free(terminated);
    return matches;
}

bool ag_webhook_covers(const ag_webhook *hook, ag_str job, ag_str team)
{
    return matches_any(hook->jobs, job) && matches_any(hook->teams, team);
}
