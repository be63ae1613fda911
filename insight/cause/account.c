#include "insight/cause/account.h"

#include <inttypes.h>

#include "insight/cause/detail.h"
#include "insight/cause/groups.h"
#include "insight/cause/hints.h"
#include "insight/cause/suspects.h"
#include "insight/cause/words.h"
#include "insight/core/statement.h"
#include "insight/core/walk.h"

typedef struct {
    ag_clues *clues;
    ag_arena *arena;
    const ag_judgement *judgement;
    ag_sighting seen, work; /* the root cause, and where it did harm; both located */
    ag_root_cause cause;
} account;

#define SAY(a, ...) ag_add_sentence((a)->arena, &(a)->cause.explanation, __VA_ARGS__)

/* Follows one task index through its attempts. Returns whether they all failed on the executor of the last. */
static bool count_attempts(account *a)
{
    size_t row;
    ag_key stage = AG_KEY(a->seen.stage, a->seen.attempt);
    ag_walk *walk = ag_walk_begin(a->clues->app, stage);
    if (ag_walk_to_task(walk, a->seen.task, &row)) {
        a->cause.task_index = AG_CELL(walk, index, row);
        a->cause.task_failures = 0;
        a->seen.time = ag_walk_number(walk, AG_END_TIME, row);
        if (!a->seen.executor)
            a->seen.executor = ag_suspect_named(a->clues, ag_walk_text(walk, AG_TEXT_COLUMN(executor), row),
                                                ag_walk_text(walk, AG_TEXT_COLUMN(host), row));
    }
    ag_walk_end(walk);
    bool is_one_executor = true;
    for (walk = ag_walk_begin(a->clues->app, stage); a->cause.task_index != AG_NONE && ag_walk_next(walk);)
        for (row = 0; row < walk->block.rows; row++)
            if (AG_CELL(walk, index, row) == a->cause.task_index && AG_CELL(walk, status, row) == AG_TASK_FAILED &&
                AG_CELL(walk, id, row) <= a->seen.task) {
                a->cause.task_failures++;
                is_one_executor &= ag_str_eq(ag_walk_text(walk, AG_TEXT_COLUMN(executor), row), a->seen.executor->id);
            }
    ag_walk_end(walk);
    return is_one_executor;
}

static void tell_task(account *a)
{
    if (a->seen.task == AG_NONE || a->seen.witness == AG_WITNESS_EXECUTOR)
        return;
    bool is_one_executor = count_attempts(a);
    if (a->cause.task_index == AG_NONE)
        return;
    ag_str where = a->judgement->kind == AG_ERROR_FETCH
                       ? AG_STR("") /* the executor is the block's, not the task's */
                       : ag_arena_printf(a->arena, " on %s", ag_executor_named(a->arena, a->seen.executor->id));
    ag_str task = ag_arena_printf(a->arena, "task index %" PRId64 " of stage %" PRId64 ".%" PRId64, a->cause.task_index,
                                  a->seen.stage, a->seen.attempt);
    if (a->cause.task_failures < 2)
        SAY(a, "%s failed%s, as task %" PRId64 ".", task.ptr, where.ptr, a->seen.task);
    else
        SAY(a, "%s failed %" PRId64 " times%s, last as task %" PRId64 "%s.", task.ptr, a->cause.task_failures,
            is_one_executor ? where.ptr : "", a->seen.task, is_one_executor ? "" : where.ptr);
}

static void tell_losses(account *a, const ag_group *group)
{
    enum { MAX_NAMED = 4 };
    ag_suspects lost = group->losses;
    size_t first = lost.count > MAX_NAMED ? lost.count - MAX_NAMED : 0;
    ag_str story = AG_STR("");
    bool is_one_reason = true;
    for (size_t i = first; i < lost.count; i++) {
        const ag_suspect *executor = lost.items[i];
        int64_t task = executor->loss.task;
        story = ag_arena_printf(a->arena, "%s%sexecutor %.*s%s%s", story.ptr, i > first ? ", then " : "",
                                AG_FMT(executor->id), i > first ? "" : " was lost",
                                task == AG_NONE ? "" : ag_arena_printf(a->arena, " (task %" PRId64 ")", task).ptr);
        is_one_reason &= ag_str_eq(executor->reason, lost.items[first]->reason);
    }
    ag_str reason = ag_str_first_line(lost.items[lost.count - 1]->reason);
    const char *who = lost.count == 1 ? "" : !is_one_reason ? "the last " : lost.count == 2 ? "both " : "all ";
    if (first)
        SAY(a, "%s were lost in this way, within %s.", ag_counted(a->arena, (int64_t)lost.count, "executor"),
            ag_elapsed(a->arena, lost.items[lost.count - 1]->loss.time - lost.items[0]->loss.time));
    SAY(a, "%s%s, %swith \"%.*s\".", first ? "In the end " : "", story.ptr, who, AG_FMT(ag_headline(reason)));
}

static const char *work_named(const account *a)
{
    ag_error_place place = ag_place_of(a->clues, &a->work);
    const ag_origin_links *origin = &place.origin;
    const ag_operation_link *operation = origin->connect ? origin->connect : origin->thrift;
    ag_str_list parts = {0};
#define ADD(...) AG_APPEND(a->arena, parts, ag_arena_printf(a->arena, __VA_ARGS__))
    if (a->work.stage != AG_NONE)
        ADD("stage %" PRId64 ".%" PRId64, a->work.stage, a->work.attempt);
    if (a->work.job != AG_NONE)
        ADD("job %" PRId64, a->work.job);
    ag_execution query;
    bool is_nested = a->work.sql != AG_NONE &&
                     ag_read(a->clues->app->reader, AG_EXECUTIONS, AG_KEY(a->work.sql), &query) &&
                     query.root_id != query.id;
    if (is_nested)
        ADD("SQL execution %" PRId64 " (under %" PRId64 ")", query.id, query.root_id);
    else if (a->work.sql != AG_NONE)
        ADD("SQL execution %" PRId64, a->work.sql);
    if (operation)
        ADD("%s operation %.*s", origin->connect ? "Connect" : "Thrift", AG_FMT(operation->operation_id));
    if (origin->batch)
        ADD("batch %" PRId64 " of streaming run %.*s", origin->batch->batch_id, AG_FMT(place.link.run_id));
    else if (place.link.run_id.ptr)
        ADD("streaming run %.*s", AG_FMT(place.link.run_id));
#undef ADD
    return parts.count ? ag_joined(a->arena, parts) : NULL;
}

static void tell_harm(account *a)
{
    const ag_id_sample *unfinished = &a->clues->unfinished_jobs;
    const char *work = work_named(a);
    if (a->judgement->has_failure && work)
        SAY(a, a->cause.explanation.count ? "As a result, %s failed." : "%s failed.", work);
    else if (a->judgement->failure.group && work)
        SAY(a, "That was in %s.", work);
    else if (unfinished->count)
        SAY(a, "%s %s running at the end.", ag_named_ids(a->arena, *unfinished, "job"),
            unfinished->count == 1 ? "was" : "were");
    else if (!a->clues->was_interrupted)
        SAY(a, "No job was running at the end.");
}

static void tell_spread(account *a)
{
    const ag_group *group = a->judgement->group;
    const ag_error_group *counts = &group->counts;
    if (group->likeness != AG_SAME_PATTERN || group->losses.count ||
        counts->tasks.count <= AG_MAX(a->cause.task_failures, 1))
        return;
    bool is_all = counts->tasks.count == a->clues->tasks.failed;
    SAY(a, "%s%s, in %s, are of this one kind.",
        !is_all                    ? ""
        : counts->tasks.count == 2 ? "The "
                                   : "All ",
        ag_counted(a->arena, counts->tasks.count, "failed task attempt"),
        ag_named_ids(a->arena, counts->stages, "stage"));
    if (group->first.stage != a->seen.stage && group->first.stage != AG_NONE && group->first.time < a->seen.time &&
        (counts->jobs.count < 2 || a->judgement->is_fatal))
        SAY(a, "The first, in stage %" PRId64 ", came %s earlier and was not fatal.", group->first.stage,
            ag_elapsed(a->arena, a->seen.time - group->first.time));
}

static void tell_cancels(account *a, ag_id_sample jobs, const char *why)
{
    if (jobs.count)
        SAY(a, "%s %s only cancelled, %s.", ag_named_ids(a->arena, jobs, "job"), jobs.count == 1 ? "was" : "were", why);
}

static void tell_symptom(account *a, const ag_group *group)
{
    const ag_error_group *counts = &group->counts;
    if (group->kind == AG_ERROR_CANCELLED_AFTER_FAILURE) {
        tell_cancels(a, counts->jobs, "because the query had failed");
    } else if (group->losses.count) {
        SAY(a, "The loss of %s after it is a symptom.", ag_counted(a->arena, counts->lost_executors, "executor"));
    } else if (counts->tasks.count) {
        ag_sighting seen = group->first;
        ag_locate(a->clues, &seen);
        ag_str name = ag_exception_name(ag_detail_of(a->clues, group->kind, NULL, &seen).message);
        bool is_one = counts->tasks.count == 1;
        SAY(a, "The %s%s of %s, with %.*s, %s of the loss.",
            group->kind == AG_ERROR_FETCH ? "fetch failure" : "failure", is_one ? "" : "s",
            ag_named_ids(a->arena, counts->tasks, "task"), AG_FMT(name), is_one ? "is a symptom" : "are symptoms");
    }
}

static void tell_symptoms(account *a)
{
    enum { MAX_TOLD = 3 };
    int told = 0;
    AG_EACH (group, a->clues->groups)
        if ((*group)->cause && ag_first_cause(*group) == a->judgement->group && told++ < MAX_TOLD)
            tell_symptom(a, *group);
    AG_EACH (group, a->clues->groups)
        if ((*group)->kind == AG_ERROR_SHUTDOWN && a->judgement->is_fatal)
            tell_cancels(a, (*group)->counts.jobs, "by the shutdown");
}

static bool awaits_retry(const account *a)
{
    ag_reader *reader = a->clues->app->reader;
    ag_stage stage;
    return !a->judgement->has_failure && a->work.stage != AG_NONE &&
           ag_read(reader, AG_STAGES, AG_KEY(a->work.stage, a->work.attempt), &stage) &&
           stage.status == AG_STAGE_FAILED && a->judgement->failure.group->kind == AG_ERROR_FETCH &&
           !ag_read(reader, AG_STAGES, AG_KEY(a->work.stage, a->work.attempt + 1), &stage);
}

static void tell_aftermath(account *a)
{
    const ag_judgement *judgement = a->judgement;
    const ag_run_summary *summary = &a->clues->meta->summary;
    int64_t since = judgement->has_failure ? judgement->failure.time : a->seen.time;
    int64_t wait = ag_or(summary->end_time, summary->last_event_time) - since;
    const char *later = ag_elapsed(a->arena, wait), *jobs = ag_counted(a->arena, judgement->later_jobs, "job");
    if (a->clues->serves_clients && judgement->has_failure)
        SAY(a, "The failure was a client's, and the server went on.");
    else if (judgement->is_fatal && summary->end_time == AG_NONE)
        SAY(a, "The log stops %s after the error, with no end event.", later);
    else if (judgement->is_fatal)
        SAY(a, "The context shut down %s after the %s%s.", later,
            judgement->has_failure                   ? "failure"
            : a->seen.witness == AG_WITNESS_EXECUTOR ? "loss"
                                                     : "error",
            awaits_retry(a) ? ", before any retry of the stage" : "");
    else if (judgement->later_jobs)
        SAY(a, "The application went on, and started %s after it.", jobs);
    else if (summary->end_time != AG_NONE)
        SAY(a, "Other work succeeded after it, but no job was started, and the application ended %s later.", later);

    if (judgement->is_inferred && judgement->later_jobs)
        SAY(a, "%s started in between, so only its timing ties this error to the end.", jobs);
    else if (judgement->is_inferred && !judgement->has_failure)
        SAY(a, "No job failed of it, so only its timing ties this error to the end.");
    else if (judgement->verdict == AG_VERDICT_FAILED && wait > AG_LINKED_MILLIS && !ag_or(summary->exit_code, 0))
        SAY(a, "After so long, the program may have caught the error.");
}

static void tell_meaning(account *a)
{
    ag_error_kind kind = a->judgement->kind;
    int64_t exit_code = ag_or(a->clues->meta->summary.exit_code, 0);
    const ag_driver_exit *known = ag_driver_exit_of(exit_code);
    if (exit_code)
        SAY(a, "The driver exited with code %" PRId64 "%s%s.", exit_code, known ? ": " : "",
            known ? known->meaning : "");
    if (!a->cause.is_explained) {
        const char *hint = ag_memory_hint(a->clues, a->judgement->group);
        bool rules_out = kind == AG_ERROR_LOST || kind == AG_ERROR_HEARTBEAT;
        if (hint)
            SAY(a, "The log does not say why, but it points to memory: %s.", hint);
        else
            SAY(a, "The log does not say why%s.", rules_out ? ", and nothing in it points to memory" : "");
    }
    if (ag_error_kinds[kind].meaning && !(kind == AG_ERROR_EXIT_CODE && known))
        SAY(a, "%s", ag_error_kinds[kind].meaning);
}

static ag_str message_without_error(const account *a)
{
    int64_t exit_code = ag_or(a->clues->meta->summary.exit_code, 0);
    if (a->judgement->kind == AG_ERROR_LOG_STOPS)
        return AG_STR("the log has no end event");
    return exit_code ? ag_arena_printf(a->arena, "the driver exited with code %" PRId64, exit_code)
                     : AG_STR("the context shut down while work was running, with no error before it");
}

/* The error is shown where it did harm, which for a loss may be long after it. */
static void add_detail(account *a)
{
    const ag_judgement *judgement = a->judgement;
    a->cause.error = ag_detail_of(a->clues, judgement->kind, judgement->group, &a->seen);
    if (a->seen.witness == AG_WITNESS_NONE)
        a->cause.error.message = message_without_error(a);
    ag_sighting place = a->work;
    place.executor = a->seen.executor;
    place.task = a->seen.stage == place.stage && a->seen.attempt == place.attempt ? a->seen.task : AG_NONE;
    a->cause.error.place = ag_place_of(a->clues, &place);
    ag_initiator origin = ag_initiator_of(a->clues->app->reader, &place.origin);
    a->cause.user = origin.user;
    a->cause.sql_text = origin.sql_text;
}

static ag_str heading_of(const ag_judgement *judgement)
{
    if (!judgement->is_fatal)
        return AG_STR("Latest failure");
    if (!judgement->failure.group && ag_kind_is(judgement->kind, AG_UNEXPLAINED))
        return AG_STR("Cause unknown");
    return judgement->is_inferred ? AG_STR("Likely root cause") : AG_STR("Root cause");
}

ag_root_cause ag_tell_cause(ag_clues *clues, const ag_judgement *judgement)
{
    account a = {clues, clues->arena, judgement, judgement->seen, judgement->failure.seen};
    a.cause = (ag_root_cause){heading_of(judgement),  judgement->is_fatal,
                              judgement->is_inferred, !ag_kind_is(judgement->kind, AG_UNEXPLAINED),
                              .task_index = AG_NONE,  .task_failures = AG_NONE};
    ag_locate(clues, &a.seen);
    ag_locate(clues, &a.work);
    bool has_error = judgement->failure.group;
    if (has_error && judgement->group->losses.count)
        tell_losses(&a, judgement->group);
    tell_task(&a);
    tell_harm(&a);
    if (has_error) {
        tell_spread(&a);
        tell_symptoms(&a);
        tell_aftermath(&a);
    }
    tell_meaning(&a);
    add_detail(&a);
    a.cause.time = a.seen.time;
    return a.cause;
}
