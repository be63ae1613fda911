/* A file in any codec, or a zip: read from its start and from its tail, and probed as the listing does. */
#include "replay/codec/decoder.h"
#include "replay/probe.h"
#include "tests/fuzz/support.h"

enum { ENOUGH_TEXT = 1 << 20 };

/* False if it left off. */
static bool drain(ag_decoder *decoder, size_t piece_size)
{
    ag_piece piece = {0};
    size_t text = 0;
    while (decoder && text < ENOUGH_TEXT &&
           ag_decoder_read(decoder, &piece, piece_size, &(ag_error){0}) == AG_READ_PIECE) {
        ag_piece_unpack(&piece);
        text += piece.text.len;
    }
    ag_piece_free(&piece);
    ag_decoder_close(decoder);
    return text < ENOUGH_TEXT;
}

void fuzz(ag_str input, ag_arena *arena)
{
    ag_error err = {0};
    ag_logs logs = {0};
    if (!ag_logs_at(fuzz_file("log", input, arena), arena, &logs, &err))
        return;
    AG_EACH (log, logs) {
        bool is_whole, is_small = true;
        AG_EACH (file, log->parts) {
            is_small &= drain(ag_decoder_open(file, &err), 1 + input.len % 4096);
            drain(ag_decoder_open_tail(file, file->size / 2, &is_whole, &err), 4096);
        }
        if (is_small)
            ag_probe_head(log, arena, &(ag_log_head){0}, &err);
    }
}
