/* The one masker. It replaces each secret in a text by AG_REDACTED, and leaves the rest.
 * docs/reference/secrets.md has the rules.
 *
 * A masker knows the secret values of one log. NULL is a masker too: it knows none, and goes by names and forms alone.
 * Any thread may use one. A text without a secret is returned as it is, and any other is copied into the arena. */
#pragma once

#include "base/arena.h"
#include "redact/values.h"
#include "schemas/schema.h"

typedef struct ag_masker ag_masker;

ag_masker *ag_masker_new(ag_str_list values); /* It copies them. Without any it returns NULL. */
void ag_masker_free(ag_masker *masker);

ag_str ag_mask_text(const ag_masker *masker, ag_str text, ag_arena *arena);

/* For what is no log's text, such as a message of our own or a request's target. */
ag_str ag_mask_message(ag_str text, ag_arena *arena);

/* For an id, a user or a host. It is not masked for being the same as a weak password, such as "spark". */
ag_str ag_mask_identifier(const ag_masker *masker, ag_str text, ag_arena *arena);

/* For the value under a key. All of it is masked if the key names a secret. */
ag_str ag_mask_entry(const ag_masker *masker, ag_str key, ag_str value, ag_arena *arena);

/* The same, and as in Spark all of it is masked if spark.redaction.regex is found in the key or the value. */
ag_str ag_mask_setting(const ag_masker *masker, ag_str key, ag_str value, ag_arena *arena);
