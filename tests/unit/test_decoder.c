#include <stdio.h>

#include "tests/unit/packing.h"

enum { UNIT = 30000, ZSTD_BLOCK = 128 << 10 };

static const format *const formats[] = {&plain, &lz4, &lzf, &snappy, &zstd, &zstd_checked, &gzip, &lz4_frame};
static const format *const sparks[] = {&lz4, &lzf, &snappy, &zstd};

static ag_log_file written(ag_str bytes)
{
    const char *path = scratch_path("log");
    remove(path);
    write_file(path, bytes);
    return (ag_log_file){path, "log", -1, .size = (int64_t)bytes.len};
}

static ag_decoder *opened(const ag_log_file *file)
{
    ag_error err;
    ag_decoder *decoder = ag_decoder_open(file, &err);
    assert_non_null(decoder);
    return decoder;
}

static void assert_clean(decoded result, ag_str text)
{
    assert_string_equal(result.first_damage.message, "");
    assert_int_equal(result.end, AG_READ_END);
    assert_same(result.text, text);
}

static ag_str overwritten(ag_str bytes, size_t at, ag_str with)
{
    return join(join(ag_str_head(bytes, at), with), ag_str_from(bytes, at + with.len));
}

static ag_str repeated(ag_str bytes, size_t least)
{
    while (bytes.len < least)
        bytes = join(bytes, bytes);
    return bytes;
}

static bool ends_with(ag_str text, ag_str end)
{
    return text.len >= end.len && ag_str_eq(ag_str_from(text, text.len - end.len), end);
}

static void every_format_reads_back_in_pieces_of_any_size(void **state)
{
    (void)state;
    ag_str text = some_text(1, 700000);
    for (size_t f = 0; f < AG_COUNT(formats); f++) {
        const format *as = formats[f];
        ag_log_file file = written(pack(as, text, UNIT));
        for (size_t size = 100; size < 2000000; size *= 20)
            assert_clean(decode_file(&file, size), text);
        assert_clean(decode(join(pack(as, ag_str_head(text, 50), 7), pack(as, ag_str_from(text, 50), UNIT))), text);
    }
}

static void a_huge_frame_comes_in_small_pieces(void **state)
{
    (void)state;
    ag_str text = some_text(2, 3000000);
    const format *const streamed[] = {&zstd, &zstd_checked, &gzip, &lz4_frame};
    for (size_t f = 0; f < AG_COUNT(streamed); f++) {
        const format *as = streamed[f];
        decoded result = decode(pack(as, text, 2000000));
        assert_clean(result, text);
        assert_in_range(result.largest_piece, 1, 2 * ZSTD_BLOCK);
    }
}

static void sparks_own_files_give_whole_logs(void **state)
{
    (void)state;
    const char *paths[] = {"samples/app-connect.lzf", "samples/app-failures.lz4", "samples/app-streaming.snappy",
                           "samples/app-thrift.zstd", "samples/app-tiny"};
    for (size_t i = 0; i < AG_COUNT(paths); i++) {
        decoded result = decode(read_whole(paths[i]));
        assert_int_equal(result.end, AG_READ_END);
        assert_int_equal(result.damages, 0);
        assert_true(ag_str_starts(result.text, "{\"Event\":\"SparkListenerLogStart\""));
        assert_non_null(ag_str_find(result.text, AG_STR("SparkListenerApplicationEnd")));
        ag_str rest = ag_str_trim(result.text), line;
        while (ag_str_split(&rest, '\n', &line))
            assert_true(ag_str_starts(line, "{\"Event\":") && ag_str_ends(line, "}"));
    }
}

static void blocks_are_left_for_other_threads_and_outlive_the_decoder(void **state)
{
    (void)state;
    ag_str text = some_text(3, 20 * UNIT);
    for (size_t f = 0; f < AG_COUNT(sparks); f++) {
        const format *as = sparks[f];
        ag_log_file file = written(pack(as, text, UNIT));
        ag_decoder *decoder = opened(&file);
        ag_piece pieces[30] = {0};
        ag_error err;
        size_t cut_eagerly = 0;
        for (size_t i = 0; ag_decoder_read(decoder, &pieces[i], 2 * UNIT, &err) == AG_READ_PIECE; i++)
            cut_eagerly += pieces[i].text.len;
        assert_int_equal(ag_decoder_offset(decoder), file.size);
        ag_decoder_close(decoder);
        assert_in_range(cut_eagerly, 0, 3 * UNIT);
        ag_str all = {0};
        for (size_t i = 0; i < AG_COUNT(pieces); i++) {
            ag_piece_unpack(&pieces[i]);
            all = join(all, ag_buf_str(&pieces[i].text));
            ag_piece_free(&pieces[i]);
        }
        assert_same(all, text);
    }
}

static void utf16_becomes_utf8(void **state)
{
    (void)state;
    ag_str text = AG_STR("\uFEFFé😀\uFFFD\n");
    assert_clean(decode(AG_STR("\xFF\xFE\xE9\0\x3D\xD8\0\xDE\x3D\xD8\n\0")), text);
    assert_clean(decode(AG_STR("\xFE\xFF\0\xE9\xD8\x3D\xDE\0\xDE\0\0\n")), text);
}

static void layers_are_undone_in_turn(void **state)
{
    (void)state;
    ag_str text = some_text(4, 300000);
    for (size_t f = 0; f < AG_COUNT(formats); f++) {
        const format *inner = formats[f];
        ag_str once = pack(inner, text, UNIT);
        for (size_t i = 0; i < AG_COUNT(formats); i++)
            assert_clean(decode(pack(formats[i], once, UNIT)), text);
        assert_clean(decode(zip_of("log", pack(&gzip, once, UNIT), NULL)), text);
    }
}

static void what_cannot_be_unpacked_is_refused_by_name(void **state)
{
    (void)state;
    ag_str deep = some_text(5, 100);
    for (int i = 0; i < 5; i++)
        deep = pack(&gzip, deep, UNIT);
    ag_str empty_frames = repeated(AG_STR("\x50*M\x18\0\0\0\0"), 1 << 20);
    ag_str bomb = pack(&gzip, repeated(pack(&zstd, empty_frames, SIZE_MAX), 1 << 20), SIZE_MAX);
    struct {
        ag_str bytes;
        const char *cause;
    } cases[] = {
        {AG_STR("BZh91AY&SY"), "decoded is in the bzip2 format"},
        {pack(&gzip, AG_STR("\xFD\x37zXZ\0\0\4"), UNIT), "xz"},
        {zip_of("inner.zip", zip_of("log", deep, NULL), NULL), "nested zip"},
        {deep, "more than 4 times over"},
        {bomb, "expands more than"},
    };
    for (size_t i = 0; i < AG_COUNT(cases); i++) {
        decoded result = decode(cases[i].bytes);
        assert_int_equal(result.end, AG_READ_FAILED);
        assert_int_equal(result.failure.code, AG_CORRUPT);
        assert_says(result.failure, cases[i].cause);
    }
}

/* Appends the bytes in steps of 1 to `stride`, and reads after each. */
static void assert_follows(ag_str bytes, ag_str text, size_t stride)
{
    ag_log_file file = written(AG_STR(""));
    ag_decoder *decoder = opened(&file);
    uint64_t seed = stride;
    decoded step = drain(decoder, 1000);
    while (bytes.len) {
        size_t count = 1 + random_below(&seed, stride);
        append_file(file.path, ag_str_head(bytes, count));
        bytes = ag_str_from(bytes, count);
        assert_true(ag_decoder_resume(decoder, &file, &(ag_error){0}));
        step = drain(decoder, 1000);
        assert_string_equal(step.first_damage.message, "");
        assert_same(step.text, ag_str_head(text, step.text.len));
        text = ag_str_from(text, step.text.len);
    }
    assert_int_equal(text.len, 0);
    assert_int_equal(step.end, AG_READ_END);
    ag_decoder_close(decoder);
}

static void a_growing_file_is_followed_from_every_byte(void **state)
{
    (void)state;
    ag_str text = some_text(6, 2000), large = some_text(7, 900000);
    for (size_t f = 0; f < AG_COUNT(formats); f++) {
        const format *as = formats[f];
        assert_follows(pack(as, text, 700), text, 1);
        assert_follows(pack(&gzip, pack(as, text, 700), 200), text, 1);
        assert_follows(pack(as, large, UNIT), large, 9000);
    }
    assert_follows(pack(&zstd_checked, large, 500000), large, 9000);
    assert_follows(AG_STR("\xFF\xFE\x3D\xD8\0\xDE"), AG_STR("\uFEFF😀"), 1);
}

static void a_cut_file_gives_its_whole_blocks_and_ends_short(void **state)
{
    (void)state;
    ag_str text = some_text(8, 3 * UNIT);
    for (size_t f = 0; f < AG_COUNT(sparks); f++) {
        const format *as = sparks[f];
        ag_str bytes = pack(as, text, UNIT);
        decoded cut = decode(ag_str_head(bytes, bytes.len - 1)), barely_begun = decode(ag_str_head(bytes, 2));
        assert_int_equal(cut.end, AG_READ_TRUNCATED);
        assert_same(cut.text, ag_str_head(text, 2 * UNIT));
        assert_int_equal(barely_begun.end, AG_READ_TRUNCATED);
        assert_int_equal(barely_begun.text.len, 0);
    }
    text = some_text(9, ZSTD_BLOCK + UNIT);
    ag_str frame = pack(&zstd, text, SIZE_MAX);
    assert_same(decode(ag_str_head(frame, frame.len - 1)).text, ag_str_head(text, ZSTD_BLOCK));
}

static void a_renamed_file_is_resumed_and_a_changed_one_is_not(void **state)
{
    (void)state;
    ag_str text = some_text(10, 4 * UNIT), start = ag_str_head(text, 3 * UNIT);
    ag_log_file file = written(start);
    ag_decoder *decoder = opened(&file);
    assert_same(drain(decoder, 1000).text, start);
    ag_str others[] = {ag_str_head(start, start.len - 1), overwritten(text, 5, AG_STR("?")),
                       overwritten(text, start.len - 1500, AG_STR("?"))};
    for (size_t i = 0; i < AG_COUNT(others); i++) {
        file = written(others[i]);
        assert_false(ag_decoder_resume(decoder, &file, &(ag_error){0}));
    }
    file.path = scratch_path("renamed");
    assert_false(ag_decoder_resume(decoder, &file, &(ag_error){0}));
    write_file(file.path, text);
    assert_true(ag_decoder_resume(decoder, &file, &(ag_error){0}));
    assert_clean(drain(decoder, 1000), ag_str_from(text, start.len));
    ag_decoder_close(decoder);
}

static void garbage_between_blocks_is_reported_and_costs_nothing(void **state)
{
    (void)state;
    ag_str before = some_text(11, 2 * UNIT), after = some_text(12, 2 * UNIT);
    for (size_t f = 0; f < AG_COUNT(formats); f++) {
        const format *as = formats[f];
        if (as == &plain)
            continue;
        ag_str head = pack(as, before, UNIT);
        decoded result = decode(join(join(head, some_text(13, 200000)), pack(as, after, UNIT)));
        assert_same(result.text, join(join(before, AG_STR("\n")), after));
        assert_int_equal(result.damages, 1);
        char message[80];
        snprintf(message, sizeof message, "damaged %s data at byte %zu: ", as->name, head.len);
        assert_says(result.first_damage, message);
    }
}

/* As when a writer dies within a block, and another appends. The block's length then covers sound ones. */
static void blocks_after_a_half_written_one_are_found(void **state)
{
    (void)state;
    ag_str before = some_text(14, 2 * UNIT);
    for (size_t f = 0; f < AG_COUNT(sparks); f++) {
        const format *as = sparks[f];
        for (size_t length = 300; length <= 10 * UNIT; length *= 10) {
            ag_str head = pack(as, before, UNIT), after = some_text(15, length);
            decoded result = decode(join(ag_str_head(head, head.len - 1000), pack(as, after, length / 10)));
            assert_same(result.text, join(join(ag_str_head(before, UNIT), AG_STR("\n")), after));
            assert_int_equal(result.damages, 1);
        }
    }
}

static void an_lz4_block_with_a_wrong_checksum_is_dropped(void **state)
{
    (void)state;
    ag_str bytes = pack(&lz4, AG_STR("one two six "), 4);
    decoded result = decode(overwritten(bytes, 25 + 21, AG_STR("T")));
    assert_str(result.text, "one \nsix ");
    assert_says(result.first_damage, "at byte 25: the block's checksum is wrong");
}

static void a_zstd_frame_keeps_its_blocks_before_the_fault(void **state)
{
    (void)state;
    ag_str after = some_text(16, UNIT), zeros = repeated(AG_STR("\0"), 200);
    for (size_t blocks = 1; blocks < 10; blocks += 8) { /* a frame that is gathered, and one that is streamed */
        ag_str text = some_text(17, blocks * ZSTD_BLOCK + UNIT), frame = pack(&zstd, text, SIZE_MAX);
        decoded result = decode(join(overwritten(frame, frame.len - zeros.len, zeros), pack(&zstd, after, UNIT)));
        assert_same(result.text, join(join(ag_str_head(text, blocks * ZSTD_BLOCK), AG_STR("\n")), after));
        assert_int_equal(result.damages, 1);
    }
}

static void damage_in_an_outer_layer_is_reported(void **state)
{
    (void)state;
    ag_str text = some_text(18, 20 * UNIT), inner = pack(&zstd, text, UNIT), outer = pack(&lz4, inner, 5000);
    decoded result = decode(overwritten(outer, outer.len / 2, AG_STR("????")));
    assert_says(result.first_damage, "damaged lz4 data");
    assert_true(ends_with(result.text, ag_str_from(text, 15 * UNIT)));

    ag_str zip = zip_of("log", text, NULL);
    result = decode(ag_str_head(zip, zip.len * 3 / 4));
    assert_says(result.first_damage, "cannot unzip");
    assert_same(ag_str_head(result.text, 10 * UNIT), ag_str_head(text, 10 * UNIT));
}

static void random_damage_costs_only_the_blocks_near_it(void **state)
{
    (void)state;
    enum { BLOCK = 1000, BLOCKS = 9 };
    uint64_t seed = 19;
    ag_str text = some_text(seed, BLOCKS * BLOCK);
    for (size_t f = 0; f < AG_COUNT(formats); f++) {
        const format *as = formats[f];
        ag_str bytes = pack(as, text, BLOCK);
        for (int round = 0; round < 300; round++) {
            uint64_t noise = random_next(&seed);
            size_t at = bytes.len / 4 + random_below(&seed, bytes.len / 4);
            decoded result = decode(overwritten(bytes, at, (ag_str){(char *)&noise, 1 + random_below(&seed, 8)}));
            assert_int_not_equal(result.end, AG_READ_FAILED);
            assert_same(ag_str_head(result.text, BLOCK), ag_str_head(text, BLOCK));
            if (as != &gzip && as != &lz4_frame) /* a stream may swallow what follows before it fails */
                assert_true(ends_with(result.text, ag_str_from(text, (BLOCKS - 3) * BLOCK)));
        }
    }
}

/* Each header claims a megabyte that ends at another header, and would take a megabyte's work to refute. */
static void a_file_of_false_headers_does_not_stall(void **state)
{
    (void)state;
    ag_str header = AG_STR("LZ4Block\x1F\xEB\xFF\x0F\0\xEB\xFF\x0F\0\0\0\0\0...........");
    ag_str text = some_text(20, UNIT);
    ag_str start = join(pack(&lz4, text, UNIT), AG_STR("?"));
    decoded result = decode(join(start, repeated(header, 16 << 20)));
    assert_same(result.text, join(text, AG_STR("\n")));
}

static decoded decode_tail(ag_log_file file, int64_t reach, bool expect_whole)
{
    bool is_whole;
    ag_error err;
    ag_decoder *decoder = ag_decoder_open_tail(&file, reach, &is_whole, &err);
    assert_non_null(decoder);
    assert_int_equal(is_whole, expect_whole);
    decoded result = drain(decoder, 1000);
    ag_decoder_close(decoder);
    assert_int_equal(result.damages, 0);
    return result;
}

static void a_tail_begins_at_a_late_block(void **state)
{
    (void)state;
    ag_str text = some_text(21, 40 * UNIT);
    const format *const seekable[] = {&plain, &lz4, &lzf, &snappy, &zstd, &zstd_checked};
    for (size_t f = 0; f < AG_COUNT(seekable); f++) {
        const format *as = seekable[f];
        ag_log_file file = written(pack(as, text, UNIT));
        for (int64_t reach = 1; reach < 20000; reach = reach * 3 + 1) {
            ag_str tail = decode_tail(file, reach, false).text;
            assert_in_range(tail.len, 1, text.len / 4);
            assert_true(ends_with(text, tail));
        }
        assert_clean(decode_tail(file, file.size, true), text);
    }
    ag_str running = pack(&zstd, text, 20 * UNIT);
    decoded result = decode_tail(written(ag_str_head(running, running.len - 1)), (int64_t)running.len / 7, false);
    assert_same(result.text, ag_str_head(ag_str_from(text, 20 * UNIT), 4 * ZSTD_BLOCK));
}

static void a_tail_is_the_whole_where_there_are_no_late_blocks(void **state)
{
    (void)state;
    ag_str text = some_text(22, 10 * UNIT), frames = pack(&zstd, text, UNIT);
    ag_str files[] = {pack(&gzip, text, UNIT), pack(&zstd, text, SIZE_MAX), pack(&lz4, frames, 1000),
                      zip_of("log", frames, NULL)};
    for (size_t i = 0; i < AG_COUNT(files); i++)
        assert_clean(decode_tail(file_at(written(files[i]).path), 100, true), text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_reads_back_in_pieces_of_any_size),
        cmocka_unit_test(a_huge_frame_comes_in_small_pieces),
        cmocka_unit_test(sparks_own_files_give_whole_logs),
        cmocka_unit_test(blocks_are_left_for_other_threads_and_outlive_the_decoder),
        cmocka_unit_test(utf16_becomes_utf8),
        cmocka_unit_test(layers_are_undone_in_turn),
        cmocka_unit_test(what_cannot_be_unpacked_is_refused_by_name),
        cmocka_unit_test(a_growing_file_is_followed_from_every_byte),
        cmocka_unit_test(a_cut_file_gives_its_whole_blocks_and_ends_short),
        cmocka_unit_test(a_renamed_file_is_resumed_and_a_changed_one_is_not),
        cmocka_unit_test(garbage_between_blocks_is_reported_and_costs_nothing),
        cmocka_unit_test(blocks_after_a_half_written_one_are_found),
        cmocka_unit_test(an_lz4_block_with_a_wrong_checksum_is_dropped),
        cmocka_unit_test(a_zstd_frame_keeps_its_blocks_before_the_fault),
        cmocka_unit_test(damage_in_an_outer_layer_is_reported),
        cmocka_unit_test(random_damage_costs_only_the_blocks_near_it),
        cmocka_unit_test(a_file_of_false_headers_does_not_stall),
        cmocka_unit_test(a_tail_begins_at_a_late_block),
        cmocka_unit_test(a_tail_is_the_whole_where_there_are_no_late_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
