/* Reads a log's head from its first events: whose run it is, and who may view it. The listing's probe and the replay
 * share this, so that both come to the same head for the same bytes. */
#pragma once

#include "replay/event/event.h"

typedef struct {
    ag_arena *arena; /* It holds the head's texts. */
    ag_log_head head;
    int64_t events, events_at_start;
    bool has_environment;
    bool is_done; /* Later events change nothing. */
} ag_head_reader;

ag_head_reader ag_head_reader_new(ag_arena *arena);

/* The properties are those of the event if it is an environment, whose body each caller parses in its own way. */
void ag_head_reader_take(ag_head_reader *reader, const ag_event *event, ag_text_map spark_properties,
                         ag_text_map system_properties);

/* It leaves out the texts that are masked, since a store may know more secrets than the listing. */
bool ag_same_head(const ag_log_head *a, const ag_log_head *b);
