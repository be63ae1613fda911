#include "replay/codec/input.h"

enum { SAMPLE = sizeof((ag_input_sample *)0)->bytes };

/* To walk the members before one works in any zip, but for all of them the work grows with the square of their number.
 */
enum { MAX_ALWAYS_WALKED = 64, MAX_WALKED = 4096 };

ag_source_version ag_log_file_version(const ag_log_file *file)
{
    return (ag_source_version){file->path, file->member < 0 ? file->size : file->zip_size, file->modified, file->etag,
                               file->may_grow};
}

static bool open_at_offset(ag_input *input, const ag_source_version *version, const ag_log_file *file, ag_error *err)
{
    ag_zip_member member = {0};
    input->zip = ag_unzip_open_at(version, file->member_offset, err);
    if (!input->zip || (!ag_unzip_next(input->zip, &member, err) && err->code))
        return false;
    const char *slash = strrchr(file->name, '/');
    return (member.name && ag_str_ends(ag_str_of(member.name), slash ? slash + 1 : file->name)) ||
           ag_fail(err, AG_CORRUPT, "cannot find %s in %s: unzip it first", file->name, file->path);
}

bool ag_input_open(ag_input *input, const ag_log_file *file, ag_error *err)
{
    *input = (ag_input){.size = file->size, .modified = file->modified};
    ag_source_version version = ag_log_file_version(file);
    if (file->member < 0)
        return (input->file = ag_source_open_version(&version, err));
    if (file->member_count > MAX_WALKED)
        return open_at_offset(input, &version, file, err);
    if (file->member_count > MAX_ALWAYS_WALKED && open_at_offset(input, &version, file, &(ag_error){0}))
        return true;
    ag_unzip_close(input->zip);
    if (!(input->zip = ag_unzip_open(&version, err)))
        return false;
    ag_zip_member member;
    for (int place = 0; place <= file->member; place++)
        if (!ag_unzip_next(input->zip, &member, err))
            return err->code ? false : ag_fail(err, AG_NOT_FOUND, "%s no longer holds %s", file->path, file->name);
    return true;
}

void ag_input_close(ag_input *input)
{
    ag_source_close(input->file);
    ag_unzip_close(input->zip);
}

static void add_to_sample(ag_input_sample *sample, ag_str bytes)
{
    memcpy(sample->bytes + sample->len, bytes.ptr, bytes.len);
    sample->len += bytes.len;
}

static void remember(ag_input *input, ag_str bytes)
{
    if (input->offset == (int64_t)input->first.len)
        add_to_sample(&input->first, ag_str_head(bytes, SAMPLE - input->first.len));
    ag_input_sample *latest = &input->latest;
    size_t fresh = AG_MIN(bytes.len, (size_t)SAMPLE), kept = AG_MIN(latest->len, SAMPLE - fresh);
    memmove(latest->bytes, latest->bytes + latest->len - kept, kept);
    latest->len = kept;
    add_to_sample(latest, ag_str_from(bytes, bytes.len - fresh));
}

int64_t ag_input_read(ag_input *input, ag_buf *into, size_t count, ag_error *err)
{
    char *bytes = ag_buf_reserve(into, count);
    int64_t got = input->zip ? ag_unzip_read(input->zip, bytes, count, err)
                             : ag_source_read(input->file, input->offset, bytes, count, err);
    if (got <= 0)
        return got;
    remember(input, (ag_str){bytes, (size_t)got});
    into->len += (size_t)got;
    input->offset += got;
    return got;
}

void ag_input_seek(ag_input *input, int64_t offset)
{
    input->offset = offset;
    input->latest.len = 0;
}

static bool holds(ag_source_file *file, int64_t offset, const ag_input_sample *sample, ag_error *err)
{
    char bytes[SAMPLE];
    return ag_source_read(file, offset, bytes, sample->len, err) == (int64_t)sample->len &&
           !memcmp(bytes, sample->bytes, sample->len);
}

bool ag_input_resume(ag_input *input, const ag_log_file *file, ag_error *err)
{
    if (input->zip || file->member >= 0) /* Zips do not grow. */
        return input->zip && file->member >= 0 && file->size == input->size && file->modified == input->modified;
    ag_source_version version = ag_log_file_version(file);
    ag_source_file *opened = ag_source_open_version(&version, err);
    bool continues = opened && holds(opened, 0, &input->first, err) &&
                     holds(opened, input->offset - (int64_t)input->latest.len, &input->latest, err);
    ag_source_close(continues ? input->file : opened);
    if (continues)
        input->file = opened;
    return continues;
}
