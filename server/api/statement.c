#include "server/api/statement.h"

static bool is_octal(ag_str text, size_t place)
{
    return place < text.len && text.ptr[place] >= '0' && text.ptr[place] <= '7';
}

/* Up to the closing quote, or to the end where Spark has cut a long statement. */
static ag_str unquote(ag_str quoted, ag_arena *arena)
{
    static const char letters[] = "abfnrtv", controls[] = "\a\b\f\n\r\t\v";
    char *out = ag_arena_take(arena, quoted.len);
    size_t length = 0;
    for (size_t i = 0; i < quoted.len && quoted.ptr[i] != '"';) {
        char c = quoted.ptr[i++];
        if (c == '\\' && is_octal(quoted, i)) { /* one byte of a character outside ASCII */
            unsigned byte = 0;
            for (size_t end = i + 3; i < end && is_octal(quoted, i); i++)
                byte = byte * 8 + (unsigned)(quoted.ptr[i] - '0');
            c = (char)byte;
        } else if (c == '\\' && i < quoted.len) {
            c = quoted.ptr[i++];
            const char *letter = memchr(letters, c, sizeof letters - 1);
            if (letter)
                c = controls[letter - letters];
        }
        out[length++] = c;
    }
    return (ag_str){out, length};
}

ag_str ag_statement_sql(ag_str statement, ag_arena *arena)
{
    ag_str previous = AG_NO_STR;
    for (ag_str line; ag_str_split(&statement, '\n', &line); previous = line) {
        line = ag_str_trim(line);
        const char *label =
            ag_str_is(previous, "sql {") ? "query: \"" : "sql: \""; /* the second is Spark 3's command */
        if (ag_str_starts(line, label))
            return unquote(ag_str_from(line, strlen(label)), arena);
    }
    return AG_NO_STR;
}

bool ag_statement_is_sensitive(const ag_redactor *redactor, ag_str statement, ag_arena *arena)
{
    return ag_is_sensitive(redactor, statement) || ag_is_sensitive(redactor, ag_statement_sql(statement, arena));
}
