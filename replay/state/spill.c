#include "replay/state/spill.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/files.h"

static bool open_file(ag_spill *spill)
{
    if (spill->is_open)
        return true;
    char *path = ag_format("%s/spill-XXXXXX", spill->directory);
    spill->fd = mkostemp(path, O_CLOEXEC | O_APPEND);
    spill->is_open = spill->fd >= 0 && !unlink(path);
    free(path);
    return spill->is_open;
}

void ag_number_list_spill(ag_number_list *list, ag_spill *spill)
{
    if (!spill->err.code && (!open_file(spill) || !ag_write_all(spill->fd, ag_buf_str(&list->recent))))
        ag_fail_errno(&spill->err, "cannot spill SQL metrics to %s", spill->directory);
    AG_PUSH(list->chunks, (ag_spilled_chunk){spill->size, list->recent.len});
    spill->size += (int64_t)list->recent.len;
    spill->bytes_in_use += (int64_t)list->recent.len;
    list->recent.len = 0;
}

static size_t decode(ag_str bytes, int64_t *values, size_t room)
{
    size_t count = 0;
    for (uint64_t number; count < room && ag_take_varint(&bytes, &number);)
        values[count++] = ag_unzigzag(number);
    return count;
}

size_t ag_number_list_read(const ag_number_list *list, ag_spill *spill, int64_t *values)
{
    size_t count = 0;
    AG_EACH (chunk, list->chunks) {
        char bytes[AG_SPILL_CHUNK + 10];
        if (spill->err.code)
            return count;
        if (pread(spill->fd, bytes, chunk->size, chunk->offset) == (ssize_t)chunk->size)
            count += decode((ag_str){bytes, chunk->size}, values + count, list->count - count);
        else
            ag_fail_errno(&spill->err, "cannot read back the SQL metrics spilled to %s", spill->directory);
    }
    return count + decode(ag_buf_str(&list->recent), values + count, list->count - count);
}

void ag_number_list_free(ag_number_list *list, ag_spill *spill)
{
    AG_EACH (chunk, list->chunks)
        spill->bytes_in_use -= (int64_t)chunk->size;
    if (spill->size && !spill->bytes_in_use && spill->is_open && !ftruncate(spill->fd, 0))
        spill->size = 0;
    ag_buf_free(&list->recent);
    free(list->chunks.items);
}

void ag_spill_close(ag_spill *spill)
{
    if (spill->is_open)
        close(spill->fd);
    free(spill->directory);
}
