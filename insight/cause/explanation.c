#include "insight/cause/explanation.h"

#include <inttypes.h>

#include "insight/cause/detail.h"
#include "insight/cause/executors.h"
#include "insight/cause/groups.h"
#include "insight/cause/memory_hint.h"
#include "insight/core/call_site.h"
#include "insight/core/statement.h"
#include "insight/core/walk.h"
#include "insight/text/phrases.h"

typedef struct {
    ag_run_errors *errors;
    ag_arena *arena;
    const ag_judgement *judgement;
    ag_occurrence seen, work; /* These are the root cause and the work that it failed. */
    ag_root_cause cause;
} explainer;

#define ADD_SENTENCE(self, ...) ag_add_sentence((self)->arena, &(self)->cause.explanation, __VA_ARGS__)

/* Follows one task index through its attempts. Returns whether they all failed on the executor of the last. */
static bool count_attempts(explainer *self)
{
    size_t row;
    ag_key stage = AG_KEY(self->seen.stage, self->seen.attempt);
    ag_walk *walk = ag_walk_begin(self->errors->app, stage);
    if (ag_walk_to_task(walk, self->seen.task, &row)) {
        self->cause.task_index = AG_CELL(walk, index, row);
        self->cause.task_failures = 0;
        self->seen.time = ag_walk_number(walk, AG_END_TIME, row);
        if (!self->seen.executor)
            self->seen.executor = ag_find_executor(self->errors, ag_walk_text(walk, AG_TEXT_COLUMN(executor), row),
                                                   ag_walk_text(walk, AG_TEXT_COLUMN(host), row));
    }
    ag_walk_end(walk);
    bool is_one_executor = true;
    for (walk = ag_walk_begin(self->errors->app, stage); self->cause.task_index != AG_NONE && ag_walk_next(walk);)
        for (row = 0; row < walk->block.rows; row++)
            if (AG_CELL(walk, index, row) == self->cause.task_index && AG_CELL(walk, status, row) == AG_TASK_FAILED &&
                AG_CELL(walk, id, row) <= self->seen.task) {
                self->cause.task_failures++;
                is_one_executor &=
                    ag_str_eq(ag_walk_text(walk, AG_TEXT_COLUMN(executor), row), self->seen.executor->id);
            }
    ag_walk_end(walk);
    return is_one_executor;
}

static void explain_task(explainer *self)
{
    if (self->seen.task == AG_NONE || self->seen.source == AG_SOURCE_EXECUTOR)
        return;
    bool is_one_executor = count_attempts(self);
    if (self->cause.task_index == AG_NONE)
        return;
    ag_str where = self->judgement->kind == AG_ERROR_FETCH
                       ? AG_STR("") /* The executor is the block's, not the task's. */
                       : ag_arena_printf(self->arena, " on %s", ag_executor_text(self->arena, self->seen.executor->id));
    ag_str task = ag_arena_printf(self->arena, "task index %" PRId64 " of stage %" PRId64 ".%" PRId64,
                                  self->cause.task_index, self->seen.stage, self->seen.attempt);
    if (self->cause.task_failures < 2)
        ADD_SENTENCE(self, "%s failed%s, as task %" PRId64 ".", task.ptr, where.ptr, self->seen.task);
    else
        ADD_SENTENCE(self, "%s failed %" PRId64 " times%s, last as task %" PRId64 "%s.", task.ptr,
                     self->cause.task_failures, is_one_executor ? where.ptr : "", self->seen.task,
                     is_one_executor ? "" : where.ptr);
}

/* The cause is an earlier attempt's error, and not the one that Spark reports for the job. */
static void explain_retries(explainer *self)
{
    const ag_retry *retry = ag_map_get_id(&self->errors->retries, self->work.task);
    if (!retry)
        return;
    ag_str last = ag_detail_of(self->errors, retry->group->kind, NULL, &self->work).message;
    ADD_SENTENCE(self,
                 "Its retries failed in another way, last as task %" PRId64
                 " with \"%.*s\". That is the error that Spark reports.",
                 self->work.task, AG_FMT(ag_headline(last)));
}

static void explain_losses(explainer *self, const ag_group *group)
{
    enum { MAX_NAMED = 4 };
    ag_known_executors lost = group->losses;
    size_t first = lost.count > MAX_NAMED ? lost.count - MAX_NAMED : 0;
    ag_str losses = AG_STR("");
    bool is_one_reason = true;
    for (size_t i = first; i < lost.count; i++) {
        const ag_known_executor *executor = lost.items[i];
        int64_t task = executor->loss.task;
        losses = ag_arena_printf(self->arena, "%s%sexecutor %.*s%s%s", losses.ptr, i > first ? ", then " : "",
                                 AG_FMT(executor->id), i > first ? "" : " was lost",
                                 task == AG_NONE ? "" : ag_arena_printf(self->arena, " (task %" PRId64 ")", task).ptr);
        is_one_reason &= ag_str_eq(executor->reason, lost.items[first]->reason);
    }
    ag_error_text last = ag_read_loss(lost.items[lost.count - 1]->reason);
    ag_str reason = ag_message_of(&last, self->arena);
    const char *who = lost.count == 1 ? "" : !is_one_reason ? "the last " : lost.count == 2 ? "both " : "all ";
    if (first)
        ADD_SENTENCE(self, "%s were lost in this way, within %s.",
                     ag_count_text(self->arena, (int64_t)lost.count, "executor"),
                     ag_elapsed_text(self->arena, lost.items[lost.count - 1]->loss.time - lost.items[0]->loss.time));
    ADD_SENTENCE(self, "%s%s, %swith \"%.*s\".", first ? "In the end " : "", losses.ptr, who,
                 AG_FMT(ag_headline(reason)));
}

static const char *work_named(const explainer *self)
{
    ag_error_place place = ag_place_of(self->errors, &self->work);
    const ag_origin_links *origin = &place.origin;
    const ag_operation_link *operation = origin->connect ? origin->connect : origin->thrift;
    ag_str_list parts = {0};
#define ADD(...) AG_APPEND(self->arena, parts, ag_arena_printf(self->arena, __VA_ARGS__))
    if (self->work.stage != AG_NONE)
        ADD("stage %" PRId64 ".%" PRId64, self->work.stage, self->work.attempt);
    if (self->work.job != AG_NONE)
        ADD("job %" PRId64, self->work.job);
    ag_execution query;
    bool is_nested = self->work.sql != AG_NONE &&
                     ag_read(self->errors->app->reader, AG_EXECUTIONS, AG_KEY(self->work.sql), &query) &&
                     query.root_id != query.id;
    if (is_nested)
        ADD("SQL execution %" PRId64 " (under %" PRId64 ")", query.id, query.root_id);
    else if (self->work.sql != AG_NONE)
        ADD("SQL execution %" PRId64, self->work.sql);
    if (operation)
        ADD("%s operation %.*s", origin->connect ? "Connect" : "Thrift", AG_FMT(operation->operation_id));
    if (origin->batch)
        ADD("batch %" PRId64 " of streaming run %.*s", origin->batch->batch_id, AG_FMT(place.link.run_id));
    else if (place.link.run_id.ptr)
        ADD("streaming run %.*s", AG_FMT(place.link.run_id));
#undef ADD
    return parts.count ? ag_list_text(self->arena, parts) : NULL;
}

/* The newest of the unfinished work is named by its call site. */
static void explain_unfinished(explainer *self)
{
    const ag_run_errors *errors = self->errors;
    ag_reader *reader = errors->app->reader;
    ag_id_sample jobs = errors->unfinished_jobs;
    ag_job job;
    ag_execution query;
    if (jobs.count && ag_read(reader, AG_JOBS, AG_KEY(jobs.ids.items[jobs.ids.count - 1]), &job)) {
        ADD_SENTENCE(self, "%s %s running at the end.", ag_ids_text(self->arena, jobs, "job"),
                     jobs.count == 1 ? "was" : "were");
        ADD_SENTENCE(self, "Job %" PRId64 " is \"%.*s\".", job.id, AG_FMT(ag_call_site(reader, job.name, job.id)));
    } else if (errors->unfinished_query != AG_NONE &&
               ag_read(reader, AG_EXECUTIONS, AG_KEY(errors->unfinished_query), &query)) {
        ADD_SENTENCE(self, "SQL execution %" PRId64 ", \"%.*s\", was running at the end.", query.id,
                     AG_FMT(ag_headline(query.description)));
    } else if (!errors->was_interrupted) {
        ADD_SENTENCE(self, "No job was running at the end.");
    }
}

static void explain_failed_work(explainer *self)
{
    const char *work = work_named(self);
    if (self->judgement->has_failure && work)
        ADD_SENTENCE(self, self->cause.explanation.count ? "As a result, %s failed." : "%s failed.", work);
    else if (self->judgement->failure.group && work)
        ADD_SENTENCE(self, "That was in %s.", work);
    else
        explain_unfinished(self);
}

static void explain_spread(explainer *self)
{
    const ag_group *group = self->judgement->group;
    const ag_error_group *counts = &group->counts;
    if (group->grouping != AG_BY_PATTERN || group->losses.count ||
        counts->tasks.count <= AG_MAX(self->cause.task_failures, 1))
        return;
    bool is_all = counts->tasks.count == self->errors->tasks.failed;
    ADD_SENTENCE(self, "%s%s, in %s, are of this one kind.",
                 !is_all                    ? ""
                 : counts->tasks.count == 2 ? "The "
                                            : "All ",
                 ag_count_text(self->arena, counts->tasks.count, "failed task attempt"),
                 ag_ids_text(self->arena, counts->stages, "stage"));
    if (group->first.stage != self->seen.stage && group->first.stage != AG_NONE &&
        group->first.time < self->seen.time && (counts->jobs.count < 2 || self->judgement->is_fatal))
        ADD_SENTENCE(self, "The first, in stage %" PRId64 ", came %s earlier and was not fatal.", group->first.stage,
                     ag_elapsed_text(self->arena, self->seen.time - group->first.time));
}

static void explain_cancels(explainer *self, ag_id_sample jobs, const char *why)
{
    if (jobs.count)
        ADD_SENTENCE(self, "%s %s only cancelled, %s.", ag_ids_text(self->arena, jobs, "job"),
                     jobs.count == 1 ? "was" : "were", why);
}

static void explain_symptom(explainer *self, const ag_group *group)
{
    const ag_error_group *counts = &group->counts;
    if (group->kind == AG_ERROR_CANCELLED_AFTER_FAILURE) {
        explain_cancels(self, counts->jobs, "because the query had failed");
    } else if (group->losses.count) {
        ADD_SENTENCE(self, "The loss of %s after it is a symptom.",
                     ag_count_text(self->arena, counts->lost_executors, "executor"));
    } else if (counts->tasks.count) {
        ag_occurrence seen = group->first;
        ag_locate(self->errors, &seen);
        ag_str name = ag_exception_name(ag_detail_of(self->errors, group->kind, NULL, &seen).message);
        bool is_one = counts->tasks.count == 1;
        ADD_SENTENCE(
            self, "The %s%s of %s, with %.*s, %s of %s.", group->kind == AG_ERROR_FETCH ? "fetch failure" : "failure",
            is_one ? "" : "s", ag_ids_text(self->arena, counts->tasks, "task"), AG_FMT(name),
            is_one ? "is a symptom" : "are symptoms", group->cause->losses.count ? "the loss" : "the first failure");
    }
}

static void explain_symptoms(explainer *self)
{
    enum { MAX_SYMPTOMS = 3 };
    int count = 0;
    AG_EACH (group, self->errors->groups)
        if ((*group)->cause && ag_first_cause(*group) == self->judgement->group && count++ < MAX_SYMPTOMS)
            explain_symptom(self, *group);
    AG_EACH (group, self->errors->groups)
        if ((*group)->kind == AG_ERROR_SHUTDOWN && self->judgement->is_fatal)
            explain_cancels(self, (*group)->counts.jobs, "by the shutdown");
}

static bool awaits_retry(const explainer *self)
{
    ag_reader *reader = self->errors->app->reader;
    ag_stage stage;
    return !self->judgement->has_failure && self->work.stage != AG_NONE &&
           ag_read(reader, AG_STAGES, AG_KEY(self->work.stage, self->work.attempt), &stage) &&
           stage.status == AG_STAGE_FAILED && self->judgement->failure.group->kind == AG_ERROR_FETCH &&
           !ag_read(reader, AG_STAGES, AG_KEY(self->work.stage, self->work.attempt + 1), &stage);
}

static void explain_what_followed(explainer *self)
{
    const ag_judgement *judgement = self->judgement;
    const ag_run_summary *summary = &self->errors->meta->summary;
    int64_t since = judgement->has_failure ? judgement->failure.time : self->seen.time;
    int64_t wait = ag_or(summary->end_time, summary->last_event_time) - since;
    const char *later = ag_elapsed_text(self->arena, wait),
               *jobs = ag_count_text(self->arena, judgement->later_jobs, "job");
    if (self->errors->mode == AG_MODE_SERVER && judgement->has_failure)
        ADD_SENTENCE(self, "The failure was a client's, and the server went on.");
    else if (judgement->is_fatal && summary->end_time == AG_NONE)
        ADD_SENTENCE(self, "The log stops %s after the error, with no end event.", later);
    else if (judgement->is_fatal)
        ADD_SENTENCE(self, "The context shut down %s after the %s%s.", later,
                     judgement->has_failure                    ? "failure"
                     : self->seen.source == AG_SOURCE_EXECUTOR ? "loss"
                                                               : "error",
                     awaits_retry(self) ? ", before any retry of the stage" : "");
    else if (judgement->later_jobs)
        ADD_SENTENCE(self, "The application went on, and started %s after it.", jobs);
    else if (summary->end_time != AG_NONE)
        ADD_SENTENCE(self, "Other work succeeded after it, but no job was started, and the application ended %s later.",
                     later);

    if (judgement->is_inferred && judgement->later_jobs)
        ADD_SENTENCE(self, "%s started in between, so only its timing ties this error to the end.", jobs);
    else if (judgement->is_inferred && !judgement->has_failure)
        ADD_SENTENCE(self, "No job failed of it, so only its timing ties this error to the end.");
}

static void explain_meaning(explainer *self)
{
    ag_error_kind kind = self->judgement->kind;
    int64_t exit_code = self->errors->exit_code;
    const ag_driver_exit *known = ag_driver_exit_of(exit_code);
    if (exit_code)
        ADD_SENTENCE(self, "The driver exited with code %" PRId64 "%s%s.", exit_code, known ? ": " : "",
                     known ? known->meaning : "");
    if (!self->cause.is_explained) {
        const char *hint = ag_memory_hint(self->errors, self->judgement->group);
        bool rules_out = kind == AG_ERROR_LOST || kind == AG_ERROR_HEARTBEAT;
        if (hint)
            ADD_SENTENCE(self, "The log does not say why, but it points to memory: %s.", hint);
        else
            ADD_SENTENCE(self, "The log does not say why%s.", rules_out ? ", and nothing in it points to memory" : "");
    }
    if (ag_error_kinds[kind].meaning && !(kind == AG_ERROR_EXIT_CODE && known))
        ADD_SENTENCE(self, "%s", ag_error_kinds[kind].meaning);
}

static ag_str message_without_error(const explainer *self)
{
    int64_t exit_code = self->errors->exit_code;
    if (self->judgement->kind == AG_ERROR_LOG_STOPS)
        return AG_STR("the log has no end event");
    return exit_code ? ag_arena_printf(self->arena, "the driver exited with code %" PRId64, exit_code)
                     : AG_STR("the context shut down while work was running, with no error before it");
}

/* The error is shown where it did harm, which for a loss may be long after it. */
static void add_detail(explainer *self)
{
    const ag_judgement *judgement = self->judgement;
    self->cause.error = ag_detail_of(self->errors, judgement->kind, judgement->group, &self->seen);
    if (self->seen.source == AG_SOURCE_NONE)
        self->cause.error.message = message_without_error(self);
    ag_occurrence place = self->work;
    place.executor = self->seen.executor;
    place.task = self->seen.stage == place.stage && self->seen.attempt == place.attempt ? self->seen.task : AG_NONE;
    self->cause.error.place = ag_place_of(self->errors, &place);
    ag_initiator origin = ag_initiator_of(self->errors->app->reader, &place.origin);
    self->cause.user = origin.user;
    self->cause.sql_text = origin.sql_text;
}

static ag_str heading_of(const ag_judgement *judgement)
{
    if (!judgement->is_fatal)
        return AG_STR("Latest failure");
    if (!judgement->failure.group && ag_kind_is(judgement->kind, AG_UNEXPLAINED))
        return AG_STR("Cause unknown");
    return judgement->is_inferred ? AG_STR("Likely root cause") : AG_STR("Root cause");
}

ag_root_cause ag_explain_cause(ag_run_errors *errors, const ag_judgement *judgement)
{
    explainer self = {errors, errors->arena, judgement, judgement->seen, judgement->failure.seen};
    self.cause = (ag_root_cause){heading_of(judgement),  judgement->is_fatal,
                                 judgement->is_inferred, !ag_kind_is(judgement->kind, AG_UNEXPLAINED),
                                 .task_index = AG_NONE,  .task_failures = AG_NONE};
    ag_locate(errors, &self.seen);
    ag_locate(errors, &self.work);
    bool has_error = judgement->failure.group;
    if (has_error && judgement->group->losses.count)
        explain_losses(&self, judgement->group);
    explain_task(&self);
    explain_retries(&self);
    explain_failed_work(&self);
    if (has_error) {
        explain_spread(&self);
        explain_symptoms(&self);
        explain_what_followed(&self);
    }
    explain_meaning(&self);
    add_detail(&self);
    self.cause.time = self.seen.time;
    return self.cause;
}
