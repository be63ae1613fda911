/* Finds the hosts that stood out in too many runs for chance. In one run any host may, since a task with a bad record
 * is often retried where it failed. */
#include <math.h>

#include "catalog/news/rules.h"
#include "catalog/news/spread.h"

enum { MIN_RUNS = 3, MIN_JOBS = 2 };
static const double max_chance = 0.05; /* This is for the whole fleet. */

typedef struct {
    ag_spread spread;
    size_t visits, bad_visits; /* A visit is an attempt that used it. */
    size_t visits_since;       /* These are from its first bad one on. */
    size_t good_since;         /* These are after its latest bad one. */
    int64_t failed_tasks, lost_executors, slow_runs;
} host_record;

typedef struct {
    ag_map hosts;
    size_t visits, bad_visits;
} tally;

static void read_hosts(ag_survey *survey, ag_surveyed_run *run, const ag_listed_log *log, tally *all)
{
    ag_str rows = ag_details_read(&survey->details, log, AG_HOST_ROWS);
    for (ag_host_row row; ag_rows_read(&rows, &ag_host_row_type, &row);) {
        host_record *host = ag_map_get(&all->hosts, row.host);
        if (!host)
            host = ag_map_put(&all->hosts, ag_arena_str(survey->arena, row.host))->value =
                AG_ARENA_NEW(survey->arena, host_record, 1);
        all->visits++;
        host->visits++;
        host->good_since++;
        if (row.failing || row.slow) {
            all->bad_visits++;
            host->bad_visits++;
            host->good_since = 0;
            host->failed_tasks += row.failing ? row.failed_tasks : 0;
            host->lost_executors += row.failing ? row.lost_executors : 0;
            host->slow_runs += row.slow;
            ag_spread_add(survey, &host->spread, run, log);
        }
        host->visits_since += host->bad_visits > 0;
    }
}

/* Chernoff's bound on the chance that a host like the others does as badly. Its first bad visit was picked, so that one
 * does not count. */
static double chance_of(const host_record *host, const tally *all)
{
    double usual = ((double)(all->bad_visits - host->bad_visits) + 0.5) / ((double)(all->visits - host->visits) + 1);
    double visits = (double)host->visits_since - 1, share = ((double)host->bad_visits - 1) / visits;
    if (share <= usual)
        return 1;
    double divergence = share * log(share / usual) + (share < 1 ? (1 - share) * log((1 - share) / (1 - usual)) : 0);
    return exp(-visits * divergence);
}

static const char *add_part(const ag_survey *survey, const char *text, const char *verb, int64_t count,
                            const char *noun)
{
    return count ? ag_arena_printf(survey->arena, "%s%s%s %s", text, *text ? ", " : " It ", verb,
                                   ag_count_text(survey->arena, count, noun))
                       .ptr
                 : text;
}

static void report(ag_survey *survey, ag_str name, const host_record *host)
{
    ag_news_item *item = &ag_add_spread(survey, AG_NEWS_BAD_HOST, &host->spread)->item;
    item->host = name;
    size_t bad_stretch = host->visits_since - host->good_since;
    item->is_ongoing =
        pow(1 - (double)(host->bad_visits - 1) / (double)bad_stretch, (double)host->good_since) > max_chance;
    const char *deeds = add_part(survey, "", "failed", host->failed_tasks, "task");
    deeds = add_part(survey, deeds, "lost", host->lost_executors, "executor");
    deeds = add_part(survey, deeds, "slowed", host->slow_runs, "run");
    item->text = ag_arena_printf(survey->arena, "It did far worse than the other hosts in %s of %s.%s.",
                                 ag_count_text(survey->arena, (int64_t)host->spread.runs, "run"),
                                 ag_count_text(survey->arena, (int64_t)host->spread.jobs.count, "job"), deeds);
}

void ag_find_bad_hosts(ag_survey *survey)
{
    tally all = {0};
    for (size_t i = survey->first_in_span; i < survey->runs.count && ag_survey_may_go_on(survey); i++) {
        ag_surveyed_run *run = &survey->runs.items[i];
        for (size_t attempt = run->app->attempt_count; attempt-- > 0;)
            read_hosts(survey, run, run->app->logs[attempt], &all);
    }
    double suspects = 0;
    AG_MAP_EACH (entry, &all.hosts)
        suspects += ((const host_record *)entry->value)->bad_visits > 0;
    AG_MAP_EACH (entry, &all.hosts) {
        host_record *host = entry->value;
        if (host->spread.runs >= MIN_RUNS && host->spread.jobs.count >= MIN_JOBS && host->spread.is_wanted &&
            chance_of(host, &all) * suspects <= max_chance)
            report(survey, entry->text, host);
        ag_map_free(&host->spread.jobs);
    }
    ag_map_free(&all.hosts);
}
