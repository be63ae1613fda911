#include "replay/lines.h"

#include <inttypes.h>

enum { KEPT_START = 4096, MAX_BATCH = 2 * (AG_MAX_LIST_MIB << 20) };

enum { MAX_LINE = AG_MAX_LINE_MIB << 20, ALWAYS_KEPT = 1 << 20 };

ag_parser ag_parser_new(ag_event_filter *filter)
{
    return (ag_parser){ag_best_scanner(), filter};
}

/* Returns the line's line break. */
static const char *parse_line(ag_parser *parser, const char *line, const char *end, ag_arena *arena, ag_event *event)
{
    const char *line_break = parser->scan(line, end, parser->filter, arena, event);
    if (AG_LIKELY(line_break))
        return line_break;
    line_break = memchr(line, '\n', (size_t)(end - line));
    ag_tree_parse(&parser->tree, (ag_str){line, (size_t)(line_break - line)}, parser->filter, arena, event);
    return line_break;
}

void ag_batch_parse(ag_batch *batch, ag_piece *piece, ag_parser *parser)
{
    ag_arena *arena = &batch->arena;
    ag_arena_reset(arena);
    batch->events.count = 0;
    batch->text_size = piece->text.len;
    batch->is_overfull = false;
    batch->damage = piece->damage.code ? ag_arena_str(arena, ag_str_of(piece->damage.message)) : AG_NO_STR;

    ag_str rest = ag_buf_str(&piece->text);
    ag_str_split(&rest, '\n', &batch->head);
    batch->head = ag_arena_str(arena, batch->head);
    batch->tail = AG_NO_STR;
    if (!rest.ptr)
        return;
    const char *end = (const char *)memrchr(rest.ptr - 1, '\n', rest.len + 1) + 1;
    batch->tail = ag_arena_str(arena, ag_str_from(rest, (size_t)(end - rest.ptr)));
    for (const char *line = rest.ptr; line < end && !batch->is_overfull;) {
        batch->is_overfull = batch->events.count == AG_MAX_STRAY_LINES || arena->held > MAX_BATCH;
        AG_PUSH(batch->events, (ag_event){0});
        line = parse_line(parser, line, end, arena, &batch->events.items[batch->events.count - 1]) + 1;
    }
}

void ag_batch_free(ag_batch *batch)
{
    free(batch->events.items);
    ag_arena_free(&batch->arena);
}

static size_t leading_blanks(ag_str text)
{
    size_t count = 0;
    while (count < text.len && (unsigned char)text.ptr[count] <= ' ')
        count++;
    return count;
}

static void extend(ag_joiner *joiner, ag_str text)
{
    /* A long line that is blank so far, or that is no object, is not worth its memory: its start says as much. */
    ag_str content = ag_str_from(ag_buf_str(&joiner->partial), leading_blanks(ag_buf_str(&joiner->partial)));
    if (joiner->partial.len > KEPT_START && !content.len)
        joiner->partial.len = KEPT_START;
    else if (content.len > KEPT_START && !memchr(content.ptr, '{', KEPT_START))
        return;
    size_t length = joiner->dropped + joiner->partial.len + text.len;
    if (joiner->dropped || length > MAX_LINE || (length > ALWAYS_KEPT && length > ag_max_input_size())) {
        joiner->dropped = length;
        ag_buf_free(&joiner->partial);
    } else
        ag_buf_add_str(&joiner->partial, text);
}

static ag_event parse_partial(ag_joiner *joiner)
{
    ag_event event = {AG_EVENT_BAD};
    ag_arena_reset(&joiner->arena);
    if (joiner->dropped) {
        /* With more memory it would be read, so a store without it would be wrong. */
        joiner->lacks_memory |= joiner->dropped <= MAX_LINE;
        event.note =
            ag_arena_printf(&joiner->arena, "the line is longer than %d MiB, which is the limit", AG_MAX_LINE_MIB);
        return event;
    }
    char *line_break = ag_buf_reserve(&joiner->partial, 1);
    *line_break = '\n';
    parse_line(&joiner->parser, joiner->partial.data, line_break + 1, &joiner->arena, &event);
    return event;
}

static void drop_partial(ag_joiner *joiner)
{
    enum { MAX_KEPT = 1 << 20 };
    if (joiner->partial.capacity > MAX_KEPT)
        ag_buf_free(&joiner->partial);
    joiner->partial.len = 0;
    joiner->dropped = 0;
}

static void deliver(ag_joiner *joiner, const ag_event *event)
{
    joiner->stray_lines = event->kind < AG_EVENT_BAD ? 0 : joiner->stray_lines + 1;
    joiner->has_too_many_strays |= joiner->stray_lines > AG_MAX_STRAY_LINES;
    joiner->deliver(joiner->context, event, ++joiner->lines);
}

void ag_joiner_take(ag_joiner *joiner, const ag_batch *batch)
{
    joiner->text_size += (int64_t)batch->text_size;
    joiner->has_lost_lines |= batch->is_overfull;
    extend(joiner, batch->head);
    if (!batch->tail.ptr)
        return;
    ag_event joined = parse_partial(joiner);
    drop_partial(joiner);
    deliver(joiner, &joined);
    AG_EACH (event, batch->events)
        deliver(joiner, event);
    extend(joiner, batch->tail);
}

bool ag_joiner_check(const ag_joiner *joiner, const char *file, int64_t offset, ag_error *err)
{
    if (joiner->lacks_memory)
        return ag_fail(err, AG_IO,
                       "%s, before line %" PRId64
                       ": a line is longer than %zu MiB, which is all that the address limit leaves room for",
                       file, joiner->lines + 1, ag_max_input_size() >> 20);
    if (joiner->has_lost_lines)
        return ag_fail(err, AG_CORRUPT,
                       "%s, before line %" PRId64
                       ": one block holds more than %d lines or %d MiB of values, which is the limit",
                       file, joiner->lines, AG_MAX_STRAY_LINES, MAX_BATCH >> 20);
    if (joiner->has_too_many_strays)
        return ag_fail(err, AG_CORRUPT,
                       "%s, before line %" PRId64 ": more than %d lines are no events, which is the limit", file,
                       joiner->lines, AG_MAX_STRAY_LINES);
    return joiner->text_size <= ((int64_t)AG_FREE_TEXT_MIB << 20) + offset * AG_MAX_EXPANSION ||
           ag_fail(err, AG_CORRUPT,
                   "%s, at byte %" PRId64
                   ": the file expands to more than %d MiB plus %d times its size, which is the limit",
                   file, offset, AG_FREE_TEXT_MIB, AG_MAX_EXPANSION);
}

bool ag_joiner_pause(ag_joiner *joiner)
{
    ag_event event = parse_partial(joiner);
    if (event.kind == AG_EVENT_UNUSED || event.kind == AG_EVENT_UNKNOWN) /* The scanner read only its name. */
        ag_tree_parse(&joiner->parser.tree, ag_buf_str(&joiner->partial), joiner->parser.filter, &joiner->arena,
                      &event);
    if (event.kind == AG_EVENT_BAD)
        return false;
    drop_partial(joiner);
    joiner->deliver(joiner->context, &event, joiner->lines + 1);
    return true;
}

void ag_joiner_restart(ag_joiner *joiner)
{
    drop_partial(joiner);
    joiner->lines = joiner->text_size = joiner->stray_lines = 0;
    joiner->has_too_many_strays = joiner->has_lost_lines = false;
}

void ag_joiner_free(ag_joiner *joiner)
{
    ag_tree_parser_free(&joiner->parser.tree);
    ag_buf_free(&joiner->partial);
    ag_arena_free(&joiner->arena);
}
