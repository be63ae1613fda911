/* These give what SQLite's functions of the same names give. Each takes linear time, or is bounded by the limit on a
 * pattern's length, and each looks at the clock before it works on a long text. */
#include "base/clock.h"
#include "catalog/query/functions.h"
#include "catalog/query/module.h"

enum { LONG_TEXT = 4096, MAX_PATTERN = 250 };

static bool refuse(sqlite3_context *context, const char *message)
{
    sqlite3_result_error(context, message, -1);
    return false;
}

/* False if the result is settled already: it is NULL, or an error. */
static bool read_texts(sqlite3_context *context, int count, sqlite3_value **arguments, ag_str *texts)
{
    for (int i = 0; i < count; i++) {
        texts[i].ptr = (const char *)sqlite3_value_text(arguments[i]);
        texts[i].len = (size_t)sqlite3_value_bytes(arguments[i]);
        if (!texts[i].ptr)
            return false;
        if (texts[i].len > LONG_TEXT && !ag_statement_may_go_on(sqlite3_user_data(context)))
            return refuse(context, "interrupted");
    }
    return true;
}

static bool is_short(sqlite3_context *context, ag_str pattern)
{
    return pattern.len <= MAX_PATTERN || refuse(context, "a pattern is longer than the limit of 250 bytes");
}

static bool is_continuation(char byte)
{
    return (byte & 0xC0) == 0x80;
}

static size_t count_characters(ag_str text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.len; i++)
        count += !is_continuation(text.ptr[i]);
    return count;
}

static void like(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    ag_str texts[3] = {0};
    if (!read_texts(context, count, arguments, texts) || !is_short(context, texts[0]))
        return;
    if (count > 2 && (texts[2].len != 1 || (texts[2].ptr[0] & 0x80)))
        refuse(context, "ESCAPE takes one ASCII character");
    else
        sqlite3_result_int(context, !sqlite3_strlike(texts[0].ptr, texts[1].ptr, count > 2 ? texts[2].ptr[0] : 0));
}

static void glob(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    ag_str texts[2] = {0};
    if (read_texts(context, count, arguments, texts) && is_short(context, texts[0]))
        sqlite3_result_int(context, !sqlite3_strglob(texts[0].ptr, texts[1].ptr));
}

static void instr(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    AG_ASSERT(count == 2);
    ag_str texts[2] = {0};
    if (!read_texts(context, count, arguments, texts))
        return;
    const char *found = memmem(texts[0].ptr, texts[0].len, texts[1].ptr, texts[1].len);
    sqlite3_result_int64(
        context, found ? (int64_t)count_characters(ag_str_head(texts[0], (size_t)(found - texts[0].ptr))) + 1 : 0);
}

static void give_text(sqlite3_context *context, ag_str text)
{
    sqlite3_result_text(context, text.ptr, (int)text.len, SQLITE_TRANSIENT); /* NOLINT(performance-no-int-to-ptr) */
}

static void replace(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    ag_str texts[3] = {0};
    if (!read_texts(context, count, arguments, texts))
        return;
    ag_str rest = texts[0], old = texts[1];
    ag_buf out = {0};
    for (const char *found;
         old.len && out.len <= AG_MAX_QUERY_VALUE && (found = memmem(rest.ptr, rest.len, old.ptr, old.len));) {
        ag_buf_add(&out, rest.ptr, (size_t)(found - rest.ptr));
        ag_buf_add_str(&out, texts[2]);
        rest = ag_str_from(rest, (size_t)(found - rest.ptr) + old.len);
    }
    ag_buf_add_str(&out, rest);
    give_text(context, ag_buf_str(&out)); /* SQLite refuses one that is too long. */
    ag_buf_free(&out);
}

static void trim(sqlite3_context *context, sqlite3_value **arguments, bool trims_start, bool trims_end)
{
    ag_str texts[2] = {0};
    if (!read_texts(context, 2, arguments, texts) || !is_short(context, texts[1]))
        return;
    ag_str text = texts[0], set = texts[1];
    for (size_t length = 1; trims_start && text.len; text = ag_str_from(text, length), length = 1) {
        while (length < text.len && is_continuation(text.ptr[length]))
            length++;
        if (!memmem(set.ptr, set.len, text.ptr, length))
            break;
    }
    for (size_t length = 1; trims_end && text.len; text.len -= length, length = 1) {
        while (length < text.len && is_continuation(text.ptr[text.len - length]))
            length++;
        if (!memmem(set.ptr, set.len, text.ptr + text.len - length, length))
            break;
    }
    give_text(context, text);
}

#define TRIM(name, trims_start, trims_end)                                           \
    static void name(sqlite3_context *context, int count, sqlite3_value **arguments) \
    {                                                                                \
        (void)count;                                                                 \
        trim(context, arguments, trims_start, trims_end);                            \
    }
TRIM(trim_both, true, true)
TRIM(trim_start, true, false)
TRIM(trim_end, false, true)

static bool repeats_character(ag_str format)
{
    for (const char *percent; (percent = memchr(format.ptr, '%', format.len));) {
        size_t length = strspn(percent + 1, "-+ #!0123456789,*.l");
        if (percent[1 + length] == 'c' && memchr(percent, '.', length + 1))
            return true;
        format = ag_str_from(format, (size_t)(percent - format.ptr) + length + 2);
    }
    return false;
}

/* SQLite's own printf would repeat a character 2 billion times. It is fine otherwise, so a second connection, in which
 * it has not been replaced, does the work. */
static void print_formatted(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    ag_statement *statement = sqlite3_user_data(context);
    ag_str format;
    if (!count || !read_texts(context, 1, arguments, &format) ||
        (repeats_character(format) && !refuse(context, "printf() takes no precision for %c")))
        return;
    ag_buf sql = {0};
    for (int i = 0; i < count; i++)
        ag_buf_add_str(&sql, i ? AG_STR(", ?") : AG_STR("SELECT printf(?"));
    ag_buf_add(&sql, ")", 2);
    sqlite3_stmt *call = NULL;
    int status =
        statement->plain_db ? SQLITE_OK : ag_sqlite_open(":memory:", SQLITE_OPEN_READONLY, &statement->plain_db);
    if (!status) {
        sqlite3_limit(statement->plain_db, SQLITE_LIMIT_LENGTH, AG_MAX_QUERY_VALUE);
        status = sqlite3_prepare_v2(statement->plain_db, sql.data, -1, &call, NULL);
    }
    for (int i = 0; i < count && !status; i++)
        status = sqlite3_bind_value(call, i + 1, arguments[i]);
    if (!status && (status = sqlite3_step(call)) == SQLITE_ROW)
        sqlite3_result_value(context, sqlite3_column_value(call, 0));
    else
        sqlite3_result_error_code(context, status);
    sqlite3_finalize(call);
    ag_buf_free(&sql);
}

/* Gives a character of a time that may be cut short, or written with a T and a Z. */
static unsigned char character_of_time(ag_str time, size_t place)
{
    static const char midnight[] = "0000-01-01 00:00:00.000";
    if (place >= time.len)
        return place < strlen(midnight) ? midnight[place] : 0;
    return place == strlen("0000-01-01") && time.ptr[place] == 'T' ? ' ' : time.ptr[place];
}

static ag_str without_zone(ag_str time)
{
    time.len -= ag_str_ends(time, "Z") ? 1 : ag_str_ends(time, "GMT") ? strlen("GMT") : 0;
    return time;
}

/* So '2026-02-03', datetime('now') and a time from any other route all compare rightly with a column. */
static int compare_times(void *unused, int left_length, const void *left, int right_length, const void *right)
{
    (void)unused;
    ag_str a = without_zone((ag_str){left, (size_t)left_length}),
           b = without_zone((ag_str){right, (size_t)right_length});
    int order = 0;
    for (size_t i = 0; i < AG_MIN(AG_MAX(a.len, b.len), (size_t)AG_DATE_SIZE) && !order; i++)
        order = character_of_time(a, i) - character_of_time(b, i);
    return order;
}

int ag_add_text_functions(sqlite3 *db, ag_statement *statement)
{
    static const struct {
        const char *name;
        int arguments;
        void (*call)(sqlite3_context *context, int count, sqlite3_value **arguments);
    } functions[] = {{"like", 2, like},
                     {"like", 3, like},
                     {"glob", 2, glob},
                     {"instr", 2, instr},
                     {"replace", 3, replace},
                     {"trim", 2, trim_both},
                     {"ltrim", 2, trim_start},
                     {"rtrim", 2, trim_end},
                     {"printf", -1, print_formatted},
                     {"format", -1, print_formatted}};
    int status = sqlite3_create_collation(db, AG_TIME_COLLATION, SQLITE_UTF8, NULL, compare_times);
    for (size_t i = 0; i < AG_COUNT(functions) && !status; i++)
        status = sqlite3_create_function(db, functions[i].name, functions[i].arguments,
                                         SQLITE_UTF8 | SQLITE_DETERMINISTIC, statement, functions[i].call, NULL, NULL);
    return status;
}
