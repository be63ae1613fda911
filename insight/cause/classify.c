#include "insight/cause/classify.h"

#include <ctype.h>

#include "schemas/cancels.h"

enum { SEARCHED_BYTES = 8000 };

static bool shows_sign(ag_str text, const char *const *signs)
{
    for (; signs && *signs; signs++)
        if (ag_str_contains_nocase(ag_str_head(text, SEARCHED_BYTES), ag_str_of(*signs)))
            return true;
    return false;
}

static bool is_of_kind(const ag_error_text *error, ag_error_kind kind)
{
    const char *const *signs = ag_error_kinds[kind].signs;
    if (error->shape == AG_SHAPE_LOSS)
        return !ag_kind_is(kind, AG_ONLY_THROWN) && shows_sign(error->reason, signs);
    for (size_t i = 0; i < error->depth && !ag_kind_is(kind, AG_ONLY_LOSSES); i++)
        if (shows_sign(error->chain[i], signs))
            return true;
    return false;
}

/* As YARN, Kubernetes and Spark's own cluster manager word it. AG_NONE if the reason has none. */
static int64_t exit_code_in(ag_str reason)
{
    static const char *const marks[] = {"exit status", "exit code", "exited with code"};
    reason = ag_str_head(reason, SEARCHED_BYTES);
    for (size_t i = 0; i < AG_COUNT(marks); i++) {
        const char *mark = ag_str_find_nocase(reason, ag_str_of(marks[i]));
        if (!mark)
            continue;
        size_t start = (size_t)(mark - reason.ptr) + strlen(marks[i]);
        while (start < reason.len && strchr(": (", reason.ptr[start]))
            start++;
        size_t end = start + (start < reason.len && reason.ptr[start] == '-');
        while (end < reason.len && isdigit((unsigned char)reason.ptr[end]))
            end++;
        int64_t code;
        if (ag_str_to_i64(ag_str_from(ag_str_head(reason, end), start), &code))
            return code;
    }
    return AG_NONE;
}

static ag_error_kind kind_of_exit(int64_t code)
{
    if (!code)
        return AG_ERROR_RELEASED;
    for (ag_error_kind kind = 0; kind < (ag_error_kind)AG_ERROR_KINDS; kind++)
        for (size_t i = 0; i < AG_COUNT(ag_error_kinds[kind].exit_codes); i++)
            if (ag_error_kinds[kind].exit_codes[i] == code)
                return kind;
    return AG_ERROR_LOST;
}

ag_error_kind ag_kind_of(const ag_error_text *error)
{
    bool is_thrown = error->shape == AG_SHAPE_THROWN;
    if (is_thrown && (ag_tells_of_shutdown(error->chain[0]) || ag_tells_of_shutdown(error->line)))
        return AG_ERROR_SHUTDOWN;
    if (is_thrown && error->task == AG_NONE && (ag_tells_of_cancel(error->chain[0]) || ag_tells_of_cancel(error->line)))
        return AG_ERROR_CANCELLED;
    /* A missing file or a refused connection is only how a fetch fails. */
    ag_error_kind end = error->shape == AG_SHAPE_FETCH ? AG_ERROR_FETCH : (ag_error_kind)AG_ERROR_KINDS;
    for (ag_error_kind kind = 0; kind < end; kind++)
        if (is_of_kind(error, kind))
            return kind;
    switch (error->shape) {
    case AG_SHAPE_LOSS:
        return kind_of_exit(exit_code_in(error->reason));
    case AG_SHAPE_FETCH:
        return AG_ERROR_FETCH;
    case AG_SHAPE_PYTHON:
        return AG_ERROR_PYTHON;
    default:
        return AG_ERROR_EXCEPTION;
    }
}
