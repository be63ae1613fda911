/* The listing's applications: by id, and as the ordered views that readers hold. Only the listing uses this. */
#pragma once

#include <pthread.h>

#include "base/map.h"
#include "catalog/listing/listed.h"

typedef struct ag_generation ag_generation;

typedef struct ag_views {
    pthread_mutex_t lock; /* Nobody waits or does I/O while holding this. */
    ag_map by_id;
    struct ag_views *kept; /* Each view holds the newest of these, which are published with it. It may be NULL. */
    ag_generation *oldest, *newest;
    /* These hold the changes since the last publication. Only the writer uses them. */
    AG_VEC(ag_listed_app *) changed;
    AG_VEC(void *) garbage;
    bool has_new_complete, has_new_reports;
    uint64_t departures;
} ag_views;

void ag_views_init(ag_views *views, ag_views *kept);
void ag_views_free(ag_views *views);

const ag_view *ag_views_hold(ag_views *views);
void ag_views_release(ag_views *views, const ag_view *view);
const ag_listed_app *ag_views_find(ag_views *views, ag_str app_id);

/* One writer at a time calls the rest. */

/* Puts one log in the place of another of the same application. Either may be NULL. */
void ag_views_replace(ag_views *views, const ag_listed_log *old, const ag_listed_log *new);
void ag_views_discard(ag_views *views, void *memory); /* It is freed once no reader can reach it. */
void ag_views_publish(ag_views *views, bool is_partial);
