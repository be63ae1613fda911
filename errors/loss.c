#include "errors/loss.h"

#include "schemas/schema.h"

enum { SEARCHED_BYTES = 16000 };

/* Returns the text from the first mark on, and cuts that off `text`. */
static ag_str split_at(ag_str *text, ag_str mark)
{
    const char *found = ag_str_find(*text, mark);
    if (!found)
        return AG_NO_STR;
    ag_str rest = ag_str_from(*text, (size_t)(found - text->ptr));
    text->len -= rest.len;
    return rest;
}

static int64_t exit_code_in(ag_str text)
{
    static const char *const marks[] = {"exit status", "exit code", "exited with code"};
    for (size_t i = 0; i < AG_COUNT(marks); i++) {
        const char *mark = ag_str_find_nocase(text, ag_str_of(marks[i]));
        if (!mark || !text.ptr)
            continue;
        size_t start = (size_t)(mark - text.ptr) + strlen(marks[i]);
        while (start < text.len && strchr(": (", text.ptr[start]))
            start++;
        size_t end = start + (start < text.len && text.ptr[start] == '-');
        while (end < text.len && ag_is_digit(text.ptr[end]))
            end++;
        int64_t code;
        if (ag_str_to_i64(ag_str_from(ag_str_head(text, end), start), &code))
            return code;
    }
    return AG_NONE;
}

/* A pod template may give the executor's container any name, but its image is a Spark image. */
static int likeness_to_executor(ag_str status)
{
    ag_str name = ag_str_first_line(status);
    return 4 * ag_str_contains_nocase(name, AG_STR("executor")) + 2 * ag_str_contains_nocase(name, AG_STR("spark")) +
           ag_str_contains_nocase(status, AG_STR("spark"));
}

/* The first line has the exit code of whichever container ended first, which may be a sidecar. */
static void read_containers(ag_loss_text *loss)
{
    const ag_str mark = AG_STR("container name: ");
    ag_str rest = split_at(&loss->statement, mark), ended = AG_NO_STR;
    while (rest.ptr) {
        ag_str status = ag_str_from(rest, mark.len);
        rest = split_at(&status, mark);
        if (!loss->own_status.ptr || likeness_to_executor(status) > likeness_to_executor(loss->own_status))
            loss->own_status = status;
        if (!ended.ptr && exit_code_in(status) != AG_NONE)
            ended = status;
    }
    int64_t stated = exit_code_in(loss->statement), own = exit_code_in(loss->own_status);
    loss->blames_sidecar = ended.ptr && own == AG_NONE;
    loss->exit_code = loss->blames_sidecar ? AG_NONE : ag_or(own, stated);
    if (loss->exit_code == stated)
        return;
    ag_str status = loss->blames_sidecar ? ended : loss->own_status;
    loss->container = ag_str_first_line(status);
    loss->line = ag_str_first_line(ag_str_or(split_at(&status, AG_STR("exit code")), loss->line));
}

ag_loss_text ag_parse_loss(ag_str reason)
{
    reason = ag_str_trim(reason);
    ag_loss_text loss = {reason, ag_str_first_line(reason), ag_str_head(reason, SEARCHED_BYTES)};
    loss.quoted_log = split_at(&loss.statement, AG_STR("\nLast "));
    read_containers(&loss);
    return loss;
}
