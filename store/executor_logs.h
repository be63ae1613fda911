#pragma once

#include "store/reader.h"

/* An executor's log links; none if it is unknown. Every task that is shown needs them, so the store's handle keeps
 * those that it has read, for as long as it is open. */
ag_text_map ag_executor_logs(ag_reader *reader, ag_str executor);
