#include "source/s3/profile.h"

#include <unistd.h>

#include "base/files.h"
#include "source/core/backend.h"

static bool load_file(const char *variable, const char *name, ag_arena *arena, const char **path, ag_str *content,
                      ag_error *err)
{
    const char *given = ag_getenv(variable), *home = ag_getenv("HOME");
    *path = given || !home ? given : ag_arena_printf(arena, "%s/.aws/%s", home, name).ptr;
    if (!*path || access(*path, F_OK)) /* A service's HOME is often one that it may not enter. */
        return true;
    ag_buf bytes = {0};
    bool is_read = ag_read_file(*path, &bytes, err);
    ag_str text = ag_buf_str(&bytes);
    *content = ag_arena_str(arena, ag_str_from(text, ag_str_starts(text, "\xEF\xBB\xBF") ? 3 : 0));
    ag_buf_free(&bytes);
    return is_read || ag_fail(err, AG_IO, "%s", err->message);
}

bool ag_profile_load(ag_profile *profile, ag_arena *arena, ag_error *err)
{
    *profile = (ag_profile){ag_getenv("AWS_PROFILE") ? ag_getenv("AWS_PROFILE") : "default"};
    return load_file("AWS_SHARED_CREDENTIALS_FILE", "credentials", arena, &profile->credentials_file,
                     &profile->credentials, err) &&
           load_file("AWS_CONFIG_FILE", "config", arena, &profile->config_file, &profile->config, err);
}

/* A comment within a line needs a space before it, since a secret may hold either sign. */
static ag_str without_comment(ag_str line)
{
    for (size_t i = 0; i < line.len; i++)
        if ((line.ptr[i] == '#' || line.ptr[i] == ';') && (!i || line.ptr[i - 1] == ' ' || line.ptr[i - 1] == '\t'))
            return ag_str_head(line, i);
    return line;
}

/* The config file says [profile NAME], and the credentials file [NAME]. */
static bool opens_profile(ag_str line, const char *name)
{
    ag_str title;
    line = ag_str_from(line, 1);
    ag_str_split(&line, ']', &title);
    title = ag_str_trim(title);
    if (ag_str_starts(title, "profile "))
        title = ag_str_trim(ag_str_from(title, strlen("profile ")));
    return ag_str_is(title, name);
}

/* The last value of a key. Without a key, anything but absent if the profile is there. */
static ag_str find(ag_str content, const char *profile, const char *key)
{
    ag_str found = AG_NO_STR, whole, name;
    bool is_inside = false, is_in_block = false; /* Indented lines under "s3 =" are that key's own. */
    while (ag_str_split(&content, '\n', &whole)) {
        ag_str line = ag_str_trim(without_comment(whole));
        if (!line.len || (is_in_block && line.ptr != whole.ptr))
            continue;
        is_in_block = false;
        if (*line.ptr == '[') {
            is_inside = opens_profile(line, profile);
            if (is_inside && !key)
                return line;
        } else if (ag_str_split(&line, '=', &name) && line.ptr) {
            is_in_block = !line.len && name.ptr == whole.ptr;
            if (is_inside && ag_str_is_nocase(ag_str_trim(name), key))
                found = ag_str_trim(line);
        }
    }
    return found;
}

bool ag_profile_exists(const ag_profile *profile)
{
    return find(profile->credentials, profile->name, NULL).ptr || find(profile->config, profile->name, NULL).ptr;
}

const char *ag_profile_value(const ag_profile *profile, const char *key, ag_arena *arena)
{
    ag_str value = find(profile->credentials, profile->name, key);
    if (!value.len)
        value = find(profile->config, profile->name, key);
    return value.len ? ag_arena_str(arena, value).ptr : NULL;
}
