#include "errors/classify.h"

#include "errors/signs.h"

enum { SEARCHED_BYTES = 8000 };

/* A text in which signs are sought, with the pairs of letters that it has. Few signs get past those. */
typedef struct {
    ag_str text;
    unsigned scope;
    uint32_t pairs[32];
} haystack;

static unsigned letter_of(char c)
{
    return (unsigned)c & 31; /* This is the same in either case. */
}

static haystack haystack_of(ag_str text, unsigned scope)
{
    haystack hay = {ag_str_head(text, SEARCHED_BYTES), scope};
    for (size_t at = 1; at < hay.text.len; at++)
        hay.pairs[letter_of(text.ptr[at - 1])] |= 1U << letter_of(text.ptr[at]);
    return hay;
}

static bool has_text(const haystack *hay, const char *text)
{
    for (const char *at = text + 1; *at; at++)
        if (!(hay->pairs[letter_of(at[-1])] >> letter_of(*at) & 1))
            return false;
    return ag_str_contains_nocase(hay->text, ag_str_of(text));
}

static bool shows(const haystack *hay, const ag_sign *sign)
{
    for (const char *const *text = sign->texts; (sign->scope & hay->scope) && text && *text; text++)
        if (has_text(hay, *text))
            return true;
    return false;
}

static ag_error_kind kind_of_exit(int64_t code)
{
    if (!code)
        return AG_ERROR_RELEASED;
    for (const ag_sign *sign = ag_signs; sign->source; sign++)
        for (size_t i = 0; i < AG_COUNT(sign->exit_codes); i++)
            if (sign->exit_codes[i] == code)
                return sign->kind;
    return AG_ERROR_LOST;
}

static ag_error_kind kind_of_loss(const ag_loss_text *loss)
{
    haystack parts[] = {haystack_of(loss->statement, AG_IN_LOSS), haystack_of(loss->own_status, AG_IN_LOSS),
                        haystack_of(loss->quoted_log, AG_IN_QUOTE)};
    for (const ag_sign *sign = ag_signs; sign->source; sign++)
        for (size_t i = 0; i < AG_COUNT(parts); i++)
            if (shows(&parts[i], sign))
                return sign->kind;
    return loss->blames_sidecar ? AG_ERROR_SIDECAR : kind_of_exit(loss->exit_code);
}

/* Returns NULL if the line has no sign. */
static const ag_sign *sign_in(ag_str line, const ag_error_text *error)
{
    haystack hay = haystack_of(line, AG_THROWN);
    for (const ag_sign *sign = ag_signs; sign->source; sign++) {
        if (sign->kind == AG_ERROR_FETCH && error->shape == AG_SHAPE_FETCH)
            break;
        /* Spark logs a task that it has stopped as killed. One that failed is at fault, whatever its words. */
        if ((error->task == AG_NONE || !ag_kind_is(sign->kind, AG_NO_FAULT)) && shows(&hay, sign))
            return sign;
    }
    return NULL;
}

ag_error_kind ag_kind_of(const ag_error_text *error)
{
    if (error->shape == AG_SHAPE_LOSS)
        return kind_of_loss(&error->loss);
    bool may_be_cancel = error->shape == AG_SHAPE_THROWN && error->task == AG_NONE;
    if (may_be_cancel && (ag_is_shutdown(error->chain[0]) || ag_is_shutdown(error->line)))
        return AG_ERROR_SHUTDOWN;
    if (may_be_cancel && (ag_is_cancel(error->chain[0]) || ag_is_cancel(error->line)))
        return AG_ERROR_CANCELLED;
    const ag_sign *vague = NULL;
    for (size_t i = error->depth; i--;) {
        const ag_sign *sign = sign_in(error->chain[i], error);
        if (sign && !(sign->scope & AG_VAGUE))
            return sign->kind;
        vague = vague ? vague : sign;
    }
    return vague                             ? vague->kind
           : error->shape == AG_SHAPE_FETCH  ? AG_ERROR_FETCH
           : error->shape == AG_SHAPE_PYTHON ? AG_ERROR_PYTHON
                                             : AG_ERROR_EXCEPTION;
}
