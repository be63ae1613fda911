/* These numbers decide and price every finding. tools/manual/findings.toml must mention each one. */
#pragma once

#include "schemas/finding.h"

/*    name, value, unit, meaning */
#define AG_THRESHOLDS(X)                                                                                               \
    X(min_cost, 1e3, MILLIS, "wall or core time that a finding must cost")                                             \
    X(min_share, 0.01, SHARE, "of the duration or of the core time held, likewise")                                    \
    X(min_overhead, 2e3, MILLIS, "that share of the duration, for GC pressure and too many partitions")                \
    X(findings_per_kind, 3, COUNT, "call sites of one kind that are listed apart")                                     \
    X(max_inspected, 2000, COUNT, "longest stages whose tasks are compared, and longest queries whose plans are read") \
    X(slow_task, 3, RATIO, "a slow task's time over the median task's")                                                \
    X(min_delay, 1e3, MILLIS, "by which slow tasks must hold up their stage")                                          \
    X(heavy_task, 2, RATIO, "a heavy task's bytes or records over the median task's")                                  \
    X(warm_up, 3e3, MILLIS, "allowed to each executor's first tasks of a stage, unless they are heavy")                \
    X(slow_host, 2, RATIO, "time of a slow host's tasks over the median task's")                                       \
    X(slow_host_tasks, 3, COUNT, "such tasks on one executor")                                                         \
    X(slow_host_share, 0.75, SHARE, "of that executor's tasks that are such")                                          \
    X(slow_elsewhere, 0.05, SHARE, "of the other executors' tasks that are such at most")                              \
    X(hung_task, 10, RATIO, "how long a stage waits for an unfinished task, over the median task's time")              \
    X(hung_time, 10e3, MILLIS, "that wait, in a stage that was stopped")                                               \
    X(hung_time_running, 300e3, MILLIS, "that wait, in a stage that may still be running")                             \
    X(hung_time_alone, 1800e3, MILLIS, "that wait, in a stopped stage in which no task succeeded")                     \
    X(spill_bytes, 0x1p20, BYTES, "spilled to disk by a stage")                                                        \
    X(spill_speed, 25 * 0x1p20, BYTES, "that one core is taken to spill and read back in a second")                    \
    X(gc_share, 0.1, SHARE, "of a stage's run time in garbage collection")                                             \
    X(idle_share, 0.5, SHARE, "of the core time held that is idle, beyond what other findings explain")                \
    X(idle_time, 30e3, MILLIS, "that share of the application's duration")                                             \
    X(logged_tasks, 0.9, SHARE, "of a stage's tasks that the log must have for its cores to count as idle")            \
    X(start_up, 30e3, MILLIS, "allowed to the driver before the first stage")                                          \
    X(short_gap, 1e3, MILLIS, "shortest gap between stages that is counted")                                           \
    X(long_gap, 10e3, MILLIS, "one gap that is enough for a finding")                                                  \
    X(all_gaps, 60e3, MILLIS, "sum of gaps that is enough for a finding")                                              \
    X(gap_share, 0.1, SHARE, "of the duration in gaps")                                                                \
    X(few_tasks, 0.5, SHARE, "of the cores that a stage with too few partitions can use at most")                      \
    X(long_task, 5e3, MILLIS, "mean run time of its tasks")                                                            \
    X(many_tasks, 200, COUNT, "tasks of a stage with too many partitions")                                             \
    X(many_waves, 4, RATIO, "those tasks over the tasks that can run at once")                                         \
    X(short_task, 100, MILLIS, "mean run time of those tasks at most")                                                 \
    X(partition_bytes, 0x1p27, BYTES, "size of a partition or file that next steps aim for")                           \
    X(many_files, 200, COUNT, "small files that one operator reads or writes")                                         \
    X(small_file, 4 * 0x1p20, BYTES, "their mean size at most")                                                        \
    X(file_time, 20, MILLIS, "that one core is taken to spend on opening or creating a file")                          \
    X(broadcast_bytes, 100 * 0x1p20, BYTES, "size in memory of an oversized broadcast")                                \
    X(join_growth, 5, RATIO, "a join's rows out over the rows of its larger side")                                     \
    X(join_rows, 1e6, COUNT, "rows out of that join")                                                                  \
    X(used_heap, 0.4, SHARE, "of its heap that the fullest executor used at most")                                     \
    X(unused_heap, 2 * 0x1p30, BYTES, "left unused in each executor")                                                  \
    X(heap_task_time, 60e3, MILLIS, "core time that tasks must have used before the heap's peak is trusted")           \
    X(python_share, 0.3, SHARE, "of a stage's task time in a Python UDF")                                              \
    X(repeated_bytes, 0x1p20, BYTES, "of input that two stages must share exactly to have read the same data")         \
    X(row_read_speed, 5 * 0x1p20, BYTES, "of text or rows that one core is taken to read in a second at least")        \
    X(column_read_speed, 50 * 0x1p20, BYTES, "of a columnar format, likewise")                                         \
    X(kept_rows, 0.1, SHARE, "of a scan's rows that a selective filter keeps at most")                                 \
    X(many_partitions, 10, COUNT, "partitions of a table that a scan without pruning reads")                           \
    X(scanned_rows, 1e5, COUNT, "rows that a scan reads for a filter that was not pushed")                             \
    X(small_side, 50 * 0x1p20, BYTES, "size in memory of a join's side that could be broadcast")                       \
    X(large_side, 50 * 0x1p20, BYTES, "size in memory of its other side at least")                                     \
    X(side_ratio, 10, RATIO, "the other side's size over that")                                                        \
    X(join_pairs, 1e7, COUNT, "pairs of rows that a cross or nested-loop join compares")                               \
    X(narrow_side, 100, COUNT, "rows of its smaller side")                                                             \
    X(cache_share, 0.1, SHARE, "of the task time in the stage that fills a cache that is never read again")            \
    X(cache_time, 10e3, MILLIS, "task time of that stage")                                                             \
    X(cache_refills, 1.5, RATIO, "rows computed for an evicted cache over the most in one query")                      \
    X(short_wait, 1e3, MILLIS, "shortest wait for a stage's first task that is counted")                               \
    X(full_cores, 0.75, SHARE, "of the cores that other stages use while a stage waits for free ones")                 \
    X(long_wait, 10e3, MILLIS, "wait for executors or for free cores that is enough for a finding")                    \
    X(wait_ratio, 5, RATIO, "a wait for free cores over the time that the stage then needs")                           \
    X(stream_batches, 6, COUNT, "batches of a run, after its first, that make a trend")                                \
    X(stream_window, 30, COUNT, "batches that are sampled from a whole run, and again from its end")                   \
    X(stream_growth, 1.5, RATIO, "batch time or backlog in the last third of them over that in the first")             \
    X(stream_busy, 0.9, SHARE, "of the time in that last third that batches ran")                                      \
    X(stream_delay, 1e3, MILLIS, "least lasting rise in batch time, and shortest trigger interval that is inferred")   \
    X(stream_jitter, 0.05, SHARE, "of that interval by which a batch may start early or late")

#define AG_AS_THRESHOLD_MEMBER(name, value, unit, meaning) double name;
#define AG_AS_THRESHOLD_VALUE(name, value, unit, meaning) value,
static const struct {
    AG_THRESHOLDS(AG_AS_THRESHOLD_MEMBER)
} ag_threshold = {AG_THRESHOLDS(AG_AS_THRESHOLD_VALUE)};
