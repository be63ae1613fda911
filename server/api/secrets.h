/* Finds secrets inside free text, such as an error, where hiding all of the text would hide what is needed. The result
 * is made to be pasted into a ticket, so more counts as a secret here than the redaction pattern names. */
#pragma once

#include "server/api/redaction.h"
#include "store/reader.h"

typedef struct {
    const ag_redactor *redactor;
    ag_arena *arena;
    ag_str_list values; /* of an application's secret settings; may be empty */
} ag_secrets;

/* From its environment, and from the settings that its queries changed. */
ag_secrets ag_read_secrets(const ag_redactor *redactor, ag_reader *reader);

/* A copy in the arena, with AG_REDACTED for each of the values, each value that follows a sensitive name, as in
 * password=x or 'token': 'x', and each password in a URL. */
ag_str ag_mask_secrets(const ag_secrets *secrets, ag_str text);

/* A setting's value with the same done to it, or AG_REDACTED if all of it is a secret. */
ag_str ag_mask_setting(const ag_secrets *secrets, ag_str key, ag_str value);

/* The same as ag_mask_secrets where no store is open, so that the values of settings are not known. */
static inline ag_str ag_mask_marked_secrets(const ag_redactor *redactor, ag_str text, ag_arena *arena)
{
    return ag_mask_secrets(&(ag_secrets){redactor, arena}, text);
}
