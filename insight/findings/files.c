#include "insight/findings/files.h"

#include "insight/findings/wording.h"

double ag_good_partitions(double bytes)
{
    return fmax(ceil(bytes / ag_threshold.partition_bytes), 1);
}

bool ag_are_small_files(double files, double bytes)
{
    return files >= ag_threshold.many_files && bytes > 0 && bytes <= ag_threshold.small_file * files;
}

double ag_needless_file_time(double files, double bytes)
{
    return (files - ag_good_partitions(bytes)) * ag_threshold.file_time;
}

/* Returns how many would do. */
static const char *state_files(ag_fault *fault, const char *subject, const char *verb, double files, double bytes)
{
    const char *count = ag_count_of(fault, "files", files, "file");
    const char *mean = ag_figure_of(fault, "mean size", bytes / files, AG_UNIT_BYTES);
    const char *total = ag_figure_of(fault, "total size", bytes, AG_UNIT_BYTES);
    AG_STATE(fault, "In %s, %s of %s on average were %s, %s in all.", subject, count, mean, verb, total);
    return ag_count_of(fault, "files that would do", ag_good_partitions(bytes), "file");
}

void ag_word_small_reads(ag_fault *fault, const char *subject, double files, double bytes)
{
    AG_ADVISE(fault, "Compact this input into about %s, and have the job that writes it make fewer and larger ones.",
              state_files(fault, subject, "read", files, bytes));
}

void ag_word_small_writes(ag_fault *fault, const char *subject, double files, double bytes)
{
    AG_ADVISE(fault,
              "Aim for about %s: before the write, repartition by the partition columns or add the REBALANCE hint, and "
              "partition the table by columns with fewer values.",
              state_files(fault, subject, "written", files, bytes));
}
