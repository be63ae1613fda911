"""afterglow on logs in a MinIO, behind a proxy that adds a delay to each request, beside the same logs on a disk."""

from __future__ import annotations

import contextlib
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tests.harness.launcher import clean_environment
from tests.harness.minio import Minio, running_minio
from tests.harness.proxy import Proxy
from tests.harness.services import find_minio
from tools.benchmark import servers, trials
from tools.benchmark.corpus import LARGE
from tools.benchmark.results import Figure, Table, Trial, compare, median_trial
from tools.benchmark.workloads import Benchmark, describe

DELAY = 0.030
LOGS = 2000
FORMS = ("zstd", "rolled", "lz4", "plain")
LOCAL, REMOTE, ONE_AT_A_TIME = "local", "S3", "S3, one at a time"


@dataclass(frozen=True)
class Bucket:
    minio: Minio
    proxy: Proxy

    @contextlib.contextmanager
    def apart(self) -> Iterator[None]:
        """Gives it the last core, and what this thread starts the others, as if it were on another machine."""
        cores = os.sched_getaffinity(0)
        self._run_on({max(cores)})
        os.sched_setaffinity(0, cores - {max(cores)})
        try:
            yield
        finally:
            self._run_on(cores)

    def _run_on(self, cores: set[int]) -> None:
        for process in "self", self.minio.pid:
            for thread in Path(f"/proc/{process}/task").iterdir():
                with contextlib.suppress(ProcessLookupError):
                    os.sched_setaffinity(int(thread.name), cores)

    def environment(self) -> dict[str, str]:
        return clean_environment() | self.minio.environment(self.proxy.port)

    def upload(self, logs: Path) -> str:
        print(f"uploading {logs.name}", file=sys.stderr, flush=True)
        self.minio.put_tree(f"logs/{logs.name}", logs)
        return f"s3://logs/{logs.name}"

    def turn(self, logs: Path | str, measure: Callable[[servers.Server], Trial], *options: str) -> Trial:
        """One server, from an empty store."""
        self.proxy.requests.clear()
        busy_before = self._processor_seconds()
        with trials.empty_store() as store, servers.afterglow(logs, store, options, self.environment()) as server:
            trial = measure(server)
            trial.figures[Figure.PEAK_MB] = server.peak_megabytes()
        if self.proxy.requests:
            trial.figures[Figure.REQUESTS] = len(self.proxy.requests)
            trial.figures[Figure.BUCKET_CPU_S] = self._processor_seconds() - busy_before
        return trial

    def _processor_seconds(self) -> float:
        """Of MinIO and the proxy."""
        user, system = Path(f"/proc/{self.minio.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK") + time.process_time()


@contextlib.contextmanager
def delayed_bucket(benchmark: Benchmark) -> Iterator[Bucket]:
    benchmark.corpus.root.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory(prefix="minio-", dir=benchmark.corpus.root) as home,
        running_minio(find_minio(install=True), Path(home)) as minio,
        contextlib.closing(Proxy(minio.port, DELAY)) as proxy,
    ):
        minio.request("PUT", "logs")
        yield Bucket(minio, proxy)


def _first_answer(server: servers.Server) -> Trial:
    server.wait_for_listing(2)
    seconds, executors = server.timed(f"applications/{LARGE}/allexecutors")
    return Trial({Figure.COLD_S: seconds}, {"the executors": executors})


def remote_listing(benchmark: Benchmark) -> Iterator[Table]:
    count = max(1, round(LOGS * benchmark.scale))

    def full_list(server: servers.Server) -> Trial:
        seconds = server.wait_for_listing(count)
        return Trial({Figure.FULL_LIST_S: seconds}, {"the ids": [app["id"] for app in server.json("applications")]})

    logs = benchmark.corpus.listing_logs(count)
    with delayed_bucket(benchmark) as bucket:
        url = bucket.upload(logs)
        turns = {
            name: median_trial([bucket.turn(place, full_list) for _ in range(benchmark.runs)])
            for name, place in ((LOCAL, logs), (REMOTE, url))
        }
        turns[ONE_AT_A_TIME] = bucket.turn(url, full_list, "--max-connections", "1")
    ours = turns[REMOTE].figures
    ours[Figure.SPEED_UP] = turns[ONE_AT_A_TIME].figures[Figure.FULL_LIST_S] / ours[Figure.FULL_LIST_S]
    yield compare("remote-listing", f"{count:,} applications, with {DELAY * 1000:.0f} ms added to each request", turns)


def _replay_turns(bucket: Bucket, logs: Path, url: str, runs: int) -> dict[str, Trial]:
    # By turns, so that a drift of the machine's speed touches both alike.
    pairs = [[bucket.turn(place, _first_answer) for place in (logs, url)] for _ in range(runs)]
    local, remote = map(median_trial, zip(*pairs, strict=True))
    remote.figures[Figure.COLD_OVER_LOCAL] = remote.figures[Figure.COLD_S] / local.figures[Figure.COLD_S]
    return {LOCAL: local, REMOTE: remote}


def remote_replay(benchmark: Benchmark) -> Iterator[Table]:
    title = f"{describe('tasks', benchmark.scale)}, with {DELAY * 1000:.0f} ms added to each request"
    with delayed_bucket(benchmark) as bucket:
        for form, logs in benchmark.corpus.replay_logs("tasks", benchmark.scale, FORMS).items():
            url = bucket.upload(logs)
            os.sync()  # Or the upload would be written out during the first turns.
            turns = _replay_turns(bucket, logs, url, benchmark.runs)
            if len(os.sched_getaffinity(0)) > 1:
                with bucket.apart():
                    apart = _replay_turns(bucket, logs, url, benchmark.runs)
                turns |= {f"{name}, the bucket's core apart": trial for name, trial in apart.items()}
            yield compare(f"remote-replay-{form}", title, turns)
