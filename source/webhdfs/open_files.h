/* The true length and time of files that are being written. A name node learns both only when a block ends or the file
 * is closed, and does not say which files are open: the caller tells by their names. Any thread may call these. */
#pragma once

#include "source/core/backend.h"

/* Corrects the entry that the name node gave. If no data node answers, it has what was last known. */
void ag_hdfs_correct_open(const ag_object *file, ag_source_entry *entry);

bool ag_hdfs_was_open(const ag_object *file);
void ag_hdfs_forget_open(const ag_object *file);
