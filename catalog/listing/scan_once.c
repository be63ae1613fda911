#include "catalog/listing/scan_once.h"

#include <semaphore.h>

#include "catalog/listing/scanner.h"

static void on_settled(void *settled, ag_roots *roots)
{
    (void)roots;
    sem_post(settled);
}

ag_listing *ag_scan_once(const ag_catalog_options *options, ag_arena *arena, ag_error *err)
{
    ag_catalog_options *resolved = AG_ARENA_NEW(arena, ag_catalog_options, 1);
    if (!ag_catalog_options_resolve(options, arena, resolved, err))
        return NULL;
    ag_listing *listing = ag_listing_new(resolved);
    sem_t settled;
    sem_init(&settled, 0, 0);
    ag_scanner *scanner = ag_scanner_start(listing, (ag_scanner_hooks){on_settled, .context = &settled}, err);
    if (!scanner) {
        ag_listing_free(listing);
        return NULL;
    }
    while (sem_wait(&settled))
        continue;
    ag_root_states roots = ag_roots_read(ag_scanner_roots(scanner), arena);
    ag_scanner_free(scanner);
    sem_destroy(&settled);
    AG_EACH (root, roots)
        if (root->problem) {
            ag_fail(err, AG_IO, "%s", root->problem);
            ag_listing_free(listing);
            return NULL;
        }
    return listing;
}
