#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool ag_fail(ag_error *err, ag_code code, const char *format, ...)
{
    char message[sizeof err->message]; /* An argument may be err->message itself. */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    err->code = code;
    err->is_denied = false;
    memcpy(err->message, message, strlen(message) + 1);
    return false;
}

bool ag_fail_errno(ag_error *err, const char *format, ...)
{
    int number = errno;
    char subject[sizeof err->message], cause[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(subject, sizeof subject, format, arguments);
    va_end(arguments);
    ag_code code = AG_IO;
    if (number == ENOENT || number == ENOTDIR)
        code = AG_NOT_FOUND;
    else if (number == ENOSPC || number == EDQUOT)
        code = AG_NO_SPACE;
    return ag_fail(err, code, "%s: %s", subject, strerror_r(number, cause, sizeof cause));
}
