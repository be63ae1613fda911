/* Which names stand for a secret: those that afterglow knows, and those that the user's pattern adds. */
#pragma once

#include "base/error.h"
#include "base/str.h"

#define AG_DEFAULT_REDACTION "(?i)secret|password|token|access[.]?key"

/* Sets the patterns for the whole process, before it starts a thread. `names` is Spark's spark.redaction.regex. `texts`
 * is its spark.redaction.string.regex, and may be NULL. */
bool ag_set_redaction_patterns(const char *names, const char *texts, ag_error *err);

/* Is 0 for the default patterns. What was learnt or masked under another value must be done again. */
int64_t ag_redaction_fingerprint(void);

/* Says how surely the value that goes with a name is a secret. */
typedef enum {
    AG_NOT_SECRET,
    AG_MAYBE_SECRET,  /* auth, which is as often the name of a method */
    AG_LIKELY_SECRET, /* token or signature, which are also ordinary words */
    AG_SURELY_SECRET, /* password or api_key */
} ag_secrecy;

/* A setting that ends in "key" is a secret unless it is known not to be. Any other name is more likely a column's. */
ag_secrecy ag_name_secrecy(ag_str name, bool is_setting);

/* Every name that afterglow knows holds one of these, in any case. Each has three letters, and the last is NULL. */
extern const char *const ag_name_trigrams[];

bool ag_has_custom_names(void); /* If so, a name of any spelling may be a secret's. */

/* Whether spark.redaction.regex is found in the text. */
bool ag_matches_name_pattern(ag_str text);

/* The first match of spark.redaction.string.regex from `start` on. It is empty if there is none. */
ag_str ag_next_pattern_match(ag_str text, size_t start);
