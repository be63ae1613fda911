/* Searches a text for the secrets that their names or forms give away.
 *
 * Nearly every text has none, and every text is searched. So one pass looks up each three bytes in a small table, and
 * only a hit is looked at more closely. */
#pragma once

#include "base/buf.h"

enum { AG_TRIGGER_BITS = 13 };

/* These say what may begin at, or hold, three bytes. */
enum { AG_NAME_TRIGGER = 1, AG_FORM_TRIGGER = 2, AG_VALUE_TRIGGER = 4 };

typedef struct {
    uint8_t kinds[1 << AG_TRIGGER_BITS];
} ag_triggers;

const ag_triggers *ag_builtin_triggers(void);
void ag_add_trigger(ag_triggers *triggers, const char *three_bytes, unsigned kind);

/* The first place from `place` on with a trigger of one of the kinds, which then go into *kinds. The text's length
 * means that there is none. The last three bytes are no trigger, as no secret fits after them. */
size_t ag_next_trigger(const ag_triggers *triggers, ag_str text, size_t place, unsigned *kinds);

/* Zeroed is at the start of a text. */
typedef struct {
    size_t name_end, secret_end; /* What lies before these has been looked at. */
} ag_search;

/* The secret that the triggers at a place lead to. It is empty if there is none. Places must rise from call to call. */
ag_str ag_secret_at(ag_search *search, ag_str text, size_t place, unsigned kinds);

/* Whether a name that afterglow knows, or one of the user's, may be in the text. */
bool ag_may_hold_secret_name(ag_str text);
