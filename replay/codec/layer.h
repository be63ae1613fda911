/* Undoes one codec: gathers or streams its units, and finds the way back into them after damage. */
#pragma once

#include "replay/codec/codec.h"

typedef enum {
    AG_CUT_PIECE,  /* there is a piece, perhaps an empty one */
    AG_CUT_END,    /* no more for now, and the file ends where its codec may end */
    AG_CUT_SHORT,  /* no more for now, and the file ends within a block */
    AG_CUT_FAILED, /* the file cannot be read, or is past a limit: see *err */
} ag_cut;

typedef struct ag_layer ag_layer;

/* The owner sets the first two fields, and may put the first bytes into the window. */
struct ag_layer {
    const ag_codec *codec;
    bool (*pull)(ag_layer *layer, size_t count); /* adds about that much to the window; false if there is no more now */

    ag_buf window;
    size_t used;    /* of the window */
    int64_t offset; /* of the first unused byte */

    size_t size;    /* that the present cut asks for */
    bool is_dry;    /* a pull has failed in the present cut */
    bool is_lost;   /* looking for a unit */
    int64_t wasted; /* bytes of work on units that turned out bad */

    bool is_streaming;
    void *stream;
    int64_t stream_offset; /* where the streamed unit begins */
};

/* Adds to an empty piece. Never gives AG_CUT_FAILED: why a pull failed is for the owner to know. */
ag_cut ag_layer_cut(ag_layer *layer, ag_piece *piece, size_t size);

/* Starts anew, with pulls that now come from `offset`, and moves to the first sound unit before `limit`, if any. */
bool ag_layer_find_unit(ag_layer *layer, int64_t offset, int64_t limit);

void ag_layer_free(ag_layer *layer);

void ag_piece_unpack(ag_piece *piece); /* after it, piece->text is complete */
void ag_piece_free(ag_piece *piece);
