/* Turns one file of a log into text, a piece at a time. The codec is told by magic bytes, layer by layer.
 *
 * Reading a piece is serial. Where a codec's blocks stand alone, reading only gathers them, and any number of threads
 * may then unpack their pieces at once. Pieces end anywhere, also within a line.
 *
 * The end of the file is never final: if it grows, the same decoder goes on where it stopped, even within a block. */
#pragma once

#include "replay/codec/input.h"
#include "replay/codec/layer.h"

typedef struct ag_decoder ag_decoder;

/* Both return NULL on failure. The second begins at a block some `reach` bytes before the end of the file, so its
 * first line is usually partial, which *is_whole tells; it begins at the start where the codec has no such blocks. */
ag_decoder *ag_decoder_open(const ag_log_file *file, ag_error *err);
ag_decoder *ag_decoder_open_tail(const ag_log_file *file, int64_t reach, bool *is_whole, ag_error *err);
void ag_decoder_close(ag_decoder *decoder); /* It accepts NULL. */

/* Replaces the piece with the next one, which comes to roughly `size` bytes of text, and reads little more of the file
 * than that takes. */
ag_read_status ag_decoder_read(ag_decoder *decoder, ag_piece *piece, size_t size, ag_error *err);

int64_t ag_decoder_offset(const ag_decoder *decoder); /* how much of the file has been used */

/* Whether `file` holds the bytes that the decoder has read so far, as far as its first and latest bytes show: that is,
 * it has only grown or been renamed. If so, the decoder reads from `file` from now on, also after a read that
 * failed with AG_IO. Sets *err only if `file` cannot be read, which leaves the decoder as it was. */
bool ag_decoder_resume(ag_decoder *decoder, const ag_log_file *file, ag_error *err);
