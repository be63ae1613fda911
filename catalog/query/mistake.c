#include "catalog/query/mistake.h"

#include "base/spelling.h"
#include "catalog/query/tables.h"

size_t ag_skip_blanks(ag_str sql, size_t offset)
{
    for (ag_str rest; (rest = ag_str_from(sql, offset)).len;) {
        const char *closing = ag_str_starts(rest, "--") ? "\n" : ag_str_starts(rest, "/*") ? "*/" : NULL;
        const char *end = closing ? ag_str_find(ag_str_from(rest, 2), ag_str_of(closing)) : NULL;
        if (closing)
            offset = end ? (size_t)(end - sql.ptr) + strlen(closing) : sql.len;
        else if (ag_is_one_of(rest.ptr[0], " \t\r\n\f;"))
            offset++;
        else
            break;
    }
    return offset;
}

static bool is_in_name(ag_str sql, size_t offset)
{
    return offset < sql.len && (ag_is_alphanumeric(sql.ptr[offset]) || sql.ptr[offset] == '_');
}

size_t ag_offset_of_name(ag_str sql, ag_str name)
{
    for (size_t offset = 0; name.len; offset++) {
        const char *found = ag_str_find_nocase(ag_str_from(sql, offset), name);
        if (!found)
            break;
        offset = (size_t)(found - sql.ptr);
        if (!is_in_name(sql, offset - 1) && !is_in_name(sql, offset + name.len))
            return offset;
    }
    return ag_skip_blanks(sql, 0);
}

/* SQLite gives no offset for some mistakes, but ends its message with the name. */
static size_t guess_offset(ag_str sql, const char *message)
{
    ag_str trimmed = ag_str_trim(sql);
    if (!strcmp(message, "incomplete input") && trimmed.len)
        return (size_t)(trimmed.ptr - sql.ptr) + trimmed.len;
    const char *colon = strstr(message, ": ");
    return ag_offset_of_name(sql, ag_str_of(colon ? colon + 2 : NULL));
}

/* Columns are suggested only from the tables that the statement mentions. */
static const char *hint_for(ag_str sql, const char *message, ag_arena *arena)
{
    bool lacks_table = ag_str_starts(ag_str_of(message), "no such table: ");
    if (!lacks_table && !ag_str_starts(ag_str_of(message), "no such column: "))
        return "";
    const char *dot = strrchr(message, '.');
    ag_suggestion suggestion = {ag_str_of(dot ? dot + 1 : strchr(message, ':') + 2)};
    const char *names = "";
    for (const ag_sql_table *table = ag_sql_tables; table < ag_sql_tables + ag_sql_table_count; table++) {
        names = ag_arena_printf(arena, "%s%s%s", names, *names ? ", " : "; the tables are ", table->name).ptr;
        if (lacks_table) {
            ag_suggestion_offer(&suggestion, ag_str_of(table->name));
        } else if (ag_str_contains_nocase(sql, ag_str_of(table->name))) {
            ag_sql_columns columns = ag_columns_of(table, arena);
            AG_EACH (column, columns)
                ag_suggestion_offer(&suggestion, column->name);
        }
    }
    if (suggestion.nearest.ptr && !ag_str_eq(suggestion.nearest, suggestion.typed))
        return ag_suggestion_hint(&suggestion, "", arena);
    return lacks_table ? names : "";
}

bool ag_refuse_statement(ag_str sql, int64_t offset, const char *message, ag_error *err)
{
    enum { MAX_MESSAGE = 500 };
    size_t place = offset < 0 ? guess_offset(sql, message) : AG_MIN((size_t)offset, sql.len), line = 1, column = 1;
    for (size_t i = 0; i < place; i++) {
        line += sql.ptr[i] == '\n';
        column = sql.ptr[i] == '\n' ? 1 : column + ((sql.ptr[i] & 0xC0) != 0x80);
    }
    ag_arena arena = {0};
    ag_fail(err, AG_BAD_REQUEST, "line %zu, column %zu: %.*s%s", line, column,
            AG_FMT(ag_str_cut(ag_str_of(message), MAX_MESSAGE)), hint_for(sql, message, &arena));
    ag_arena_free(&arena);
    return false;
}
