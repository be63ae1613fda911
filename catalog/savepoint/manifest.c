#include "catalog/savepoint/manifest.h"

#include <inttypes.h>

#include "base/sha256.h"
#include "replay/event/tree.h"

#define HEADING "afterglow savepoint "
#define CHECKSUM_LABEL "sha256 "

static ag_str checksum_line(ag_str body, ag_arena *arena)
{
    return ag_arena_printf(arena, CHECKSUM_LABEL "%s", ag_sha256_in_hex(ag_sha256_of(body)).text);
}

void ag_manifest_write(const ag_manifest *manifest, ag_buf *out)
{
    ag_arena arena = {0};
    ag_json json = {0};
    ag_value_print(&ag_manifest_type, manifest, &json);
    ag_buf_add_char(&json.out, '\n');
    ag_buf_printf(out, HEADING "%d\n%s\n", AG_SAVEPOINT_FORMAT, checksum_line(ag_buf_str(&json.out), &arena).ptr);
    ag_buf_add_str(out, ag_buf_str(&json.out));
    ag_buf_free(&json.out);
    ag_arena_free(&arena);
}

bool ag_manifest_read(ag_str text, ag_arena *arena, ag_manifest *manifest, ag_error *err)
{
    ag_str heading, checksum;
    int64_t format;
    if (!ag_str_split(&text, '\n', &heading) || !ag_str_starts(heading, HEADING) ||
        !ag_str_to_i64(ag_str_from(heading, strlen(HEADING)), &format) || format < 1)
        return ag_fail(err, AG_CORRUPT, "its manifest does not begin with \"" HEADING "N\"");
    if (format > AG_SAVEPOINT_FORMAT)
        return ag_fail(err, AG_CONFLICT, "it has format %" PRId64 ", and this release reads formats up to %d", format,
                       AG_SAVEPOINT_FORMAT);
    if (!ag_str_split(&text, '\n', &checksum) || !text.len || !ag_str_eq(checksum, checksum_line(text, arena)))
        return ag_fail(err, AG_CORRUPT, "its manifest does not match its checksum");
    ag_str complaint = ag_tree_read(text, &ag_manifest_type, manifest, arena);
    if (complaint.ptr)
        return ag_fail(err, AG_CORRUPT, "its manifest makes no sense: %.*s", AG_FMT(complaint));
    return manifest->attempts.count || ag_fail(err, AG_CORRUPT, "its manifest names no attempt");
}
