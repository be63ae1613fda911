#include "insight/plan/text.h"

static int depth_change(char c)
{
    return (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
}

static bool is_word_byte(char c)
{
    return ag_is_alphanumeric(c) || c == '_' || (unsigned char)c >= 0x80;
}

bool ag_next_argument(ag_str *rest, ag_str *part)
{
    if (!rest->len)
        return false;
    size_t length = 0;
    for (int64_t depth = 0; length < rest->len && (depth > 0 || rest->ptr[length] != ','); length++)
        depth += depth_change(rest->ptr[length]);
    *part = ag_str_trim(ag_str_head(*rest, length));
    *rest = ag_str_from(*rest, length + 1);
    return true;
}

ag_str ag_bracketed(ag_str text, char opening)
{
    const char *start = text.len ? memchr(text.ptr, opening, text.len) : NULL;
    int64_t depth = 0;
    for (const char *at = start; at && at < text.ptr + text.len; at++)
        if (!(depth += depth_change(*at)))
            return (ag_str){start + 1, (size_t)(at - start - 1)};
    return AG_NO_STR;
}

/* Finds " Label: ", and gives the text after it. */
static ag_str after_label(ag_str text, ag_str label)
{
    for (const char *at; (at = ag_str_find(text, label));) {
        bool begins_word = at > text.ptr && at[-1] == ' ';
        text = ag_str_from(text, (size_t)(at - text.ptr) + label.len);
        if (begins_word && ag_str_starts(text, ": "))
            return ag_str_from(text, 2);
    }
    return AG_NO_STR;
}

static bool begins_with_label(ag_str text)
{
    size_t length = 0;
    while (length < text.len && ag_is_letter(text.ptr[length]))
        length++;
    return length && text.ptr[0] <= 'Z' && ag_str_starts(ag_str_from(text, length), ": ");
}

ag_str ag_labelled(ag_str text, const char *label)
{
    ag_str value = after_label(text, ag_str_of(label));
    if (!value.ptr || after_label(value, ag_str_of(label)).ptr)
        return AG_NO_STR;
    for (size_t i = 0; i < value.len; i++)
        if (value.ptr[i] == ' ' && begins_with_label(ag_str_from(value, i + 1)))
            return ag_str_head(value, i - (i && value.ptr[i - 1] == ','));
    return value;
}

bool ag_is_cut(ag_str text)
{
    return ag_str_find(text, AG_STR("..."));
}

ag_str ag_without_ids(ag_str text, ag_arena *arena)
{
    if (!text.len || !memchr(text.ptr, '#', text.len))
        return text;
    char *plain = ag_arena_take(arena, text.len);
    size_t length = 0;
    for (size_t i = 0; i < text.len;) {
        size_t end = i + 1;
        while (text.ptr[i] == '#' && end < text.len && ag_is_digit(text.ptr[end]))
            end++;
        /* An id follows a name or a call. After a space it is part of a literal, such as "Brand #12". */
        if (end == i + 1 || !i || text.ptr[i - 1] == ' ')
            plain[length++] = text.ptr[i++];
        else
            i = end + (end < text.len && text.ptr[end] == 'L');
    }
    return (ag_str){plain, length};
}

ag_str_list ag_item_list(ag_str text, ag_arena *arena)
{
    if (!text.ptr || ag_is_cut(text))
        return (ag_str_list){0};
    ag_str_list items = {AG_ARENA_NEW(arena, ag_str, 1), 0};
    for (ag_str item; ag_next_argument(&text, &item);)
        AG_APPEND(arena, items, ag_without_ids(item, arena));
    return items;
}

bool ag_mentions(ag_str expression, ag_str name)
{
    for (size_t start = 0, end; start < expression.len; start = end + 1) {
        for (end = start; end < expression.len && is_word_byte(expression.ptr[end]);)
            end++;
        if (end > start && ag_str_eq((ag_str){expression.ptr + start, end - start}, name))
            return true;
    }
    return false;
}

bool ag_is_table_name(ag_str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (!is_word_byte(text.ptr[i]) && !ag_is_one_of(text.ptr[i], ".`-"))
            return false;
    return text.len && !ag_is_cut(text);
}
