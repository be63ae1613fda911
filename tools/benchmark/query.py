"""SQL and the news over a large fleet, beside DuckDB on the same logs."""

from __future__ import annotations

import math
import statistics
import subprocess
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from urllib.parse import urlencode

from tests.harness import fleet, launcher
from tests.harness.oracle import ask_duckdb, find_duckdb
from tests.harness.runs import JUNE_FIRST
from tools.benchmark import servers
from tools.benchmark.report import number
from tools.benchmark.results import AFTERGLOW, Figure, Table, Trial, compare
from tools.benchmark.waiting import is_summarised
from tools.benchmark.workloads import Benchmark

JOBS, DAYS = 1000, 100
SHARED_QUESTION = "spilling-jobs"


def _date(day: int) -> str:
    return datetime.fromtimestamp((JUNE_FIRST + day * fleet.DAY) / 1000, UTC).date().isoformat()


def query(benchmark: Benchmark) -> Iterator[Table]:
    duckdb = find_duckdb(install=True)
    jobs, days = (max(2, round(count * math.sqrt(benchmark.scale))) for count in (JOBS, DAYS))
    logs = benchmark.corpus.fleet_logs(jobs, days)
    # The summaries take minutes, so they are kept like the logs. The server is then timed after a restart.
    store = logs.with_name(f"{logs.name}-store")
    command = [str(word) for word in (launcher.AFTERGLOW, "query", logs, "SELECT 1", "--store", store, "--data", store)]
    subprocess.run(command, env=launcher.clean_environment(), stdout=subprocess.DEVNULL, check=True)

    with servers.afterglow(logs, store, fleet.PRICES, defaults=()) as server:
        server.wait_for("summaries", is_summarised)

        def seconds(route: str, **parameters: str) -> float:
            target = f"{route}?{urlencode(parameters)}"
            return statistics.median(server.timed(target)[0] for _ in range(benchmark.runs))

        questions = {question["name"]: question["sql"] for question in server.json("query/schema")["questions"]}
        times = {name: seconds("query", sql=sql) for name, sql in questions.items()}
        figures = {
            Figure.SLOWEST_QUESTION_S: max(times.values()),
            Figure.MEDIAN_QUESTION_S: statistics.median(times.values()),
            Figure.SPILL_QUESTION_S: times[SHARED_QUESTION],
            Figure.WEEK_NEWS_S: seconds("news", to=_date(days)),
            Figure.ALL_NEWS_S: seconds("news", to=_date(days), **{"from": _date(0)}),
            Figure.PEAK_MB: server.peak_megabytes(),
            Figure.STORE_MB: sum(file.stat().st_size for file in store.glob("*/*")) / 1e6,
        }
        ours = server.json(f"query?{urlencode({'sql': questions[SHARED_QUESTION]})}")

    start = time.perf_counter()
    (theirs,) = ask_duckdb(duckdb, logs, [questions[SHARED_QUESTION]], loads_first=False)
    trials = {
        AFTERGLOW: Trial(figures, {SHARED_QUESTION: ours}),
        "DuckDB on the logs": Trial({Figure.SPILL_QUESTION_S: time.perf_counter() - start}, {SHARED_QUESTION: theirs}),
    }
    table = compare("query", f"{jobs * days:,} runs of {jobs:,} jobs", trials)
    table.notes = [f"  {number(taken)} s  {name}" for name, taken in times.items()]
    yield table
