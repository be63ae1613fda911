/* What became of the logs: how an attempt's replay stands, how many are summarised, and which files could not be
 * listed. */
#include "server/core/access.h"
#include "server/core/route.h"

static bool answer_replay(ag_request *request)
{
    ag_replay_status status;
    if (!ag_catalog_replay_status(request->catalog, request->app_id, request->attempt_id,
                                  ag_param_flag(request, "start"), &request->arena, &status, &request->err))
        return false;
    ag_value_print(&ag_replay_status_type, &status, &request->json);
    return true;
}

static bool answer_unreadable(ag_request *request)
{
    ag_unreadable_log_list logs = ag_access_unreadable(request);
    ag_value_print(&ag_unreadable_log_list_type, &logs, &request->json);
    return true;
}

static bool answer_summaries(ag_request *request)
{
    ag_summary_progress progress = ag_catalog_summary_progress(request->catalog, ag_access_view(request));
    ag_value_print(&ag_summary_progress_type, &progress, &request->json);
    return true;
}

const ag_route ag_log_status_routes[] = {
    {"replay", AG_SCOPE_ATTEMPT, AG_VIEWERS, answer_replay, &ag_replay_status_type,
     "How far the replay is and what it had to skip, without waiting for it",
     AG_PARAMS({"start", AG_PARAM_FLAG, "true", "Whether to start the replay if the log has no store"})},
    {"summaries", AG_SCOPE_SERVER, AG_VIEWERS, answer_summaries, &ag_summary_progress_type,
     "How many of the attempts that have stopped growing are summarised, and how many could not be"},
    {"unreadable", AG_SCOPE_SERVER, AG_VIEWERS, answer_unreadable, &ag_unreadable_log_list_type,
     "The files that look like event logs but cannot be listed, and why"},
    {0},
};
