/* What reads the text of an error: its parts, its kind and its pattern. */
#include "errors/classify.h"
#include "errors/frames.h"
#include "errors/pattern.h"
#include "tests/fuzz/support.h"

static void check(const ag_error_text *error, ag_str input)
{
    AG_ASSERT(error->depth >= 1 && error->depth <= AG_MAX_CHAIN);
    AG_ASSERT(!error->line.len || ag_str_find(input, error->line));
    AG_ASSERT(ag_error_kinds[ag_kind_of(error)].title);
    ag_innermost_class(error);
    ag_buf pattern = {0};
    ag_error_pattern(error->line, &pattern);
    ag_buf_free(&pattern);
}

void fuzz(ag_str input, ag_arena *arena)
{
    (void)arena;
    ag_error_text thrown = ag_read_error(input), loss = ag_read_loss(input);
    ag_error_first_line(input);
    ag_user_frame(input);
    check(&thrown, input);
    check(&loss, input);
}
