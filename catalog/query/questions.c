#include "catalog/query/questions.h"

static const struct {
    const char *name, *title, *sql;
} questions[] = {
    {"wasteful-jobs", "Which jobs waste the most core-hours?",
     "SELECT job, count(*) AS runs, sum(core_hours) AS core_hours,\n"
     "       sum(idle_core_hours + wasted_core_hours) AS lost_core_hours\n"
     "FROM runs\n"
     "WHERE job IS NOT NULL AND core_hours IS NOT NULL\n"
     "GROUP BY job ORDER BY lost_core_hours DESC, job LIMIT 100"},
    {"cost-by-team", "What does each team cost?",
     "SELECT team, count(*) AS runs, sum(core_hours) AS core_hours,\n"
     "       sum(memory_gib_hours) AS memory_gib_hours, sum(cost) AS cost\n"
     "FROM runs\n"
     "GROUP BY team ORDER BY cost DESC, core_hours DESC, team"},
    {"cost-by-day", "How does the cost develop from day to day?",
     "SELECT date(start_time) AS day, count(*) AS runs, sum(core_hours) AS core_hours, sum(cost) AS cost\n"
     "FROM runs\n"
     "GROUP BY day ORDER BY day"},
    {"dearest-runs", "Which runs cost the most?",
     "SELECT id, job, start_time, duration, core_hours, cost\n"
     "FROM runs\n"
     "WHERE core_hours IS NOT NULL\n"
     "ORDER BY cost DESC, core_hours DESC, id LIMIT 100"},
    {"failing-jobs", "Which jobs fail most often?",
     "SELECT job, count(*) AS failures, max(start_time) AS latest, sum(core_hours) AS core_hours\n"
     "FROM runs\n"
     "WHERE outcome IN ('failed', 'abandoned') AND job IS NOT NULL\n"
     "GROUP BY job ORDER BY failures DESC, job LIMIT 100"},
    {"job-durations", "How long does each job take, usually and at worst?",
     "SELECT job, count(*) AS runs, median(duration) AS median_duration,\n"
     "       percentile(duration, 95) AS p95_duration, max(duration) AS max_duration\n"
     "FROM runs\n"
     "WHERE job IS NOT NULL AND end_time IS NOT NULL\n"
     "GROUP BY job ORDER BY p95_duration DESC, job LIMIT 100"},
    {"table-readers", "Who reads a table?",
     "SELECT t.name, r.job, r.user, count(*) AS runs, max(r.start_time) AS latest\n"
     "FROM tables t JOIN runs r ON r.id = t.run_id\n"
     "WHERE t.access = 'read' AND t.name LIKE '%orders%' -- Put your table here.\n"
     "GROUP BY t.name, r.job, r.user ORDER BY runs DESC, t.name, r.job, r.user"},
    {"table-writers", "Who writes a table?",
     "SELECT t.name, r.job, r.user, count(*) AS runs, max(r.start_time) AS latest\n"
     "FROM tables t JOIN runs r ON r.id = t.run_id\n"
     "WHERE t.access = 'write' AND t.name LIKE '%revenue%' -- Put your table here.\n"
     "GROUP BY t.name, r.job, r.user ORDER BY runs DESC, t.name, r.job, r.user"},
    {"unread-tables", "Which tables are written, but read by no run?",
     "SELECT name, count(*) AS writes\n"
     "FROM tables\n"
     "WHERE access = 'write' AND name NOT IN (SELECT name FROM tables WHERE access = 'read')\n"
     "GROUP BY name ORDER BY writes DESC, name LIMIT 100"},
    {"python-udfs", "Who uses Python UDFs?",
     "SELECT r.job, r.user, o.name AS operator, o.udfs, count(DISTINCT r.id) AS runs\n"
     "FROM operators o JOIN runs r ON r.id = o.run_id\n"
     "WHERE o.kind = 'python'\n"
     "GROUP BY r.job, r.user, o.name, o.udfs ORDER BY runs DESC, r.job, r.user, o.name, o.udfs LIMIT 100"},
    {"cross-joins", "Who joins every row with every other?",
     "SELECT r.job, r.user, o.name AS operator, sum(o.occurrences) AS joins\n"
     "FROM operators o JOIN runs r ON r.id = o.run_id\n"
     "WHERE o.kind = 'join' AND (o.name LIKE '%CartesianProduct%' OR o.name LIKE '%NestedLoop%')\n"
     "GROUP BY r.job, r.user, o.name ORDER BY joins DESC, r.job, r.user, o.name LIMIT 100"},
    {"old-spark", "Who still uses an old Spark?",
     "SELECT spark_version, job, user, count(*) AS runs, max(start_time) AS latest\n"
     "FROM runs\n"
     "WHERE (spark_major, spark_minor) < (3, 5) OR spark_version IS NULL\n"
     "GROUP BY spark_version, job, user ORDER BY latest DESC, job, user, spark_version LIMIT 100"},
    {"setting-values", "Which values of a setting are in use?",
     "SELECT s.value, count(DISTINCT coalesce(r.job, r.id)) AS jobs, count(*) AS runs\n"
     "FROM settings s JOIN runs r ON r.id = s.run_id\n"
     "WHERE s.source = 'spark' AND s.name = 'spark.executor.memory' -- Put your setting here.\n"
     "GROUP BY s.value ORDER BY runs DESC, s.value"},
    {"shared-errors", "Which errors strike several jobs?",
     "SELECT e.pattern, count(DISTINCT coalesce(r.job, r.id)) AS jobs, count(DISTINCT r.id) AS runs,\n"
     "       min(r.start_time) AS first, max(r.start_time) AS latest\n"
     "FROM errors e JOIN runs r ON r.id = e.run_id\n"
     "WHERE e.role IN ('cause', 'failure', 'tolerated')\n"
     "GROUP BY e.pattern HAVING jobs > 1 ORDER BY jobs DESC, runs DESC, e.pattern LIMIT 100"},
    {"failing-hosts", "Which hosts fail the tasks of many jobs?",
     "SELECT h.host, count(DISTINCT coalesce(r.job, r.id)) AS jobs, count(*) AS runs,\n"
     "       sum(h.failed_tasks) AS failed_tasks, sum(h.lost_executors) AS lost_executors\n"
     "FROM hosts h JOIN runs r ON r.id = h.run_id\n"
     "WHERE h.failing\n"
     "GROUP BY h.host ORDER BY jobs DESC, runs DESC, h.host LIMIT 100"},
    {"slow-hosts", "Which hosts slow many jobs down?",
     "SELECT h.host, count(DISTINCT coalesce(r.job, r.id)) AS jobs, count(*) AS runs\n"
     "FROM hosts h JOIN runs r ON r.id = h.run_id\n"
     "WHERE h.slow\n"
     "GROUP BY h.host ORDER BY jobs DESC, runs DESC, h.host LIMIT 100"},
    {"costliest-findings", "Which kinds of waste cost the most?",
     "SELECT kind, count(DISTINCT run_id) AS runs, sum(core_hours) AS core_hours, sum(cost) AS cost\n"
     "FROM findings\n"
     "GROUP BY kind ORDER BY cost DESC, core_hours DESC, kind"},
    {"spilling-jobs", "Which jobs spill the most to disk?",
     "SELECT job, count(*) AS runs, sum(disk_spilled_bytes) AS disk_spilled_bytes,\n"
     "       sum(shuffle_write_bytes) AS shuffle_write_bytes\n"
     "FROM runs\n"
     "WHERE disk_spilled_bytes > 0\n"
     "GROUP BY job ORDER BY disk_spilled_bytes DESC, job LIMIT 100"},
    {"longest-queries", "Which queries took longest?",
     "SELECT run_id, attempt_id, query_id, description, duration, task_time\n"
     "FROM queries\n"
     "ORDER BY duration DESC, run_id, attempt_id, query_id LIMIT 100"},
    {"largest-shuffles", "Which stages shuffled the most?",
     "SELECT run_id, attempt_id, stage_id, stage_attempt, name, shuffle_write_bytes\n"
     "FROM stages\n"
     "WHERE shuffle_write_bytes > 0\n"
     "ORDER BY shuffle_write_bytes DESC, run_id, attempt_id, stage_id, stage_attempt LIMIT 100"},
};

ag_question_list ag_standard_questions(ag_arena *arena)
{
    ag_question_list list = {0};
    for (size_t i = 0; i < AG_COUNT(questions); i++)
        AG_APPEND(
            arena, list,
            (ag_question){ag_str_of(questions[i].name), ag_str_of(questions[i].title), ag_str_of(questions[i].sql)});
    return list;
}
