/* What finds, learns and masks secrets. */
#include "redact/masker.h"
#include "redact/secrets.h"
#include "tests/fuzz/support.h"

void fuzz(ag_str input, ag_arena *arena)
{
    ag_str known = AG_STR("hunter2hunter2"), value = input, key = AG_NO_STR;
    ag_str_split(&value, '=', &key);
    ag_secrets secrets = {0};
    ag_add_secret(&secrets, known);
    ag_learn_from_text(&secrets, input);
    ag_learn_from_settings(&secrets, (ag_text_map){&(ag_text_entry){key, value}, 1});
    ag_masker *masker = ag_masker_new(secrets.values);
    AG_ASSERT(!ag_str_find(ag_mask_text(masker, input, arena), known));
    AG_ASSERT(!ag_str_find(ag_mask_setting(masker, key, value, arena), known));
    ag_masker_free(masker);
    ag_secrets_free(&secrets);
}
