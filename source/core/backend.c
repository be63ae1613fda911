#include "source/core/backend.h"

#include <ctype.h>
#include <stdio.h>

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
    if (ag_str_starts(ag_str_of(location), "hdfs:/")) /* Hadoop also writes it with one slash. */
        return true;
    while (isalnum((unsigned char)location[length]))
        length++;
    return length && ag_str_starts(ag_str_of(location + length), "://") && !ag_str_starts(ag_str_of(location), "file:");
}
