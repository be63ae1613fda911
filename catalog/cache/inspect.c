#include "catalog/cache/inspect.h"

#include "base/clock.h"
#include "catalog/listing/examine.h"

static ag_store_state state_of(ag_store *store, const ag_store_label *label, bool reads_all, ag_arena *arena,
                               ag_error *err)
{
    ag_log log;
    if (reads_all && !ag_store_verify(store, err))
        return err->code == AG_CORRUPT ? AG_STORE_UNUSABLE : AG_STORE_UNKNOWN;
    if (!label) {
        ag_fail(err, AG_CORRUPT, "it has no label");
        return AG_STORE_ORPHANED;
    }
    if (!ag_log_on_disk(label->path, label->inner, arena, &log, err))
        return err->code == AG_NOT_FOUND ? AG_STORE_ORPHANED : AG_STORE_UNKNOWN;
    return (int64_t)log.identity == ag_store_meta_of(store)->log_identity ? AG_STORE_CURRENT : AG_STORE_STALE;
}

ag_store_info ag_inspect_store(ag_store_dir *dir, const ag_stored_entry *stored, bool reads_all, ag_arena *arena)
{
    ag_store_info info = {ag_str_of(stored->name), .size = stored->size,
                          .last_used = stored->last_used / AG_NANOS_PER_MILLI};
    ag_store_label label;
    bool has_label = ag_store_dir_read_label(dir, stored->name, arena, &label);
    if (has_label) {
        info.app_id = label.app_id;
        info.attempt_id = label.attempt_id;
        info.path = label.path;
    }
    ag_error err = {0};
    ag_held_store *held = ag_store_dir_open(dir, stored->name, &err);
    if (held) {
        info.state = state_of(held->store, has_label ? &label : NULL, reads_all, arena, &err);
        ag_held_store_release(held);
    } else
        info.state = err.code == AG_CORRUPT ? AG_STORE_UNUSABLE : AG_STORE_UNKNOWN;
    if (info.state != AG_STORE_CURRENT && info.state != AG_STORE_STALE)
        info.cause = ag_arena_str(arena, ag_str_of(err.message));
    return info;
}
