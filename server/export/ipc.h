/* The messages of an Arrow IPC stream: a schema, any number of record batches, and an end.
 *
 * A message is a marker, the length of its metadata, the metadata, and a body. Here each message brings the marker of
 * the next. Readers accept a stream that just stops between two messages, but not after a marker: so wherever a reply
 * is cut, they notice. */
#pragma once

#include "server/export/shape.h"

typedef struct {
    int64_t length, null_count;
} ag_ipc_node;

/* A node for each column and the buffers of each, parents before their children. */
typedef struct {
    size_t rows;
    AG_VEC(ag_ipc_node) nodes;
    AG_VEC(ag_str) buffers;
} ag_ipc_batch;

void ag_ipc_add_schema(ag_buf *out, const ag_shape *row);
void ag_ipc_add_batch(ag_buf *out, const ag_ipc_batch *batch);
void ag_ipc_add_end(ag_buf *out);
