/* Finds the secret that a text gives to a name, in the syntax of URLs, options, SQL, JSON, XML, plans and programs. */
#pragma once

#include "base/str.h"

/* The name is the one that has a byte at `place`, and *name_end gets its end. The result is empty if the name has no
 * value, or not a secret one. */
ag_str ag_assigned_secret(ag_str text, size_t place, size_t *name_end);
