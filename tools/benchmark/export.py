"""How fast all tasks of an application stream over HTTP, and what that costs in memory."""

from __future__ import annotations

import contextlib
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from tests.harness.launcher import ServerError
from tests.harness.spark_install import cache_directory
from tools.benchmark.corpus import LARGE
from tools.benchmark.results import AFTERGLOW, Figure, Figures, Table
from tools.benchmark.servers import Server
from tools.benchmark.workloads import Benchmark

FORMATS = ("arrow", "ndjson", "csv")


def export(benchmark: Benchmark) -> Iterator[Table]:
    logs = benchmark.corpus.replay_logs("tasks", benchmark.scale)["zstd"]
    launch = benchmark.launchers[AFTERGLOW]
    columns: dict[str, Figures] = {}
    with tempfile.TemporaryDirectory(dir=cache_directory()) as store:
        with launch(logs, Path(store)) as server:
            server.wait_for(f"applications/{LARGE}/jobs/0")
            tasks = sum(piece.count(b"\n") for piece in map(bytes, _pieces(server, "ndjson")))
        for name in FORMATS:
            # A server that has replayed nothing, so that its peak is the export's.
            with launch(logs, Path(store)) as server:
                server.wait_for(f"applications/{LARGE}/jobs/0")
                seconds, sizes = zip(*(_download(server, name) for _ in range(benchmark.runs)), strict=True)
                columns[name] = {
                    Figure.TASKS_PER_S: tasks / statistics.median(seconds),
                    Figure.ANSWER_MB: sizes[0] / 1e6,
                    Figure.PEAK_MB: server.peak_megabytes(),
                }
    yield Table("export", f"all {tasks:,} tasks of a stored application", columns, [])


def _download(server: Server, format_name: str) -> tuple[float, int]:
    start = time.perf_counter()
    size = sum(map(len, _pieces(server, format_name)))
    return time.perf_counter() - start, size


def _pieces(server: Server, format_name: str) -> Iterator[memoryview]:
    """Each lasts until the next."""
    buffer = memoryview(bytearray(1 << 18))
    with contextlib.closing(server.connect()) as connection:
        connection.request("GET", f"/api/v1/applications/{LARGE}/tasks?format={format_name}")
        response = connection.getresponse()
        if response.status != 200:
            raise ServerError(f"the export answered {response.status}: {response.read(200)!r}")
        while count := response.readinto(buffer):
            yield buffer[:count]
