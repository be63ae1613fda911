/* Names the place in the user's program that a job or a stage came from. */
#pragma once

#include "schemas/stage.h"
#include "store/reader.h"

/* `name` is a job's or a stage's, such as "count at etl.py:12". Where it points only into Spark or the JVM, the
 * description of the job or of its query stands in. `job` may be AG_NONE. Gives one line, in the reader's arena. */
ag_str ag_call_site(ag_reader *reader, ag_str name, int64_t job);

/* These two prefer a line of the user's code to any description. */
ag_str ag_stage_call_site(ag_reader *reader, const ag_stage *stage);
ag_str ag_query_call_site(ag_reader *reader, int64_t sql_id); /* It is absent if the log has none. */

/* Spark describes its file listings in HTML. */
ag_str ag_plain_description(ag_str description, ag_arena *arena);

/* False for a name such as "run at <unknown>:0". */
bool ag_call_site_is_useful(ag_str name);

/* Shortens the first line to about `max_length` bytes, but keeps the file and line that it ends in. */
ag_str ag_shorten_call_site(ag_str site, size_t max_length, ag_arena *arena);
