/* How far a webhook has come in the feed. It is a durable journal in the data directory, whose lock also decides which
 * of the servers that share that directory sends the hook's alerts. One thread at a time. */
#pragma once

#include "base/map.h"
#include "catalog/core/journal.h"
#include "catalog/core/options.h"

typedef struct {
    ag_journal *journal, *earlier_journal;
    ag_buf offset;   /* Every item up to here is settled. It is empty at the feed's start. */
    int64_t horizon; /* A run that was over before this time is history. */
    ag_map sent;     /* This has the hashes of offsets whose alerts have been sent. */
} ag_position;

/* Touches no file yet. It stays in place. */
void ag_position_init(ag_position *position, const ag_catalog_options *options, const char *hook_name);
void ag_position_free(ag_position *position);

/* Takes the lock until the position is freed, or fails with AG_CONFLICT. A new hook gets the horizon that is given. */
bool ag_position_lock(ag_position *position, int64_t horizon, ag_error *err);

ag_str ag_position_offset(const ag_position *position); /* It is absent at the feed's start. */
bool ag_position_was_sent(const ag_position *position, ag_str offset);

bool ag_position_mark_sent(ag_position *position, ag_str offset, ag_error *err);

/* `sent` has all the later offsets whose alerts have been sent. They are written only if the journal is renewed. */
bool ag_position_move(ag_position *position, ag_str offset, int64_t horizon, ag_str_list sent, ag_error *err);
