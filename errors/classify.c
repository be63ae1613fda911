#include "errors/classify.h"

#include <ctype.h>

enum { SEARCHED_BYTES = 8000 };

/* The texts in which signs are sought, with the pairs of letters that they have. Few signs get past those. */
typedef struct {
    const ag_str *texts;
    size_t count;
    uint32_t pairs[32];
} haystack;

static unsigned letter_of(char c)
{
    return (unsigned)c & 31; /* the same in either case */
}

static haystack haystack_of(const ag_error_text *error)
{
    haystack hay = {error->chain, error->depth};
    if (error->shape == AG_SHAPE_LOSS)
        hay = (haystack){&error->reason, 1};
    for (size_t i = 0; i < hay.count; i++) {
        ag_str text = ag_str_head(hay.texts[i], SEARCHED_BYTES);
        for (size_t at = 1; at < text.len; at++)
            hay.pairs[letter_of(text.ptr[at - 1])] |= 1U << letter_of(text.ptr[at]);
    }
    return hay;
}

static bool shows(const haystack *hay, const char *sign)
{
    for (const char *at = sign + 1; *at; at++)
        if (!(hay->pairs[letter_of(at[-1])] >> letter_of(*at) & 1))
            return false;
    for (size_t i = 0; i < hay->count; i++)
        if (ag_str_contains_nocase(ag_str_head(hay->texts[i], SEARCHED_BYTES), ag_str_of(sign)))
            return true;
    return false;
}

/* YARN appends the last bytes of the executor's own log, where evictions and heartbeats are everyday words. */
static ag_str without_quoted_log(ag_str reason)
{
    const char *quote = ag_str_find(ag_str_head(reason, SEARCHED_BYTES), AG_STR("\nLast "));
    return quote ? ag_str_head(reason, (size_t)(quote - reason.ptr)) : reason;
}

static bool is_of_kind(const haystack *hay, ag_error_shape shape, ag_error_kind kind)
{
    if (ag_kind_is(kind, shape == AG_SHAPE_LOSS ? AG_ONLY_THROWN : AG_ONLY_LOSSES))
        return false;
    for (const char *const *sign = ag_error_kinds[kind].signs; sign && *sign; sign++)
        if (shows(hay, *sign))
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
    /* Spark logs a task that it has stopped as killed. One that failed is at fault, whatever its words. */
    bool may_be_cancel = error->shape == AG_SHAPE_THROWN && error->task == AG_NONE;
    if (may_be_cancel && (ag_is_shutdown(error->chain[0]) || ag_is_shutdown(error->line)))
        return AG_ERROR_SHUTDOWN;
    if (may_be_cancel && (ag_is_cancel(error->chain[0]) || ag_is_cancel(error->line)))
        return AG_ERROR_CANCELLED;
    /* A missing file or a refused connection is only how a fetch fails. */
    ag_error_kind end = error->shape == AG_SHAPE_FETCH ? AG_ERROR_FETCH : (ag_error_kind)AG_ERROR_KINDS;
    haystack hay = haystack_of(error), managers_words = hay;
    ag_str unquoted = without_quoted_log(error->reason);
    managers_words.texts = &unquoted;
    managers_words.count = 1;
    for (ag_error_kind kind = 0; kind < end; kind++)
        if ((error->task == AG_NONE || !ag_kind_is(kind, AG_NO_FAULT)) &&
            is_of_kind(ag_kind_is(kind, AG_ONLY_LOSSES) ? &managers_words : &hay, error->shape, kind))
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
