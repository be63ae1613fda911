-- afterglow's tables in DuckDB's SQL, straight from the events of the logs in one directory. They hold for logs like
-- those of fleet.py: one attempt each, with every event there, at the prices in PRICES.

CREATE MACRO percentile(x, p) AS quantile_cont(x, p / 100);
CREATE MACRO time_text(ms) AS strftime(epoch_ms(ms), '%Y-%m-%d %H:%M:%S.%g');
CREATE MACRO gib_with_overhead(setting) AS
    rtrim(setting, 'g')::INT + greatest(floor(rtrim(setting, 'g')::INT * 102.4), 384) / 1024;

CREATE VIEW events AS
SELECT parse_filename(filename, true) AS run_id, regexp_extract(Event, 'SparkListener(\w+)$', 1) AS kind, *
FROM read_json('LOGS/*', filename = true, compression = 'zstd', format = 'newline_delimited', columns = {
    Event: 'VARCHAR', "Spark Version": 'VARCHAR', "App Name": 'VARCHAR', "User": 'VARCHAR', "Timestamp": 'BIGINT',
    "Spark Properties": 'MAP(VARCHAR, VARCHAR)', Properties: 'MAP(VARCHAR, VARCHAR)',
    "Executor Info": 'STRUCT(Host VARCHAR, "Total Cores" BIGINT)', "Job Result": 'STRUCT(Result VARCHAR)',
    "Stage ID": 'BIGINT', "Stage Infos": 'STRUCT("Stage ID" BIGINT)[]',
    "Stage Info": 'STRUCT("Stage ID" BIGINT, "Stage Attempt ID" BIGINT, "Stage Name" VARCHAR)',
    "Task Info": 'STRUCT("Task ID" BIGINT, Host VARCHAR, "Launch Time" BIGINT, "Finish Time" BIGINT, Failed BOOLEAN)',
    "Task End Reason": 'STRUCT("Class Name" VARCHAR, Description VARCHAR)',
    "Task Metrics": 'STRUCT("Disk Bytes Spilled" BIGINT, "Shuffle Write Metrics" STRUCT("Shuffle Bytes Written" BIGINT))',
    executionId: 'BIGINT', description: 'VARCHAR', time: 'BIGINT', errorMessage: 'VARCHAR', sparkPlanInfo: 'JSON'});

CREATE VIEW tasks AS
SELECT run_id, "Task Info"."Task ID" AS task_id, "Stage ID" AS stage_id, "Task Info".Host AS host,
       "Task Info".Failed AS failed, "Task Info"."Finish Time" - "Task Info"."Launch Time" AS duration,
       "Task End Reason"."Class Name" || ': ' || "Task End Reason".Description AS error,
       coalesce("Task Metrics"."Disk Bytes Spilled", 0) AS disk_spilled_bytes,
       coalesce("Task Metrics"."Shuffle Write Metrics"."Shuffle Bytes Written", 0) AS shuffle_write_bytes
FROM events WHERE kind = 'TaskEnd';

CREATE VIEW settings AS
SELECT run_id, unnest(map_keys("Spark Properties")) AS name, unnest(map_values("Spark Properties")) AS value,
       'spark' AS source
FROM events WHERE kind = 'EnvironmentUpdate';

CREATE VIEW runs AS
WITH logs AS (
    SELECT run_id AS id, any_value("App Name") AS name, any_value("User") AS "user",
           any_value("Spark Version") AS spark_version, any_value("Spark Properties") AS settings,
           min("Timestamp") AS started, max("Timestamp") AS ended, bool_or("Job Result".Result = 'JobFailed') AS failed,
           count("Executor Info") AS executors, sum("Executor Info"."Total Cores") AS cores,
           sum("Task Info"."Finish Time" - "Task Info"."Launch Time") / 3.6e6 AS used,
           coalesce(sum("Task Info"."Finish Time" - "Task Info"."Launch Time") FILTER ("Task Info".Failed), 0) AS wasted,
           coalesce(sum("Task Metrics"."Disk Bytes Spilled"), 0) AS disk_spilled_bytes,
           sum("Task Metrics"."Shuffle Write Metrics"."Shuffle Bytes Written") AS shuffle_write_bytes
    FROM events GROUP BY run_id)
SELECT id, name, "user", "user" || '/' || name AS job, settings['spark.yarn.queue'] AS team, spark_version,
       split_part(spark_version, '.', 1)::INT AS spark_major, split_part(spark_version, '.', 2)::INT AS spark_minor,
       if(failed, 'failed', 'succeeded') AS outcome, time_text(started) AS start_time, time_text(ended) AS end_time,
       ended - started AS duration, duration / 3.6e6 AS run_hours, cores * run_hours AS core_hours,
       core_hours - used AS idle_core_hours, wasted / 3.6e6 AS wasted_core_hours,
       run_hours * (executors * gib_with_overhead(settings['spark.executor.memory'])
                + gib_with_overhead(settings['spark.driver.memory'])) AS memory_gib_hours,
       (core_hours + run_hours) * 0.05 + memory_gib_hours * 0.005 AS cost, disk_spilled_bytes, shuffle_write_bytes
FROM logs;

CREATE VIEW stages AS
SELECT run_id, NULL AS attempt_id, "Stage Info"."Stage ID" AS stage_id, "Stage Info"."Stage Attempt ID" AS stage_attempt,
       "Stage Info"."Stage Name" AS name, task_time, shuffle_write_bytes
FROM events JOIN (SELECT run_id, stage_id AS id, sum(duration) AS task_time,
                         sum(shuffle_write_bytes) AS shuffle_write_bytes FROM tasks GROUP BY ALL) USING (run_id)
WHERE kind = 'StageCompleted' AND id = "Stage Info"."Stage ID";

CREATE VIEW queries AS
WITH spans AS (
    SELECT run_id, executionId AS query_id, any_value(description) AS description, max(time) - min(time) AS duration,
           any_value(errorMessage) <> '' AS failed, any_value(sparkPlanInfo) AS plan
    FROM events WHERE executionId IS NOT NULL GROUP BY ALL),
members AS (
    SELECT run_id, Properties['spark.sql.execution.id']::BIGINT AS query_id, unnest("Stage Infos")."Stage ID" AS stage_id
    FROM events WHERE kind = 'JobStart')
SELECT *, NULL AS attempt_id
FROM spans JOIN (SELECT run_id, query_id, sum(task_time) AS task_time
                 FROM members JOIN stages USING (run_id, stage_id) GROUP BY ALL) USING (run_id, query_id);

CREATE VIEW nodes AS
SELECT run_id, failed, unnest(json_extract_string(plan, '$..simpleString')) AS text FROM queries;

CREATE VIEW "tables" AS
SELECT run_id, regexp_extract(text, 'spark_catalog\.(\S+)', 1) AS name, 'read' AS access
FROM nodes WHERE text LIKE 'Scan %'
UNION
SELECT run_id, replace(regexp_extract(text, '`spark_catalog`\.([^,]+)', 1), '`', ''), 'write'
FROM nodes WHERE text LIKE 'Execute Insert%' AND NOT failed;

CREATE VIEW operators AS
SELECT run_id, split_part(text, ' ', 1) AS name,
       CASE WHEN name LIKE '%Python' THEN 'python' WHEN regexp_matches(name, 'Join|Cartesian') THEN 'join' END AS kind,
       if(kind = 'python', regexp_extract(text, '\[(\w+)\(', 1), NULL) AS udfs, count(*) AS occurrences
FROM nodes GROUP BY ALL;

CREATE VIEW errors AS
SELECT DISTINCT run_id, regexp_replace(error, '[^ ]*[0-9/][^ ]*', '*', 'g') AS pattern, 'failure' AS role
FROM tasks WHERE failed;

-- A host is slow if three tasks of one stage took twice that stage's median there.
CREATE VIEW hosts AS
WITH timed AS (SELECT *, duration >= 2 * median(duration) OVER (PARTITION BY run_id, stage_id) AS is_slow FROM tasks),
sums AS (
    SELECT run_id, host, count(*) AS tasks, count_if(failed) AS failed_tasks, count_if(is_slow) >= 3 AS slow
    FROM timed GROUP BY ALL)
SELECT *, 0 AS lost_executors,
       failed_tasks > 0 AND failed_tasks / tasks >=
           4 * (sum(failed_tasks) OVER run - failed_tasks) / (sum(tasks) OVER run - tasks) AS failing
FROM sums WINDOW run AS (PARTITION BY run_id);

-- Only the kinds that follow from the events by a plain rule are here. What mending them saves comes from a simulation.
CREATE VIEW findings AS
SELECT *, NULL::DOUBLE AS core_hours, NULL::DOUBLE AS cost FROM (
    SELECT run_id, 'slowHost' AS kind FROM hosts WHERE slow
    UNION SELECT run_id, 'outOfMemory' FROM errors WHERE pattern LIKE '%OutOfMemoryError%');
