/* How far a stream is behind its sources. */
#pragma once

#include "schemas/streaming.h"

/* It is in the source's own unit: Kafka's offsets, Delta's and Auto Loader's bytes, or plain numeric offsets. Gives
 * AG_NONE if no source tells. */
int64_t ag_backlog_of(const ag_progress *report);
