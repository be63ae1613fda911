#include "insight/core/call_site.h"

#include "errors/frames.h"
#include "insight/core/app_reader.h"

/* Finds the "etl.py:12" at the end of "count at /jobs/etl.py:12". Gives an absent text if there is none. */
static ag_str file_and_line(ag_str site)
{
    size_t start = site.len;
    while (start && !strchr(" /\\", site.ptr[start - 1]))
        start--;
    ag_str place = ag_str_from(site, start);
    const char *colon = place.len ? memrchr(place.ptr, ':', place.len) : NULL;
    return colon && ag_parse_id(ag_str_from(place, (size_t)(colon + 1 - place.ptr))) != AG_NONE ? place : AG_NO_STR;
}

bool ag_call_site_is_useful(ag_str name)
{
    /* Spark names the first frame outside its own packages. In a pool's thread, or under Py4J, that is the JVM's. */
    static const char *const internal_files[] = {
        "<unknown>:",
        "NativeMethodAccessorImpl.java:",
        "DelegatingMethodAccessorImpl.java:",
        "DirectMethodHandleAccessor.java:",
        "Method.java:",
        "AccessController.java:",
        "Thread.java:",
        "ThreadPoolExecutor.java:",
        "FutureTask.java:",
        "CompletableFuture.java:",
        "ForkJoinTask.java:",
        "Future.scala:",
    };
    ag_str place = file_and_line(name);
    for (size_t i = 0; place.len && i < AG_COUNT(internal_files); i++)
        if (ag_str_starts(place, internal_files[i]))
            return false;
    return name.len && !ag_str_is(name, "unknown") && !ag_str_starts(name, "$anonfun$") && !ag_str_ends(place, ":0");
}

ag_str ag_shorten_call_site(ag_str site, size_t max_length, ag_arena *arena)
{
    site = ag_str_first_line(site);
    ag_str place = file_and_line(site);
    if (site.len <= max_length || !place.len || place.len > AG_MAX_EXCERPT)
        return ag_str_cut(site, max_length);
    ag_str head = ag_str_head(site, site.len - place.len);
    const char *at = ag_str_find(head, AG_STR(" at "));
    size_t room = max_length - AG_MIN(place.len + strlen("..."), max_length);
    head = ag_str_cut(head, at ? AG_MIN((size_t)(at - head.ptr) + strlen(" at "), room) : room);
    return ag_arena_printf(arena, "%.*s...%.*s", AG_FMT(head), AG_FMT(place));
}

#define BROADCAST "broadcast exchange"

/* Spark gives a broadcast's job a description of its own, which hides the user's. */
static ag_str description_of(ag_reader *reader, int64_t id)
{
    ag_job job;
    ag_execution query;
    if (id == AG_NONE || !ag_read(reader, AG_JOBS, AG_KEY(id), &job))
        return AG_NO_STR;
    ag_str own = ag_str_trim(job.description);
    if (ag_str_is_nocase(ag_str_head(own, strlen(BROADCAST)), BROADCAST))
        own = AG_NO_STR;
    if (ag_call_site_is_useful(own))
        return own;
    bool has_query = job.sql_id != AG_NONE && ag_read(reader, AG_EXECUTIONS, AG_KEY(job.sql_id), &query);
    /* Even "save at NativeMethodAccessorImpl.java:0" names the action, which a frame in a pool's thread does not. */
    return has_query && (!own.len || ag_call_site_is_useful(query.description)) ? ag_str_trim(query.description) : own;
}

/* A description is often SQL, whose first line may be no more than "SELECT". */
static ag_str one_line(ag_str text, ag_arena *arena)
{
    char *line = ag_arena_take(arena, text.len);
    size_t length = 0;
    for (size_t i = 0; i < text.len; i++)
        if ((unsigned char)text.ptr[i] > ' ')
            line[length++] = text.ptr[i];
        else if (length && line[length - 1] != ' ')
            line[length++] = ' ';
    return (ag_str){line, length};
}

ag_str ag_call_site(ag_reader *reader, ag_str name, int64_t job)
{
    ag_str description = ag_call_site_is_useful(name) ? AG_NO_STR : description_of(reader, job);
    ag_str site = one_line(description.len ? description : name, reader->arena);
    return ag_shorten_call_site(site, AG_MAX_EXCERPT, reader->arena);
}

/* Spark records a call's frames without the "at" of a stack trace. */
static ag_str user_frame_in(ag_str frames, ag_arena *arena)
{
    ag_buf trace = {0};
    for (ag_str line; ag_str_split(&frames, '\n', &line);)
        ag_buf_printf(&trace, "\n\tat %.*s", AG_FMT(line));
    ag_str frame = ag_arena_str(arena, ag_user_frame(ag_buf_str(&trace)));
    ag_buf_free(&trace);
    return frame;
}

ag_str ag_stage_call_site(ag_reader *reader, const ag_stage *stage)
{
    bool names_code = ag_call_site_is_useful(stage->name) && file_and_line(stage->name).len;
    ag_str frame = names_code ? AG_NO_STR : user_frame_in(stage->details, reader->arena);
    return frame.len ? frame
                     : ag_call_site(reader, stage->name, stage->job_ids.count ? stage->job_ids.items[0] : AG_NONE);
}

ag_str ag_query_call_site(ag_reader *reader, int64_t sql_id)
{
    enum { SEARCHED_JOBS = 5 };
    ag_execution query;
    ag_job job;
    if (!ag_read(reader, AG_EXECUTIONS, AG_KEY(sql_id), &query))
        return AG_NO_STR;
    for (size_t i = 0; i < AG_MIN(query.jobs.count, (size_t)SEARCHED_JOBS); i++)
        if (ag_read(reader, AG_JOBS, AG_KEY(query.jobs.items[query.jobs.count - 1 - i].id), &job) &&
            ag_call_site_is_useful(job.name))
            return ag_call_site(reader, job.name, AG_NONE);
    /* The first jobs may only list files or broadcast. */
    int64_t last = query.jobs.count ? query.jobs.items[query.jobs.count - 1].id : AG_NONE;
    return query.description.ptr ? ag_call_site(reader, query.description, last) : AG_NO_STR;
}

ag_str ag_plain_description(ag_str description, ag_arena *arena)
{
    const char *tag =
        ag_str_starts(description, "Listing leaf files") ? ag_str_find(description, AG_STR("<br/>")) : NULL;
    if (!tag)
        return description;
    size_t before = (size_t)(tag - description.ptr);
    return ag_arena_printf(arena, "%.*s %.*s", AG_FMT(ag_str_head(description, before)),
                           AG_FMT(ag_str_from(description, before + strlen("<br/>"))));
}
