#include "source/webhdfs/answers.h"

#include "base/json_tree.h"

static const int64_t LATEST_TIME = INT64_MAX / 1000000; /* A later time overflows as nanoseconds. */

/* NULL if it is missing or of another type. The parent may be NULL. */
static json_object *member(const json_object *parent, const char *name, json_type type)
{
    json_object *found;
    return json_object_object_get_ex(parent, name, &found) && json_object_is_type(found, type) ? found : NULL;
}

static ag_str text_of(const json_object *parent, const char *name, ag_arena *arena)
{
    return ag_arena_str(arena, ag_json_member_text(parent, name));
}

static int64_t number_of(const json_object *parent, const char *name)
{
    json_object *found = member(parent, name, json_type_int);
    return found ? json_object_get_int64(found) : -1;
}

static bool add_status(const json_object *object, ag_arena *arena, ag_hdfs_statuses *statuses, ag_error *err)
{
    ag_str name = ag_str_or(text_of(object, "pathSuffix", arena), AG_STR("")), type = text_of(object, "type", arena);
    ag_hdfs_status status = {name.ptr, ag_str_is(type, "DIRECTORY"), ag_str_is(type, "SYMLINK"),
                             number_of(object, "length"), number_of(object, "modificationTime")};
    if (!type.ptr || status.size < 0 || status.modified < 0 || status.modified > LATEST_TIME)
        return ag_fail(err, AG_IO, "the answer has a file without a type, length or time");
    if (strcspn(name.ptr, "/") != name.len || ag_str_is(name, ".") || ag_str_is(name, ".."))
        return ag_fail(err, AG_IO, "the answer has a name that no file can have");
    AG_APPEND(arena, *statuses, status);
    return true;
}

static bool add_statuses(const json_object *root, ag_arena *arena, ag_hdfs_statuses *statuses, ag_error *err)
{
    const json_object *single = member(root, "FileStatus", json_type_object);
    if (single)
        return add_status(single, arena, statuses, err);
    const json_object *batch = member(root, "DirectoryListing", json_type_object);
    const json_object *holder = batch ? member(batch, "partialListing", json_type_object) : root;
    const json_object *all = member(member(holder, "FileStatuses", json_type_object), "FileStatus", json_type_array);
    int64_t remaining = batch ? number_of(batch, "remainingEntries") : 0;
    if (!all || remaining < 0)
        return ag_fail(err, AG_IO, "the answer is not that of WebHDFS");
    statuses->has_more = remaining > 0;
    for (size_t i = 0; i < json_object_array_length(all); i++)
        if (!add_status(json_object_array_get_idx(all, i), arena, statuses, err))
            return false;
    return true;
}

bool ag_hdfs_statuses_parse(ag_str text, ag_arena *arena, ag_hdfs_statuses *statuses, ag_error *err)
{
    json_object *root = ag_json_parse_object(text);
    *statuses = (ag_hdfs_statuses){0};
    bool is_parsed = add_statuses(root, arena, statuses, err);
    json_object_put(root);
    return is_parsed;
}

ag_hdfs_exception ag_hdfs_exception_parse(ag_str text, ag_arena *arena)
{
    json_object *root = ag_json_parse_object(text);
    const json_object *thrown = member(root, "RemoteException", json_type_object);
    ag_hdfs_exception exception = {ag_str_or(text_of(thrown, "exception", arena), AG_STR("")),
                                   ag_str_or(text_of(thrown, "message", arena), AG_STR(""))};
    json_object_put(root);
    return exception;
}

ag_str ag_hdfs_token_parse(ag_str text, ag_arena *arena)
{
    json_object *root = ag_json_parse_object(text);
    ag_str token = text_of(member(root, "Token", json_type_object), "urlString", arena);
    json_object_put(root);
    return token.len ? token : AG_NO_STR;
}
