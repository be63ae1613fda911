#include "catalog/open/usage.h"

#include "insight/cause/diagnosis.h"
#include "insight/details/details.h"
#include "insight/findings/usage.h"

bool ag_keep_usage(ag_listing *listing, const ag_listed_log *log, ag_store *store, ag_error *err)
{
    const ag_store_meta *meta = ag_store_meta_of(store);
    if (!ag_listing_lacks_usage(listing, log, meta)) {
        ag_listing_note_index(listing, log, meta, NULL);
        return true;
    }
    ag_arena arena = {0};
    ag_reader reader = {store, &arena};
    ag_app_reader app = {&reader, meta->summary.last_event_time};
    ag_diagnosis diagnosis = ag_diagnose_alone(&app);
    ag_usage usage = ag_usage_of(&reader, &diagnosis.findings);
    ag_buf encoded = {0};
    ag_value_encode(&ag_usage_type, &usage, &encoded);
    ag_summary summary = {ag_judge_ending(&app), ag_buf_str(&encoded), ag_read_details(&app, &diagnosis)};
    if (reader.err.code)
        *err = reader.err;
    else
        ag_listing_note_index(listing, log, meta, &summary);
    ag_buf_free(&encoded);
    ag_arena_free(&arena);
    return !reader.err.code;
}
