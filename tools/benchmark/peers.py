"""Beside DuckDB, the fastest other reader of event logs: three fields of every task, from a plain log to CSV."""

from __future__ import annotations

import csv
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator

from tests.harness import launcher
from tests.harness.oracle import find_duckdb
from tools.benchmark.corpus import LARGE, log_files
from tools.benchmark.results import AFTERGLOW, Figure, Table, Trial, compare
from tools.benchmark.workloads import Benchmark, describe

# With the columns named, DuckDB neither samples the file nor builds the other fields.
QUERY = """
SELECT "Task Info"."Task ID" AS taskId, "Stage ID" AS stageId,
       "Task Metrics"."Executor Run Time" AS "taskMetrics.executorRunTime"
FROM read_json('LOG', format = 'newline_delimited', maximum_object_size = 100000000, columns = {
    Event: 'VARCHAR', "Stage ID": 'BIGINT', "Task Info": 'STRUCT("Task ID" BIGINT)',
    "Task Metrics": 'STRUCT("Executor Run Time" BIGINT)'})
WHERE Event = 'SparkListenerTaskEnd'
"""
FIELDS = ("taskId", "stageId", "taskMetrics.executorRunTime")


def _trial(command: list[str], runs: int) -> Trial:
    times = []
    with tempfile.TemporaryFile("w+") as output:
        for _ in range(runs):
            output.seek(0)
            start = time.perf_counter()
            subprocess.run(command, stdout=output, check=True, env=launcher.clean_environment())
            times.append(time.perf_counter() - start)
        output.seek(0)
        rows = sorted(tuple(row[name] for name in FIELDS) for row in csv.DictReader(output))
    return Trial({Figure.ELAPSED_S: statistics.median(times)}, {"the tasks": rows})


def duckdb(benchmark: Benchmark) -> Iterator[Table]:
    program = find_duckdb(install=True)
    (log,) = log_files(benchmark.corpus.replay_logs("tasks", benchmark.scale, ["plain"])["plain"], LARGE)
    query = QUERY.replace("LOG", str(log).replace("'", "''"))
    trials = {
        AFTERGLOW: _trial([str(launcher.AFTERGLOW), "export", str(log), "tasks", "--format", "csv"], benchmark.runs),
        "DuckDB": _trial([str(program), "-csv", "-c", query], benchmark.runs),
    }
    yield compare("duckdb", f"{describe('tasks', benchmark.scale)}, as CSV: all fields, and three", trials)
