/* Learns the values of the secrets that a log's settings and statements name, so that they can be masked wherever else
 * they stand. There is no limit on their number. */
#pragma once

#include "base/map.h"
#include "schemas/environment.h"

/* Zeroed is empty. */
typedef struct {
    ag_str_list values;
    ag_map known;
    ag_arena arena;
} ag_secrets;

enum {
    AG_MIN_SECRET = 4,  /* A shorter value would be found all over, so it is masked only beside its name. */
    AG_MAX_SECRET = 256 /* A longer one is learnt in pieces, which bounds the work at each byte of a text. */
};

void ag_add_secret(ag_secrets *secrets, ag_str value); /* It is taken as it is. */
void ag_learn_from_text(ag_secrets *secrets, ag_str text);
void ag_learn_from_settings(ag_secrets *secrets, ag_text_map settings);
void ag_learn_from_environment(ag_secrets *secrets, const ag_settings *environment);
void ag_secrets_free(ag_secrets *secrets);
