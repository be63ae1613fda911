#include "catalog/open/usage.h"

#include "insight/findings/usage.h"

bool ag_keep_usage(ag_listing *listing, const ag_listed_log *log, ag_store *store, ag_error *err)
{
    const ag_store_meta *meta = ag_store_meta_of(store);
    if (!ag_listing_lacks_usage(listing, log, meta)) {
        ag_listing_note_index(listing, log, meta, AG_NO_STR);
        return true;
    }
    ag_arena arena = {0};
    ag_reader reader = {store, &arena};
    ag_usage usage = ag_read_usage(&reader);
    ag_buf encoded = {0};
    ag_value_encode(&ag_usage_type, &usage, &encoded);
    if (reader.err.code)
        *err = reader.err;
    else
        ag_listing_note_index(listing, log, meta, ag_buf_str(&encoded));
    ag_buf_free(&encoded);
    ag_arena_free(&arena);
    return !reader.err.code;
}
