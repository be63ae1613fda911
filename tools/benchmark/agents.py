"""How long an agent waits for a diagnosis, and a webhook for an alert."""

from __future__ import annotations

import json
import random
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from tests.harness import mcp
from tests.harness.launcher import ServerError
from tests.harness.webhooks import Receiver
from tools.benchmark import servers, trials
from tools.benchmark.corpus import LARGE, SMALL, log_files
from tools.benchmark.generator import Generator, Shape
from tools.benchmark.results import Figure, Figures, Table, Trial, median_trial
from tools.benchmark.workloads import Benchmark

ALERTS = 10


def _diagnose(server: servers.Server, application: str) -> float:
    start = time.perf_counter()
    reply = mcp.post(server, mcp.call("diagnose", application=application))
    seconds = time.perf_counter() - start
    if "structuredContent" not in reply.json()["result"]:
        raise ServerError(f"diagnose answered {reply.text[:500]}")
    return seconds


def _cold_call(logs: Path) -> Trial:
    """Each of the two figures has a server of its own, which has been warmed on a small log."""
    with trials.empty_store() as store, servers.afterglow(logs, store) as server:
        server.wait_for_listing(2)
        _diagnose(server, SMALL)
        cold, _ = server.timed(f"applications/{LARGE}/jobs/0")
    with trials.empty_store() as store, servers.afterglow(logs, store) as server:
        server.wait_for_listing(2)
        _diagnose(server, SMALL)
        call = _diagnose(server, LARGE)
    return Trial({Figure.COLD_S: cold, Figure.DIAGNOSED_S: call, Figure.OVER_REPLAY: call / cold})


def agent(benchmark: Benchmark) -> Iterator[Table]:
    columns = {}
    for name in "tasks", "sql", "stages":
        logs = benchmark.corpus.replay_logs(name, benchmark.scale)["zstd"]
        columns[name] = median_trial([_cold_call(logs) for _ in range(benchmark.runs)]).figures
    yield Table("agent", "one call of MCP's diagnose on a cold log", columns, [])


def _alert_delays(listed: Path, count: int, busy_with: Path | None) -> Figures:
    """From the rename of a failed run's log to its alert, on a default server that has only just listed its logs."""
    *events, end = Generator(Shape("chain", repeats=10), 1).lines(SMALL)
    failure = "".join(events) + json.dumps({**json.loads(end), "ExitCode": 1}) + "\n"
    delays = []
    with tempfile.TemporaryDirectory() as directory, trials.empty_store() as store, Receiver() as receiver:
        logs = Path(directory, "logs")
        logs.mkdir()
        options = [str(listed), "--webhooks", str(receiver.configure(Path(directory, "hooks"), all={}))]
        with servers.afterglow(logs, store, options, defaults=()) as server:
            server.wait_for_listing(count)
            if busy_with:
                Path(shutil.copy(busy_with, directory)).rename(logs / busy_with.name)
            for number in range(ALERTS):
                name = f"failed-{number}"
                Path(directory, name).write_text(failure.replace(SMALL, name))
                time.sleep(random.random())  # Otherwise each would meet the scans at the same phase.
                start = time.monotonic()
                Path(directory, name).rename(logs / name)
                delays.append(receiver.wait_for("all", name).time - start)
    return {Figure.MEDIAN_ALERT_S: statistics.median(delays), Figure.SLOWEST_ALERT_S: max(delays)}


def alerts(benchmark: Benchmark) -> Iterator[Table]:
    count = benchmark.listing_counts[0]
    listed = benchmark.corpus.listing_logs(count)
    (large,) = log_files(benchmark.corpus.replay_logs("tasks", benchmark.scale)["zstd"], LARGE)
    columns = {"alone": _alert_delays(listed, count, None), "behind a large log": _alert_delays(listed, count, large)}
    yield Table("alerts", f"from a failed run's log to its alert, beside {count:,} other logs", columns, [])
