/* The rules for plans and for partitions share this knowledge of small files. */
#pragma once

#include "insight/findings/report.h"

/* Returns how many partitions or files of a good size these bytes make. */
double ag_good_partitions(double bytes);

bool ag_are_small_files(double files, double bytes);
double ag_needless_file_time(double files, double bytes); /* Files of a good size save this task time. */

/* `subject` is such as "stage 4". */
void ag_describe_small_reads(ag_draft *draft, const char *subject, double files, double bytes);
void ag_describe_small_writes(ag_draft *draft, const char *subject, double files, double bytes);
