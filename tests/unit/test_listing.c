/* The listing under random changes, and its journal cut at every byte. */
#include "base/files.h"
#include "base/log.h"
#include "catalog/core/journal.h"
#include "catalog/listing/listing.h"
#include "tests/unit/support.h"

enum { PATHS = 40, APPS = 12, ROUNDS = 400, HELD_ROUNDS = 7 };

static const char *const jobs[] = {"", "a", "b", "ab"};

static ag_str record_of(const ag_listed_path *found, ag_arena *arena)
{
    ag_buf encoded = {0};
    ag_value_encode(&ag_listed_path_type, found, &encoded);
    ag_str record = ag_arena_str(arena, ag_buf_str(&encoded));
    ag_buf_free(&encoded);
    return record;
}

static ag_str random_record(uint64_t *seed, size_t path, ag_arena *arena)
{
    ag_listed_path found = {ag_arena_printf(arena, "/logs/%zu", path), .is_gone = !random_below(seed, 4)};
    for (size_t i = found.is_gone ? 0 : random_below(seed, 3); i; i--) {
        ag_listed_log log = {.inner = ag_arena_printf(arena, "%zu", i), .modified = (int64_t)random_below(seed, 3)};
        size_t attempt = random_below(seed, 3), end = random_below(seed, 4);
        log.head.app_id = ag_arena_printf(arena, "app-%zu", random_below(seed, APPS));
        log.head.attempt_id = attempt ? ag_arena_printf(arena, "%zu", attempt) : AG_NO_STR;
        log.head.job_setting = ag_str_of(jobs[random_below(seed, AG_COUNT(jobs))]);
        log.head.start_time = (int64_t)random_below(seed, 3);
        log.summary.end_time = end ? (int64_t)end : AG_NONE;
        AG_APPEND(arena, found.logs, log);
    }
    return record_of(&found, arena);
}

static void assert_indexed(const ag_view *view, const char *job, int64_t before)
{
    ag_job_runs runs = ag_earlier_runs(view, ag_str_of(job), before);
    size_t count = 0;
    AG_EACH (app, *view) {
        const ag_listed_log *log = (*app)->logs[0];
        if (!*job || !ag_str_is(log->job, job) || log->head.start_time >= before)
            continue;
        count++;
        assert_non_null(memmem(runs.items, runs.count * sizeof(void *), app, sizeof(void *)));
    }
    assert_int_equal(runs.count, count);
    for (size_t i = 1; i < runs.count; i++)
        assert_true(runs.items[i - 1]->logs[0]->head.start_time >= runs.items[i]->logs[0]->head.start_time);
}

static ag_str describe(const ag_view *view, ag_arena *arena)
{
    for (size_t i = 0; i < AG_COUNT(jobs); i++)
        for (int64_t before = 0; before <= 3; before++)
            assert_indexed(view, jobs[i], before);
    ag_buf text = {0};
    AG_EACH (app, *view)
        for (size_t i = 0; i < (*app)->attempt_count; i++)
            ag_buf_printf(&text, "%.*s %s#%.*s\n", AG_FMT((*app)->id), (*app)->logs[i]->path.ptr,
                          AG_FMT((*app)->logs[i]->inner));
    ag_str description = ag_arena_str(arena, ag_buf_str(&text));
    ag_buf_free(&text);
    return description;
}

/* Frees the listing. */
static void assert_lists(ag_listing *listing, ag_str expected, ag_arena *arena)
{
    const ag_view *view = ag_listing_view(listing);
    assert_str(describe(view, arena), expected.ptr);
    ag_listing_release(listing, view);
    ag_listing_free(listing);
}

static void a_listing_does_not_depend_on_its_history_and_its_views_never_change(void **state)
{
    (void)state;
    uint64_t seed = 7;
    ag_arena arena = {0};
    ag_catalog_options kept = {{&(const char *){"/logs"}, 1}, .store_directory = scratch_path("store")};
    ag_catalog_options unkept = {.single_log = ""};
    ag_listing *listing = ag_listing_new(&kept);
    ag_listing_load(listing);
    ag_str latest[PATHS], descriptions[HELD_ROUNDS];
    const ag_view *held[HELD_ROUNDS] = {0};
    for (size_t path = 0; path < PATHS; path++)
        latest[path] = random_record(&seed, path, &arena);
    ag_listing_update(listing, (ag_str_list){latest, PATHS});
    for (size_t round = 0; round < ROUNDS; round++) {
        ag_str_list changes = {0};
        for (size_t i = random_below(&seed, 8); i; i--) {
            size_t path = random_below(&seed, PATHS);
            AG_APPEND(&arena, changes, latest[path] = random_record(&seed, path, &arena));
        }
        ag_listing_update(listing, changes);
        size_t reader = random_below(&seed, HELD_ROUNDS);
        if (held[reader]) {
            assert_str(describe(held[reader], &arena), descriptions[reader].ptr);
            ag_listing_release(listing, held[reader]);
        }
        held[reader] = ag_listing_view(listing);
        descriptions[reader] = describe(held[reader], &arena);

        ag_listing *fresh = ag_listing_new(&unkept), *restarted = ag_listing_new(&kept);
        ag_listing_update(fresh, (ag_str_list){latest, PATHS});
        assert_lists(fresh, descriptions[reader], &arena);
        ag_listing_load(restarted);
        assert_lists(restarted, descriptions[reader], &arena);
    }
    for (size_t reader = 0; reader < HELD_ROUNDS; reader++)
        ag_listing_release(listing, held[reader]);
    ag_listing_free(listing);
    ag_arena_free(&arena);
}

/* Lists a log of the application at the path, or none if that is NULL. */
static uint64_t departures_after(ag_listing *listing, const char *path, const char *app)
{
    ag_arena arena = {0};
    ag_listed_log log = {.head.app_id = ag_str_of(app), .in_progress = strstr(path, ".inprogress")};
    ag_str record = record_of(&(ag_listed_path){ag_str_of(path), .is_gone = !app, .logs = {&log, !!app}}, &arena);
    ag_listing_update(listing, (ag_str_list){&record, 1});
    const ag_view *view = ag_listing_view(listing);
    uint64_t departures = view->departures;
    ag_listing_release(listing, view);
    ag_arena_free(&arena);
    return departures;
}

static void a_log_departs_when_it_is_deleted_or_replaced_but_not_when_it_ends(void **state)
{
    (void)state;
    ag_catalog_options unkept = {.single_log = ""};
    ag_listing *listing = ag_listing_new(&unkept);
    assert_int_equal(departures_after(listing, "/logs/a.inprogress", "app-a"), 0);
    assert_int_equal(departures_after(listing, "/logs/a", "app-a"), 0);
    assert_int_equal(departures_after(listing, "/logs/a.inprogress", NULL), 0);
    assert_int_equal(departures_after(listing, "/other/a", "app-a"), 0);
    assert_int_equal(departures_after(listing, "/other/a", NULL), 1);
    assert_int_equal(departures_after(listing, "/logs/a", "app-b"), 2);
    assert_int_equal(departures_after(listing, "/logs/a", NULL), 3);
    ag_listing_free(listing);
}

static bool collect(void *text, size_t number, ag_str record)
{
    (void)number;
    ag_buf_add_str(text, record);
    return true;
}

/* Appends each letter as a record. Returns whether it could, and all the records in `text`. */
static bool append_letters(const char *letters, ag_buf *text)
{
    ag_error err = {0};
    text->len = 0;
    ag_journal *journal =
        ag_journal_new(scratch_path("data"), "journal",
                       (ag_journal_options){"test 1", .is_durable = true, .on_record = collect, text});
    bool is_locked = ag_journal_lock(journal, &err);
    for (; is_locked && *letters; letters++)
        ag_journal_add(journal, (ag_str){letters, 1});
    bool is_written = is_locked && ag_journal_append(journal, &err);
    ag_journal_free(journal);
    return is_written;
}

static void a_durable_journal_survives_any_cut_and_refuses_any_flipped_byte(void **state)
{
    (void)state;
    enum { HEADING = sizeof "afterglow test 1\n" - 1, RECORD = 17 };
    static const char *const expected[] = {"z", "az", "abz"};
    const char *path = scratch_path("data/journal");
    ag_buf text = {0}, whole = {0};
    ag_error err;
    assert_true(append_letters("abc", &text) && ag_read_file(path, &whole, &err));
    assert_int_equal(whole.len, HEADING + 3 * RECORD);
    for (size_t at = 0; at < whole.len; at++) {
        write_file(path, ag_str_head(ag_buf_str(&whole), at));
        assert_true(append_letters("z", &text));
        assert_str(ag_buf_str(&text), expected[at < HEADING ? 0 : (at - HEADING) / RECORD]);
        whole.data[at] ^= 1;
        write_file(path, ag_buf_str(&whole));
        assert_false(append_letters("z", &text));
        whole.data[at] ^= 1;
    }
    ag_buf_free(&text);
    ag_buf_free(&whole);
}

int main(void)
{
    ag_log_set_level(AG_ERROR);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_listing_does_not_depend_on_its_history_and_its_views_never_change),
        cmocka_unit_test(a_log_departs_when_it_is_deleted_or_replaced_but_not_when_it_ends),
        cmocka_unit_test(a_durable_journal_survives_any_cut_and_refuses_any_flipped_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
