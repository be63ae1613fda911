/* The true length and time of files that are being written. A name node learns both only when a block ends or the file
 * is closed, and does not say which files are open: the caller tells by their names. Any thread may call these. */
#pragma once

#include "source/core/backend.h"

/* How many files one listing has measured, of those that may be what a crash has left. Zeroed is none. */
typedef struct {
    int recent, stale;
} ag_measure_counts;

/* Corrects the entry that the name node gave. If no data node answers, it has what was last known. A listing gives its
 * counts: past a few files, it takes what was last known, or else marks the entry as unmeasured. */
void ag_hdfs_correct_open(const ag_object *file, ag_source_entry *entry, ag_measure_counts *counts);

bool ag_hdfs_was_open(const ag_object *file);
void ag_hdfs_forget_open(const ag_object *file);
