/* The default data directories. Each log directory has a name, which is at first its path and which it keeps when it is
 * moved. The hash of some names leads to their data, so nothing is ever moved or merged:
 *
 *   ROOT/data-HASH/savepoints/        of one log directory
 *   ROOT/data-HASH/feed, reindex      of one set of log directories
 *   ROOT/locations                    a durable journal of where each name has been served
 */
#pragma once

#include "catalog/core/options.h"

/* Sets data_directory, savepoint_homes, earlier_data_directory and former_directories from log_directories, in the
 * arena. Unless `may_write`, it changes no file and sends no request. */
void ag_choose_data_directories(ag_catalog_options *options, const char *root, bool may_write, ag_arena *arena);
