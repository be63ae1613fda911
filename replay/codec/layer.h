/* Undoes one codec: gathers or streams its units, and finds the way back into them after damage. */
#pragma once

#include "replay/codec/codec.h"

typedef enum {
    AG_READ_PIECE,     /* there is a piece, perhaps an empty one */
    AG_READ_END,       /* no more for now, and the file ends where its codec may end */
    AG_READ_TRUNCATED, /* no more for now, and the file ends within a block */
    AG_READ_FAILED,    /* The file cannot be read, or is past a limit: see *err. */
} ag_read_status;

typedef struct ag_layer ag_layer;

/* The owner sets the first two fields, and may put the first bytes into the window. */
struct ag_layer {
    const ag_codec *codec;
    bool (*pull)(ag_layer *layer, size_t count); /* adds about that much to the window; false if there is no more now */

    ag_buf window;
    size_t used;    /* This many bytes of the window have been consumed. */
    int64_t offset; /* This is the file offset of the first unused byte. */

    size_t size;       /* The current read asks for this much text. */
    bool is_exhausted; /* A pull has failed in the current read. */
    bool is_resyncing; /* The layer is searching for the next unit after damage. */
    int64_t wasted;    /* bytes of work on units that turned out bad */

    bool is_streaming;
    void *stream;
    int64_t stream_offset; /* where the streamed unit begins */
};

/* Adds to an empty piece. Never gives AG_READ_FAILED: why a pull failed is for the owner to know. */
ag_read_status ag_layer_read(ag_layer *layer, ag_piece *piece, size_t size);

/* Starts anew, with pulls that now come from `offset`, and moves to the first sound unit before `limit`, if any. */
bool ag_layer_find_unit(ag_layer *layer, int64_t offset, int64_t limit);

void ag_layer_free(ag_layer *layer);

void ag_piece_unpack(ag_piece *piece); /* It completes piece->text. */
void ag_piece_free(ag_piece *piece);
