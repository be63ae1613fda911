#include "server/mcp/tools.h"

#include <math.h>

#include "base/map.h"
#include "base/spelling.h"

ag_str ag_tool_argument(const ag_tool_input *input, const char *name)
{
    AG_EACH (entry, input->arguments)
        if (entry->value.len && ag_str_is(entry->key, name))
            return entry->value;
    return AG_NO_STR;
}

/* ---- adapting the routes' answers ---- */

static json_object *member(const json_object *object, const char *name)
{
    return json_object_object_get(object, name);
}

typedef struct {
    json_object **items;
    size_t count;
} json_items;

/* Anything but an array has none. */
static json_items items_of(const json_object *list)
{
    const struct array_list *array = json_object_get_array(list);
    return array ? (json_items){(json_object **)array->array, array->length} : (json_items){0};
}

static json_items list_in(const json_object *object, const char *name)
{
    return items_of(member(object, name));
}

static void add_argument(ag_tool_input *input, const char *name, json_object *value)
{
    AG_APPEND(input->arena, input->arguments,
              (ag_str_entry){ag_str_of(name), ag_arena_str(input->arena, ag_str_of(json_object_get_string(value)))});
}

/* Keeps the items of a list whose member has this text, or with `keeps` false those whose member has not. */
static void filter_list(json_object *object, const char *list, const char *name, ag_str text, bool keeps)
{
    json_object *kept = json_object_new_array();
    AG_EACH (item, list_in(object, list))
        if (ag_str_eq(ag_str_of(json_object_get_string(member(*item, name))), text) == keeps)
            json_object_array_add(kept, json_object_get(*item));
    json_object_object_add(object, list, kept);
}

/* `rootCause` has that group already. */
static bool adapt_diagnosis(json_object *diagnosis, ag_tool_input *input)
{
    if (!ag_tool_argument(input, "fields").ptr && member(diagnosis, "rootCause"))
        filter_list(diagnosis, "errorGroups", "role", AG_STR("cause"), false);
    return true;
}

/* A command that only wraps another query takes as long as that one, but runs no job. */
static bool find_query(json_object *page, ag_tool_input *input)
{
    json_items queries = list_in(page, "items");
    if (!queries.count)
        return ag_fail(input->err, AG_NOT_FOUND, "The run has no SQL query.");
    AG_EACH (query, queries)
        if (list_in(*query, "successJobIds").count + list_in(*query, "failedJobIds").count +
            list_in(*query, "runningJobIds").count)
            add_argument(input, "sqlExecutionId", member(*query, "id"));
    add_argument(input, "sqlExecutionId", member(queries.items[0], "id"));
    return true;
}

static int compare_own_times(const void *left, const void *right)
{
    const json_object *a = *(json_object *const *)left, *b = *(json_object *const *)right;
    int order = AG_COMPARE(json_object_get_double(member(b, "ownTime")), json_object_get_double(member(a, "ownTime")));
    return order ? order
                 : AG_COMPARE(json_object_get_int64(member(a, "nodeId")), json_object_get_int64(member(b, "nodeId")));
}

/* The costliest operators go first, since the list may be cut. So each must say where it stands in the plan. */
static bool adapt_plan(json_object *query, ag_tool_input *input)
{
    (void)input;
    ag_map nodes = {0};
    AG_EACH (node, list_in(query, "nodes")) {
        ag_map_put_id(&nodes, json_object_get_int64(member(*node, "nodeId")))->value = *node;
        json_object_object_add(*node, "inputNodeIds", json_object_new_array());
        json_object_object_add(*node, "ownTime",
                               json_object_new_int64(llround(json_object_get_double(member(*node, "ownTime")))));
    }
    AG_EACH (edge, list_in(query, "edges")) {
        json_object *parent = ag_map_get_id(&nodes, json_object_get_int64(member(*edge, "toId")));
        if (parent)
            json_object_array_add(member(parent, "inputNodeIds"), json_object_get(member(*edge, "fromId")));
    }
    ag_map_free(&nodes);
    if (list_in(query, "nodes").count)
        json_object_array_sort(member(query, "nodes"), compare_own_times);
    return true;
}

static bool find_stage(json_object *page, ag_tool_input *input)
{
    json_items stages = list_in(page, "items");
    if (!stages.count)
        return ag_fail(input->err, AG_NOT_FOUND, "The run has no stage.");
    json_object *longest = stages.items[0];
    add_argument(input, "stageId", member(longest, "stageId"));
    add_argument(input, "stageAttemptId", member(longest, "attemptId"));
    return true;
}

static bool find_last_attempt(json_object *attempts, ag_tool_input *input)
{
    json_object *last = NULL;
    AG_EACH (attempt, items_of(attempts))
        if (!last || json_object_get_int64(member(*attempt, "attemptId")) > json_object_get_int64(last))
            last = member(*attempt, "attemptId");
    add_argument(input, "stageAttemptId", last);
    return true;
}

static bool adapt_comparison(json_object *comparison, ag_tool_input *input)
{
    if (!ag_tool_argument(input, "fields").ptr)
        filter_list(comparison, "totals", "aboveNoise", AG_STR("true"), true);
    add_argument(input, "before", member(member(comparison, "before"), "id"));
    add_argument(input, "beforeAttempt", member(member(comparison, "before"), "attemptId"));
    return true;
}

static bool keep_named(json_object *schema, const char *list, ag_str name, ag_tool_input *input)
{
    ag_suggestion guess = {name};
    AG_EACH (item, list_in(schema, list))
        ag_suggestion_offer(&guess, ag_arena_str(input->arena, ag_json_member_text(*item, "name")));
    filter_list(schema, list, "name", ag_str_or(name, AG_STR("")), true);
    const char *hint = ag_suggestion_hint(&guess, "", input->arena);
    return !name.ptr || list_in(schema, list).count ||
           ag_fail(input->err, AG_NOT_FOUND, "None of the %s has that name%s", list, *hint ? hint : ".");
}

/* A map takes far fewer bytes than a list of records. */
static void describe_columns(json_object *table, ag_arena *arena)
{
    json_object *meanings = json_object_new_object();
    AG_EACH (column, list_in(table, "columns")) {
        ag_str text = ag_json_member_text(*column, "description");
        json_items values = list_in(*column, "values");
        AG_EACH (value, values)
            text = ag_arena_printf(arena, "%s%s%s", text.ptr, value == values.items ? ": " : "|",
                                   json_object_get_string(*value));
        json_object_object_add(meanings, json_object_get_string(member(*column, "name")),
                               json_object_new_string(text.ptr));
    }
    json_object_object_add(table, "columnMeanings", meanings);
}

/* All the columns would never fit, so it gives an overview, or else one table or question. */
static bool adapt_schema(json_object *schema, ag_tool_input *input)
{
    ag_str table = ag_tool_argument(input, "table"), question = ag_tool_argument(input, "question");
    if (table.ptr || question.ptr) {
        bool are_known = keep_named(schema, "tables", table, input) && keep_named(schema, "questions", question, input);
        AG_EACH (each, list_in(schema, "tables"))
            describe_columns(*each, input->arena);
        return are_known;
    }
    AG_EACH (each, list_in(schema, "tables")) {
        json_object_object_del(*each, "columns");
        json_object_object_del(*each, "description");
    }
    AG_EACH (each, list_in(schema, "questions")) {
        json_object_object_del(*each, "sql");
        json_object_object_del(*each, "title");
    }
    return true;
}

/* ---- the table ---- */

/* clang-format off */
#define RUN_PARAMS \
    {"application", AG_PARAM_TEXT, NULL, "The application's id", .is_required = true}, \
    {"attempt", AG_PARAM_TEXT, NULL, "Its attempt, if it has several; by default the newest"}
#define STAGE_PATH "stages/{stageId:number}/{stageAttemptId:number}"
#define PREDICTION "(cores executors duration coreTime cost)"
#define DIFFERENCE "(name before after)"
#define CHANGE "(quantity before after)"
#define COMPARED_PARTS \
    "(matched changed pairs(before(id status) after(id status title) changes" CHANGE " plan(summary) partitioning) " \
    "onlyBefore(total) onlyAfter(total))"

const ag_param *const ag_common_tool_params = AG_PARAMS(
    {"fields", AG_PARAM_CHOICES, NULL, "Show just these parts of `data`, in full, such as findings.figures"},
    {"maxBytes", AG_PARAM_COUNT, "7500", "The answer's size at most, from 2000 to 1000000"});

const ag_tool ag_tools[] = {
    {"find_runs", "Find runs",
     "Finds runs of Spark applications, newest first, with their outcomes. Use it to get an application's id.",
     .steps = {{"search", "limit=20"}},
     .passed = "*",
     .fields = "total unjudged partial "
               "runs(id attemptId name job team startTime duration usualDuration charge(cost) outcome cause topFinding)",
     .counted_list = "runs",
     .paging = "Page with `offset`.",
     .page = "/?text={text}&user={user}&job={job}&name={name}&table={table}&finding={finding}&outcome={outcome}",
     .needs_summaries = true},

    {"diagnose", "Diagnose a run",
     "Says why a run failed or was slow: its root cause with the evidence and the next step, other errors, and the "
     "costliest findings with the changes that would mend them. Start here.",
     AG_PARAMS(RUN_PARAMS),
     .steps = {{"diagnosis", .adapt = adapt_diagnosis}},
     .fields = "id attemptId name outcome confidence duration charge(coreHours cost) summary notes "
               "rootCause!(heading kind message errorClass userFrame place(label sqlExecutionId) explanation nextStep "
               "settings) errorGroups(role kind message) "
               "findings(kind statement wallTime callSite links(label) nextStep changes(setting current proposed))",
     .page = "diagnosis/"},

    {"query_plan", "Show a query's plan",
     "Gives the operators of one SQL query of a run, costliest first, with their rows, tables, keys and own time. "
     "Without an id it takes the longest query, and lists the next longest.",
     AG_PARAMS(RUN_PARAMS, {"sqlExecutionId", AG_PARAM_COUNT, NULL, "The query's id"}),
     .ids = {"sqlExecutionId"},
     .steps = {{"sql/summaries", "sortBy=duration&length=5", "longestQueries", "sqlExecutionId", .adapt = find_query},
               {"sql/{executionId:number}/detail", .adapt = adapt_plan}},
     .main_step = 1,
     .fields = "id status description errorMessage duration taskTime firstPlan(changes) "
               "longestQueries(total items(id duration)) "
               "nodes(nodeId nodeName inputNodeIds stageIds ownTime rowsOut bytes files spilledBytes table path "
               "joinType keys condition partitionFilters unpushedFilters partitions udfs)",
     .page = "SQL/execution/?id={sqlExecutionId}"},

    {"stage", "Show a stage",
     "Gives one stage of a run: its totals, where its time went, its errors, and the quantiles of its tasks, which "
     "show skew. Without an id it takes the longest stage, and lists the next longest.",
     AG_PARAMS(RUN_PARAMS,
               {"stageId", AG_PARAM_COUNT, NULL, "The stage's id"},
               {"stageAttemptId", AG_PARAM_COUNT, NULL, "Its attempt; by default the last"}),
     .ids = {"stageId", "stageAttemptId"},
     .steps = {{"stages/summaries", "sortBy=duration&length=4", "longestStages", "stageId", .adapt = find_stage},
               {"stages/{stageId:number}", "details=false", .finds = "stageAttemptId", .adapt = find_last_attempt},
               {STAGE_PATH "/profile"},
               {STAGE_PATH "/quantiles", "quantiles=0,0.5,0.9,1", "taskQuantiles", .may_be_absent = true}},
     .main_step = 2,
     .fields = "stageId attemptId attemptIds status userCallSite duration partitions tasks taskTime cpuTime gcTime "
               "inputBytes outputBytes shuffleReadBytes shuffleWriteBytes diskBytesSpilled error timeSplit "
               "taskErrors(count message) executors(executorId host taskTime tasks(succeeded failed)) "
               "taskQuantiles!(quantiles duration jvmGcTime diskBytesSpilled inputMetrics(bytesRead) "
               "shuffleReadMetrics(readBytes readRecords)) longestStages(total items(stageId duration))",
     .page = "stages/stage/?id={stageId}&attempt={stageAttemptId}"},

    {"compare", "Compare two runs",
     "Says what changed from an earlier run to this one: totals, arguments, settings, versions, queries and stages. "
     "By default the earlier run is the last good one of the same job.",
     AG_PARAMS(RUN_PARAMS),
     .steps = {{"compare", "after={application}&afterAttempt={attempt}&limit=10", .adapt = adapt_comparison}},
     .passed = "before beforeAttempt limit",
     .fields = "before(id attemptId outcome) after(id attemptId outcome cause) totals!" CHANGE " command" DIFFERENCE
               " versions" DIFFERENCE " settings" DIFFERENCE " queries" COMPARED_PARTS " stages" COMPARED_PARTS,
     .paging = "`limit` bounds the pairs.",
     .page = "compare/?before={before}&beforeAttempt={beforeAttempt}"},

    {"what_if", "Predict a run at another size",
     "Predicts a run's time and cost on another number of cores or executors, or with findings mended, by simulating "
     "its tasks. Without a size it gives the knee of the curve, and with a deadline the smallest size that meets it.",
     AG_PARAMS(RUN_PARAMS),
     .steps = {{"whatif"}},
     .passed = "*",
     .fields = "predictable reason cores executors executorCores duration durationLow durationHigh coreTime cost "
               "currency basis! knee" PREDICTION " cheapest" PREDICTION " forDeadline" PREDICTION
               " curve(cores duration cost) sizeSettings!",
     .page = "whatif/?deadline={deadline}"},

    {"tune", "Propose settings",
     "Proposes Spark settings for a job's next run, each with its reason, and predicts the time and cost with them.",
     AG_PARAMS(RUN_PARAMS),
     .steps = {{"tune"}},
     .passed = "goal deadline",
     .fields = "goal summary settings!(key current proposed reason) notes currency measured(cores duration cost) "
               "predicted(cores duration durationLow durationHigh coreTime cost)",
     .page = "whatif/?goal={goal}&deadline={deadline}"},

    {"fleet_news", "List the fleet's news",
     "Lists what changed across all runs in a span, by default the last week: jobs that began to fail, got slower or "
     "dearer, or stopped running; new errors; bad hosts. Each comes with the first run that shows it.",
     .steps = {{"news", "limit=30"}},
     .passed = "*",
     .fields = "from to runs summarised currency total items(kind job team host text error ongoing extraCost "
               "first(id attemptId) differences(before(id) settings" DIFFERENCE " changes" CHANGE "))",
     .counted_list = "items",
     .paging = "Or narrow it by `kind`, `job` or `team`.",
     .page = "/news/?from={from}&to={to}",
     .needs_summaries = true},

    {"sql", "Query all runs",
     "Runs one read-only SELECT, in SQLite's dialect, over all runs. The tables include runs, findings, errors, "
     "settings, tables, queries, stages, operators and hosts; sql_schema has their columns. Few rows fit an answer, "
     "so aggregate, and name only the columns that you need.",
     .steps = {{"query", "limit=1000", "rows", .max_items = 1000}},
     .passed = "sql timeout",
     .fields = "rows",
     .paging = "Page with LIMIT and OFFSET.",
     .page = "/query/?sql={sql}",
     .needs_summaries = true},

    {"sql_schema", "Describe the SQL tables",
     "Names the tables that sql can read, and standard questions. Given a table it gives its columns, and given a "
     "question its statement. A table that readsStores has rows only for the runs that a statement picks by run_id.",
     AG_PARAMS({"table", AG_PARAM_TEXT, NULL, "A table's name"},
               {"question", AG_PARAM_TEXT, NULL, "A question's name"}),
     .steps = {{"query/schema", .adapt = adapt_schema}},
     .fields = "tables(name description readsStores columnMeanings) questions",
     .page = "/query/"},
    {0},
};
/* clang-format on */

/* ---- parameters ---- */

const ag_route *ag_step_route(const ag_api *api, const ag_tool_step *step)
{
    const ag_route *found = NULL;
    for (const ag_route *const *group = api->routes; *group && !found; group++)
        for (const ag_route *route = *group; route->path && !found; route++)
            if (!strcmp(route->path, step->route))
                found = route;
    AG_ASSERT(found && found->method == AG_GET);
    return found;
}

static bool has_word(const char *words, const char *wanted)
{
    for (ag_str rest = ag_str_of(words), word; ag_str_split(&rest, ' ', &word);)
        if (ag_str_is(word, wanted) || ag_str_is(word, "*"))
            return true;
    return false;
}

ag_param_refs ag_passed_params(const ag_api *api, const ag_tool *tool, ag_arena *arena)
{
    ag_param_refs passed = {0};
    for (const ag_param *row = ag_step_route(api, &tool->steps[tool->main_step])->params; row && row->name; row++)
        if (has_word(tool->passed, row->name))
            AG_APPEND(arena, passed, row);
    return passed;
}

ag_param_refs ag_tool_params(const ag_api *api, const ag_tool *tool, ag_arena *arena)
{
    ag_param_refs all = {0}, passed = ag_passed_params(api, tool, arena);
    for (const ag_param *row = tool->params; row && row->name; row++)
        AG_APPEND(arena, all, row);
    AG_EACH (row, passed)
        AG_APPEND(arena, all, *row);
    for (const ag_param *row = ag_common_tool_params; row->name; row++)
        AG_APPEND(arena, all, row);
    return all;
}
