#include "insight/cause/diagnosis.h"

#include "errors/pattern.h"
#include "insight/cause/detail.h"
#include "insight/cause/effects.h"
#include "insight/cause/explanation.h"
#include "insight/cause/gather.h"
#include "insight/cause/groups.h"
#include "insight/cause/notes.h"
#include "insight/cause/timeline.h"
#include "insight/core/executors.h"
#include "insight/findings/findings.h"

enum { SHOWN_GROUPS = 20, SHOWN_HOSTS = 10 };

static ag_error_role role_of(const ag_run_errors *errors, const ag_group *group, const ag_judgement *judgement)
{
    if (group == judgement->group)
        return AG_ROLE_CAUSE;
    if (group->cause || group->kind == AG_ERROR_CANCELLED_AFTER_FAILURE || group->kind == AG_ERROR_SHUTDOWN)
        return AG_ROLE_SYMPTOM;
    if (ag_kind_is(group->kind, AG_NO_FAULT))
        return AG_ROLE_HARMLESS;
    if (ag_follows_shutdown(errors, group))
        return AG_ROLE_SYMPTOM;
    return group->has_failed_work ? AG_ROLE_FAILURE : AG_ROLE_TOLERATED;
}

static int distance_from_cause(const ag_group *group)
{
    return group->cause ? 1 + distance_from_cause(group->cause) : 0;
}

/* A symptom ranks with its cause, just after it. */
static int compare_groups(const void *left, const void *right)
{
    const ag_group *a = *(ag_group *const *)left, *b = *(ag_group *const *)right;
    if (ag_first_cause(a) != ag_first_cause(b)) {
        a = ag_first_cause(a);
        b = ag_first_cause(b);
    } else if (distance_from_cause(a) != distance_from_cause(b)) {
        return distance_from_cause(a) - distance_from_cause(b);
    }
    if (a->counts.role != b->counts.role)
        return AG_COMPARE(a->counts.role, b->counts.role);
    return a->occurrences != b->occurrences ? AG_COMPARE(b->occurrences, a->occurrences)
                                            : AG_COMPARE(a->number, b->number);
}

static int compare_hosts(const void *left, const void *right)
{
    const ag_i64_entry *a = left, *b = right;
    return a->value != b->value ? AG_COMPARE(b->value, a->value) : ag_str_compare(a->key, b->key);
}

static ag_i64_map commonest_hosts(const ag_group *group, ag_arena *arena)
{
    ag_i64_map hosts = {0};
    AG_MAP_EACH (entry, &group->hosts)
        AG_APPEND(arena, hosts, (ag_i64_entry){entry->text, entry->number});
    AG_SORT(hosts, compare_hosts);
    hosts.count = AG_MIN(hosts.count, (size_t)SHOWN_HOSTS);
    return hosts;
}

static ag_str pattern_of(const ag_group *group, ag_str message, ag_arena *arena)
{
    if (group->grouping == AG_BY_KIND)
        return AG_STR("*");
    if (group->grouping == AG_BY_EXCEPTION)
        return ag_arena_printf(arena, "%.*s: *", AG_FMT(ag_exception_name(message)));
    ag_buf pattern = {0};
    ag_error_pattern(message, &pattern);
    ag_str kept = ag_arena_str(arena, ag_buf_str(&pattern));
    ag_buf_free(&pattern);
    return kept;
}

static int64_t place_in_list(const ag_run_errors *errors, const ag_group *group)
{
    for (size_t i = 0; i < AG_MIN(errors->groups.count, (size_t)SHOWN_GROUPS); i++)
        if (errors->groups.items[i] == group)
            return (int64_t)i;
    return AG_NONE;
}

static ag_error_group describe(const ag_run_errors *errors, const ag_judgement *judgement, const ag_group *group)
{
    ag_error_group shown = group->counts;
    ag_occurrence example = group->first;
    ag_locate(errors, &example);
    shown.error = ag_detail_of(errors, group->kind, group, &example);
    bool is_single = AG_MAX(shown.tasks.count, shown.lost_executors) <= 1 && shown.jobs.count <= 1 &&
                     shown.executions.count <= 1 && shown.operations <= 1 && shown.runs <= 1;
    shown.pattern = is_single ? shown.error.message : pattern_of(group, shown.error.message, errors->arena);
    bool follows_root = group->kind == AG_ERROR_SHUTDOWN && group != judgement->group;
    shown.symptom_of = place_in_list(errors, follows_root ? judgement->group : group->cause);
    if (shown.role == AG_ROLE_SYMPTOM) { /* There is nothing to mend in it. */
        shown.error.next_step = AG_NO_STR;
        shown.error.settings.count = 0;
    }
    shown.first_time = group->first.time;
    shown.last_time = group->last.time;
    shown.host_count = (int64_t)group->hosts.count;
    shown.hosts = commonest_hosts(group, errors->arena);
    return shown;
}

static ag_ending ending_of(ag_run_errors *errors, const ag_judgement *judgement)
{
    ag_ending ending = {judgement->verdict, judgement->basis, .has_failure = errors->failures.count,
                        .actions = AG_NONE};
    if (judgement->has_cause)
        ending.cause = ag_headline(ag_explain_cause(errors, judgement).error.message);
    AG_EACH (group, errors->groups)
        if (!ag_kind_is((*group)->kind, AG_NO_FAULT) || (*group)->kind == AG_ERROR_SHUTDOWN)
            ending.failed_jobs += (*group)->counts.jobs.count;
    if (errors->mode == AG_MODE_BATCH && !errors->has_streams && !errors->missing_jobs.count) {
        ending.actions = errors->actions;
        ending.has_output = ag_has_output(errors->app, INT64_MAX);
    }
    return ending;
}

ag_ending ag_judge_ending(const ag_app_reader *app)
{
    ag_run_errors errors = ag_gather_errors(app);
    ag_judgement judgement = ag_judge(&errors);
    ag_ending ending = ending_of(&errors, &judgement);
    ag_run_errors_free(&errors);
    return ending;
}

static ag_judgement judge(ag_run_errors *errors, const ag_circumstances *around, ag_standing *standing)
{
    ag_judgement own = ag_judge(errors);
    ag_ending ending = ending_of(errors, &own);
    *standing = ag_weigh_in_words(&ending, around, errors->arena);
    if (around->report)
        errors->exit_code = around->report->exit_code;
    bool needs_exit_code = errors->exit_code && !own.has_failure;
    return standing->verdict == own.verdict && !needs_exit_code ? own : ag_judge_as(errors, standing->verdict);
}

static void add_errors(const ag_app_reader *app, const ag_circumstances *around, ag_diagnosis *diagnosis)
{
    ag_arena *arena = app->reader->arena;
    ag_run_errors errors = ag_gather_errors(app);
    ag_judgement judgement = judge(&errors, around, &diagnosis->standing);
    AG_EACH (group, errors.groups)
        (*group)->counts.role = role_of(&errors, *group, &judgement);
    AG_SORT(errors.groups, compare_groups);

    diagnosis->summary = ag_verdict_text(&errors, &diagnosis->standing);
    diagnosis->notes = ag_make_notes(&errors, &judgement);
    diagnosis->tasks = errors.tasks;
    if (judgement.has_cause) {
        diagnosis->root_cause = AG_ARENA_NEW(arena, ag_root_cause, 1);
        *diagnosis->root_cause = ag_explain_cause(&errors, &judgement);
    }
    diagnosis->group_count = (int64_t)errors.groups.count;
    for (size_t i = 0; i < AG_MIN(errors.groups.count, (size_t)SHOWN_GROUPS); i++)
        AG_APPEND(arena, diagnosis->groups, describe(&errors, &judgement, errors.groups.items[i]));
    diagnosis->timeline = ag_error_timeline(&errors, &judgement, diagnosis->root_cause);
    ag_run_errors_free(&errors);
}

ag_diagnosis ag_diagnose_errors(const ag_app_reader *app, const ag_circumstances *around)
{
    const ag_run_summary *summary = &ag_store_meta_of(app->reader->store)->summary;
    ag_range range = ag_application_range(app);
    ag_diagnosis diagnosis = {.start_time = range.from,
                              .end_time = summary->end_time,
                              .duration = range.to - range.from,
                              .exit_code = around->report ? around->report->exit_code : summary->exit_code};
    add_errors(app, around, &diagnosis);
    return diagnosis;
}

ag_diagnosis ag_diagnose(const ag_app_reader *app, const ag_circumstances *around)
{
    ag_diagnosis diagnosis = ag_diagnose_errors(app, around);
    diagnosis.findings = ag_read_findings(app, &diagnosis.critical_path);
    return diagnosis;
}
