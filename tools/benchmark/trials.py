"""One server's turn on one directory of logs, from an empty store."""

from __future__ import annotations

import contextlib
import statistics
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from tests.harness.spark_install import cache_directory
from tools.benchmark import load
from tools.benchmark.corpus import LARGE, SMALL
from tools.benchmark.results import Figure, Trial
from tools.benchmark.servers import Server

# Given the logs and a store directory.
Launcher = Callable[[Path, Path], contextlib.AbstractContextManager[Server]]

LIST_PAGE_REQUESTS = 300


def replay(launch: Launcher, logs: Path, load_seconds: int = 0) -> Trial:
    trial = Trial()
    with empty_store() as store:
        with launch(logs, store) as server:
            server.wait_for_listing(2)
            # Spark is measured with its classes loaded and its hot code compiled.
            _ask_everything(server, SMALL, Trial())
            stage = _ask_everything(server, LARGE, trial)
            trial.figures[Figure.PEAK_MB] = server.peak_megabytes()
            if load_seconds:
                url = server.url(f"{stage}/taskList?length=20")
                trial.figures[Figure.PAGES_PER_S] = load.requests_per_second(url, load_seconds)
        if size := _bytes_under(store):
            trial.figures[Figure.STORE_MB] = size / 1e6
            with launch(logs, store) as server:
                trial.figures[Figure.RESTART_S] = server.wait_for(f"applications/{LARGE}/jobs/0")
    return trial


def p99_during_replay(launch: Launcher, logs: Path) -> float:
    with empty_store() as store, launch(logs, store) as server:
        server.wait_for_listing(2)
        url = server.url(f"{_ask_everything(server, SMALL, Trial())}/taskList?length=20")
        return load.p99_seconds_during(url, lambda: server.json(f"applications/{LARGE}/allexecutors"))


def listing(launch: Launcher, logs: Path, count: int) -> Trial:
    trial = Trial()
    with empty_store() as store:
        with launch(logs, store) as server:
            trial.figures[Figure.PORT_S] = server.wait_for("version")
            trial.figures[Figure.FULL_LIST_S] = server.wait_for_listing(count)
            pages = [server.timed("applications?limit=100") for _ in range(LIST_PAGE_REQUESTS)]
            trial.figures[Figure.LIST_PAGE_S] = statistics.median(seconds for seconds, _ in pages)
            trial.figures[Figure.PEAK_MB] = server.peak_megabytes()
            trial.answers["the newest applications"] = [
                (application["id"], attempt["startTime"], attempt["endTime"], attempt["completed"])
                for application in pages[-1][1]
                for attempt in application["attempts"]
            ]
        if _bytes_under(store):
            with launch(logs, store) as server:
                trial.figures[Figure.RESTART_LIST_S] = server.wait_for_listing(count)
    return trial


def _ask_everything(server: Server, application: str, trial: Trial) -> str:
    """Returns the route of the largest stage."""
    base, figures, answers = f"applications/{application}", trial.figures, trial.answers
    figures[Figure.COLD_S], executors = server.timed(f"{base}/allexecutors")
    answers["the executors"] = {executor["id"]: executor for executor in executors}
    answers["the first job"] = job = server.json(f"{base}/jobs/0")
    job["stageIds"].sort()

    # Every repeat of the pattern has the same stages, so the largest is among the first few.
    stages = [server.get(f"{base}/stages/{number}/0?details=false") for number in range(10)]
    sizes = [reply.json()["numCompleteTasks"] if reply.status == 200 else 0 for reply in stages]
    stage = f"{base}/stages/{sizes.index(max(sizes))}/0"

    figures[Figure.SORTED_PAGE_S], page = server.timed(f"{stage}/taskList?sortBy=-runtime&length=100")
    # Tasks that tie may come in any order.
    answers["the longest run times"] = [task["taskMetrics"]["executorRunTime"] for task in page]
    figures[Figure.QUANTILES_S], answers["the quantiles"] = server.timed(f"{stage}/taskSummary")
    answers["the first tasks"] = server.json(f"{stage}/taskList?length=20")

    seconds, executions = server.timed(f"{base}/sql?length=20")
    if executions:
        figures[Figure.SQL_PAGE_S] = seconds
        answers["the SQL plans and metrics"] = [(execution["nodes"], execution["edges"]) for execution in executions]
    return stage


@contextlib.contextmanager
def empty_store() -> Iterator[Path]:
    # Beside the logs, as the system's temporary directory may be in memory.
    with tempfile.TemporaryDirectory(prefix="store-", dir=cache_directory() / "benchmark") as store:
        yield Path(store)


def _bytes_under(directory: Path) -> int:
    return sum(path.stat().st_size for path in directory.rglob("*") if path.is_file())
