/* The route table: the rows of every resource's file, in the order in which the OpenAPI document shows them. */
#include "server/api/common.h"

/* clang-format off */
#define GROUPS(X) \
    X(ag_version_routes) \
    X(ag_application_routes) \
    X(ag_search_routes) \
    X(ag_feed_routes) \
    X(ag_compare_routes) \
    X(ag_fleet_routes) \
    X(ag_query_routes) \
    X(ag_news_routes) \
    X(ag_log_status_routes) \
    X(ag_job_routes) \
    X(ag_stage_routes) \
    X(ag_task_routes) \
    X(ag_task_table_routes) \
    X(ag_executor_routes) \
    X(ag_storage_routes) \
    X(ag_environment_routes) \
    X(ag_dstream_routes) \
    X(ag_sql_routes) \
    X(ag_sql_table_routes) \
    X(ag_detail_routes) \
    X(ag_cluster_routes) \
    X(ag_overview_routes) \
    X(ag_diagnosis_routes) \
    X(ag_whatif_routes) \
    X(ag_plan_routes) \
    X(ag_summary_routes) \
    X(ag_task_query_routes) \
    X(ag_series_routes) \
    X(ag_dot_routes) \
    X(ag_session_routes) \
    X(ag_streaming_routes) \
    X(ag_download_routes) \
    X(ag_action_routes) \
    X(ag_savepoint_routes) \
    X(ag_openapi_routes)
/* clang-format on */

#define AS_DECLARATION(rows) extern const ag_route rows[];
GROUPS(AS_DECLARATION)

#define AS_ITEM(rows) rows,
const ag_route *const ag_route_groups[] = {GROUPS(AS_ITEM) NULL};
