#include "server/monitoring/health.h"

#include "catalog/listing/listing.h"

#define DIRECTORY_HEALTH_FIELDS(X)                       \
    X(path, "path", str, AG_OPTIONAL)                    \
    X(is_up, "up", flag, 0)                              \
    X(last_good_scan, "lastGoodScan", date, AG_OPTIONAL) \
    X(problem_since, "problemSince", date, AG_OPTIONAL)  \
    X(problem, "problem", str, AG_OPTIONAL)
AG_DECLARE(directory_health, DIRECTORY_HEALTH_FIELDS);
AG_DEFINE(directory_health, NULL, DIRECTORY_HEALTH_FIELDS);

#define HEALTH_REPORT_FIELDS(X)   \
    X(status, "status", str, 0)   \
    X(is_ready, "ready", flag, 0) \
    X(directories, "logDirectories", directory_health_list, 0)
AG_DECLARE(health_report, HEALTH_REPORT_FIELDS);
AG_DEFINE(health_report, NULL, HEALTH_REPORT_FIELDS);

ag_health ag_health_of(ag_catalog *catalog, bool is_stopping, bool counts_summaries, ag_arena *arena)
{
    ag_listing *listing = ag_catalog_listing(catalog);
    const ag_view *view = ag_listing_view(listing);
    ag_health health = {view->is_partial ? "starting" : NULL, (int64_t)view->count, ag_catalog_roots(catalog, arena)};
    if (counts_summaries)
        health.summaries = ag_catalog_summary_progress(catalog, view);
    ag_listing_release(listing, view);
    if (is_stopping)
        health.why_not_ready = "stopping";
    return health;
}

static ag_directory_health directory_health(const ag_root_state *root, bool is_public)
{
    const char *problem = is_public ? root->problem : "It cannot be scanned; the server's log says why.";
    return (ag_directory_health){is_public ? ag_str_of(root->path) : AG_NO_STR, ag_root_is_up(root),
                                 root->last_good_scan ? root->last_good_scan : AG_NONE,
                                 root->problem ? root->problem_since : AG_NONE,
                                 root->problem ? ag_str_of(problem) : AG_NO_STR};
}

void ag_health_print(ag_health health, bool is_public, ag_arena *arena, ag_json *json)
{
    ag_health_report report = {AG_STR("ok"), !health.why_not_ready};
    AG_EACH (root, health.directories) {
        AG_APPEND(arena, report.directories, directory_health(root, is_public));
        if (root->problem)
            report.status = AG_STR("degraded");
    }
    report.status = ag_str_or(ag_str_of(health.why_not_ready), report.status);
    ag_value_print(&ag_health_report_type, &report, json);
}
