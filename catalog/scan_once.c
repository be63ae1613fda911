#include "catalog/scan_once.h"

#include <semaphore.h>

#include "catalog/config/resolve.h"
#include "catalog/listing/scanner.h"

static void on_caught_up(void *caught_up, ag_roots *roots)
{
    (void)roots;
    sem_post(caught_up);
}

ag_listing *ag_scan_once(const ag_catalog_options *options, ag_arena *arena, ag_error *err)
{
    ag_catalog_options *resolved = AG_ARENA_NEW(arena, ag_catalog_options, 1);
    if (!ag_catalog_options_resolve(options, arena, resolved, err))
        return NULL;
    ag_listing *listing = ag_listing_new(resolved);
    sem_t caught_up;
    sem_init(&caught_up, 0, 0);
    ag_scanner *scanner = ag_scanner_start(listing, (ag_scanner_hooks){on_caught_up, .context = &caught_up}, err);
    if (!scanner) {
        ag_listing_free(listing);
        return NULL;
    }
    while (sem_wait(&caught_up))
        continue;
    ag_root_states roots = ag_roots_read(ag_scanner_roots(scanner), arena);
    ag_scanner_free(scanner);
    sem_destroy(&caught_up);
    AG_EACH (root, roots)
        if (root->problem) {
            ag_fail(err, AG_IO, "%s", root->problem);
            ag_listing_free(listing);
            return NULL;
        }
    return listing;
}
