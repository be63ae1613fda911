#include "replay/labels.h"

#include "base/map.h"

enum { MAX_LABEL_BYTES = 256 };

static ag_str_list keys;
static ag_arena keys_arena;

static bool is_kept(ag_str key)
{
    AG_EACH (kept, keys)
        if (ag_str_eq(*kept, key))
            return true;
    return false;
}

void ag_keep_label(ag_str key)
{
    if (!is_kept(key))
        AG_APPEND(&keys_arena, keys, key);
}

uint64_t ag_label_fingerprint(void)
{
    uint64_t sum = 0; /* The order of the keys makes no difference. */
    AG_EACH (key, keys)
        sum += ag_stable_hash(*key, 0);
    return sum;
}
