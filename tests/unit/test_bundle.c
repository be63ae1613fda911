/* A store's directory as one object. */
#include <fcntl.h>
#include <unistd.h>

#include "base/files.h"
#include "catalog/cache/bundle.h"
#include "tests/unit/support.h"

#define KEY "v1/app.store"

static bool begin_file(void *seen, const char *name, ag_error *err)
{
    (void)err;
    ag_buf_printf(seen, "<%s>", name);
    return true;
}

static bool add_bytes(void *seen, ag_str bytes, ag_error *err)
{
    (void)err;
    ag_buf_add_str(seen, bytes);
    return true;
}

static bool unbundle(ag_str bundle, size_t step, ag_buf *seen, ag_error *err)
{
    seen->len = 0;
    ag_unbundler *unbundler = ag_unbundler_new(KEY, (int64_t)bundle.len, (ag_bundle_sink){begin_file, add_bytes, seen});
    bool is_sound = true;
    for (; is_sound && bundle.len; bundle = ag_str_from(bundle, step))
        is_sound = ag_unbundler_add(unbundler, ag_str_head(bundle, step), err);
    is_sound = is_sound && ag_unbundler_end(unbundler, err);
    ag_unbundler_free(unbundler);
    return is_sound;
}

static ag_buf make_bundle(void)
{
    ag_error err = {0};
    ag_buf bundle = {0};
    assert_true(ag_make_directory(scratch_path("store"), &err));
    write_file(scratch_path("store/000008.sst"), AG_STR("two\nlines 3\n"));
    write_file(scratch_path("store/CURRENT"), AG_STR("\n"));
    write_file(scratch_path("store/LOCK"), AG_STR(""));
    write_file(scratch_path("store/label"), AG_STR("left out"));
    int directory = open(scratch_path("store"), O_RDONLY), out = creat(scratch_path("bundle"), 0600);
    assert_true(ag_bundle_write(directory, "label", KEY, out, &err));
    close(directory);
    close(out);
    assert_true(ag_read_file(scratch_path("bundle"), &bundle, &err));
    return bundle;
}

static void files_come_back_from_pieces_of_any_length(void **state)
{
    (void)state;
    ag_buf bundle = make_bundle(), seen = {0};
    for (size_t step = 1; step <= bundle.len; step++) {
        assert_true(unbundle(ag_buf_str(&bundle), step, &seen, &(ag_error){0}));
        assert_str(ag_buf_str(&seen), "<000008.sst>two\nlines 3\n<CURRENT>\n<LOCK>");
    }
    ag_buf_free(&bundle);
    ag_buf_free(&seen);
}

static void assert_corrupt(ag_str bundle)
{
    ag_buf seen = {0};
    ag_error err = {0};
    assert_false(unbundle(bundle, 7, &seen, &err));
    assert_int_equal(err.code, AG_CORRUPT);
    ag_buf_free(&seen);
}

static void every_cut_and_every_flipped_bit_is_noticed(void **state)
{
    (void)state;
    ag_buf bundle = make_bundle();
    for (size_t at = 0; at < bundle.len; at++) {
        assert_corrupt(ag_str_head(ag_buf_str(&bundle), at));
        for (int bit = 0; bit < 8; bit++) {
            ((unsigned char *)bundle.data)[at] ^= 1U << bit;
            assert_corrupt(ag_buf_str(&bundle));
            ((unsigned char *)bundle.data)[at] ^= 1U << bit;
        }
    }
    ag_buf_free(&bundle);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_come_back_from_pieces_of_any_length),
        cmocka_unit_test(every_cut_and_every_flipped_bit_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
