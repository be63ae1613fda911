/* Small files, which the rules for plans and for partitions both find. */
#pragma once

#include "insight/findings/report.h"

/* How many partitions or files of a good size these bytes make. */
double ag_good_partitions(double bytes);

bool ag_are_small_files(double files, double bytes);
double ag_needless_file_time(double files, double bytes); /* task time that files of a good size would save */

/* `subject` is such as "stage 4". */
void ag_word_small_reads(ag_fault *fault, const char *subject, double files, double bytes);
void ag_word_small_writes(ag_fault *fault, const char *subject, double files, double bytes);
