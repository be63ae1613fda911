/* The three indexes that sessions, operations, streaming runs and their links share. */
#pragma once

#include "schemas/link.h"
#include "store/writer.h"

/* ---- Names: from a text to the numbers that bear it. A hash stands for the text, so check the record. ---- */

void ag_name_write(ag_writer *writer, ag_subject subject, ag_str name, int64_t number);
ag_i64_list ag_name_numbers(ag_reader *reader, ag_subject subject, ag_str name); /* ascending */

/* ---- Links: from an operation, a root execution or a run's batch, to what it caused. ---- */

#define AG_NO_ORIGIN ((ag_origin){.operation = AG_NONE, .run = AG_NONE})

void ag_link_write(ag_writer *writer, ag_link from, int64_t batch,
                   ag_link to); /* Only a run has a batch other than 0. */
void ag_link_origin(ag_writer *writer, const ag_origin *origin, ag_link to);

typedef struct {
    ag_i64_list jobs, executions, progress; /* each ascending */
} ag_targets;

ag_targets ag_link_targets(ag_reader *reader, ag_link from, int64_t batch);

/* ---- Start orders: for every filter that can be asked for, the numbers that pass it, in chunks.
 * A page at any offset is then one or two reads. ---- */

/* 0 lets anything pass. */
typedef struct {
    uint64_t user, session, outcome;
} ag_filter;

uint64_t ag_filter_term(ag_str text); /* 0 for an absent text */

typedef struct {
    int64_t start;
    ag_filter terms;
} ag_start_entry;

typedef AG_VEC(ag_start_entry) ag_start_order; /* by number */

void ag_start_order_write(ag_writer *writer, ag_subject subject, const ag_start_order *order);

/* Set the first four members, and zero the rest. */
typedef struct {
    ag_reader *reader;
    ag_subject subject;
    ag_filter filter;
    int64_t position;
    ag_i64_list chunk;
    ag_arena arena; /* the caller frees it */
} ag_start_cursor;

bool ag_start_cursor_next(ag_start_cursor *cursor, int64_t *number);
