#include "tests/fuzz/support.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"

static char *scratch;

static void remove_scratch(void)
{
    ag_remove_tree(scratch);
}

const char *fuzz_path(const char *name, ag_arena *arena)
{
    if (!scratch) {
        const char *parent = getenv("TMPDIR");
        scratch = ag_format("%s/afterglow-fuzz-XXXXXX", parent ? parent : P_tmpdir);
        AG_ASSERT(mkdtemp(scratch));
        atexit(remove_scratch);
    }
    return ag_arena_printf(arena, "%s/%s", scratch, name).ptr;
}

const char *fuzz_file(const char *name, ag_str content, ag_arena *arena)
{
    const char *path = fuzz_path(name, arena);
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    AG_ASSERT(fd >= 0 && ag_write_all(fd, content) && !close(fd));
    return path;
}

ag_str fuzz_take_line(ag_str *input, ag_arena *arena)
{
    ag_str line = AG_STR("");
    ag_str_split(input, '\n', &line);
    *input = ag_str_or(*input, AG_STR(""));
    return ag_arena_str(arena, line);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static bool is_quiet;
    if (!is_quiet)
        ag_log_set_level(AG_ERROR + 1);
    is_quiet = true;
    ag_arena arena = {0};
    fuzz((ag_str){size ? (const char *)bytes : "", size}, &arena);
    ag_arena_free(&arena);
    return 0;
}
