#include "store/indexes.h"

#include "base/map.h"

enum { CHUNK_SIZE = 256, LINKS_IN_CHUNK = 64 };

static int64_t hash_of(ag_str text)
{
    return (int64_t)ag_stable_hash(text, 0);
}

void ag_name_write(ag_writer *writer, ag_subject subject, ag_str name, int64_t number)
{
    ag_write(writer, AG_NAMES, AG_KEY(subject, hash_of(name), number), &number);
}

ag_i64_list ag_name_numbers(ag_reader *reader, ag_subject subject, ag_str name)
{
    ag_i64_list numbers = {0};
    ag_scan *scan = ag_scan_begin(reader, AG_NAMES, AG_KEY(subject, hash_of(name)), AG_ASCENDING);
    for (int64_t number; ag_scan_next(scan, &number);)
        AG_APPEND(reader->arena, numbers, number);
    ag_scan_end(scan);
    return numbers;
}

/* Links are kept in chunks under keys that can be guessed: a lookup by key skips most of a store's files, and a scan
 * cannot. */
static bool read_links(ag_reader *reader, ag_link from, int64_t batch, int64_t chunk, ag_link_list *links)
{
    if (ag_read(reader, AG_LINKS, AG_KEY(from.subject, from.number, batch, chunk), links))
        return links->count >= LINKS_IN_CHUNK;
    *links = (ag_link_list){0};
    return false;
}

void ag_link_write(ag_writer *writer, ag_link from, int64_t batch, ag_link to)
{
    ag_arena arena = {0};
    ag_reader *reader = ag_writer_reader(writer, &arena);
    ag_link_list last, longer = {0};
    /* Chunk `full` is full and `open` is not: doubling and then halving finds the first that has room. */
    int64_t full = -1, open = 0;
    for (; read_links(reader, from, batch, open, &last); open = 2 * open + 1)
        full = open;
    while (open - full > 1) {
        ag_link_list middle;
        int64_t chunk = (full + open) / 2;
        if (read_links(reader, from, batch, chunk, &middle))
            full = chunk;
        else {
            open = chunk;
            last = middle;
        }
    }
    AG_EACH (link, last)
        AG_APPEND(&arena, longer, *link);
    AG_APPEND(&arena, longer, to);
    ag_write(writer, AG_LINKS, AG_KEY(from.subject, from.number, batch, open), &longer);
    ag_arena_free(&arena);
}

void ag_link_origin(ag_writer *writer, const ag_origin *origin, ag_link to)
{
    if (origin->operation != AG_NONE)
        ag_link_write(writer, (ag_link){origin->operation_subject, origin->operation}, 0, to);
    if (origin->run != AG_NONE)
        ag_link_write(writer, (ag_link){AG_SUBJECT_RUN, origin->run}, origin->batch, to);
}

ag_targets ag_link_targets(ag_reader *reader, ag_link from, int64_t batch)
{
    ag_targets targets = {0};
    ag_link_list links;
    for (int64_t chunk = 0, goes_on = true; goes_on; chunk++) {
        goes_on = read_links(reader, from, batch, chunk, &links);
        AG_EACH (to, links) {
            ag_i64_list *list = to->subject == AG_SUBJECT_JOB   ? &targets.jobs
                                : to->subject == AG_SUBJECT_SQL ? &targets.executions
                                                                : &targets.progress;
            AG_APPEND(reader->arena, *list, to->number);
        }
    }
    ag_sort_distinct(&targets.jobs);
    ag_sort_distinct(&targets.executions);
    return targets;
}

uint64_t ag_filter_term(ag_str text)
{
    return text.ptr ? ag_stable_hash(text, 0) | 1 : 0;
}

static int64_t filter_key(ag_filter filter)
{
    return hash_of((ag_str){(const char *)&filter, sizeof filter});
}

typedef struct {
    int64_t filter, start, number;
} posting;

static int compare_postings(const void *left, const void *right)
{
    const posting *a = left, *b = right;
    if (a->filter != b->filter)
        return AG_COMPARE(a->filter, b->filter);
    return a->start != b->start ? AG_COMPARE(a->start, b->start) : AG_COMPARE(a->number, b->number);
}

static void write_chunks(ag_writer *writer, ag_subject subject, const posting *postings, size_t count)
{
    int64_t numbers[CHUNK_SIZE], chunk = 0;
    ag_i64_list list = {numbers, 0};
    for (size_t i = 0; i < count; i++) {
        numbers[list.count++] = postings[i].number;
        bool is_last = i + 1 == count || postings[i + 1].filter != postings[i].filter;
        if (is_last || list.count == CHUNK_SIZE) {
            ag_write(writer, AG_START_ORDERS, AG_KEY(subject, postings[i].filter, chunk), &list);
            chunk = is_last ? 0 : chunk + 1;
            list.count = 0;
        }
    }
}

void ag_start_order_write(ag_writer *writer, ag_subject subject, const ag_start_order *order)
{
    AG_VEC(posting) postings = {0};
    for (int used = 0; used < 8; used++) { /* a bit for each term of the filter */
        postings.count = 0;
        AG_EACH (entry, *order) {
            ag_filter filter = {used & 1 ? entry->terms.user : 0, used & 2 ? entry->terms.session : 0,
                                used & 4 ? entry->terms.outcome : 0};
            if ((filter.user ? 1 : 0) + (filter.session ? 2 : 0) + (filter.outcome ? 4 : 0) == used)
                AG_PUSH(postings, (posting){filter_key(filter), entry->start, entry - order->items});
        }
        AG_SORT(postings, compare_postings);
        write_chunks(writer, subject, postings.items, postings.count);
    }
    free(postings.items);
}

bool ag_start_cursor_next(ag_start_cursor *cursor, int64_t *number)
{
    size_t place = (size_t)(cursor->position % CHUNK_SIZE);
    if (!cursor->chunk.count || !place) {
        ag_arena_reset(&cursor->arena);
        ag_key key = AG_KEY(cursor->subject, filter_key(cursor->filter), cursor->position / CHUNK_SIZE);
        if (!ag_read_into(cursor->reader, AG_START_ORDERS, key, &cursor->chunk, &cursor->arena))
            return false;
    }
    if (place >= cursor->chunk.count)
        return false;
    *number = cursor->chunk.items[place];
    cursor->position++;
    return true;
}
