/* Hides secrets as Spark does, when an answer is written: stores keep what the log said. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#define AG_DEFAULT_REDACTION "(?i)secret|password|token|access[.]?key"
#define AG_REDACTED "*********(redacted)"

typedef struct ag_redactor ag_redactor; /* any thread may use it */

ag_redactor *ag_redactor_new(const char *pattern, ag_error *err);
void ag_redactor_free(ag_redactor *redactor); /* accepts NULL */

bool ag_is_sensitive(const ag_redactor *redactor, ag_str text);

/* The value, or AG_REDACTED if the pattern is found in the key or in the value. */
ag_str ag_redact_setting(const ag_redactor *redactor, ag_str key, ag_str value);
