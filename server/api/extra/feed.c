/* Complete and abandoned attempts from an offset on, for programs that process each once. */
#include "catalog/feed/feed.h"
#include "catalog/listing/outcome.h"
#include "server/core/access.h"
#include "server/core/leases.h"
#include "server/core/route.h"

enum { MAX_PAGE_LENGTH = 10000 };

/* A log that has gone has no ACLs, so only a caller who may view everything sees its item. */
static void add_viewable(ag_request *request, ag_feed_item_list items, ag_feed_page *page)
{
    AG_EACH (item, items) {
        const ag_listed_log *log = ag_access_attempt(request, item->app_id, item->attempt_id);
        if (log) {
            item->run = AG_ARENA_NEW(&request->arena, ag_run, 1);
            *item->run = ag_run_of(ag_access_outcomes(request), log, &request->arena);
        }
        if (log || ag_access_sees_all(request))
            AG_APPEND(&request->arena, page->items, *item);
    }
}

/* A walk that a stop or an outage has cut short says nothing about the logs. It is the request's only lease. */
static bool has_walked(ag_request *request)
{
    const ag_error *ending = &request->extra_leases->lease.err;
    if (ending->code == AG_UNAVAILABLE)
        return ag_fail(&request->err, AG_UNAVAILABLE, "%s", ending->message);
    ag_root_states roots = ag_catalog_roots(request->catalog, &request->arena);
    AG_EACH (root, roots)
        if (root->is_in_outage)
            return ag_fail(
                &request->err, AG_UNAVAILABLE,
                "The feed has a log that is not listed, and a log directory cannot be scanned now: see /healthz");
    return true;
}

/* A reader moves its offset past the whole page, so an item that lacks its run now is lost to it for good. The page is
 * kept while the request waits for the walk, since a newer one could need another. */
static bool read_page(ag_request *request, ag_feed *feed, ag_feed_page *page)
{
    if (request->extra_leases) {
        *page = *(ag_feed_page *)request->kept;
    } else {
        int64_t limit = AG_MIN(ag_param_number(request, "limit"), MAX_PAGE_LENGTH);
        if (!ag_feed_read(feed, ag_param_text(request, "after"), limit, &request->arena, page, &request->err))
            return false;
        const ag_feed_item *unseen = ag_feed_find_unseen(feed, page);
        if (!unseen)
            return true;
        request->kept = memcpy(AG_ARENA_NEW(&request->arena, ag_feed_page, 1), page, sizeof *page);
        if (!ag_await_rescan(request, unseen->app_id))
            return false;
    }
    if (!has_walked(request))
        return false;
    ag_feed_note_walk(feed, page);
    return true;
}

static bool answer_feed(ag_request *request)
{
    ag_feed *feed = ag_catalog_feed(request->catalog);
    ag_feed_page page;
    if (!feed)
        return ag_fail(&request->err, AG_NOT_FOUND, "a single log has no feed");
    if (!read_page(request, feed, &page))
        return false;
    ag_feed_item_list items = page.items;
    page.items = (ag_feed_item_list){0};
    add_viewable(request, items, &page);
    ag_value_print(&ag_feed_page_type, &page, &request->json);
    return true;
}

const ag_route ag_feed_routes[] = {
    {"feed", AG_SCOPE_SERVER, AG_VIEWERS, answer_feed, &ag_feed_page_type,
     "Complete and abandoned attempts, in the order in which they were found",
     AG_PARAMS({"after", AG_PARAM_TEXT, NULL, "An offset from an earlier answer; without one, the feed from its start"},
               {"limit", AG_PARAM_COUNT, "1000", "How many at most; a page never has more than 10000"})},
    {0},
};
