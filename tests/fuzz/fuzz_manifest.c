/* A savepoint's manifest. The input is also read behind a checksum that fits, which no fuzzer would find. */
#include "base/sha256.h"
#include "catalog/savepoint/manifest.h"
#include "tests/fuzz/support.h"

static void read_and_write_back(ag_str text, ag_arena *arena)
{
    ag_manifest manifest;
    ag_error err = {0};
    if (!ag_manifest_read(text, arena, &manifest, &err))
        return;
    ag_buf written = {0};
    ag_manifest_write(&manifest, &written);
    AG_ASSERT(ag_manifest_read(ag_buf_str(&written), arena, &manifest, &err));
    ag_buf_free(&written);
}

void fuzz(ag_str input, ag_arena *arena)
{
    read_and_write_back(input, arena);
    ag_buf text = {0};
    ag_buf_printf(&text, "afterglow savepoint 1\nsha256 %s\n", ag_sha256_in_hex(ag_sha256_of(input)).text);
    ag_buf_add_str(&text, input);
    read_and_write_back(ag_buf_str(&text), arena);
    ag_buf_free(&text);
}
