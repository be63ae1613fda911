#include "server/alerts/position.h"

enum { MAX_RECORDS = 1000 };

/* This is the format "webhook 1". The last record has the offset and horizon, and `sent` adds up over all. */
#define POSITION_RECORD_FIELDS(X) \
    X(offset, "offset", str, 0) X(horizon, "horizon", date, 0) X(sent, "sent", str_list, 0)
AG_DECLARE(position_record, POSITION_RECORD_FIELDS);
AG_DEFINE(position_record, "PositionRecord", POSITION_RECORD_FIELDS);

static bool take_record(void *context, size_t number, ag_str bytes)
{
    ag_position *position = context;
    ag_arena arena = {0};
    ag_position_record record;
    bool is_valid = ag_value_decode(&ag_position_record_type, &record, bytes, &arena);
    if (is_valid) {
        if (!number)
            ag_map_clear(&position->sent);
        position->offset.len = 0;
        ag_buf_add_str(&position->offset, record.offset);
        position->horizon = record.horizon;
        AG_EACH (offset, record.sent)
            ag_map_put_id(&position->sent, (int64_t)ag_stable_hash(*offset, 0));
    }
    ag_arena_free(&arena);
    return is_valid;
}

static ag_journal *journal_in(ag_position *position, const char *data_directory, const char *hook_name)
{
    char *directory = ag_format("%s/webhooks", data_directory);
    ag_journal *journal = ag_journal_new(
        directory, hook_name,
        (ag_journal_options){"webhook 1", .is_durable = true, .never_waits = true, .on_record = take_record, position});
    free(directory);
    return journal;
}

void ag_position_init(ag_position *position, const ag_catalog_options *options, const char *hook_name)
{
    const char *earlier = options->earlier_data_directory;
    *position = (ag_position){journal_in(position, options->data_directory, hook_name),
                              earlier ? journal_in(position, earlier, hook_name) : NULL};
}

void ag_position_free(ag_position *position)
{
    ag_journal_free(position->journal);
    ag_journal_free(position->earlier_journal);
    ag_buf_free(&position->offset);
    ag_map_free(&position->sent);
}

static bool write_record(ag_position *position, ag_position_record record, bool renews, ag_error *err)
{
    record.offset = ag_str_or(record.offset, AG_STR(""));
    ag_journal_add_value(position->journal, &ag_position_record_type, &record);
    return renews ? ag_journal_rewrite(position->journal, err) : ag_journal_append(position->journal, err);
}

/* A feed that continues an earlier one keeps its offsets, so the hook goes on from where it was there. */
static bool begin(ag_position *position, int64_t horizon, ag_error *err)
{
    ag_journal *earlier = position->earlier_journal;
    position->horizon = horizon;
    if (earlier && ag_journal_exists(earlier) && ag_journal_lock(earlier, &(ag_error){0}))
        ag_journal_unlock(earlier);
    ag_map sent = position->sent; /* A journal's first record would clear it. */
    position->sent = (ag_map){0};
    bool is_begun =
        write_record(position, (ag_position_record){ag_position_offset(position), position->horizon}, false, err);
    ag_map_free(&position->sent);
    position->sent = sent;
    return is_begun;
}

bool ag_position_lock(ag_position *position, int64_t horizon, ag_error *err)
{
    if (!ag_journal_lock(position->journal, err))
        return false;
    if (ag_journal_count(position->journal) || begin(position, horizon, err))
        return true;
    ag_journal_unlock(position->journal);
    return false;
}

ag_str ag_position_offset(const ag_position *position)
{
    return position->offset.len ? ag_buf_str(&position->offset) : AG_NO_STR;
}

bool ag_position_was_sent(const ag_position *position, ag_str offset)
{
    return ag_map_find_id(&position->sent, (int64_t)ag_stable_hash(offset, 0));
}

bool ag_position_mark_sent(ag_position *position, ag_str offset, ag_error *err)
{
    return write_record(position, (ag_position_record){ag_position_offset(position), position->horizon, {&offset, 1}},
                        false, err);
}

bool ag_position_move(ag_position *position, ag_str offset, int64_t horizon, ag_str_list sent, ag_error *err)
{
    bool renews = ag_journal_count(position->journal) >= MAX_RECORDS;
    return write_record(position, (ag_position_record){offset, horizon, renews ? sent : (ag_str_list){0}}, renews, err);
}
