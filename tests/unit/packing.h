/* Writes each format that the decoder reads, and reads files back through it. Results last until the program ends. */
#pragma once

#include "replay/codec/decoder.h"
#include "replay/log.h"
#include "tests/unit/support.h"

typedef struct {
    const char *name;
    void (*add_unit)(ag_buf *file, ag_str text); /* one block, frame or member */
    ag_str header;
} format;

extern const format plain, lz4, lzf, snappy, zstd, zstd_checked, gzip, lz4_frame;

/* Seeded lines that compress about as well as events do. */
ag_str some_text(uint64_t seed, size_t length);

ag_str pack(const format *as, ag_str text, size_t unit_size);
ag_str join(ag_str first, ag_str second);
ag_str read_whole(const char *path);

/* Names and contents in turn, up to a NULL. */
ag_str zip_of(const char *name, ...);

/* The logs at a path, and the only file of the only log there. */
ag_logs logs_at(const char *path);
ag_log_file file_at(const char *path);

typedef struct {
    ag_str text;
    ag_read_status end;
    size_t damages, largest_piece;
    ag_error first_damage, failure;
} decoded;

decoded drain(ag_decoder *decoder, size_t piece_size);
decoded decode_file(const ag_log_file *file, size_t piece_size);
decoded decode(ag_str bytes);

#define assert_same(actual, expected) assert_true(ag_str_eq(actual, expected))
#define assert_says(error, part)                                           \
    do {                                                                   \
        if (!strstr((error).message, part))                                \
            fail_msg("\"%s\" does not say \"%s\"", (error).message, part); \
    } while (0)
