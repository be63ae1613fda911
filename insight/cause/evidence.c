#include "insight/cause/evidence.h"

#include "insight/cause/groups.h"
#include "insight/overview.h"
#include "schemas/environment.h"
#include "store/indexes.h"

ag_sighting ag_new_sighting(ag_witness witness, int64_t time)
{
    return (ag_sighting){witness, time, AG_NONE, AG_NONE, AG_NONE, AG_NONE, AG_NONE, AG_NO_ORIGIN};
}

void ag_evidence_gather(ag_evidence *evidence, const ag_lens *lens)
{
    ag_contents contents = ag_peek(lens);
    ag_settings settings;
    if (ag_read(lens->reader, AG_SETTINGS, AG_KEY(0), &settings))
        evidence->settings = settings.spark;
    ag_str master = ag_map_value(evidence->settings, "spark.master");
    evidence->lens = lens;
    evidence->arena = lens->reader->arena;
    evidence->meta = ag_store_meta_of(lens->reader->store);
    evidence->is_local = ag_str_is(master, "local") || ag_str_starts(master, "local[");
    evidence->serves_clients = contents.has_connect || contents.has_thrift;
    evidence->last_success_launch = evidence->last_start = evidence->last_success = evidence->last_cancel = AG_NONE;
    ag_gather_attempts(evidence);
    ag_gather_failures(evidence);
    ag_drop_empty_groups(evidence);
}

void ag_evidence_free(ag_evidence *evidence)
{
    AG_EACH (group, evidence->groups)
        ag_map_free(&(*group)->hosts);
    free(evidence->groups.items);
    free(evidence->failures.items);
    ag_map_free(&evidence->groups_by_key);
    ag_map_free(&evidence->suspects);
    ag_map_free(&evidence->last_straws);
    ag_buf_free(&evidence->key);
}
