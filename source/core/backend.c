#include "source/core/backend.h"

#include <ctype.h>
#include <stdio.h>

static const char *(*find_setting)(const char *name);

void ag_hadoop_settings_init(const char *(*find)(const char *name))
{
    find_setting = find;
}

const char *ag_hadoop_setting(const char *format, ...)
{
    static const char PREFIX[] = "spark.hadoop.";
    char name[1024], *bare = stpcpy(name, PREFIX);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(bare, sizeof name - strlen(PREFIX), format, arguments);
    va_end(arguments);
    if (!find_setting)
        return NULL;
    const char *value = find_setting(name);
    value = value ? value : find_setting(bare);
    return value && *value ? value : NULL;
}

const char *ag_getenv(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

bool ag_name_has_only(ag_str name, const char *punctuation)
{
    for (size_t i = 0; i < name.len; i++)
        if (!isalnum((unsigned char)name.ptr[i]) && !(name.ptr[i] && strchr(punctuation, name.ptr[i])))
            return false;
    return name.len;
}

bool ag_entry_set_etag(ag_source_entry *entry, ag_str etag)
{
    if (etag.len >= 2 && etag.ptr[0] == '"' && ag_str_ends(etag, "\""))
        etag = (ag_str){etag.ptr + 1, etag.len - 2};
    for (size_t i = 0; i < etag.len; i++)
        if (!isprint((unsigned char)etag.ptr[i]))
            return false;
    return snprintf(entry->etag, sizeof entry->etag, "%.*s", AG_FMT(etag)) < AG_ETAG_SIZE;
}

bool ag_source_is_remote(const char *location)
{
    size_t length = 0;
    while (isalnum((unsigned char)location[length]))
        length++;
    return length && ag_str_starts(ag_str_of(location + length), "://") && !ag_str_starts(ag_str_of(location), "file:");
}
