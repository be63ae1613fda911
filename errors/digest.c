#include "errors/digest.h"

#include "base/map.h"
#include "errors/pattern.h"

enum { MAX_NAME = 200 };

ag_str ag_exception_name(ag_str line)
{
    ag_str name = line;
    ag_str_split(&line, ':', &name);
    return ag_str_cut(name, MAX_NAME);
}

uint64_t ag_pattern_hash(ag_str line)
{
    ag_buf pattern = {0};
    ag_buf_reserve(&pattern, 500);
    ag_error_pattern(line, &pattern);
    uint64_t hash = ag_stable_hash(ag_buf_str(&pattern), 0);
    ag_buf_free(&pattern);
    return hash;
}

/* The hashes are short, since a block of tasks stores them in as many bits as they differ by. */
ag_error_digest ag_digest_error(const ag_error_text *error)
{
    return (ag_error_digest){ag_kind_of(error), error->shape,
                             (int64_t)(ag_stable_hash(ag_exception_name(error->line), 0) >> 32),
                             (int64_t)(ag_pattern_hash(error->line) >> 24)};
}

/* What shows the kind may lie in a wrapper, in a part that the pattern masks, or below a loss's first line. */
int64_t ag_error_key(const ag_error_digest *digest)
{
    return (int64_t)((uint64_t)digest->pattern_hash << 16 | (uint64_t)digest->kind << 8 | (uint64_t)digest->shape);
}
