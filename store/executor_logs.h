/* Executors' log links: as the log has them, or made from a pattern that points to a log service. */
#pragma once

#include "schemas/executor.h"
#include "store/reader.h"

/* The same for every reader of a process. */
struct ag_log_links {
    const char *pattern; /* with {{ATTRIBUTE}} and {{FILE_NAME}}, as in Spark; NULL for none */
    bool applies_to_incomplete;
};

/* What is made goes into the arena. */
ag_text_map ag_logs_of_executor(const ag_reader *reader, const ag_executor *executor, ag_arena *arena);

/* The same by id; none if it is unknown. Every task that is shown needs them, so the store's handle keeps those that it
 * has read, for as long as it is open. */
ag_text_map ag_executor_logs(ag_reader *reader, ag_str executor);
