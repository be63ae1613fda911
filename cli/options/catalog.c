#include "cli/options/catalog.h"

#include "catalog/catalog.h"

#define AT(member) offsetof(ag_catalog_options, member)

/* The catalog takes zero for each default, so the rows state none. */
const ag_option ag_catalog_option_rows[] = {
    {"store", AG_OPTION_TEXT, AT(store_directory), "DIR", NULL, "where stores are cached (~/.cache/afterglow)",
     .setting = "spark.history.store.path"},
    {"data", AG_OPTION_TEXT, AT(data_directory), "DIR", NULL,
     "where savepoints, the feed and offsets are kept (under ~/.local/share/afterglow)"},
    {"recursive", AG_OPTION_FLAG, AT(recursive), NULL, NULL, "look for logs in subdirectories too"},
    {"abandon-after", AG_OPTION_DURATION, AT(abandon_after), "DURATION", NULL,
     "a log with no end counts as abandoned after this long without growth (1h)"},
    {0},
};

const ag_option ag_building_option_rows[] = {
    {"shared-store", AG_OPTION_TEXT, AT(shared_store), "URL", NULL,
     "fetch finished stores from here, and publish new ones"},
    {"quota", AG_OPTION_SIZE, AT(quota), "SIZE", NULL, "evict the least recently used stores beyond this (10G)",
     .setting = "spark.history.store.maxDiskUsage"},
    {"scan-interval", AG_OPTION_DURATION, AT(scan_interval), "DURATION", NULL,
     "between walks of the log directories (1s; 10s if one is remote)",
     .setting = "spark.history.fs.update.interval spark.history.fs.update.interval.seconds "
                "spark.history.fs.updateInterval spark.history.updateInterval"},
    {"threads", AG_OPTION_NUMBER, AT(threads), "N", NULL, "threads for replay (one for each core)", 256,
     .setting = "spark.history.fs.numReplayThreads"},
    {0},
};

/* clang-format off */
#define RETENTION_ROWS \
    {"max-age", AG_OPTION_DURATION, AT(retention.max_age), "DURATION", "7d", "a log expires when it was last written this long ago", \
     .setting = "spark.history.fs.cleaner.maxAge spark.history.fs.cleaner.maxAge.seconds"}, \
    {"max-logs", AG_OPTION_NUMBER, AT(retention.max_count), "N", "2147483647", "the oldest logs beyond this many expire too", \
     .setting = "spark.history.fs.cleaner.maxNum"}, \
    {"unfinished-after", AG_OPTION_DURATION, AT(retention.unfinished_age), "DURATION", NULL, \
     "a log without an end may expire once it has not grown for this long (never)"}
/* clang-format on */

const ag_option ag_retention_option_rows[] = {RETENTION_ROWS, {0}};

const ag_option ag_serving_option_rows[] = {
    {"prewarm", AG_OPTION_FLAG, AT(prewarm), NULL, NULL, "also build and keep each log's store in the background"},
    {"prewarm-rate", AG_OPTION_SIZE, AT(prewarm_rate), "SIZE", NULL,
     "of remote logs read each second in the background (16M; no limit with --prewarm)"},
    {"open-stores", AG_OPTION_NUMBER, AT(open_stores), "N", NULL, "stores that stay open while nobody reads them (64)",
     1 << 20, .setting = "spark.history.retainedApplications"},
    {"live-replays", AG_OPTION_NUMBER, AT(live_replays), "N", NULL,
     "running applications that are followed at once (as many as open files allow)", 1 << 20},
    {"live-memory", AG_OPTION_SIZE, AT(live_memory), "SIZE", NULL, "memory for following running applications (512M)"},
    {"clean", AG_OPTION_FLAG, AT(retention.deletes), NULL, NULL, "delete expired logs, and keep their summaries"},
    {"clean-interval", AG_OPTION_DURATION, AT(retention.interval), "DURATION", "1d", "between the cleaner's passes",
     .setting = "spark.history.fs.cleaner.interval spark.history.fs.cleaner.interval.seconds"},
    RETENTION_ROWS,
    {0},
};
