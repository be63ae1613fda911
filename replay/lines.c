#include "replay/lines.h"

ag_parser ag_parser_new(ag_event_filter *filter)
{
    return (ag_parser){ag_best_scanner(), filter};
}

void ag_parser_free(ag_parser *parser)
{
    ag_tree_parser_free(&parser->tree);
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
    batch->damage = piece->damage.code ? ag_arena_str(arena, ag_str_of(piece->damage.message)) : AG_NO_STR;

    ag_str rest = ag_buf_str(&piece->text);
    ag_str_split(&rest, '\n', &batch->head);
    batch->head = ag_arena_str(arena, batch->head);
    batch->tail = AG_NO_STR;
    if (!rest.ptr)
        return;
    const char *end = (const char *)memrchr(rest.ptr - 1, '\n', rest.len + 1) + 1;
    batch->tail = ag_arena_str(arena, ag_str_from(rest, (size_t)(end - rest.ptr)));
    for (const char *line = rest.ptr; line < end;) {
        AG_PUSH(batch->events, (ag_event){0});
        line = parse_line(parser, line, end, arena, &batch->events.items[batch->events.count - 1]) + 1;
    }
}

void ag_batch_free(ag_batch *batch)
{
    free(batch->events.items);
    ag_arena_free(&batch->arena);
}

static void extend(ag_joiner *joiner, ag_str text)
{
    if (joiner->partial.len + text.len > (size_t)AG_MOST_LINE_MIB << 20) {
        joiner->is_overlong = true;
        ag_buf_free(&joiner->partial);
    }
    if (!joiner->is_overlong)
        ag_buf_add_str(&joiner->partial, text);
}

static ag_event parse_partial(ag_joiner *joiner)
{
    ag_event event = {AG_EVENT_BAD};
    ag_arena_reset(&joiner->arena);
    if (joiner->is_overlong) {
        event.note =
            ag_arena_printf(&joiner->arena, "the line is longer than %d MiB, which is the limit", AG_MOST_LINE_MIB);
        return event;
    }
    char *line_break = ag_buf_reserve(&joiner->partial, 1);
    *line_break = '\n';
    parse_line(&joiner->parser, joiner->partial.data, line_break + 1, &joiner->arena, &event);
    return event;
}

static void drop_partial(ag_joiner *joiner)
{
    enum { LARGEST_KEPT = 1 << 20 };
    if (joiner->partial.capacity > LARGEST_KEPT)
        ag_buf_free(&joiner->partial);
    joiner->partial.len = 0;
    joiner->is_overlong = false;
}

void ag_joiner_take(ag_joiner *joiner, const ag_batch *batch)
{
    extend(joiner, batch->head);
    if (!batch->tail.ptr)
        return;
    ag_event joined = parse_partial(joiner);
    drop_partial(joiner);
    joiner->deliver(joiner->context, &joined, ++joiner->lines);
    AG_EACH (event, batch->events)
        joiner->deliver(joiner->context, event, ++joiner->lines);
    extend(joiner, batch->tail);
}

bool ag_joiner_pause(ag_joiner *joiner)
{
    ag_event event = parse_partial(joiner);
    if (event.kind == AG_EVENT_UNUSED || event.kind == AG_EVENT_UNKNOWN) /* the scanner read only its name */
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
    joiner->lines = 0;
}

void ag_joiner_free(ag_joiner *joiner)
{
    ag_parser_free(&joiner->parser);
    ag_buf_free(&joiner->partial);
    ag_arena_free(&joiner->arena);
}
