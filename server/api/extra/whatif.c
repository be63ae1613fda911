/* What a run cost, how it would go on another cluster, and which settings to use. */
#include "catalog/fleet/cost.h"
#include "catalog/fleet/forecast.h"
#include "insight/core/settings.h"
#include "insight/text/tuning_text.h"
#include "insight/whatif/run_cost.h"
#include "server/api/common.h"
#include "server/api/extra/history.h"

static bool show_cost(ag_request *request)
{
    int64_t limit;
    ag_kept_run kept = {0};
    const ag_listed_log *log = request->reader.store ? ag_listed_log_of(request) : ag_read_kept(request, &kept);
    if (!log || !ag_param_within(request, "limit", 0, AG_MAX_PAGE_LENGTH, &limit))
        return false;
    ag_app_reader app = ag_app_reader_of(request);
    ag_run_cost cost = request->reader.store ? ag_read_run_cost(&app, (size_t)limit) : kept.cost;
    ag_price_run_cost(&cost, ag_prices_of(log), &request->arena);
    cost.team = ag_team_of(log);
    return ag_reply_with(request, &cost);
}

static bool read_size(ag_request *request, const char *name, int64_t max, int64_t *value)
{
    *value = AG_NONE;
    return ag_param_number(request, name) == AG_NONE || ag_param_within(request, name, 1, max, value);
}

static bool read_deadline(ag_request *request, int64_t *deadline)
{
    const double max_millis = 0x1p50;
    ag_str text = ag_param_text(request, "deadline");
    bool has_unit = text.len && ag_is_letter(text.ptr[text.len - 1]);
    double millis = has_unit ? ag_parse_millis(text, 0) : ag_parse_amount(text, 0);
    *deadline = text.ptr ? (int64_t)fmin(millis, max_millis) : AG_NONE;
    return *deadline ||
           ag_fail(&request->err, AG_BAD_REQUEST,
                   "The parameter \"deadline\" must be a time above 0: milliseconds, or such as 90s, 30m or 2h.");
}

static bool read_kinds(ag_request *request, uint64_t *kinds)
{
    for (ag_str rest = ag_param_text(request, "mend"), name; ag_str_split(&rest, ',', &name);) {
        size_t kind = 0;
        while (kind < AG_FINDING_KINDS && !ag_str_is_nocase(name, ag_finding_kind_type.names[kind]))
            kind++;
        if (kind == AG_FINDING_KINDS)
            return ag_fail(&request->err, AG_BAD_REQUEST,
                           "The parameter \"mend\" takes kinds of finding, and \"%.*s\" is none.",
                           AG_FMT(ag_headline(name)));
        *kinds |= (uint64_t)1 << kind;
    }
    return true;
}

static bool begin(ag_request *request, ag_request_history *history, ag_forecast_subject *run)
{
    *run = (ag_forecast_subject){&history->history, ag_listed_log_of(request), ag_app_reader_of(request)};
    return run->log && ag_request_history_begin(history, request);
}

static bool show_whatif(ag_request *request)
{
    ag_whatif_question question = {0};
    ag_request_history history;
    ag_forecast_subject run;
    ag_whatif answer;
    if (!read_size(request, "cores", AG_MAX_CORES, &question.cores) ||
        !read_size(request, "executors", AG_MAX_EXECUTORS, &question.executors) ||
        !read_deadline(request, &question.deadline) || !read_kinds(request, &question.mended_kinds) ||
        !begin(request, &history, &run))
        return false;
    bool is_answered = ag_forecast(&run, &question, &answer, &request->err);
    return ag_request_history_end(&history) && is_answered && ag_reply_with(request, &answer);
}

static bool tune(ag_request *request, bool has_follow_ups, ag_tuning *tuning)
{
    ag_tuning_question question;
    ag_request_history history;
    ag_forecast_subject run;
    if (!read_deadline(request, &question.deadline) ||
        !ag_choose_goal(ag_param_number(request, "goal"), &question, &request->err) || !begin(request, &history, &run))
        return false;
    *tuning = ag_tune_run(&run, question);
    if (has_follow_ups)
        tuning->follow_ups = ag_find_follow_ups(&run, question);
    return ag_request_history_end(&history);
}

static bool show_tuning(ag_request *request)
{
    ag_tuning tuning;
    return tune(request, ag_param_flag(request, "followUps"), &tuning) && ag_reply_with(request, &tuning);
}

static bool show_tuning_text(ag_request *request)
{
    ag_tuning tuning;
    if (!tune(request, false, &tuning))
        return false;
    ag_print_tuning(&tuning, (ag_tuning_style)ag_param_number(request, "style"), &request->arena, &request->json.out);
    return true;
}

/* clang-format off */
#define DEADLINE_PARAM {"deadline", AG_PARAM_TEXT, NULL, "How long the run may take: milliseconds, or such as 30m"}
#define GOAL_PARAM {"goal", AG_PARAM_CHOICE, NULL, "What to gain; cost, unless there is a deadline", &ag_goal_type}
/* clang-format on */

const ag_route ag_whatif_routes[] = {
    {"cost", AG_SCOPE_STORE, AG_VIEWERS, show_cost, &ag_run_cost_type,
     "Resource hours and cost, and the share of each query, job and user",
     AG_PARAMS({"limit", AG_PARAM_COUNT, "100", "How many in each list, up to 10000"}), .defaults_to_newest = true,
     .serves_kept = true},
    {"whatif", AG_SCOPE_STORE, AG_VIEWERS, show_whatif, &ag_whatif_type,
     "The run's time and cost at another size, or without a size the whole curve",
     AG_PARAMS({"cores", AG_PARAM_COUNT, NULL, "Cores in all; with `executors`, those of each"},
               {"executors", AG_PARAM_COUNT, NULL, "How many executors"}, DEADLINE_PARAM,
               {"mend", AG_PARAM_TEXT, NULL, "Kinds of finding to take as mended, with commas between"}),
     .defaults_to_newest = true},
    {"tune", AG_SCOPE_STORE, AG_VIEWERS, show_tuning, &ag_tuning_type,
     "Settings for the next run, each with its reason, and the predicted time and cost",
     AG_PARAMS(
         GOAL_PARAM, DEADLINE_PARAM,
         {"followUps", AG_PARAM_FLAG, "false", "Also tell how the advice turned out, for this run and the one before"}),
     .defaults_to_newest = true},
    {"tune/text", AG_SCOPE_STORE, AG_VIEWERS, show_tuning_text, NULL,
     "The same as text, as --conf lines or as a properties file",
     AG_PARAMS(GOAL_PARAM, DEADLINE_PARAM,
               {"style", AG_PARAM_CHOICE, "text", "Which of the three", &ag_tuning_style_type}),
     .media_type = AG_TEXT_MEDIA_TYPE, .defaults_to_newest = true},
    {0},
};
