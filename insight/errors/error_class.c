#include "insight/errors/error_class.h"

static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

ag_str ag_error_class(ag_str message)
{
    const char *start = message.ptr;
    ag_str before;
    while (ag_str_split(&message, '[', &before) && message.len) {
        size_t length = 0;
        bool has_underscore = false;
        for (; length < message.len; length++) {
            char c = message.ptr[length];
            if (!is_upper(c) && c != '_' && !(length && (c == '.' || (c >= '0' && c <= '9'))))
                break;
            has_underscore |= c == '_';
        }
        /* Nearly every class has an underscore, which tells it from [INFO] or a column's name in a plan. */
        if (length < message.len && message.ptr[length] == ']' && length > 2 &&
            (has_underscore || message.ptr == start + 1))
            return ag_str_head(message, length);
    }
    return AG_NO_STR;
}
