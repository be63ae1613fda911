/* Finds the secrets that their form gives away: passwords in URLs, bearer tokens, private keys and vendors' keys. */
#pragma once

#include "base/str.h"

typedef struct ag_secret_form ag_secret_form;
struct ag_secret_form {
    const char *prefix; /* It has at least three bytes. */
    ag_str (*find)(const ag_secret_form *form, ag_str text, size_t place);
    size_t min_length; /* This is what must follow the prefix of a vendor's key. */
};

extern const ag_secret_form ag_secret_forms[]; /* The last is zeroed. */

/* The secret in a form whose prefix stands at `place`, which has at least four bytes left. It is empty if there is
 * none. */
ag_str ag_secret_by_form(ag_str text, size_t place);
