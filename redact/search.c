#include "redact/search.h"

#include <pthread.h>

#include "redact/assignments.h"
#include "redact/forms.h"
#include "redact/values.h"

/* The first are for the default pattern of names. With another, any name may be a secret's. */
static ag_triggers builtin[2];

static inline size_t slot_of(uint32_t bytes)
{
    return ((bytes | 0x202020) << 8) * 0x9E3779B1U >> (32 - AG_TRIGGER_BITS);
}

void ag_add_trigger(ag_triggers *triggers, const char *three_bytes, unsigned kind)
{
    uint32_t bytes = 0;
    memcpy(&bytes, three_bytes, 3);
    triggers->kinds[slot_of(bytes)] |= (uint8_t)kind;
}

static void fill_builtin(void)
{
    for (const char *const *trigram = ag_name_trigrams; *trigram; trigram++)
        ag_add_trigger(&builtin[0], *trigram, AG_NAME_TRIGGER);
    ag_add_trigger(&builtin[0], "tif", AG_NAME_TRIGGER); /* This finds SQL's IDENTIFIED BY. */
    for (const ag_secret_form *form = ag_secret_forms; form->prefix; form++)
        ag_add_trigger(&builtin[0], form->prefix, AG_FORM_TRIGGER);
    for (size_t i = 0; i < sizeof builtin[1].kinds; i++)
        builtin[1].kinds[i] = builtin[0].kinds[i] | AG_NAME_TRIGGER;
}

const ag_triggers *ag_builtin_triggers(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_builtin);
    return &builtin[ag_has_custom_names()];
}

size_t ag_next_trigger(const ag_triggers *triggers, ag_str text, size_t place, unsigned *kinds)
{
#define KINDS_AT(offset) triggers->kinds[slot_of(ag_load32(text.ptr + place + (offset)))]
    while (place + 7 <= text.len && !(KINDS_AT(0) | KINDS_AT(1) | KINDS_AT(2) | KINDS_AT(3)))
        place += 4;
    for (; place + 4 <= text.len; place++)
        if ((*kinds = KINDS_AT(0)))
            return place;
    return text.len;
}

ag_str ag_secret_at(ag_search *search, ag_str text, size_t place, unsigned kinds)
{
    if (place < search->secret_end)
        return AG_NO_STR;
    ag_str secret = kinds & AG_FORM_TRIGGER ? ag_secret_by_form(text, place) : AG_NO_STR;
    if (!secret.len && (kinds & AG_NAME_TRIGGER) && place >= search->name_end && ag_is_in_name(text.ptr[place]))
        secret = ag_assigned_secret(text, place, &search->name_end);
    if (secret.len)
        search->secret_end = (size_t)(secret.ptr - text.ptr) + secret.len;
    return secret;
}

bool ag_may_hold_secret_name(ag_str text)
{
    const ag_triggers *triggers = ag_builtin_triggers();
    unsigned kinds;
    for (size_t place = 0; (place = ag_next_trigger(triggers, text, place, &kinds)) < text.len; place++)
        if (kinds & AG_NAME_TRIGGER)
            return true;
    uint32_t last = 0; /* A name may end in its trigger. */
    if (text.len >= 3)
        memcpy(&last, text.ptr + text.len - 3, 3);
    return triggers->kinds[slot_of(last)] & AG_NAME_TRIGGER;
}
