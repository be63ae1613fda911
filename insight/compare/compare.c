#include "insight/compare/compare.h"

#include <inttypes.h>
#include <math.h>

#include "insight/compare/noise.h"
#include "insight/compare/pairing.h"
#include "insight/compare/plans.h"
#include "insight/compare/settings.h"
#include "insight/core/items.h"

typedef struct {
    const ag_app_reader *before, *after;
    ag_arena *arena;
    ag_compare_options options;
    int64_t totals[AG_QUANTITIES]; /* Each is the larger of the two runs' totals. */
} comparer;

/* Parts are ranked by their change in time, and then by their largest change as a share of the run. */
typedef struct {
    const ag_part *part;
    double time, share;
} ranked;

typedef AG_VEC(ranked) ranking;

static int compare_ranks(const void *left, const void *right)
{
    const ranked *a = left, *b = right;
    int order = AG_COMPARE(b->time, a->time);
    order = order ? order : AG_COMPARE(b->share, a->share);
    return order ? order : AG_COMPARE(a->part->id, b->part->id);
}

static void keep_first(ranking *parts, size_t count)
{
    AG_SORT(*parts, compare_ranks);
    parts->count = AG_MIN(parts->count, count);
}

static ag_compared_part show_part(const ag_app_reader *app, const ag_item_kind *kind, const ag_part *part)
{
    ag_item_record record;
    bool is_read = ag_item_read(app, kind, part->id, part->attempt, &record);
    ag_str title = is_read ? ag_headline(kind->item_of(app, &record).title) : AG_NO_STR;
    return (ag_compared_part){.id = part->id,
                              .attempt = part->attempt,
                              .sql_id = part->sql_id,
                              .title = ag_str_or(title, AG_STR("")),
                              .status = ag_str_of(part->status),
                              .duration = part->amounts[AG_QUANTITY_DURATION],
                              .task_time = part->amounts[AG_QUANTITY_TASK_TIME]};
}

static ag_unmatched_parts list_unmatched(const comparer *both, const ag_app_reader *app, const ag_item_kind *kind,
                                         ag_parts parts)
{
    ranking alone = {0};
    AG_EACH (part, parts)
        if (!part->match)
            AG_PUSH(alone, (ranked){part, (double)part->amounts[AG_QUANTITY_DURATION]});
    ag_unmatched_parts unmatched = {(int64_t)alone.count};
    keep_first(&alone, both->options.limit);
    AG_EACH (each, alone)
        AG_APPEND(both->arena, unmatched.items, show_part(app, kind, each->part));
    free(alone.items);
    return unmatched;
}

static ag_change change_of(const comparer *both, const ag_part *part, ag_quantity quantity)
{
    return ag_judge_part(quantity, part->amounts[quantity], part->match->amounts[quantity], both->totals[quantity]);
}

static bool has_other_plan(const ag_item_kind *kind, const ag_part *part)
{
    uint64_t ours = part->traits[AG_TRAIT_SHAPE], theirs = part->match->traits[AG_TRAIT_SHAPE];
    return kind == &ag_sql_items && ours && theirs && ours != theirs;
}

/* A shuffle that has come or gone is a change of the plan. */
static bool has_other_partitioning(const ag_item_kind *kind, const ag_part *part)
{
    if (kind == &ag_sql_items)
        return part->partitions == part->match->partitions && part->shuffles != part->match->shuffles;
    return ag_partitions_differ(part->partitions, part->match->partitions);
}

/* The share is 0 only if nothing has changed. A changed plan or partitioning has a share of 1, and a changed status
 * ranks first. */
static ranked rank_pair(const comparer *both, const ag_item_kind *kind, const ag_part *part)
{
    if (strcmp(part->status, part->match->status) != 0)
        return (ranked){part, INFINITY, 1};
    ranked rank = {part, .share = has_other_plan(kind, part) || has_other_partitioning(kind, part)};
    for (ag_quantity quantity = 0; quantity < (ag_quantity)AG_QUANTITIES; quantity++) {
        ag_change change = change_of(both, part, quantity);
        if (!change.is_above_noise)
            continue;
        if (quantity == AG_QUANTITY_DURATION)
            rank.time = ag_change_size(&change);
        rank.share = fmax(rank.share, ag_change_size(&change) / (double)AG_MAX(both->totals[quantity], 1));
    }
    return rank;
}

/* Fills in whichever of `plan` and `partitioning` the pair has. */
static void describe_plans(const comparer *both, const ag_part *query, ag_compared_pair *pair)
{
    ag_arena plans = {0}; /* Plans may be large, so they are freed at once. */
    ag_plan_graph before = {0}, after = {0};
    ag_read_into(both->before->reader, AG_PLAN_GRAPHS, AG_KEY(query->id), &before, &plans);
    ag_read_into(both->after->reader, AG_PLAN_GRAPHS, AG_KEY(query->match->id), &after, &plans);
    bool are_read = !both->before->reader->err.code && !both->after->reader->err.code;
    if (are_read && pair->plan) {
        *pair->plan = ag_compare_plans(before, after, &plans);
        ag_value_own(&ag_plan_change_type, pair->plan, both->arena);
    }
    if (are_read && pair->partitioning)
        *pair->partitioning = ag_compare_partitionings(before, after, both->arena);
    ag_arena_free(&plans);
}

static ag_str partitions_text(const comparer *both, const ag_part *stage)
{
    return ag_arena_printf(both->arena, "%" PRId64 " partition%s", stage->partitions,
                           stage->partitions == 1 ? "" : "s");
}

static ag_compared_pair show_pair(const comparer *both, const ag_item_kind *kind, const ag_part *part)
{
    ag_compared_pair pair = {show_part(both->before, kind, part), show_part(both->after, kind, part->match),
                             AG_SAME_CALL_SITE};
    const uint64_t *ours = part->traits, *theirs = part->match->traits;
    if (ours[AG_TRAIT_SITE] != theirs[AG_TRAIT_SITE])
        pair.likeness = ours[AG_TRAIT_TITLE] == theirs[AG_TRAIT_TITLE] ? AG_SIMILAR_CALL_SITE : AG_SAME_SHAPE;
    for (ag_quantity quantity = 0; quantity < (ag_quantity)AG_QUANTITIES; quantity++) {
        ag_change change = change_of(both, part, quantity);
        if (change.is_above_noise)
            AG_APPEND(both->arena, pair.changes, change);
    }
    if (has_other_plan(kind, part))
        pair.plan = AG_ARENA_NEW(both->arena, ag_plan_change, 1);
    if (has_other_partitioning(kind, part))
        pair.partitioning = AG_ARENA_NEW(both->arena, ag_partitioning_change, 1);
    if (kind == &ag_sql_items && (pair.plan || pair.partitioning))
        describe_plans(both, part, &pair);
    else if (pair.partitioning)
        *pair.partitioning = (ag_partitioning_change){partitions_text(both, part), partitions_text(both, part->match)};
    return pair;
}

static ag_compared_parts compare_parts(const comparer *both, const ag_item_kind *kind, ag_parts before, ag_parts after)
{
    ag_compared_parts compared = {.only_before = list_unmatched(both, both->before, kind, before),
                                  .only_after = list_unmatched(both, both->after, kind, after)};
    ranking pairs = {0};
    AG_EACH (part, before) {
        if (!part->match)
            continue;
        ranked rank = rank_pair(both, kind, part);
        compared.matched++;
        compared.changed += rank.share > 0;
        if (rank.share > 0 || both->options.lists_unchanged)
            AG_PUSH(pairs, rank);
    }
    keep_first(&pairs, both->options.limit);
    AG_EACH (each, pairs)
        AG_APPEND(both->arena, compared.pairs, show_pair(both, kind, each->part));
    free(pairs.items);
    return compared;
}

static void mask_name(const comparer *both, ag_str *name)
{
    *name = ag_mask_identifier(ag_reader_masker(both->before->reader), *name, both->arena);
    *name = ag_mask_identifier(ag_reader_masker(both->after->reader), *name, both->arena);
}

static void mask_value(const comparer *both, ag_str name, ag_str *value)
{
    if (!value->ptr)
        return;
    *value = ag_mask_setting(ag_reader_masker(both->before->reader), name, *value, both->arena);
    *value = ag_mask_setting(ag_reader_masker(both->after->reader), name, *value, both->arena);
}

/* Settings are compared unmasked, so that a secret that has changed is listed. */
static void mask_difference(const comparer *both, ag_difference *difference)
{
    mask_value(both, difference->name, &difference->before);
    mask_value(both, difference->name, &difference->after);
    mask_name(both, &difference->name);
}

ag_comparison ag_compare_runs(const ag_compared_side *before, const ag_compared_side *after, ag_compare_options options)
{
    comparer both = {&before->app, &after->app, after->app.reader->arena, options};
    ag_run_parts earlier = ag_read_parts(both.before), later = ag_read_parts(both.after);
    ag_pair_parts(&earlier, &later);
    ag_comparison comparison = {{before->run, earlier.failed_job_ids}, {after->run, later.failed_job_ids}};
    /* A log that does not show its core time has lost the tasks and executors behind the other sums too. */
    bool are_whole = earlier.totals[AG_QUANTITY_CORE_TIME] != AG_NONE && later.totals[AG_QUANTITY_CORE_TIME] != AG_NONE;
    for (ag_quantity quantity = 0; quantity < (ag_quantity)AG_QUANTITIES; quantity++) {
        int64_t was = earlier.totals[quantity], is = later.totals[quantity];
        both.totals[quantity] = AG_MAX(was, is);
        if (are_whole || quantity == AG_QUANTITY_DURATION)
            AG_APPEND(both.arena, comparison.totals, ag_judge_total(quantity, was, is));
    }
    ag_compare_settings(before->app.reader, after->app.reader, earlier.queries, &comparison);
    AG_EACH (setting, comparison.settings)
        mask_difference(&both, setting);
    AG_EACH (part, comparison.command)
        mask_difference(&both, part);
    AG_EACH (version, comparison.versions)
        mask_difference(&both, version);
    AG_EACH (name, comparison.ignored_settings)
        mask_name(&both, name);
    comparison.queries = compare_parts(&both, &ag_sql_items, earlier.queries, later.queries);
    comparison.stages = compare_parts(&both, &ag_stage_items, earlier.stages, later.stages);
    ag_run_parts_free(&earlier);
    ag_run_parts_free(&later);
    return comparison;
}
