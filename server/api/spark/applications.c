/* Spark's listing: the applications, one of them, and one attempt. */
#include "base/clock.h"
#include "catalog/listing/log_sources.h"
#include "server/core/access.h"
#include "server/core/route.h"

#define STATUS_VALUES(X) X(COMPLETED, "COMPLETED") X(RUNNING, "RUNNING")
AG_DECLARE_ENUM(application_status, STATUS_VALUES);
AG_DEFINE_ENUM(application_status, "ApplicationStatus", STATUS_VALUES);

typedef struct {
    uint32_t statuses;
    int64_t min_start, max_start, min_end, max_end;
    bool is_open_ended;
} filter;

static int64_t end_time_of(const ag_listed_log *log)
{
    return ag_log_is_complete(log) ? log->summary.end_time : -1;
}

static bool is_from_4_2_on(ag_str version)
{
    ag_str major, minor;
    int64_t first, second;
    return ag_str_split(&version, '.', &major) && ag_str_split(&version, '.', &minor) && ag_str_to_i64(major, &first) &&
           ag_str_to_i64(minor, &second) && (first > 4 || (first == 4 && second >= 2));
}

static ag_attempt_info attempt_info(const ag_listed_log *log)
{
    int64_t start = log->head.start_time, end = end_time_of(log);
    bool has_source = !log->head.is_databricks_version && is_from_4_2_on(log->head.spark_version);
    const ag_log_source *source = has_source ? ag_log_source_of(log->path.ptr) : NULL;
    return (ag_attempt_info){.attempt_id = log->head.attempt_id,
                             .start_time = start,
                             .end_time = end,
                             .last_updated = log->modified,
                             .duration = ag_log_is_complete(log) ? end - start : 0,
                             .user = log->head.user,
                             .completed = ag_log_is_complete(log),
                             /* Spark does not read the event in which Databricks gives the version. */
                             .spark_version = log->head.is_databricks_version ? AG_STR("") : log->head.spark_version,
                             .source_name = ag_str_of(source ? source->name : NULL),
                             .source_path = ag_str_of(source ? source->location : NULL),
                             .start_epoch = start,
                             .end_epoch = end,
                             .last_updated_epoch = log->modified};
}

static void print_application(ag_request *request, const ag_listed_app *app, ag_arena *scratch)
{
    ag_application_info info = {app->id, app->logs[0]->head.name};
    for (size_t i = 0; i < app->attempt_count; i++)
        AG_APPEND(scratch, info.attempts, attempt_info(app->logs[i]));
    ag_value_print(&ag_application_info_type, &info, &request->json);
}

/* An application passes, with all its attempts, if any of them lies in the range. */
static bool passes(const filter *wanted, const ag_listed_app *app)
{
    bool is_running = !ag_log_is_complete(app->logs[0]);
    if (wanted->statuses && !(wanted->statuses & 1U << (is_running ? RUNNING : COMPLETED)))
        return false;
    for (size_t i = 0; i < app->attempt_count; i++) {
        int64_t start = app->logs[i]->head.start_time, end = end_time_of(app->logs[i]);
        if (start >= wanted->min_start && start <= wanted->max_start &&
            (is_running ? wanted->is_open_ended : end >= wanted->min_end && end <= wanted->max_end))
            return true;
    }
    return false;
}

static bool answer_applications(ag_request *request)
{
    filter wanted = {ag_param_set(request, "status"), ag_param_number(request, "minDate"),
                     ag_param_number(request, "maxDate"), ag_param_number(request, "minEndDate"),
                     ag_param_number(request, "maxEndDate")};
    wanted.is_open_ended = wanted.max_end > ag_now();
    int64_t left = ag_or(ag_param_number(request, "limit"), INT64_MAX);
    const ag_view *view = ag_access_view(request);
    ag_arena scratch = {0};
    ag_json_begin_array(&request->json);
    for (size_t i = 0; i < view->count && left > 0; i++) {
        if (!passes(&wanted, view->items[i]))
            continue;
        print_application(request, view->items[i], &scratch);
        ag_arena_reset(&scratch);
        left = ag_reply_flush(request) ? left - 1 : 0;
    }
    ag_json_end_array(&request->json);
    ag_arena_free(&scratch);
    return true;
}

static bool answer_application(ag_request *request)
{
    const ag_listed_app *app = ag_access_app(request, request->app_id);
    if (app)
        print_application(request, app, &request->arena);
    return app || ag_fail(&request->err, AG_NOT_FOUND, "unknown app: %.*s", AG_FMT(request->app_id));
}

static bool answer_attempt(ag_request *request)
{
    const ag_listed_log *log = ag_access_attempt(request, request->app_id, request->attempt_id);
    if (log) {
        ag_attempt_info info = attempt_info(log);
        ag_value_print(&ag_attempt_info_type, &info, &request->json);
    }
    return log || ag_fail(&request->err, AG_NOT_FOUND, "unknown app %.*s, attempt %.*s", AG_FMT(request->app_id),
                          AG_FMT(request->attempt_id));
}

const ag_route ag_application_routes[] = {
    {"applications", AG_SCOPE_SERVER, AG_VIEWERS, answer_applications, &ag_application_info_list_type,
     "The applications, by end time descending, with running ones last",
     AG_PARAMS({"status", AG_PARAM_CHOICES, NULL, "Of the newest attempt", &ag_application_status_type},
               {"minDate", AG_PARAM_DATE, "2010-01-01", "The earliest start"},
               {"maxDate", AG_PARAM_DATE, "3000-01-01", "The latest start"},
               {"minEndDate", AG_PARAM_DATE, "2010-01-01", "The earliest end"},
               {"maxEndDate", AG_PARAM_DATE, "3000-01-01", "The latest end; one in the past leaves out running ones"},
               {"limit", AG_PARAM_INTEGER, NULL, "How many at most"}),
     .is_sparks = true},
    {"applications/{appId}", AG_SCOPE_SERVER, AG_VIEWERS, answer_application, &ag_application_info_type,
     "One application, with its newest attempt first", .is_sparks = true},
    {"applications/{appId}/{attemptId}", AG_SCOPE_SERVER, AG_VIEWERS, answer_attempt, &ag_attempt_info_type,
     "One attempt", .is_sparks = true},
    {0},
};
