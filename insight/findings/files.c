#include "insight/findings/files.h"

#include "insight/findings/settings.h"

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

/* Returns how many files would be enough, as text. */
static const char *describe_files(ag_draft *draft, const char *subject, const char *verb, double files, double bytes)
{
    const char *count = ag_add_count(draft, "files", files, "file");
    const char *mean = ag_add_figure(draft, "mean size", bytes / files, AG_UNIT_BYTES);
    const char *total = ag_add_figure(draft, "total size", bytes, AG_UNIT_BYTES);
    AG_DESCRIBE(draft, "In %s, %s of %s on average were %s, %s in all.", subject, count, mean, verb, total);
    const char *enough = ag_add_count(draft, "files that would do", ag_good_partitions(bytes), "file");
    return ag_propose_code(draft, count, "about %s", enough);
}

void ag_describe_small_reads(ag_draft *draft, const char *subject, double files, double bytes)
{
    AG_ADVISE(draft, "Compact this input into %s, and have the job that writes it make fewer and larger ones.",
              describe_files(draft, subject, "read", files, bytes));
}

void ag_describe_small_writes(ag_draft *draft, const char *subject, double files, double bytes)
{
    AG_ADVISE(draft,
              "Aim for %s: before the write, repartition by the partition columns or add the REBALANCE hint, and "
              "partition the table by columns with fewer values.",
              describe_files(draft, subject, "written", files, bytes));
}
