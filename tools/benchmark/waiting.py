"""What users wait for after the replay: a diagnosis, a search, summaries, and running applications."""

from __future__ import annotations

import json
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from tools.benchmark import load, servers, trials
from tools.benchmark.corpus import LARGE, SMALL, log_files
from tools.benchmark.generator import Generator, Shape
from tools.benchmark.results import AFTERGLOW, Figure, Figures, Table, Trial, median_trial
from tools.benchmark.workloads import Benchmark

RUNNING_APPLICATIONS, ROUNDS = 200, 20


def _diagnosis(logs: Path) -> Trial:
    with trials.empty_store() as store, servers.afterglow(logs, store) as server:
        server.wait_for_listing(2)
        server.timed(f"applications/{SMALL}/diagnosis")
        cold, _ = server.timed(f"applications/{LARGE}/jobs/0")
        whole = cold + server.timed(f"applications/{LARGE}/diagnosis")[0]
        server.wait_for("summaries", is_summarised)
        search, _ = server.timed(f"applications/{LARGE}/search?text=zebra")
    return Trial(
        {Figure.COLD_S: cold, Figure.DIAGNOSED_S: whole, Figure.OVER_REPLAY: whole / cold, Figure.SEARCH_S: search}
    )


def diagnosis(benchmark: Benchmark) -> Iterator[Table]:
    columns = {}
    for name in "tasks", "sql", "stages":
        logs = benchmark.corpus.replay_logs(name, benchmark.scale)["zstd"]
        columns[name] = median_trial([_diagnosis(logs) for _ in range(benchmark.runs)]).figures
    yield Table("diagnosis", "afterglow's own answers on a cold log", columns, [])


def _curve(logs: Path) -> Trial:
    with trials.empty_store() as store, servers.afterglow(logs, store) as server:
        server.wait_for_listing(2)
        server.timed(f"applications/{SMALL}/whatif")
        cold, _ = server.timed(f"applications/{LARGE}/jobs/0")
        server.wait_for("summaries", is_summarised)
        curve, _ = server.timed(f"applications/{LARGE}/whatif")
    return Trial({Figure.COLD_S: cold, Figure.CURVE_S: curve})


def whatif(benchmark: Benchmark) -> Iterator[Table]:
    logs = benchmark.corpus.replay_logs("tasks", benchmark.scale)["zstd"]
    figures = median_trial([_curve(logs) for _ in range(benchmark.runs)]).figures
    yield Table("whatif", "Time and cost at every size, from a stored log", {AFTERGLOW: figures}, [])


def is_summarised(body: bytes) -> bool:
    progress = json.loads(body)
    return not progress["partial"] and progress["summarised"] == progress["total"]


def _summaries(logs: Path, count: int) -> Figures:
    with trials.empty_store() as store, servers.afterglow(logs, store, defaults=()) as server:
        listed = server.wait_for_listing(count)
        done = server.wait_for("summaries", is_summarised)
        start = time.perf_counter()
        server.get("applications/app-unknown")
        unknown = time.perf_counter() - start
    return {Figure.SUMMARISED_S: done, Figure.SUMMARIES_PER_S: count / (done - listed), Figure.UNKNOWN_ID_S: unknown}


def _pages_meanwhile(logs: Path, count: int, large: Path, seconds: int) -> float:
    with trials.empty_store() as store, servers.afterglow(logs, store, [str(large)], defaults=()) as server:
        server.wait_for_listing(count + 1)
        route = f"applications/{LARGE}/stages/0/0/taskList?length=20"
        server.wait_for(route)
        meanwhile = load.requests_per_second(server.url(route), seconds)
        server.wait_for("summaries", is_summarised)
        return meanwhile / load.requests_per_second(server.url(route), seconds)


def summaries(benchmark: Benchmark) -> Iterator[Table]:
    count = benchmark.listing_counts[0]
    logs = benchmark.corpus.listing_logs(count)
    (large,) = log_files(benchmark.corpus.replay_logs("tasks", benchmark.scale)["zstd"], LARGE)
    figures = median_trial([Trial(_summaries(logs, count)) for _ in range(benchmark.runs)]).figures
    figures[Figure.PAGES_MEANWHILE] = _pages_meanwhile(logs, count, large, benchmark.load_seconds)
    yield Table("summaries", f"a default server on {count:,} small logs", {AFTERGLOW: figures}, [])


def polling(benchmark: Benchmark) -> Iterator[Table]:
    """Each round adds a part of its log to every application, waits for the listing to see that, and polls them all."""
    count = max(2, round(RUNNING_APPLICATIONS * benchmark.scale))
    lines = list(Generator(Shape("chain", repeats=10), 1).lines(SMALL))[:-1]
    parts = ["".join(lines[len(lines) * n // ROUNDS : len(lines) * (n + 1) // ROUNDS]) for n in range(ROUNDS)]
    names, times = [f"app-{number}" for number in range(count)], []
    with tempfile.TemporaryDirectory() as logs, trials.empty_store() as store, servers.afterglow(logs, store) as server:
        server.wait_for("version")
        for part in parts:
            for name in names:
                with Path(logs, f"{name}.inprogress").open("a") as log:
                    log.write(part.replace(SMALL, name))
            time.sleep(1)
            times.append(statistics.mean(server.timed(f"applications/{name}/jobs/summaries")[0] for name in names))
        figures = {Figure.POLL_S: statistics.mean(times[1:]), Figure.PEAK_MB: server.peak_megabytes()}
    yield Table("polling", f"{count} running applications, polled in turn", {AFTERGLOW: figures}, [])
