/* The slow path: reads a line with json-c. It settles whatever the scanner is unsure of, and words the complaints. */
#pragma once

#include "replay/event/event.h"

typedef struct json_tokener json_tokener;

/* One thread's working memory. Zeroed is ready. */
typedef struct {
    json_tokener *tokener;
    ag_buf text;
} ag_tree_parser;

/* The line is without its line break. The event keeps no pointer into it. */
void ag_tree_parse(ag_tree_parser *parser, ag_str line, ag_event_filter *filter, ag_arena *arena, ag_event *event);
void ag_tree_parser_free(ag_tree_parser *parser);

/* Reads a small document that is no event by the same rules, into the arena. Returns what is wrong, or an absent text.
 * The type has no dates and no enums. */
ag_str ag_tree_read(ag_str text, const ag_type *type, void *value, ag_arena *arena);
