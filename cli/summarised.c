#include "cli/summarised.h"

#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "catalog/open/prewarm.h"
#include "catalog/scan_once.h"

/* The bar is redrawn in place, and erased at the end. A warning overwrites it, as the cursor is at its start. */
static void show_progress(void *last_drawn, size_t done, size_t total)
{
    enum { REDRAW_MILLIS = 100 };
    static const char full[] = "##############################";
    int width = (int)strlen(full);
    if (done < total && ag_monotonic() - *(int64_t *)last_drawn < REDRAW_MILLIS)
        return;
    *(int64_t *)last_drawn = ag_monotonic();
    if (done < total)
        fprintf(stderr, "Summarising [%-*.*s] %zu of %zu\r", width, (int)(done * (size_t)width / total), full, done,
                total);
    else
        fputs("\033[K", stderr);
}

ag_listing *ag_summarised_listing(ag_catalog_options *where, ag_words directories, ag_arena *arena, ag_error *err)
{
    where->log_directories = (ag_paths){directories.items, directories.count};
    ag_log_set_level(AG_WARNING);
    ag_listing *listing = ag_scan_once(where, arena, err);
    if (listing && ag_summarise_all(listing, isatty(STDERR_FILENO) ? show_progress : NULL, &(int64_t){0}, err))
        return listing;
    ag_listing_free(listing);
    return NULL;
}
