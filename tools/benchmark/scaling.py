"""What one application costs to list, to publish and to fetch: the figures that docs/performance.md multiplies."""

from __future__ import annotations

import resource
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from tests.harness.launcher import AFTERGLOW, ServerError, clean_environment
from tools.benchmark import servers, trials
from tools.benchmark.corpus import LARGE, log_files
from tools.benchmark.remote import DELAY, LOGS, Bucket, delayed_bucket
from tools.benchmark.results import Figure, Figures, Table, Trial, median_trial
from tools.benchmark.workloads import Benchmark

SMALL_LOGS = 200


def _reindex(bucket: Bucket, count: int, *words: object, lines: str = "") -> Figures:
    """The costs of a run from an empty store directory, for each of its `count` applications."""
    environment = bucket.environment()
    bucket.proxy.requests.clear()
    with trials.empty_store() as store:
        command = [str(word) for word in (AFTERGLOW, "reindex", "--store", store, "--data", store, *words)]
        before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        subprocess.run(command, input=lines, text=True, env=environment, stdout=subprocess.DEVNULL, check=True)
        seconds, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    requests = bucket.proxy.requests
    totals = {
        Figure.ELAPSED_S: seconds,
        Figure.PROCESSOR_S: after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime,
        Figure.REQUESTS: len(requests),
        Figure.READ_MB: sum(request.sent for request in requests) / 1e6,
        Figure.PUBLISHED_MB: sum(len(request.body) for request in requests) / 1e6,
    }
    return {figure: total / count for figure, total in totals.items() if total}


def _first_answer(bucket: Bucket, log: str, app: str, runs: int, *options: str) -> Trial:
    def measure(server: servers.Server) -> Trial:
        server.wait_for_listing(1)
        seconds, executors = server.timed(f"applications/{app}/allexecutors")
        if options and b"afterglow_replays_total 0" not in server.get("/metrics").body:
            raise ServerError(f"{log} was replayed, though its store is published")
        return Trial({Figure.COLD_S: seconds}, {"the executors": executors})

    return median_trial([bucket.turn(log, measure, *options) for _ in range(runs)])


def shared_store(benchmark: Benchmark) -> Iterator[Table]:
    small = benchmark.corpus.listing_logs(max(1, round(SMALL_LOGS * benchmark.scale)))
    kinds = {"small": sorted(small.iterdir())}
    for name in "sql", "tasks":
        kinds[name] = log_files(benchmark.corpus.replay_logs(name, benchmark.scale)["zstd"], LARGE)
    columns, disagreements = {}, []
    with delayed_bucket(benchmark) as bucket:
        for name, files in kinds.items():
            root, app = bucket.upload(files[0].parent), files[0].name.partition(".")[0]
            urls = [f"{root}/{file.name}" for file in files]
            task = ("--logs-from", "-", "--publish-only", "--threads", 1, "--shared-store")
            places = [f"s3://logs/stores-{run}" for run in range(benchmark.runs)]
            runs = [Trial(_reindex(bucket, len(urls), *task, place, lines="\n".join(urls))) for place in places]
            replayed = _first_answer(bucket, urls[0], app, benchmark.runs)
            fetched = _first_answer(bucket, urls[0], app, benchmark.runs, "--shared-store", places[0])
            columns[name] = median_trial(runs).figures | {
                Figure.LOG_MB: sum(file.stat().st_size for file in files) / len(files) / 1e6,
                Figure.COLD_S: replayed.figures[Figure.COLD_S],
                Figure.FETCHED_S: fetched.figures[Figure.COLD_S],
            }
            if fetched.answers != replayed.answers:
                disagreements.append(f"the fetched store of {name} gives other answers than its replay")
    title = f"publishing one application on one thread, with {DELAY * 1000:.0f} ms added to each request"
    yield Table("shared-store", title, columns, disagreements)


def _indexed_listing(logs: Path, count: int) -> Figures:
    """What a server holds once every application has been indexed. The quota leaves it no store."""
    with trials.empty_store() as store:
        command = [str(word) for word in (AFTERGLOW, "reindex", logs, "--store", store, "--data", store, "--quota", 1)]
        subprocess.run(command, env=clean_environment(), stdout=subprocess.DEVNULL, check=True)
        with servers.afterglow(logs, store) as server:
            server.wait_for("applications?limit=1")
            while server.json("search?limit=0")["total"] < count:
                time.sleep(0.01)
            journal = sum(file.stat().st_size for file in store.glob("listings/*"))
            return {Figure.PEAK_MB: server.peak_megabytes(), Figure.STORE_MB: journal / 1e6}


def listing_costs(benchmark: Benchmark) -> Iterator[Table]:
    few, many = (max(least, round(count * benchmark.scale)) for least, count in ((1, SMALL_LOGS), (2, LOGS)))
    logs = benchmark.corpus.listing_logs(many)
    with delayed_bucket(benchmark) as bucket:
        url = bucket.upload(logs)
        columns = {
            "a scan": _reindex(bucket, 1, url, "--list"),
            "a first listing": _reindex(bucket, 1, url, "--dry-run"),
        }
    for count in few, many:
        columns[f"holding {count:,}"] = _indexed_listing(benchmark.corpus.listing_logs(count), count)
    yield Table(
        "listing-costs", f"{many:,} applications, with {DELAY * 1000:.0f} ms added to each request", columns, []
    )
