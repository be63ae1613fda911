#include "tests/unit/support.h"

#include <stdio.h>

#include "base/arena.h"
#include "base/files.h"

uint64_t random_next(uint64_t *state)
{
    uint64_t mixed = *state += 0x9E3779B97F4A7C15ULL;
    mixed = (mixed ^ (mixed >> 32)) * 0xD6E8FEB86659FD93ULL;
    mixed = (mixed ^ (mixed >> 32)) * 0xD6E8FEB86659FD93ULL;
    return mixed ^ (mixed >> 32);
}

size_t random_below(uint64_t *state, size_t limit)
{
    return random_next(state) % limit;
}

static char *scratch;
static ag_arena paths;

static void remove_scratch(void)
{
    ag_remove_tree(scratch);
}

const char *scratch_path(const char *name)
{
    if (!scratch) {
        const char *parent = getenv("TMPDIR");
        scratch = ag_format("%s/afterglow-test-XXXXXX", parent ? parent : P_tmpdir);
        assert_non_null(mkdtemp(scratch));
        atexit(remove_scratch);
    }
    return ag_arena_printf(&paths, "%s/%s", scratch, name).ptr;
}

static void put_file(const char *path, const char *mode, ag_str content)
{
    FILE *file = fopen(path, mode);
    assert_non_null(file);
    assert_true(ag_write_all(fileno(file), content));
    fclose(file);
}

void write_file(const char *path, ag_str content)
{
    put_file(path, "wb", content);
}

void append_file(const char *path, ag_str content)
{
    put_file(path, "ab", content);
}
