/* From pieces of text to events. The whole lines of a piece are parsed on any thread, into a batch that needs the
 * piece no more. One joiner then takes a file's batches in order, and parses the lines that span them. */
#pragma once

#include "replay/codec/decoder.h"
#include "replay/event/scanner.h"
#include "replay/event/tree.h"

/* One thread's parsers. */
typedef struct {
    ag_scanner *scan;
    ag_event_filter *filter;
    ag_tree_parser tree;
} ag_parser;

ag_parser ag_parser_new(ag_event_filter *filter);

/* Zeroed is ready. */
typedef struct {
    ag_str head, tail; /* the text before the first line break, and after the last; no tail without a line break */
    AG_VEC(ag_event) events; /* one for each line between */
    size_t text_size;
    bool is_overfull; /* The piece held more than any log's does, and not all of it was parsed. */
    ag_str damage;
    ag_arena arena;
} ag_batch;

void ag_batch_parse(ag_batch *batch, ag_piece *piece, ag_parser *parser); /* It replaces what it held. */
void ag_batch_free(ag_batch *batch);

/* Set the first three members, and zero the rest. An event lasts for the call. */
typedef struct {
    ag_parser parser;
    void (*deliver)(void *context, const ag_event *event, int64_t line);
    void *context;
    int64_t lines; /* how many have ended */
    int64_t text_size, stray_lines;
    bool has_too_many_strays, has_lost_lines, lacks_memory;
    ag_buf partial;
    size_t dropped; /* The length so far of a line that is too long to be kept, or else 0. */
    ag_arena arena;
} ag_joiner;

void ag_joiner_take(ag_joiner *joiner, const ag_batch *batch);

/* Whether what it has taken from `offset` bytes of the file is within the limits of a log. */
bool ag_joiner_check(const ag_joiner *joiner, const char *file, int64_t offset, ag_error *err);

/* There is no more text for now. A last line that lacks only its line break is delivered. One that is cut short is
 * kept, in case the rest comes, and makes this return false. */
bool ag_joiner_pause(ag_joiner *joiner);

void ag_joiner_restart(ag_joiner *joiner); /* Call it before the next file. */
void ag_joiner_free(ag_joiner *joiner);
