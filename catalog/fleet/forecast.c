#include "catalog/fleet/forecast.h"

#include "catalog/fleet/cost.h"
#include "insight/cause/diagnosis.h"
#include "insight/core/settings.h"
#include "schemas/fleet.h"

enum { MAX_SHOWN_RUNS = 50 };

typedef struct {
    const ag_listed_log *log;
    ag_usage usage;
    double duration;
    bool is_good, is_learnt_from;
} known_run;

typedef struct {
    known_run items[AG_MAX_EARLIER_RUNS];
    size_t count;
} recent_runs;

static bool may_use(const ag_history *history, const ag_listed_log *log)
{
    return (!history->may_view || history->may_view(history->caller, log)) &&
           !ag_log_is_growing(log, history->outcomes.abandoned_before);
}

static bool read_run(const ag_history *history, const ag_listed_log *log, known_run *run, ag_arena *arena)
{
    ag_standing standing = ag_standing_of(history->outcomes, log);
    *run = (known_run){log, .duration = (double)(ag_run_last_time(log) - log->head.start_time),
                       ag_standing_is_good(&standing)};
    return log->usage.ptr && ag_value_decode(&ag_usage_type, &run->usage, log->usage, arena);
}

static recent_runs read_recent(const ag_forecast_subject *subject)
{
    const ag_history *history = subject->history;
    ag_job_runs earlier = ag_earlier_runs(history->outcomes.view, subject->log->job, subject->log->head.start_time);
    recent_runs recent = {0};
    for (size_t i = 0, tried = 0; i < earlier.count && tried < AG_MAX_EARLIER_RUNS; i++) {
        const ag_listed_log *log = earlier.items[i]->logs[0];
        if (!may_use(history, log))
            continue;
        tried++;
        ag_app_reader app = log->usage.ptr ? (ag_app_reader){0} : history->open(history->caller, log);
        recent.count += read_run(history, app.reader ? ag_with_summary(log, &app) : log, &recent.items[recent.count],
                                 subject->app.reader->arena);
    }
    return recent;
}

/* Runs of the same size show the noise where their input is alike, and else how task time follows the input. */
static void learn_from_same_size(ag_predictor *predictor, const recent_runs *recent)
{
    const double alike = log(1.1), apart = log(1.5), max_growth = 1.5, deviations = 1.65;
    const ag_findings *own = &predictor->analysis.findings;
    double input = 0, squares = 0, count = 0, products = 0, spreads = 0;
    AG_EACH (stage, predictor->analysis.stats.stages)
        input += (double)stage->input_bytes;
    AG_EACH (run, *recent) {
        if (!run->is_good || run->usage.footprint.cores != own->footprint.cores || !run->usage.cores ||
            run->duration <= 0)
            continue;
        double data = log((fmax((double)run->usage.input_bytes, 0) + 1) / (fmax(input, 0) + 1));
        if (fabs(data) <= alike) {
            squares += pow(log(run->duration / predictor->model.duration), 2);
            count++;
        } else if (fabs(data) >= apart) {
            products += data * log(((double)run->usage.cores->used + 1) / ((double)own->cores->used + 1));
            spreads += data * data;
        }
    }
    predictor->noise = count > 1 ? fmin(deviations * sqrt(squares / count), 1) : 0;
    if (spreads)
        predictor->scaling.input_growth = fmin(fmax(products / spreads, 0), max_growth);
}

static void open_predictor(ag_predictor *predictor, const ag_forecast_subject *subject, recent_runs *recent)
{
    ag_predictor_open(predictor, &subject->app, ag_prices_of(subject->log));
    if (predictor->model.refusal)
        return;
    learn_from_same_size(predictor, recent);
    AG_EACH (run, *recent) {
        int64_t cores = run->usage.footprint.cores;
        if (!run->is_good || cores < 1 || predictor->scaling.size_count == AG_MAX_KNOWN_SIZES ||
            !ag_doublings_from_known(&predictor->scaling, cores))
            continue;
        ag_app_reader other = subject->history->open(subject->history->caller, run->log);
        run->is_learnt_from = other.reader && ag_learn_scaling(&predictor->scaling, &other, &predictor->arena);
    }
}

static ag_measured_run measured_of(const known_run *run, ag_arena *arena)
{
    const ag_log_head *head = &run->log->head;
    ag_measured_run measured = {head->app_id,
                                head->attempt_id,
                                head->start_time,
                                run->usage.footprint.cores,
                                (int64_t)run->duration,
                                run->usage.input_bytes,
                                ag_charge_of(run->log, arena),
                                .is_learnt_from = run->is_learnt_from};
    if (measured.resources) {
        measured.cost = measured.resources->cost;
        measured.resources->cost = NULL;
    }
    return measured;
}

/* The runs beyond the recent ones are shown only if they have been summarised. */
static ag_measured_run_list list_runs(const ag_forecast_subject *subject, const recent_runs *recent)
{
    const ag_history *history = subject->history;
    ag_arena *arena = subject->app.reader->arena;
    ag_measured_run_list runs = {0};
    known_run run;
    if (read_run(history, ag_with_summary(subject->log, &subject->app), &run, arena))
        AG_APPEND(arena, runs, measured_of(&run, arena));
    AG_EACH (earlier, *recent)
        if (earlier->is_good)
            AG_APPEND(arena, runs, measured_of(earlier, arena));
    ag_job_runs all = ag_earlier_runs(history->outcomes.view, subject->log->job, INT64_MAX);
    for (size_t i = 0; i < all.count && runs.count < MAX_SHOWN_RUNS; i++) {
        const ag_listed_log *log = all.items[i]->logs[0];
        bool is_listed = false;
        AG_EACH (listed, runs)
            is_listed |= ag_str_eq(listed->app_id, log->head.app_id);
        if (!is_listed && may_use(history, log) && read_run(history, log, &run, arena) && run.is_good)
            AG_APPEND(arena, runs, measured_of(&run, arena));
    }
    return runs;
}

bool ag_forecast(const ag_forecast_subject *run, const ag_whatif_question *question, ag_whatif *answer, ag_error *err)
{
    recent_runs recent = read_recent(run);
    ag_predictor predictor;
    open_predictor(&predictor, run, &recent);
    ag_run judged = ag_stored_run_of(run->history->outcomes, run->log, run->app.reader);
    if (!predictor.model.refusal && judged.standing.outcome == AG_OUTCOME_FAILED)
        predictor.model.refusal = "It failed, so not all of its work is known.";
    bool is_answered = ag_answer_whatif(&predictor, question, answer, err);
    if (is_answered && answer->curve.count)
        answer->runs = list_runs(run, &recent);
    ag_predictor_close(&predictor);
    return is_answered;
}

/* Gives an answer for each question, at the cost of one analysis. */
static void tune(const ag_forecast_subject *run, const ag_tuning_question *questions, size_t count, ag_tuning *answers)
{
    recent_runs recent = read_recent(run);
    ag_footprint_list footprints = {0};
    AG_EACH (earlier, recent)
        AG_APPEND(run->app.reader->arena, footprints, earlier->usage.footprint);
    ag_circumstances around = ag_stored_circumstances(run->history->outcomes, run->log, run->app.reader->store);
    ag_diagnosis errors = ag_diagnose_errors(&run->app, &around);
    ag_predictor predictor;
    open_predictor(&predictor, run, &recent);
    for (size_t i = 0; i < count; i++) {
        answers[i] = ag_tune(&predictor, &errors, footprints, questions[i]);
        answers[i].measured.app_id = run->log->head.app_id;
        answers[i].measured.attempt_id = run->log->head.attempt_id;
    }
    ag_predictor_close(&predictor);
}

ag_tuning ag_tune_run(const ag_forecast_subject *run, ag_tuning_question question)
{
    ag_tuning answer;
    tune(run, &question, 1, &answer);
    return answer;
}

static bool has_taken(const ag_tuning *advice, ag_text_map settings)
{
    AG_EACH (proposal, advice->settings)
        if (!ag_str_is_nocase(ag_str_trim(ag_map_value(settings, proposal->key.ptr)), proposal->proposed.ptr))
            return false;
    return advice->settings.count;
}

static void follow_up(const ag_forecast_subject *advised, const ag_forecast_subject *later, ag_tuning_question asked,
                      ag_follow_up_list *found, ag_arena *arena)
{
    if (!advised->app.reader || !later->app.reader)
        return;
    ag_tuning_question questions[] = {asked, {AG_GOAL_COST}, {AG_GOAL_TIME}};
    ag_tuning answers[AG_COUNT(questions)];
    tune(advised, questions, AG_COUNT(questions), answers);
    ag_text_map settings = ag_spark_settings(later->app.reader);
    const ag_tuning *taken = NULL;
    for (size_t i = 0; i < AG_COUNT(answers); i++)
        if (has_taken(&answers[i], settings) && (!taken || answers[i].settings.count > taken->settings.count))
            taken = &answers[i];
    known_run run;
    if (!taken || !read_run(later->history, ag_with_summary(later->log, &later->app), &run, arena))
        return;
    ag_follow_up one = {advised->log->head.app_id, taken->goal, .predicted = taken->predicted, measured_of(&run, arena),
                        run.is_good};
    AG_EACH (proposal, taken->settings)
        AG_APPEND(arena, one.keys, proposal->key);
    ag_value_own(&ag_follow_up_type, &one, arena);
    AG_APPEND(arena, *found, one);
}

static ag_forecast_subject open_neighbour(const ag_history *history, const ag_listed_log *log)
{
    return (ag_forecast_subject){history, log, log ? history->open(history->caller, log) : (ag_app_reader){0}};
}

ag_follow_up_list ag_find_follow_ups(const ag_forecast_subject *run, ag_tuning_question question)
{
    const ag_history *history = run->history;
    const ag_listed_log *before = NULL, *after = NULL;
    ag_job_runs all = ag_earlier_runs(history->outcomes.view, run->log->job, INT64_MAX);
    for (size_t i = 0; i < all.count && !before; i++) {
        const ag_listed_log *log = all.items[i]->logs[0];
        if (log->head.start_time != run->log->head.start_time && !ag_str_eq(log->head.app_id, run->log->head.app_id) &&
            may_use(history, log))
            *(log->head.start_time > run->log->head.start_time ? &after : &before) = log;
    }
    ag_forecast_subject earlier = open_neighbour(history, before), later = open_neighbour(history, after);
    ag_follow_up_list found = {0};
    follow_up(&earlier, run, question, &found, run->app.reader->arena);
    follow_up(run, &later, question, &found, run->app.reader->arena);
    return found;
}
