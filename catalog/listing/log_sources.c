#include "catalog/listing/log_sources.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "source/wildcard.h"

static struct {
    ag_log_source *items;
    size_t count;
} sources;

/* Spark matches the qualified path, which for a local directory begins with "file:". */
static bool note_if_matched(ag_log_source *source, const char *pattern, ag_arena *arena, ag_error *err)
{
    int code;
    PCRE2_SIZE place;
    pcre2_code *compiled = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, PCRE2_ANCHORED | PCRE2_ENDANCHORED,
                                         &code, &place, NULL);
    if (!compiled) {
        PCRE2_UCHAR cause[200];
        pcre2_get_error_message(code, cause, sizeof cause);
        return ag_fail(err, AG_BAD_REQUEST, "the pattern %s: %s", pattern, (const char *)cause);
    }
    ag_str path = ag_arena_printf(arena, "%s%s", *source->path == '/' ? "file:" : "", source->path);
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    source->is_on_demand |= pcre2_match(compiled, (PCRE2_SPTR)path.ptr, path.len, 0, 0, match, NULL) >= 0;
    pcre2_match_data_free(match);
    pcre2_code_free(compiled);
    return true;
}

bool ag_log_source_add(ag_log_source source, const char *const *patterns, size_t pattern_count, ag_arena *arena,
                       ag_error *err)
{
    ag_error failure = {0};
    char *resolved = ag_source_resolve(source.location, &failure);
    source.path = ag_arena_str(arena, ag_str_of(resolved)).ptr;
    free(resolved);
    const char *local = strchr(source.location, '/');
    if (!source.path && source.may_be_absent && failure.code == AG_NOT_FOUND && local &&
        (local == source.location || ag_str_starts(ag_str_of(source.location), "file:/")))
        source.path = local + strspn(local, "/") - 1;
    if (!source.path) /* Whoever opens the directory reports that. */
        return true;
    for (size_t i = 0; i < pattern_count; i++)
        if (!note_if_matched(&source, patterns[i], arena, err))
            return false;
    AG_APPEND(arena, sources, source);
    return true;
}

const ag_log_source *ag_log_source_of(const char *path)
{
    const ag_log_source *found = NULL;
    AG_EACH (source, sources)
        if (ag_location_holds(source->path, path) && (!found || strlen(source->path) > strlen(found->path)))
            found = source;
    return found;
}

const ag_log_source *ag_log_source_given_as(const char *location)
{
    AG_EACH (source, sources)
        if (!strcmp(source->location, location) || !strcmp(source->path, location))
            return source;
    return NULL;
}

bool ag_is_on_demand(const char *path)
{
    const ag_log_source *source = ag_log_source_of(path);
    return source && source->is_on_demand;
}
