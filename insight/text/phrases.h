/* Phrases that the sentences of a diagnosis share. All are in the arena. */
#pragma once

#include "schemas/diagnosis.h"

/* "1 job", "1,200 jobs". The noun's plural ends in s. */
const char *ag_count_text(ag_arena *arena, int64_t count, const char *noun);

/* "job 4", "jobs 33 to 36", "stages 31, 34 and 35", "tasks 1, 5, 7, 9, 12, 14 and 90 more". */
const char *ag_ids_text(ag_arena *arena, ag_id_sample sample, const char *noun);

const char *ag_executor_text(ag_arena *arena, ag_str id);       /* "executor 3", "the driver" */
const char *ag_list_text(ag_arena *arena, ag_str_list phrases); /* "a, b and c" */
const char *ag_elapsed_text(ag_arena *arena, int64_t millis);   /* "130 ms", "94 s", "12.5 min" */

/* "3 task attempts, 1 job and 1 SQL execution" */
const char *ag_failed_work_text(ag_arena *arena, const ag_error_group *group);

/* Appends a sentence, with a capital first letter. */
void ag_add_sentence(ag_arena *arena, ag_str_list *sentences, const char *format, ...) AG_PRINTF(3);
