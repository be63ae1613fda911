#include "server/api/redaction.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h> /* its syntax is the nearest to Java's */

struct ag_redactor {
    pcre2_code *pattern;
};

ag_redactor *ag_redactor_new(const char *pattern, ag_error *err)
{
    int code;
    PCRE2_SIZE place;
    pcre2_code *compiled = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, 0, &code, &place, NULL);
    if (!compiled) {
        PCRE2_UCHAR cause[200];
        pcre2_get_error_message(code, cause, sizeof cause);
        ag_fail(err, AG_BAD_REQUEST, "the redaction pattern %s: %s at offset %zu", pattern, (const char *)cause, place);
        return NULL;
    }
    pcre2_jit_compile(compiled, PCRE2_JIT_COMPLETE);
    ag_redactor *redactor = AG_NEW(ag_redactor);
    redactor->pattern = compiled;
    return redactor;
}

void ag_redactor_free(ag_redactor *redactor)
{
    if (redactor)
        pcre2_code_free(redactor->pattern);
    free(redactor);
}

/* A search that gives up counts as a find. */
bool ag_is_sensitive(const ag_redactor *redactor, ag_str text)
{
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    int result = pcre2_match(redactor->pattern, (PCRE2_SPTR)(text.ptr ? text.ptr : ""), text.len, 0, 0, match, NULL);
    pcre2_match_data_free(match);
    return result != PCRE2_ERROR_NOMATCH;
}

ag_str ag_redact_setting(const ag_redactor *redactor, ag_str key, ag_str value)
{
    return ag_is_sensitive(redactor, key) || ag_is_sensitive(redactor, value) ? AG_STR(AG_REDACTED) : value;
}
