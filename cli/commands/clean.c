#include <inttypes.h>

#include "base/log.h"
#include "catalog/retention/cleaner.h"
#include "catalog/scan_once.h"
#include "cli/command.h"
#include "cli/options/catalog.h"
#include "cli/output.h"
#include "insight/text/figures.h"

typedef struct {
    ag_catalog_options where;
    bool json;
} settings;

#define AT(member) offsetof(settings, member)

static const ag_option rows[] = {
    {"delete", AG_OPTION_FLAG, AT(where.retention.deletes), NULL, NULL,
     "delete the logs; without this they are only listed"},
    {"json", AG_OPTION_FLAG, AT(json), NULL, NULL, "print a line of JSON for each log"},
    {0},
};

typedef struct {
    bool as_json;
    int64_t counts[AG_CLEANING_FAILED + 1], bytes;
} tally;

static void report(void *context, const ag_cleaned_log *log)
{
    tally *all = context;
    all->counts[log->state]++;
    all->bytes += log->state == AG_CLEANING_DUE || log->state == AG_CLEANING_DELETED ? log->size : 0;
    if (all->as_json)
        ag_print_json(&ag_cleaned_log_type, log, true);
    else
        ag_print_line("%-7s  %.*s: %.*s", ag_cleaning_type.names[log->state], AG_FMT(log->path), AG_FMT(log->reason));
}

static bool clean_listed(ag_listing *listing, tally *all, ag_error *err)
{
    const ag_catalog_options *options = ag_listing_options(listing);
    ag_store_dir dir;
    ag_store_dir_init(&dir, options->store_directory, options->quota);
    bool is_done =
        (!options->retention.deletes || (ag_store_dir_make_directories(&dir, err) && ag_store_start_threads(err))) &&
        ag_clean(listing, &dir, report, all, err);
    if (err->code == AG_CONFLICT)
        ag_fail(err, AG_CONFLICT, "another cleaner is at work on these logs");
    ag_store_dir_free(&dir);
    return is_done;
}

static bool clean(void *given, ag_words directories, ag_error *err)
{
    settings *options = given;
    options->where.log_directories = (ag_paths){directories.items, directories.count};
    bool deletes = options->where.retention.deletes;
    options->where.dry_run = !deletes;
    ag_log_set_level(AG_WARNING);
    ag_arena arena = {0};
    tally all = {options->json};
    ag_listing *listing = ag_scan_once(&options->where, &arena, err);
    bool is_done = listing && clean_listed(listing, &all, err);
    int64_t count = all.counts[deletes ? AG_CLEANING_DELETED : AG_CLEANING_DUE],
            failed = all.counts[AG_CLEANING_FAILED];
    if (is_done && !options->json)
        ag_print_line("%s %" PRId64 " log%s, of %s.%s", deletes ? "Deleted" : "With --delete, this would delete", count,
                      count == 1 ? "" : "s", ag_figure_text(&arena, (double)all.bytes, AG_UNIT_BYTES),
                      deletes && count ? " Their summaries are kept." : "");
    ag_listing_free(listing);
    ag_arena_free(&arena);
    return is_done && (!failed || ag_fail(err, AG_IO, "%" PRId64 " of the expired logs could not be deleted", failed));
}

const ag_command ag_clean_command = {
    .name = "clean",
    .operands = "DIR...",
    .summary =
        "Lists the event logs that are too old or too many, and with --delete deletes them.\n\n"
        "A run's summary, diagnosis and costs are kept in the data directory first, so give the server's --data.",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .takes_log_directories = true,
    .settings_size = sizeof(settings),
    .groups = {{rows}, {ag_retention_option_rows, AT(where)}, {ag_catalog_option_rows, AT(where)}},
    .run = clean,
};
