/* The scanner against json-c. It may decline any line, but what it accepts must mean the same; and it must accept the
 * events that make up the bulk of a log, however another tool has spelled them. */
#include <json-c/json.h>

#include "base/thread.h"
#include "replay/codec/decoder.h"
#include "replay/event/scanner.h"
#include "replay/event/tree.h"
#include "replay/log.h"
#include "tests/unit/support.h"
#include "tests/unit/values.h"

enum { KINDS = AG_EVENT_UNUSED, ROUNDS = 6000 };

static const char *const sample_logs[] = {
    "samples/app-tiny",        "samples/app-connect.lzf",      "samples/app-failures.lz4",
    "samples/app-thrift.zstd", "samples/app-streaming.snappy", "samples/eventlog_v2_app-etl",
};

/* Forms that no sample has. */
static const char *const other_lines[] = {
    "{\"Event\":\"" AG_SCHEDULER
    "NodeExcludedForStage\",\"time\":1,\"hostId\":\"h\",\"stageId\":2,\"stageAttemptId\":1}",
    "{\"Event\":\"" AG_SCHEDULER "MiscellaneousProcessAdded\",\"time\":1,\"processId\":\"yarn-am\",\"info\":{"
    "\"hostPort\":\"h:1\",\"cores\":1,\"logUrlInfo\":{\"stdout\":\"out\",\"stderr\":\"err\"}}}",
    "{\"Event\":\"SparkListenerExecutorMetricsUpdate\",\"Executor ID\":\"1\",\"Metrics Updated\":[{\"Task ID\":1,"
    "\"Stage ID\":0,\"Accumulator Updates\":[{\"ID\":1,\"Name\":\"internal.metrics.resultSize\",\"Update\":5}]}]}",
    "{\"Event\":\"SparkListenerStageCompleted\",\"Stage Info\":{\"Stage ID\":1,\"Number of Tasks\":2,\"Accumulables\":["
    "{\"ID\":1,\"Name\":\"rows\",\"Value\":\"7\"},{\"ID\":2,\"Name\":\"blocks\",\"Update\":[{\"a\":1}],\"Value\":true}]"
    "}}",
};

static struct {
    ag_arena arena;
    ag_str_list all, by_kind[KINDS];
    AG_VEC(ag_str_list) kinds; /* those with any line */
} corpus;

static ag_tree_parser tree;
static ag_arena scratch;
static uint64_t seed;

#define PICK(array) ((array)[random_below(&seed, AG_COUNT(array))])

static bool one_in(size_t count)
{
    return count && !random_below(&seed, count);
}

static ag_event tree_event(ag_str line)
{
    ag_event event;
    ag_tree_parse(&tree, line, ag_every_event, &scratch, &event);
    return event;
}

static void add_line(ag_str line)
{
    ag_arena_reset(&scratch);
    ag_event event = tree_event(line);
    assert_int_not_equal(event.kind, AG_EVENT_BAD);
    if (!event.body)
        return;
    line = ag_arena_str(&corpus.arena, line);
    AG_APPEND(&corpus.arena, corpus.all, line);
    AG_APPEND(&corpus.arena, corpus.by_kind[event.kind], line);
}

static void add_file(const ag_log_file *file)
{
    ag_error err = {0};
    ag_piece piece = {0};
    ag_buf text = {0};
    ag_decoder *decoder = ag_decoder_open(file, &err);
    assert_non_null(decoder);
    while (ag_decoder_read(decoder, &piece, 1 << 20, &err) == AG_READ_PIECE) {
        ag_piece_unpack(&piece);
        ag_buf_add_str(&text, ag_buf_str(&piece.text));
    }
    for (ag_str rest = ag_buf_str(&text), line; ag_str_split(&rest, '\n', &line);)
        add_line(line);
    ag_buf_free(&text);
    ag_piece_free(&piece);
    ag_decoder_close(decoder);
}

static int load_corpus(void **state)
{
    (void)state;
    for (size_t i = 0; i < AG_COUNT(sample_logs); i++) {
        ag_logs logs;
        assert_true(ag_logs_at(sample_logs[i], &corpus.arena, &logs, &(ag_error){0}));
        AG_EACH (file, logs.items[0].parts)
            add_file(file);
    }
    for (size_t i = 0; i < AG_COUNT(other_lines); i++)
        add_line(ag_str_of(other_lines[i]));
    for (size_t kind = 0; kind < KINDS; kind++)
        if (corpus.by_kind[kind].count)
            AG_PUSH(corpus.kinds, corpus.by_kind[kind]);
    return 0;
}

/* Half of them are task ends, which have most of the scanner's special cases. */
static ag_str random_line(void)
{
    ag_str_list lines =
        one_in(2) ? corpus.by_kind[AG_EVENT_TASK_END] : corpus.kinds.items[random_below(&seed, corpus.kinds.count)];
    return lines.items[random_below(&seed, lines.count)];
}

/* Returns whether the scanners read a body. The buffer has no byte to spare, so that a sanitizer sees any overrun, and
 * its padding would complete a cut line. */
static bool check(ag_str text)
{
    char *line = ag_realloc(NULL, text.len + 1 + AG_PADDING), *end = line + text.len + 1;
    memcpy(line, text.ptr, text.len);
    end[-1] = '\n';
    for (size_t i = 0; i < AG_PADDING; i++)
        end[i] = "0\"}}\n"[i % 5];
    const char *line_break = memchr(text.ptr, '\n', text.len);
    size_t length = line_break ? (size_t)(line_break - text.ptr) : text.len;

    ag_arena_reset(&scratch);
    ag_event fast[2];
    const char *portable_end = ag_scan_portable(line, end, ag_every_event, &scratch, &fast[0]);
    const char *best_end = ag_best_scanner()(line, end, ag_every_event, &scratch, &fast[1]);
    if (portable_end != best_end || (best_end && best_end != line + length))
        fail_msg("the scanners disagree on where this line ends:\n%.*s", AG_FMT(text));
    free(line);
    if (!best_end || !fast[0].body)
        return false;

    ag_event slow = tree_event(ag_str_head(text, length));
    if (slow.note.ptr)
        fail_msg("the scanner accepts what json-c calls \"%.*s\":\n%.*s", AG_FMT(slow.note), AG_FMT(text));
    for (const ag_event *event = fast; event < fast + 2; event++)
        if (event->kind != slow.kind || event->note.ptr ||
            !same_value(ag_every_event(slow.kind), event->body, slow.body))
            fail_msg("the %s scanner and json-c read this differently:\n%.*s", event == fast ? "portable" : "best",
                     AG_FMT(text));
    return true;
}

/* How a line is written anew. A number n means one time in n, and 0 never. */
typedef struct {
    bool shuffles;
    size_t spaces, escapes, unknown_keys, repeated_keys, dropped_keys, odd_values;
} spelling;

static const char *const harmless_values[] = {"null",
                                              "true",
                                              "false",
                                              "0",
                                              "-1",
                                              "1.5e-3",
                                              "1E+400",
                                              "123456789012345678901234567890",
                                              "\"\"",
                                              "[]",
                                              "{}",
                                              "\"\\\"}\\\\\"",
                                              "\"caf\xC3\xA9 \xF0\x9F\x94\xA5\"",
                                              "[[1, \"]\"], {\"Event\": {\"Task ID\": null}}]"};

static const char *const odd_numbers[] = {"-0",
                                          "00",
                                          "01",
                                          "-01",
                                          "-",
                                          "+1",
                                          "1.",
                                          ".5",
                                          "1.0",
                                          "-0.0",
                                          "0.1",
                                          "1e3",
                                          "1e",
                                          "1e+",
                                          "0e0",
                                          "1e-400",
                                          "0x10",
                                          "7",
                                          "-7",
                                          "1234567",
                                          "12345678",
                                          "123456789",
                                          "1234567890123456",
                                          "12345678901234567",
                                          "9007199254740993",
                                          "4.9e-324",
                                          "9223372036854775807",
                                          "9223372036854775808",
                                          "-9223372036854775807",
                                          "-9223372036854775808",
                                          "-9223372036854775809",
                                          "18446744073709551615",
                                          "18446744073709551617",
                                          "36893488147419103233",
                                          "NaN",
                                          "Infinity",
                                          "nul",
                                          "nulll",
                                          "tru",
                                          "TRUE",
                                          "falsey"};

static const char *const odd_string_parts[] = {"a",
                                               "0123456789abcdef0123456789abcde",
                                               "7",
                                               "-7",
                                               "+7",
                                               "007",
                                               "sql",
                                               "NaN",
                                               "internal.metrics.",
                                               "\\\"",
                                               "\\\\",
                                               "\\/",
                                               "\\b\\f\\n\\r\\t",
                                               "\\u0000",
                                               "\\u0037",
                                               "\\u00e9",
                                               "\\uFFFF",
                                               "\\ud83d\\uDE00",
                                               "\\uDBFF\\uDFFF",
                                               "\\uD83D",
                                               "\\uDE00",
                                               "\\uD83D\\u0041",
                                               "\\u12",
                                               "\\u12G4",
                                               "\\x41",
                                               "\\",
                                               "\t",
                                               "\x7F",
                                               "\xC3\xA9",
                                               "\xE2\x82\xAC",
                                               "\xF0\x9F\x98\x80",
                                               "\xC3",
                                               "\x80",
                                               "\xC0\xAF",
                                               "\xED\xA0\x80",
                                               "\xF4\x90\x80\x80",
                                               "\xFF"};

static void add_text(ag_buf *out, const char *text)
{
    ag_buf_add_str(out, ag_str_of(text));
}

static void add_mark(ag_buf *out, const spelling *how, char mark)
{
    static const char *const spaces[] = {" ", "  ", "\t", "\r", "                                        "};
    add_text(out, one_in(how->spaces) ? PICK(spaces) : "");
    ag_buf_add_char(out, mark);
    add_text(out, one_in(how->spaces) ? PICK(spaces) : "");
}

static void add_string(ag_buf *out, const spelling *how, const char *text)
{
    ag_json json = {0};
    ag_json_string(&json, ag_str_of(text));
    ag_str quoted = ag_buf_str(&json.out);
    if (text[0] >= '0' && text[0] <= 'z' && text[0] != '\\' && one_in(how->escapes)) {
        ag_buf_printf(out, "\"\\u%04x", text[0]);
        quoted = ag_str_from(quoted, 2);
    }
    ag_buf_add_str(out, quoted);
    ag_buf_free(&json.out);
}

/* Mostly of the type that was there, or the scanner would decline at once. */
static void add_odd_value(ag_buf *out, json_object *node)
{
    if (one_in(4))
        add_text(out, PICK(harmless_values));
    else if (json_object_is_type(node, json_type_string) == one_in(8))
        add_text(out, PICK(odd_numbers));
    else {
        bool is_number = one_in(4);
        ag_buf_add_char(out, '"');
        for (size_t parts = is_number ? 1 : random_below(&seed, 4); parts; parts--)
            add_text(out, is_number ? PICK(odd_numbers) : PICK(odd_string_parts));
        ag_buf_add_char(out, '"');
    }
}

static void add_value(ag_buf *out, const spelling *how, json_object *node);

static void add_object(ag_buf *out, const spelling *how, json_object *node)
{
    AG_VEC(struct lh_entry *) members = {0}; /* NULL stands for an unknown key */
    for (struct lh_entry *entry = lh_table_head(json_object_get_object(node)); entry; entry = lh_entry_next(entry)) {
        if (!one_in(how->dropped_keys))
            AG_PUSH(members, entry);
        if (one_in(how->repeated_keys))
            AG_PUSH(members, entry);
        if (one_in(how->unknown_keys))
            AG_PUSH(members, NULL);
    }
    add_mark(out, how, '{');
    for (size_t i = 0; i < members.count; i++) {
        size_t chosen = how->shuffles ? i + random_below(&seed, members.count - i) : i;
        struct lh_entry *entry = members.items[chosen];
        bool is_repeat = !how->shuffles && i && entry == members.items[i - 1];
        members.items[chosen] = members.items[i];
        if (i)
            add_mark(out, how, ',');
        add_string(out, how, entry ? lh_entry_k(entry) : ag_arena_printf(&scratch, "Task ID \xC3\xA9%zu", i).ptr);
        add_mark(out, how, ':');
        if (entry && !is_repeat)
            add_value(out, how, lh_entry_v(entry));
        else
            add_text(out, PICK(harmless_values));
    }
    add_mark(out, how, '}');
    free(members.items);
}

static void add_value(ag_buf *out, const spelling *how, json_object *node)
{
    if (one_in(how->odd_values))
        add_odd_value(out, node);
    else if (json_object_is_type(node, json_type_object))
        add_object(out, how, node);
    else if (json_object_is_type(node, json_type_string))
        add_string(out, how, json_object_get_string(node));
    else if (json_object_is_type(node, json_type_array)) {
        add_mark(out, how, '[');
        for (size_t i = 0; i < json_object_array_length(node); i++) {
            if (i)
                add_mark(out, how, ',');
            add_value(out, how, json_object_array_get_idx(node, i));
        }
        add_mark(out, how, ']');
    } else
        add_text(out, json_object_to_json_string(node));
}

static bool check_respelled(ag_str line, spelling how)
{
    json_tokener *tokener = json_tokener_new_ex(1000);
    json_object *root = json_tokener_parse_ex(tokener, line.ptr, (int)line.len);
    assert_non_null(root);
    ag_buf text = {0};
    add_value(&text, &how, root);
    bool is_accepted = check(ag_buf_str(&text));
    ag_buf_free(&text);
    json_object_put(root);
    json_tokener_free(tokener);
    return is_accepted;
}

static const ag_event_kind bulk[] = {
    AG_EVENT_TASK_START,      AG_EVENT_TASK_END,        AG_EVENT_JOB_START,          AG_EVENT_JOB_END,
    AG_EVENT_STAGE_SUBMITTED, AG_EVENT_STAGE_COMPLETED, AG_EVENT_STAGE_PEAKS,        AG_EVENT_METRICS_UPDATE,
    AG_EVENT_SQL_START,       AG_EVENT_SQL_REPLAN,      AG_EVENT_SQL_DRIVER_UPDATES, AG_EVENT_SQL_END,
};

static void every_sample_line_means_the_same(void **state)
{
    (void)state;
    size_t accepted = 0;
    AG_EACH (line, corpus.all)
        accepted += check(*line);
    assert_in_range(accepted, AG_MAX(corpus.all.count * 9 / 10, (size_t)500), corpus.all.count);
}

static void the_bulk_takes_the_fast_path_in_any_order_and_spacing(void **state)
{
    (void)state;
    seed = 1;
    for (const ag_event_kind *kind = bulk; kind < bulk + AG_COUNT(bulk); kind++) {
        assert_true(corpus.by_kind[*kind].count);
        AG_EACH (line, corpus.by_kind[*kind])
            if (!check(*line) || !check_respelled(*line, (spelling){.shuffles = true, .spaces = 2}))
                fail_msg("the scanner declines this line, as it is or respelled:\n%.*s", AG_FMT(*line));
    }
}

static void a_large_map_takes_the_fast_path_unless_it_repeats_a_key(void **state)
{
    (void)state;
    for (int last = 1999; last <= 2000; last++) {
        ag_buf line = {0};
        ag_buf_printf(&line, "{\"Event\":\"SparkListenerEnvironmentUpdate\",\"Hadoop Properties\":{");
        for (int key = 0; key < 2000; key++)
            ag_buf_printf(&line, "\"fs.%d\":\"first\",", key);
        ag_buf_printf(&line, "\"fs.%d\":\"last\"}}", last);
        assert_int_equal(check(ag_buf_str(&line)), last == 2000);
        ag_buf_free(&line);
    }
}

static void vendors_keys_keep_a_task_on_the_fast_path(void **state)
{
    (void)state;
    seed = 2;
    AG_EACH (line, corpus.by_kind[AG_EVENT_TASK_END])
        assert_true(check_respelled(*line, (spelling){.unknown_keys = 10}));
}

/* Mutations are only of use if a good share falls on each side. */
static void assert_balanced(size_t accepted)
{
    assert_in_range(accepted, ROUNDS / 5, ROUNDS * 9 / 10);
}

static void changed_keys_and_values_mean_the_same(void **state)
{
    (void)state;
    seed = 3;
    size_t accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        ag_str line = random_line();
        size_t about_once = 3 + line.len / 30;
        spelling how = {one_in(5),
                        one_in(5) ? 10 : 0,
                        one_in(4) ? about_once : 0,
                        one_in(4) ? about_once : 0,
                        one_in(4) ? about_once : 0,
                        one_in(3) ? about_once : 0,
                        about_once};
        accepted += check_respelled(line, how);
    }
    assert_balanced(accepted);
}

static void damaged_bytes_mean_the_same(void **state)
{
    (void)state;
    static const char bytes[] = "\"\"\\{}[]:,,-+.e0019 \t\r\n\0\x1F\x7F\x80\xC3\xFFntfu";
    seed = 4;
    size_t accepted = 0;
    ag_buf text = {0};
    for (int round = 0; round < ROUNDS; round++) {
        ag_str line = random_line();
        size_t place = random_below(&seed, line.len), removed = one_in(8) ? random_below(&seed, 40) : one_in(2);
        if (one_in(2)) /* most bytes are within keys; this finds a value */
            place += strcspn(line.ptr + place, ":") + random_below(&seed, 4);
        text.len = 0;
        ag_buf_add_str(&text, ag_str_head(line, place));
        if (!removed || one_in(2))
            ag_buf_add_char(&text, (char)(one_in(4) ? (char)random_next(&seed) : PICK(bytes)));
        ag_buf_add_str(&text, ag_str_from(line, place + removed));
        accepted += check(ag_buf_str(&text));
    }
    ag_buf_free(&text);
    assert_balanced(accepted);
}

static void no_cut_line_is_accepted(void **state)
{
    (void)state;
    AG_EACH (lines, corpus.kinds)
        for (size_t length = 0; length < lines->items[0].len; length += 1 + lines->items[0].len / 10000 * 50)
            assert_false(check(ag_str_head(lines->items[0], length)));
}

/* Spark's own two forms of an accumulable have code of their own. */
static void every_odd_value_in_an_accumulable_means_the_same(void **state)
{
    (void)state;
    const char *usual[] = {"1", "rows", "2", "3"};
    size_t accepted = 0;
    for (size_t odd = 0; odd < AG_COUNT(odd_numbers) + AG_COUNT(odd_string_parts); odd++)
        for (size_t variant = 0; variant < 2 * AG_COUNT(usual); variant++) {
            const char *parts[AG_COUNT(usual)], *quote = variant % 2 ? "\"" : "";
            memcpy(parts, usual, sizeof usual);
            parts[variant / 2] =
                odd < AG_COUNT(odd_numbers) ? odd_numbers[odd] : odd_string_parts[odd - AG_COUNT(odd_numbers)];
            char *line = ag_format(
                "{\"Event\":\"SparkListenerStageCompleted\",\"Stage Info\":{\"Stage ID\":1,\"Number of Tasks\":2,"
                "\"Accumulables\":[{\"ID\":%s,\"Name\":\"%s%s\",\"Update\":%s%s%s,\"Value\":%s%s%s,\"Internal\":true,"
                "\"Count Failed Values\":true%s}]}}",
                parts[0], *quote ? "" : AG_OWN_ACCUMULATOR, parts[1], quote, parts[2], quote, quote, parts[3], quote,
                *quote ? ",\"Metadata\":\"sql\"" : "");
            accepted += check(ag_str_of(line));
            free(line);
        }
    assert_true(accepted > 200);
}

static bool check_nested(const char *start, const char *opening, const char *middle, const char *closing, int depth)
{
    ag_buf text = {0};
    add_text(&text, start);
    for (int i = 0; i < 2 * depth + 1; i++)
        add_text(&text, i < depth ? opening : i == depth ? middle : closing);
    add_text(&text, "}");
    bool is_accepted = check(ag_buf_str(&text));
    ag_buf_free(&text);
    return is_accepted;
}

static void *nest_around_the_limit(void *unused)
{
    static const char unknown[] = "{\"Event\":\"SparkListenerUnpersistRDD\",\"RDD ID\":1,\"vendor\":";
    static const char plan[] = "{\"Event\":\"" AG_SQL "SQLExecutionStart\",\"executionId\":1,\"sparkPlanInfo\":";
    static const char node[] = "{\"nodeName\":\"Project\",\"children\":[", leaf[] = "{\"nodeName\":\"Range\"}";
    for (int beyond = -10; beyond <= 2; beyond++) {
        bool accepted[] = {check_nested(unknown, "[", "1", "]", AG_MAX_DEPTH + beyond),
                           check_nested(unknown, "{\"a\":", "{}", "}", AG_MAX_DEPTH + beyond),
                           check_nested(plan, node, leaf, "]}", AG_MAX_DEPTH / 2 + beyond)};
        for (size_t i = 0; i < AG_COUNT(accepted); i++)
            assert_true(accepted[i] ? beyond < 0 : beyond > -10);
    }
    return unused;
}

/* On one of the program's own threads, whose stacks must be large enough for the limit. */
static void nesting_is_accepted_up_to_the_limit(void **state)
{
    (void)state;
    ag_thread thread;
    ag_thread_options options = {"nesting", AG_DEEP_STACK};
    assert_true(ag_thread_start(&thread, options, nest_around_the_limit, NULL, &(ag_error){0}));
    ag_thread_join(&thread);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sample_line_means_the_same),
        cmocka_unit_test(the_bulk_takes_the_fast_path_in_any_order_and_spacing),
        cmocka_unit_test(a_large_map_takes_the_fast_path_unless_it_repeats_a_key),
        cmocka_unit_test(vendors_keys_keep_a_task_on_the_fast_path),
        cmocka_unit_test(changed_keys_and_values_mean_the_same),
        cmocka_unit_test(damaged_bytes_mean_the_same),
        cmocka_unit_test(no_cut_line_is_accepted),
        cmocka_unit_test(every_odd_value_in_an_accumulable_means_the_same),
        cmocka_unit_test(nesting_is_accepted_up_to_the_limit),
    };
    return cmocka_run_group_tests(tests, load_corpus, NULL);
}
