/* Stands in for libFuzzer's main: runs a target on each file that is named. */
#include <stdio.h>

#include "base/files.h"
#include "tests/fuzz/support.h"

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        ag_buf content = {0};
        AG_ASSERT(ag_read_file(argv[i], &content, &(ag_error){0}));
        uint8_t *exact = memcpy(ag_realloc(NULL, AG_MAX(content.len, (size_t)1)), content.data, content.len);
        fprintf(stderr, "%s\n", argv[i]);
        LLVMFuzzerTestOneInput(exact, content.len);
        free(exact);
        ag_buf_free(&content);
    }
    return EXIT_SUCCESS;
}
