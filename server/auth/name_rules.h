/* Hadoop's auth_to_local rules, which turn a Kerberos principal into a user's name. The first rule that fits counts.
 *
 *   DEFAULT                               the first component of a principal of the default realm
 *   RULE:[N:FORMAT](FILTER)s/FROM/TO/g/L  for N components; in FORMAT, $0 is the realm, and $1 and $2 are those
 *
 * All that follows the bracket is optional. MIT Kerberos has such rules too, but only in krb5.conf, and with POSIX's
 * expressions. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct ag_name_rules ag_name_rules;

/* With `is_mit`, as in Hadoop's mechanism of that name, a user's name may be a whole principal. NULL on failure. */
ag_name_rules *ag_name_rules_new(const char *text, bool is_mit, const char *default_realm, ag_error *err);
void ag_name_rules_free(ag_name_rules *rules); /* accepts NULL */

/* The name is in the arena. It is absent if the rules give none. Any thread may call it. */
ag_str ag_name_rules_apply(const ag_name_rules *rules, ag_str principal, ag_arena *arena);
