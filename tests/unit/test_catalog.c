/* Stores that no run of this program would write, reopened through the catalog. */
#include <glob.h>

#include "base/files.h"
#include "base/log.h"
#include "catalog/catalog.h"
#include "store/database.h"
#include "store/reader.h"
#include "tests/unit/support.h"

static const char *store_directory(void)
{
    return scratch_path("store");
}

static ag_catalog *open_catalog(void)
{
    ag_error err = {0};
    ag_catalog_options options = {.single_log = "samples/app-tiny", .store_directory = store_directory()};
    ag_catalog *catalog = ag_catalog_open(&options, &err);
    assert_non_null(catalog);
    return catalog;
}

/* Opens the store as a restarted server would, and returns whether it has the record that `tamper` leaves. */
static bool reopen_and_find_trace(void)
{
    ag_catalog *catalog = open_catalog();
    ag_lease lease = {AG_STR("app-tiny"), .needs_store = true};
    assert_true(ag_catalog_acquire_waiting(catalog, &lease));
    assert_true(ag_store_meta_of(lease.store)->report.events_read > 0);
    ag_pin pin;
    bool has_trace = ag_read_pinned(&(ag_reader){lease.store}, AG_VERSIONS, AG_KEY(-1), &pin);
    ag_unpin(&pin);
    ag_catalog_release(catalog, &lease, false);
    ag_catalog_close(catalog);
    return has_trace;
}

static void write_number(rocksdb_t *db, ag_table table, ag_key key, int64_t number)
{
    ag_buf encoded_key = {0}, value = {0};
    ag_key_encode(table, key, &encoded_key);
    ag_value_encode(&ag_i64_type, &number, &value);
    rocksdb_writeoptions_t *options = rocksdb_writeoptions_create();
    char *message = NULL;
    if (number == AG_NONE)
        rocksdb_delete(db, options, encoded_key.data, encoded_key.len, &message);
    else
        rocksdb_put(db, options, encoded_key.data, encoded_key.len, value.data, value.len, &message);
    assert_null(message);
    rocksdb_writeoptions_destroy(options);
    ag_buf_free(&encoded_key);
    ag_buf_free(&value);
}

/* Sets a record of the one store there is, or deletes it for AG_NONE, and leaves a trace that a rebuild loses. */
static void tamper(ag_table table, ag_key key, int64_t number)
{
    glob_t found;
    assert_int_equal(glob(scratch_path("store/stores/*"), 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    rocksdb_options_t *options = rocksdb_options_create();
    char *message = NULL;
    rocksdb_t *db = rocksdb_open(options, found.gl_pathv[0], &message);
    assert_null(message);
    write_number(db, AG_VERSIONS, AG_KEY(-1), 1);
    write_number(db, table, key, number);
    rocksdb_close(db);
    rocksdb_options_destroy(options);
    globfree(&found);
}

static int build_store(void **state)
{
    (void)state;
    ag_log_set_level(AG_ERROR);
    ag_remove_tree(store_directory());
    return reopen_and_find_trace();
}

static void a_sound_store_is_reused(void **state)
{
    (void)state;
    tamper(AG_VERSIONS, AG_KEY(AG_VERSION_KEY), AG_STORE_VERSION);
    assert_true(reopen_and_find_trace());
}

static void a_store_of_another_version_or_layout_is_rebuilt(void **state)
{
    (void)state;
    tamper(AG_VERSIONS, AG_KEY(AG_VERSION_KEY), AG_STORE_VERSION + 1);
    assert_false(reopen_and_find_trace());
    tamper(AG_VERSIONS, AG_KEY(AG_FINGERPRINT_KEY), 1);
    assert_false(reopen_and_find_trace());
}

static void a_store_that_lacks_any_table_is_rebuilt(void **state)
{
    (void)state;
    for (ag_table table = 0; table < AG_TABLE_COUNT; table++) {
        tamper(table, AG_NO_KEY, AG_NONE);
        assert_false(reopen_and_find_trace());
    }
}

static void a_stopped_catalog_refuses_leases(void **state)
{
    (void)state;
    ag_catalog *catalog = open_catalog();
    ag_catalog_stop(catalog);
    ag_lease lease = {AG_STR("app-tiny"), .needs_store = true};
    assert_false(ag_catalog_acquire_waiting(catalog, &lease));
    assert_int_equal(lease.err.code, AG_UNAVAILABLE);
    ag_catalog_release(catalog, &lease, false);
    ag_catalog_close(catalog);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_sound_store_is_reused, build_store),
        cmocka_unit_test_setup(a_store_of_another_version_or_layout_is_rebuilt, build_store),
        cmocka_unit_test_setup(a_store_that_lacks_any_table_is_rebuilt, build_store),
        cmocka_unit_test(a_stopped_catalog_refuses_leases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
