"""What SQL's tables hold, and the forms of an answer."""

from __future__ import annotations

import csv
import io
import json
import sqlite3
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from tests.harness.asking import put_fleet, records, reply_to, rows, summarise
from tests.harness.events import Log, node, pick
from tests.harness.fleet import PRICES, Run
from tests.harness.runs import HOUR, QUICK_SCANS, append, put, replays, stored, summarised
from tests.harness.support import (
    ROOT,
    SAMPLE_IDS,
    SAMPLES,
    Serve,
    Server,
    events_named,
    log_bytes,
    run,
    tiny_events,
    wait_until,
)

ALL_SAMPLES = "run_id IN (SELECT id FROM runs)"


def test_runs_agree_with_the_search(samples: Server) -> None:
    found = samples.json("search")["runs"]
    expected = [
        (hit["id"], hit["name"], hit["job"], hit["outcome"], hit["duration"], hit.get("cause")) for hit in found
    ]
    assert sorted(rows(samples, "SELECT id, name, job, outcome, duration, cause FROM runs")) == sorted(expected)


def test_outcomes_that_hang_on_earlier_runs_agree_with_the_search(serve: Serve, logs: Path, store: Path) -> None:
    for name in "nightly-1", "nightly-2", "nightly-3", "clean-sql", "exit-one", "exception-before-jobs":
        put(logs / f"{name}.zstd", (ROOT / f"tests/fixtures/endings/{name}.zstd").read_bytes())
    summarise(logs, store)
    server = serve(logs)
    ours, found = rows(server, "SELECT id, outcome, verdict, confidence FROM runs"), server.json("search")["runs"]
    assert sorted(ours) == sorted(pick(hit, "id outcome verdict confidence") for hit in found)
    assert "stoppedShort" in {hit["basis"] for hit in found}
    assert "Afterglow-Notice" not in reply_to(server, "SELECT 1").headers


def test_tasks_are_those_of_the_raw_events(samples: Server) -> None:
    expected = [
        (info["Task ID"], end["Stage ID"], info["Finish Time"] - info["Launch Time"], metrics["Executor Run Time"])
        for end in events_named(tiny_events(), "TaskEnd")
        for info, metrics in [(end["Task Info"], end["Task Metrics"])]
    ]
    asked = "SELECT task_id, stage_id, duration, run_time FROM tasks WHERE run_id = 'app-tiny' ORDER BY task_id"
    assert rows(samples, asked) == sorted(expected)


@pytest.mark.parametrize("table", ["stages", "hosts", "executors"])
def test_the_parts_of_a_run_add_up_to_it(samples: Server, table: str) -> None:
    parts = f"SELECT run_id, sum(tasks), sum(failed_tasks), sum(task_time) FROM {table} WHERE {ALL_SAMPLES} GROUP BY 1"
    of_tasks = (
        f"SELECT run_id, count(*), sum(status = 'FAILED'), sum(duration) FROM tasks WHERE {ALL_SAMPLES} GROUP BY 1"
    )
    whole = rows(samples, "SELECT id, tasks, failed_tasks, task_time FROM runs ORDER BY id")
    assert rows(samples, parts) == rows(samples, of_tasks) == whole
    assert len(whole) == len(SAMPLE_IDS)


def test_the_lists_agree_with_their_routes(samples: Server) -> None:
    def of(app: str, columns: str, table: str) -> list[tuple[Any, ...]]:
        found = sorted(rows(samples, f"SELECT {columns} FROM {table} WHERE run_id = '{app}'"))
        assert found
        return found

    def route(app: str, path: str) -> Any:
        return samples.json(f"applications/{app}/{path}")

    jobs = route("app-failures", "jobs")
    assert of("app-failures", "job_id, status", "jobs") == sorted((job["jobId"], job["status"]) for job in jobs)
    queries = route("app-etl", "sql/summaries")["items"]
    assert of("app-etl", "query_id, duration", "queries") == sorted((each["id"], each["duration"]) for each in queries)
    uses = route("app-etl", "diagnosis")["tables"]
    assert of("app-etl", "name, access", "tables") == sorted((use["name"], use["access"]) for use in uses)
    groups = route("app-failures", "diagnosis")["errorGroups"]
    assert of("app-failures", "kind, role", "errors") == sorted((group["kind"], group["role"]) for group in groups)
    settings = route("app-etl", "environment")["sparkProperties"]
    assert [
        (name, value) for source, name, value in of("app-etl", "source, name, value", "settings") if source == "spark"
    ] == sorted(map(tuple, settings))
    operations = route("app-connect", "connect/operations")
    assert of("app-connect", "operation_id", "operations") == sorted((each["operationId"],) for each in operations)
    streams = route("app-streaming", "streaming-queries")
    reports = Counter(stream for (stream,) in of("app-streaming", "stream_run_id", "batches"))
    assert reports == Counter({stream["runId"]: stream["progressCount"] for stream in streams})
    assert of("app-etl", "rdd_id, memory_bytes", "rdds") == [
        (r["id"], r["memoryUsed"]) for r in route("app-etl", "storage/rdd")
    ]
    nodes = Counter(kind for (kind,) in of("app-etl", "kind", "plan_nodes") if kind != "wrapper")
    summed = rows(samples, "SELECT kind, sum(occurrences) FROM operators WHERE run_id = 'app-etl' GROUP BY kind")
    assert dict(summed) == nodes


def test_the_schema_names_every_column_of_every_table(samples: Server) -> None:
    for table in samples.json("query/schema")["tables"]:
        where = f"WHERE {ALL_SAMPLES}" if table["readsStores"] else ""
        (row,) = records(samples, f"SELECT * FROM {table['name']} {where} LIMIT 1")
        assert list(row) == [column["name"] for column in table["columns"]]
        assert all(column["description"] for column in table["columns"])
        assert rows(samples, f"SELECT {', '.join(row)} FROM {table['name']} {where} LIMIT 1") == [tuple(row.values())]


def test_searches_and_joins_give_what_plain_tables_give(samples: Server) -> None:
    """Tests of equality are made by afterglow, which also indexes the inner side of a join."""
    plain = sqlite3.connect(":memory:")
    for table in samples.json("query/schema")["tables"]:
        columns = ", ".join(f"{column['name']} {column['type']}" for column in table["columns"])
        plain.execute(f"CREATE TABLE {table['name']} ({columns})")
        found = rows(samples, f"SELECT * FROM {table['name']} {f'WHERE {ALL_SAMPLES}' if table['readsStores'] else ''}")
        plain.executemany(f"INSERT INTO {table['name']} VALUES ({','.join('?' * len(table['columns']))})", found)
    for sql in (
        "SELECT a.id, b.id FROM runs a JOIN runs b ON a.outcome = b.outcome AND a.user = b.user",
        "SELECT a.run_id, b.run_id FROM settings a JOIN settings b USING (name, value) WHERE b.source = 'spark'",
        "SELECT r.id, s.value FROM runs r LEFT JOIN settings s ON s.run_id = r.id AND s.name = 'spark.executor.cores'",
        "SELECT r.id, e.kind FROM errors e RIGHT JOIN runs r ON r.id = e.run_id",
        "SELECT s.stage_id, q.query_id FROM stages s FULL JOIN queries q USING (run_id, query_id)",
        "SELECT id, (SELECT count(*) FROM stages s WHERE s.tasks = r.executors) FROM runs r",
        "SELECT run_id, stage_id FROM stages WHERE run_id = 'app-etl' OR status = 'FAILED' OR stage_id = 0",
        "SELECT run_id FROM stages WHERE stage_id = '1' OR stage_id = 2.0 OR job_id = NULL",
        "SELECT run_id, name FROM settings WHERE value = 2",
        "SELECT s.name, t.stage_id FROM stages t CROSS JOIN settings s ON s.value = t.stage_id",
        "SELECT name FROM settings WHERE name = 'SPARK.APP.ID' COLLATE NOCASE AND run_id = 'APP-ETL' COLLATE NOCASE",
        "SELECT name FROM settings WHERE name IN ('spark.app.id', 'spark.master') AND run_id IN ('app-etl', 'none')",
        "SELECT t.task_id, s.name FROM stages s JOIN tasks t USING (run_id, stage_id, stage_attempt)",
        "SELECT t.task_id, e.cores FROM tasks t CROSS JOIN executors e USING (run_id, executor_id) "
        "WHERE run_id = 'app-etl'",
        "SELECT a.task_id, b.task_id FROM tasks a JOIN tasks b USING (run_id, task_index) WHERE run_id = 'app-etl'",
    ):
        expected = Counter(plain.execute(sql))
        assert expected, sql
        assert Counter(rows(samples, sql)) == expected, sql


def test_our_text_functions_give_what_those_of_sqlite_give(samples: Server) -> None:
    texts = "VALUES (''), ('a'), ('äaXä'), ('x%'), ('_A*'), (NULL), (12), ('ä')"
    calls = "instr(a.t, b.t), trim(a.t, b.t), ltrim(a.t, b.t), rtrim(a.t, b.t), replace(a.t || '', b.t, '<>'), "
    calls += "a.t LIKE b.t, a.t LIKE b.t || '%' ESCAPE 'x', a.t GLOB b.t, printf('%5.1f%%.c %c %s', 2, b.t, a.t)"
    sql = f"WITH x(t) AS ({texts}) SELECT {calls} FROM x a, x b ORDER BY a.t, b.t"
    assert rows(samples, sql) == sqlite3.connect(":memory:").execute(sql).fetchall()


def test_a_choice_may_be_written_in_any_case(samples: Server) -> None:
    counts = [rows(samples, f"SELECT count(*) FROM stages WHERE status = '{word}'") for word in ("failed", "FAILED")]
    assert counts[0] == counts[1] != [(0,)]


def test_medians_and_percentiles(samples: Server) -> None:
    values = "WITH v(n, x) AS (VALUES (1, 40), (2, 10), (3, NULL), (4, 30), (5, 20)) "
    calls = "median(x), percentile(x, 0), percentile(x, 90), percentile_cont(x, 0.25), percentile_disc(x, 0.5)"
    assert rows(samples, f"{values} SELECT {calls} FROM v") == [(25, 10, 37, 17.5, 20)]
    assert rows(samples, f"{values} SELECT median(x) FROM v WHERE n = 3") == [(None,)]
    moving = rows(samples, f"{values} SELECT median(x) OVER (ORDER BY n ROWS 2 PRECEDING) FROM v")
    assert moving == [(40,), (25,), (25,), (20,), (25,)]


def test_a_time_compares_with_every_usual_form(serve: Serve, logs: Path) -> None:
    put_fleet(logs, [Run("app", start=Run.start + 10 * HOUR)])
    server = serve(logs)
    assert rows(server, "SELECT start_time, unixepoch(start_time) FROM runs") == [
        ("2024-06-01 10:00:00.000", 1717236000)
    ]
    for equal in (
        "'2024-06-01 10:00'",
        "'2024-06-01T10:00:00Z'",
        "'2024-06-01T10:00:00.000GMT'",
        "datetime(1717236000, 'unixepoch')",
    ):
        assert rows(server, f"SELECT start_time = {equal}, start_time > {equal} FROM runs") == [(1, 0)], equal
    assert rows(server, "SELECT start_time > '2024-06-01T09:00', start_time < '2024-06-02' FROM runs") == [(1, 1)]


def test_a_year_alone_is_a_time_too(samples: Server) -> None:
    assert rows(samples, "SELECT count(*) FROM runs WHERE start_time < '2999'") == [(len(SAMPLE_IDS),)]


def test_a_run_has_the_outcome_of_its_last_attempt_and_the_cost_of_all(serve: Serve, logs: Path) -> None:
    first = Run("app", attempt="1", error="java.lang.Error: no", settings={"spark.yarn.queue": "ads"})
    put_fleet(logs, [first, replace(first, attempt="2", error=None, start=first.start + 2 * HOUR)])
    server = summarised(serve(logs, "--price", "core=2", defaults=()), 2)
    columns = "attempt_id, attempts, outcome, team, core_hours, cost, tasks"
    assert rows(server, f"SELECT {columns} FROM runs") == [("2", 2, "succeeded", "ads", 8, 20, 48)]
    assert rows(server, f"SELECT {columns} FROM attempts ORDER BY 1") == [
        ("1", 1, "failed", "ads", 4, 10, 24),
        ("2", 1, "succeeded", "ads", 4, 10, 24),
    ]
    assert rows(server, "SELECT attempt_id, count(*) FROM tasks WHERE run_id = 'app' GROUP BY 1") == [
        ("1", 24),
        ("2", 24),
    ]
    server.stop()
    assert rows(serve(logs), "SELECT cost, core_hours FROM runs") == [(None, 8)]


@pytest.mark.heavy
def test_tables_cover_every_query_and_need_no_store(serve: Serve, logs: Path, store: Path) -> None:
    log = Log()
    for number in range(2100):
        log.query(number, node(f"Scan parquet db.table_{number}"), modifiedConfigs={"spark.sql.x": str(number % 2)})
        log.end_query(number)
    log.end()
    put(logs / "app-made", log_bytes(log.events))
    summarised(serve(logs, defaults=()), 1).stop()
    server = serve(logs)
    assert rows(server, "SELECT count(DISTINCT name) FROM tables WHERE run_id = 'app-made'") == [(2100,)]
    assert rows(server, "SELECT value, source FROM settings") == [("0", "session"), ("1", "session")]
    assert (replays(server), stored(store)) == (0, set())


def test_a_running_application_has_details_once_it_is_named(serve: Serve, logs: Path) -> None:
    events = Run("app-live").events()
    log = put(logs / "app-live.inprogress", log_bytes(events[:30]))
    server = serve(logs, *QUICK_SCANS, defaults=())
    assert rows(server, "SELECT outcome, summarised, tasks, core_hours FROM runs") == [("running", False, None, None)]
    assert (rows(server, "SELECT * FROM stages"), replays(server)) == ([], 0)
    assert "not summarised: 1 of 1 runs" in reply_to(server, "SELECT * FROM stages").headers["Afterglow-Notice"]
    asked = "SELECT count(*) FROM stages WHERE run_id = 'app-live'"
    assert rows(server, asked) == [(2,)]
    append(log, log_bytes(events[30:-1]))
    wait_until(lambda: rows(server, asked) == [(6,)])


ODD = """SELECT id, start_time, summarised, end_time IS NULL AS "a,""b", '=1+1' AS "=x", NULL AS id,
         iif(id = 'app-etl', 1, 0.5) AS mixed, x'00ff' AS bytes
         FROM runs WHERE id IN ('app-etl', 'app-tiny') ORDER BY 1"""


def test_every_format_has_the_same_rows(samples: Server) -> None:
    found = records(samples, ODD)
    assert list(found[0]) == ["id", "start_time", "summarised", 'a,"b', "=x", "id_2", "mixed", "bytes"]
    assert [list(row.values())[2:] for row in found] == [[True, 0, "=1+1", None, share, "00FF"] for share in (1, 0.5)]
    lines = reply_to(samples, ODD, {"Accept": "application/x-ndjson"})
    assert [json.loads(line) for line in lines.text.splitlines()] == found
    assert "Accept" in lines.headers["Vary"]
    table = reply_to(samples, ODD, format="csv")
    assert "query.csv" in table.headers["Content-Disposition"]
    time = found[0]["start_time"].replace(" ", "T") + "Z"
    assert list(csv.reader(io.StringIO(table.text)))[:2] == [
        ["id", "start_time", "summarised", 'a,"b', "'=x", "id_2", "mixed", "bytes"],
        ["app-etl", time, "true", "0", "'=1+1", "", "1.0", "00FF"],
    ]
    assert reply_to(samples, "SELECT id, name FROM runs WHERE 0", format="csv").text == "id,name\r\n"


def test_a_long_answer_is_whole_and_limit_ends_it_early(samples: Server) -> None:
    counting = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"
    assert reply_to(samples, counting, limit=2).json() == [{"i": 1}, {"i": 2}]
    assert rows(samples, f"{counting} LIMIT 50000") == [(number,) for number in range(1, 50001)]
    assert reply_to(samples, f"{counting} LIMIT 50000", format="csv").text.split() == ["i", *map(str, range(1, 50001))]


def test_the_command_prints_a_table_or_any_format(logs: Path, store: Path) -> None:
    put_fleet(logs, [Run("app-1", name="red \x1b[31m"), Run("app-22", udf="score", stage_time=1000)])

    def ask(sql: str, *options: str) -> str:
        done = run("query", logs, sql, "--store", store, *PRICES, *options)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    assert ask("SELECT id, name, core_hours, team FROM runs ORDER BY id").splitlines() == [
        "  id      name          core_hours  team",
        "  app-1   red \\x1B[31m           4  NULL",
        "  app-22  nightly          0.00667  NULL",
    ]
    assert json.loads(ask("python-udfs", "--format", "json")) == [
        {"job": "ann/nightly", "user": "ann", "operator": "BatchEvalPython", "udfs": "score", "runs": 1}
    ]
    assert ask("SELECT count(*) AS n FROM tasks WHERE run_id = 'app-1'", "--format", "csv") == "n\n24\n"
    assert stored(store) == set()


def test_the_command_finds_a_mistake_before_it_reads_any_log(store: Path) -> None:
    done = run("query", SAMPLES, "SELECT nme FROM runs", "--store", store)
    assert (done.returncode, done.stdout, store.exists()) == (2, "", False)
    assert "line 1, column 8: no such column: nme; did you mean name?" in done.stderr
    assert "SQL" in run("query", SAMPLES).stderr
    assert "  access  " in run("query", "--schema").stdout
    assert run("query", "--questions").stdout.count("\n-- ") == 19
