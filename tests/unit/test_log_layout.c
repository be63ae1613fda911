#include <stdio.h>

#include "base/files.h"
#include "replay/log_zip.h"
#include "tests/unit/packing.h"

static ag_arena arena;

static const char *inside(const char *directory, const char *name)
{
    return ag_arena_printf(&arena, "%s/%s", directory, name).ptr;
}

/* The names are separated by spaces. Each file holds its own name. */
static const char *directory_of(const char *name, const char *file_names)
{
    const char *path = scratch_path(name);
    ag_error err;
    assert_true(ag_make_directory(path, &err));
    for (ag_str rest = ag_str_of(file_names), file; ag_str_split(&rest, ' ', &file);)
        write_file(inside(path, ag_arena_str(&arena, file).ptr), file);
    return path;
}

static const char *file_of(const char *name, ag_str content)
{
    const char *path = scratch_path(name);
    write_file(path, content);
    return path;
}

static ag_log log_at(const char *path)
{
    ag_logs logs = logs_at(path);
    assert_int_equal(logs.count, 1);
    return logs.items[0];
}

static ag_str contents(ag_log_files files)
{
    ag_str all = AG_STR("");
    AG_EACH (file, files)
        all = join(join(all, decode_file(file, 1000).text), AG_STR(" "));
    return ag_str_trim(all);
}

static ag_log_stamp stamp_at(const char *path)
{
    ag_source_entry entry;
    ag_log_stamp stamp = {0};
    ag_error err;
    assert_true(ag_source_stat(path, &entry, &err) && ag_log_stamp_at(path, &entry, &stamp, &err));
    return stamp;
}

static void a_file_is_a_log_once_it_has_bytes(void **state)
{
    (void)state;
    const char *path = file_of("app-1.inprogress", AG_STR(""));
    assert_int_equal(logs_at(path).count, 0);
    append_file(path, AG_STR("{}"));
    ag_log log = log_at(path);
    assert_true(log.in_progress);
    assert_int_equal(log.size, 2);
    assert_string_equal(log.parts.items->name, "app-1.inprogress");
    assert_false(log_at(file_of("app-1", AG_STR("{}"))).in_progress);
}

static void side_files_are_told_by_name(void **state)
{
    (void)state;
    assert_true(ag_log_name_is_ignored(".app-1") && ag_log_name_is_ignored("app-1.crc") &&
                ag_log_name_is_ignored("old_$folder$"));
    assert_false(ag_log_name_is_ignored("app-1.zstd"));
    assert_true(ag_log_name_is_usual("application_1_2") && ag_log_name_is_usual("eventlog"));
    assert_false(ag_log_name_is_usual("notes.txt"));
}

static void rolled_parts_go_by_number_whatever_the_directory_is_called(void **state)
{
    (void)state;
    ag_log log = log_at(directory_of("renamed", "events_10_a events_9_a events_9_a.zstd events_2_a .events_1_a.crc "
                                                "events_x_a notes.txt"));
    assert_str(contents(log.parts), "events_2_a events_9_a events_10_a");
    assert_int_equal(log.parts.items[2].index, 10);
    assert_string_equal(log.parts.items->name, "renamed/events_2_a");
    assert_false(log.in_progress);
}

static void the_last_finished_compaction_replaces_what_is_before_it(void **state)
{
    (void)state;
    ag_log log = log_at(directory_of("eventlog_v2_c", "events_1_c.compact events_2_c events_2_c.compact events_3_c "
                                                      "events_3_c.compact.inprogress appstatus_c.inprogress"));
    assert_str(contents(log.parts), "events_2_c.compact events_3_c");
    assert_true(log.parts.items->is_compact);
    assert_true(log.in_progress);
    assert_int_equal(log.all.count, 6);
}

static void databricks_parts_go_by_time_with_the_current_one_last(void **state)
{
    (void)state;
    ag_log log = log_at(directory_of("4711", "eventlog eventlog-2024-01-02--09-00.gz eventlog-2024-01-02--09-00 "
                                             "eventlog-2023-12-31--23-00.gz"));
    assert_str(contents(log.parts), "eventlog-2023-12-31--23-00.gz eventlog-2024-01-02--09-00 eventlog");
    assert_int_equal(log.parts.items[2].index, 3);
}

static void a_directory_of_logs_is_no_log(void **state)
{
    (void)state;
    const char *mixed = directory_of("mixed", "app-1 eventlog events_1_a");
    const char *bare = directory_of("eventlog_v2_bare", "appstatus_bare");
    assert_int_equal(logs_at(mixed).count + logs_at(bare).count, 0);
    assert_false(stamp_at(mixed).is_log);
    assert_true(stamp_at(bare).is_log);
}

static void stamp_and_identity_follow_every_change(void **state)
{
    (void)state;
    const char *path = directory_of("eventlog_v2_s", "events_1_s appstatus_s.inprogress");
    for (int change = 0; change < 4; change++) {
        uint64_t stamp = stamp_at(path).value, identity = log_at(path).identity;
        if (change == 0)
            write_file(inside(path, ".events_1_s.crc"), AG_STR("no change"));
        else if (change == 1)
            append_file(inside(path, "events_1_s"), AG_STR("more"));
        else if (change == 2)
            write_file(inside(path, "events_2_s"), AG_STR(""));
        else
            assert_int_equal(rename(inside(path, "appstatus_s.inprogress"), inside(path, "appstatus_s")), 0);
        assert_int_equal(stamp_at(path).value == stamp, change == 0);
        assert_int_equal(log_at(path).identity == identity, change == 0);
    }
}

static void a_zip_holds_a_log_for_each_attempt(void **state)
{
    (void)state;
    ag_str none = AG_STR("");
    ag_logs logs =
        logs_at(file_of("attempts", zip_of("eventlog_v2_a_2/", none, "eventlog_v2_a_2/events_10_a", AG_STR("ten"),
                                           "café_1", AG_STR("first"), "eventlog_v2_a_2/appstatus_a.inprogress", none,
                                           "eventlog_v2_a_2/events_9_a", AG_STR("nine"), "__MACOSX/café_1", AG_STR("x"),
                                           ".DS_Store", AG_STR("x"), "../out", AG_STR("x"), NULL)));
    assert_int_equal(logs.count, 2);
    assert_string_equal(logs.items[0].inner, "café_1");
    assert_str(contents(logs.items[0].parts), "first");
    assert_string_equal(logs.items[1].inner, "eventlog_v2_a_2");
    assert_str(contents(logs.items[1].parts), "nine ten");
    assert_true(logs.items[1].in_progress);
}

static void a_zip_with_no_readable_member_is_explained(void **state)
{
    (void)state;
    ag_logs logs;
    ag_error err;
    assert_false(ag_logs_at(file_of("broken.zip", AG_STR("PK\3\4 and no more")), &arena, &logs, &err));
    assert_int_equal(err.code, AG_CORRUPT);
    assert_says(err, "broken.zip");
}

static bool collect(void *context, ag_str bytes)
{
    ag_str *zip = context;
    *zip = join(*zip, bytes);
    return true;
}

static ag_logs downloaded(ag_logs logs, const char *name)
{
    ag_str zip = {0};
    ag_error err;
    assert_true(ag_logs_zip(&logs, collect, &zip, &err));
    assert_true(ag_str_starts(ag_str_from(zip, zip.len - 22), "PK\5\6"));
    return logs_at(file_of(name, zip));
}

static void a_download_reads_back_as_the_same_logs(void **state)
{
    (void)state;
    ag_log both[] = {log_at("samples/app-thrift.zstd"), log_at("samples/eventlog_v2_app-etl")};
    ag_logs twice = downloaded(downloaded((ag_logs){both, 2}, "once.zip"), "twice.zip");
    assert_int_equal(twice.count, 2);
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(twice.items[i].size, both[i].size);
        assert_int_equal(twice.items[i].all.count, both[i].all.count);
        assert_string_equal(twice.items[i].all.items->name, both[i].all.items->name);
        assert_same(contents(twice.items[i].parts), contents(both[i].parts));
    }
}

static void a_download_has_the_listed_bytes_under_safe_and_distinct_names(void **state)
{
    (void)state;
    const char *path = file_of("é\\..\\x", AG_STR("listed"));
    ag_log same[] = {log_at(path), log_at(path)};
    append_file(path, AG_STR(" and later"));
    ag_logs logs = downloaded((ag_logs){same, 2}, "grown.zip");
    assert_string_equal(logs.items[0].inner, "2-é_.._x");
    assert_string_equal(logs.items[1].inner, "é_.._x");
    assert_str(contents(logs.items[1].parts), "listed");
}

static bool refuse(void *context, ag_str bytes)
{
    (void)bytes;
    ++*(int *)context;
    return false;
}

static void a_failed_download_stops_without_an_ending(void **state)
{
    (void)state;
    ag_error err;
    int calls = 0;
    ag_logs logs = logs_at("samples/eventlog_v2_app-etl");
    assert_false(ag_logs_zip(&logs, refuse, &calls, &err));
    assert_int_equal(calls, 1);

    logs = logs_at(file_of("shrinking", some_text(1, 2000000)));
    write_file(logs.items->path, some_text(1, 1500000));
    ag_str zip = {0};
    assert_false(ag_logs_zip(&logs, collect, &zip, &err));
    assert_says(err, "shrinking became shorter");
    assert_true(zip.len && !ag_str_find(zip, AG_STR("PK\5\6")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_a_log_once_it_has_bytes),
        cmocka_unit_test(side_files_are_told_by_name),
        cmocka_unit_test(rolled_parts_go_by_number_whatever_the_directory_is_called),
        cmocka_unit_test(the_last_finished_compaction_replaces_what_is_before_it),
        cmocka_unit_test(databricks_parts_go_by_time_with_the_current_one_last),
        cmocka_unit_test(a_directory_of_logs_is_no_log),
        cmocka_unit_test(stamp_and_identity_follow_every_change),
        cmocka_unit_test(a_zip_holds_a_log_for_each_attempt),
        cmocka_unit_test(a_zip_with_no_readable_member_is_explained),
        cmocka_unit_test(a_download_reads_back_as_the_same_logs),
        cmocka_unit_test(a_download_has_the_listed_bytes_under_safe_and_distinct_names),
        cmocka_unit_test(a_failed_download_stops_without_an_ending),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
