#include <inttypes.h>
#include <math.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/json_writer.h"
#include "base/map.h"
#include "base/select.h"
#include "base/thread.h"
#include "tests/unit/support.h"

static void select_finds_what_a_sort_would(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 400; round++) {
        size_t count = 1 + random_below(&seed, round % 20 ? 200 : 30000), ranks[6];
        int64_t *values = ag_alloc(count * sizeof *values), *sorted = ag_alloc(count * sizeof *sorted), found[6];
        int shift = (int)random_below(&seed, 64); /* from the whole range down to two values, and a few outliers */
        for (size_t i = 0; i < count; i++)
            sorted[i] = values[i] = (int64_t)random_next(&seed) >> (random_below(&seed, 500) ? shift : 0);
        qsort(sorted, count, sizeof *sorted, ag_compare_i64s);
        for (size_t i = 0; i < AG_COUNT(ranks); i++)
            ranks[i] = i < 2 ? i * (count - 1) : random_below(&seed, count);
        qsort(ranks, AG_COUNT(ranks), sizeof *ranks, ag_compare_i64s);
        ag_select(values, count, ranks, AG_COUNT(ranks), found);
        for (size_t i = 0; i < AG_COUNT(ranks); i++)
            assert_int_equal(found[i], sorted[ranks[i]]);
        free(values);
        free(sorted);
    }
}

static void maps_and_bit_sets_agree_with_an_array(void **state)
{
    (void)state;
    enum { KEYS = 700 };
    uint64_t seed = 2;
    int64_t model[KEYS] = {0};
    char names[KEYS][8];
    size_t count = 0;
    ag_map by_id = {0}, by_text = {0}, set = {0};
    for (int i = 0; i < KEYS; i++)
        snprintf(names[i], sizeof names[i], "%.0d", i); /* the first is empty */
    for (int64_t step = 1; step < 100000; step++) {
        size_t key = random_below(&seed, KEYS);
        int64_t id = (int64_t)key - KEYS / 2;
        ag_map_entry *entries[] = {ag_map_find_id(&by_id, id), ag_map_find(&by_text, ag_str_of(names[key]))};
        for (size_t i = 0; i < AG_COUNT(entries); i++)
            assert_int_equal(entries[i] ? entries[i]->number : 0, model[key]);
        if (random_below(&seed, 2)) {
            assert_int_equal(ag_bitset_add(&set, id), !model[key]);
            count += !model[key];
            model[key] = ag_map_put_id(&by_id, id)->number = ag_map_put(&by_text, ag_str_of(names[key]))->number = step;
        } else {
            assert_int_equal(ag_bitset_remove(&set, id), model[key] != 0);
            ag_map_remove(&by_id, entries[0]);
            ag_map_remove(&by_text, entries[1]);
            count -= model[key] != 0;
            model[key] = 0;
        }
        assert_true(by_id.count == count && by_text.count == count);
    }
    AG_MAP_EACH (entry, &by_id) {
        assert_int_equal(entry->number, model[entry->id + KEYS / 2]);
        count--;
    }
    assert_int_equal(count, 0);
    ag_map_free(&by_id);
    ag_map_free(&by_text);
    ag_map_free(&set);
}

static void dates_are_printed_as_spark_does_and_read_back(void **state)
{
    (void)state;
    char text[AG_DATE_SIZE];
    assert_str(((ag_str){text, ag_date_format(text, 1422981779720)}), "2015-02-03T16:42:59.720GMT");
    assert_str(((ag_str){text, ag_date_format(text, -1)}), "1969-12-31T23:59:59.999GMT");
    assert_str(((ag_str){text, ag_date_format(text, INT64_MAX)}), "292278994-08-17T07:12:55.807GMT");
    assert_in_range(ag_date_format(text, INT64_MIN), 26, AG_DATE_SIZE - 1);
    uint64_t seed = 3;
    for (int round = 0; round < 5000; round++) {
        int64_t time = (int64_t)random_next(&seed) >> 18, read = 0;
        assert_true(ag_date_parse((ag_str){text, ag_date_format(text, time)}, &read));
        assert_int_equal(read, time);
    }
}

static void dates_are_read_in_any_zone(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int64_t time;
    } cases[] = {
        {"2015-02-03", 1422921600000},
        {"2015-2-3", 1422921600000},
        {"2015-13-32", 1454284800000},
        {"2015-02-03T16:42Z", 1422981720000},
        {"2015-02-03T16:42:59.7", 1422981779700},
        {"2015-02-03T16:42:59.720123456Z", 1422981779720},
        {"2015-02-03T08:42:59.720PST", 1422981779720},
        {"2015-02-03T08:42:59.720-0800", 1422981779720},
        {"2015-02-03T22:12:59.720GMT+05:30", 1422981779720},
        {"2015-02-03T17:42:59.720 01:00", 1422981779720},
    };
    int64_t time;
    for (size_t i = 0; i < AG_COUNT(cases); i++) {
        assert_true(ag_date_parse(ag_str_of(cases[i].text), &time));
        assert_int_equal(time, cases[i].time);
    }
    static const char *const bad[] = {"", "today", "2015-02", "2015-02-03T", "2015-02-03T16", "2015-02-03T16:42XYZ"};
    for (size_t i = 0; i < AG_COUNT(bad); i++)
        assert_false(ag_date_parse(ag_str_of(bad[i]), &time));
}

static void doubles_are_printed_as_java_does_and_lose_nothing(void **state)
{
    (void)state;
    static const struct {
        double value;
        const char *text;
    } cases[] = {{0, "0.0"},
                 {-0.0, "-0.0"},
                 {5, "5.0"},
                 {0.05, "0.05"},
                 {-1.5, "-1.5"},
                 {0.001, "0.001"},
                 {5e-4, "5.0E-4"},
                 {9999999, "9999999.0"},
                 {1e7, "1.0E7"},
                 {12345678, "1.2345678E7"},
                 {0.1 + 0.2, "0.30000000000000004"},
                 {0x1p63, "9.223372036854776E18"},
                 {-1.7976931348623157e308, "-1.7976931348623157E308"}};
    char text[AG_DOUBLE_SIZE];
    for (size_t i = 0; i < AG_COUNT(cases); i++)
        assert_str(((ag_str){text, ag_double_format(text, cases[i].value)}), cases[i].text);
    uint64_t seed = 4;
    for (int round = 0; round < 20000; round++) {
        double value = ldexp((double)(int64_t)random_next(&seed), (int)random_below(&seed, 140) - 120);
        assert_in_range(ag_double_format(text, value), 3, AG_DOUBLE_SIZE - 1);
        assert_true(strtod(text, NULL) == value);
    }
}

static void assert_printed_as_printf_does(int64_t value)
{
    static const char key[AG_JSON_KEY_SIZE] = "\"n\"";
    char expected[80];
    snprintf(expected, sizeof expected, "[%" PRId64 ",{\"n\":%" PRId64 "}]", value, value);
    ag_json json = {.compact = true};
    ag_json_begin_array(&json);
    ag_json_integer(&json, value);
    ag_json_begin_object(&json);
    ag_json_integer_member(&json, key, strlen(key), value);
    ag_json_end_object(&json);
    ag_json_end_array(&json);
    ag_buf_add_char(&json.out, '\0');
    assert_string_equal(json.out.data, expected);
    ag_buf_free(&json.out);
}

static void integers_are_printed_as_printf_does(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int64_t four_digits = 0; four_digits < 10000; four_digits++) {
        assert_printed_as_printf_does(four_digits);
        assert_printed_as_printf_does(four_digits * 10001);
        assert_printed_as_printf_does((int64_t)random_next(&seed) >> four_digits % 64);
    }
    for (uint64_t power = 1; power <= INT64_MAX; power *= 10) {
        assert_printed_as_printf_does((int64_t)power);
        assert_printed_as_printf_does(1 - (int64_t)power);
    }
    assert_printed_as_printf_does(INT64_MIN);
    assert_printed_as_printf_does(INT64_MAX);
}

static void write_document(ag_json *json)
{
    ag_json_begin_array(json);
    ag_json_begin_object(json);
    ag_json_key(json, AG_STR("numbers"));
    ag_json_begin_array(json);
    ag_json_integer(json, INT64_MIN);
    ag_json_integer(json, 7);
    ag_json_double(json, NAN);
    ag_json_double(json, -INFINITY);
    ag_json_end_array(json);
    ag_json_key(json, AG_STR("in\"ner"));
    ag_json_begin_object(json);
    ag_json_key(json, AG_STR(""));
    ag_json_begin_array(json);
    ag_json_end_array(json);
    ag_json_end_object(json);
    ag_json_end_object(json);
    ag_json_begin_object(json);
    ag_json_end_object(json);
    ag_json_bool(json, true);
    ag_json_end_array(json);
}

static void json_has_jacksons_layout_or_none(void **state)
{
    (void)state;
    ag_json pretty = {0}, compact = {.compact = true};
    write_document(&pretty);
    write_document(&compact);
    assert_str(ag_buf_str(&pretty.out), "[ {\n"
                                        "  \"numbers\" : [ -9223372036854775808, 7, \"NaN\", \"-Infinity\" ],\n"
                                        "  \"in\\\"ner\" : {\n"
                                        "    \"\" : [ ]\n"
                                        "  }\n"
                                        "}, { }, true ]");
    assert_str(ag_buf_str(&compact.out),
               "[{\"numbers\":[-9223372036854775808,7,\"NaN\",\"-Infinity\"],\"in\\\"ner\":{\"\":[]}},{},true]");
    ag_buf_free(&pretty.out);
    ag_buf_free(&compact.out);
}

static void json_strings_are_escaped_and_valid(void **state)
{
    (void)state;
    ag_json json = {0};
    ag_json_string(&json, AG_STR("a long plain start/\x7F\"\\\n\t\0\x1F \xC3\xA9 \xF0\x9F\x98\x80 \xFF\xC3"));
    assert_str(ag_buf_str(&json.out), "\"a long plain start/\x7F\\\"\\\\\\n\\t\\u0000\\u001F \xC3\xA9 \\uD83D\\uDE00 "
                                      "\xEF\xBF\xBD\xEF\xBF\xBD\"");
    ag_buf_free(&json.out);
}

static void utf8_is_valid_exactly_for_characters_in_their_shortest_form(void **state)
{
    (void)state;
    for (uint32_t code_point = 0x80; code_point < 0x110100; code_point++) {
        char bytes[4];
        size_t length = ag_utf8_encode(bytes, code_point);
        bool is_character = code_point <= 0x10FFFF && (code_point < 0xD800 || code_point > 0xDFFF);
        assert_true(ag_utf8_length(bytes, length) == (is_character ? length : 0) && !ag_utf8_length(bytes, length - 1));
    }
    static const char *const bad[] = {"\x80\x80", "\xC1\xBF", "\xE0\x9F\xBF", "\xF0\x8F\xBF\xBF", "\xE2\x82z"};
    for (size_t i = 0; i < AG_COUNT(bad); i++)
        assert_int_equal(ag_utf8_length(bad[i], strlen(bad[i])), 0);
    ag_buf mended = {0};
    assert_true(ag_buf_add_utf8(&mended, AG_STR("\xC3\xA9")));
    assert_false(ag_buf_add_utf8(&mended, AG_STR("\xE9t\xE9")));
    assert_str(ag_buf_str(&mended), "\xC3\xA9\xEF\xBF\xBDt\xEF\xBF\xBD");
    ag_buf_free(&mended);
}

static void texts_are_ordered_as_in_java(void **state)
{
    (void)state;
    static const char *const ordered[] = {"", "1", "10", "2", "Z", "a", "\xC3\xA9", "\xF0\x9F\x98\x80", "\xEF\xBF\xBD"};
    for (size_t i = 0; i < AG_COUNT(ordered); i++)
        for (size_t j = 0; j < AG_COUNT(ordered); j++) {
            int order = ag_str_compare(ag_str_of(ordered[i]), ag_str_of(ordered[j]));
            assert_int_equal(AG_COMPARE(order, 0), AG_COMPARE(i, j));
        }
}

static void integers_are_read_whole_or_not_at_all(void **state)
{
    (void)state;
    int64_t value;
    assert_true(ag_str_to_i64(AG_STR("-9223372036854775808"), &value) && value == INT64_MIN);
    assert_true(ag_str_to_i64(AG_STR("+007"), &value) && value == 7);
    static const char *const bad[] = {NULL, "", "-", "1 ", "1.0", "9223372036854775808", "-9223372036854775809"};
    for (size_t i = 0; i < AG_COUNT(bad); i++)
        assert_true(!ag_str_to_i64(ag_str_of(bad[i]), &value) && value == 7);
}

typedef struct {
    sem_t done;
    atomic_int running, overlaps;
} turns;

static void take_turn(void *argument)
{
    turns *all = argument;
    all->overlaps += all->running++ > 0;
    usleep(5000);
    all->running--;
    sem_post(&all->done);
}

enum { TURNS = 6 };

static void wait_twice_aside(void *argument)
{
    ag_pool_block_begin();
    ag_pool_block_begin();
    for (int i = 0; i < TURNS; i++)
        sem_wait(&((turns *)argument)->done);
    ag_pool_block_end();
    ag_pool_block_end();
}

static void a_job_that_steps_aside_twice_frees_one_place(void **state)
{
    (void)state;
    turns all = {0};
    sem_init(&all.done, 0, 0);
    ag_pool *pool = ag_pool_new((ag_pool_options){"test", 1}, &(ag_error){0});
    ag_pool_submit(pool, wait_twice_aside, &all);
    for (int i = 0; i < TURNS; i++)
        ag_pool_submit(pool, take_turn, &all);
    ag_pool_free(pool);
    assert_int_equal(all.overlaps, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(select_finds_what_a_sort_would),
        cmocka_unit_test(maps_and_bit_sets_agree_with_an_array),
        cmocka_unit_test(dates_are_printed_as_spark_does_and_read_back),
        cmocka_unit_test(dates_are_read_in_any_zone),
        cmocka_unit_test(doubles_are_printed_as_java_does_and_lose_nothing),
        cmocka_unit_test(integers_are_printed_as_printf_does),
        cmocka_unit_test(json_has_jacksons_layout_or_none),
        cmocka_unit_test(json_strings_are_escaped_and_valid),
        cmocka_unit_test(utf8_is_valid_exactly_for_characters_in_their_shortest_form),
        cmocka_unit_test(texts_are_ordered_as_in_java),
        cmocka_unit_test(integers_are_read_whole_or_not_at_all),
        cmocka_unit_test(a_job_that_steps_aside_twice_frees_one_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
