/* One line of a log. The scanners may decline it, but what they accept must mean what json-c makes of it. */
#include "replay/event/scanner.h"
#include "replay/event/tree.h"
#include "tests/fuzz/support.h"
#include "tests/unit/values.h"

static void check_scanner(ag_scanner *scan, ag_str line, const ag_event *expected, ag_arena *arena)
{
    char *padded = ag_alloc(line.len + 1 + AG_PADDING);
    memcpy(padded, line.ptr, line.len);
    padded[line.len] = '\n';
    ag_event event;
    const char *end = scan(padded, padded + line.len + 1, ag_every_event, arena, &event);
    AG_ASSERT(!end || end == padded + line.len);
    free(padded);
    if (!end || !event.body)
        return;
    AG_ASSERT(event.kind == expected->kind);
    AG_ASSERT(same_value(ag_every_event(event.kind), event.body, expected->body));
}

void fuzz(ag_str input, ag_arena *arena)
{
    static ag_tree_parser tree;
    ag_str line = fuzz_take_line(&input, arena);
    ag_event expected;
    ag_tree_parse(&tree, line, ag_every_event, arena, &expected);
    check_scanner(ag_scan_portable, line, &expected, arena);
    check_scanner(ag_best_scanner(), line, &expected, arena);
}
