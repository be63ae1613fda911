"""Measures afterglow beside Spark's History Server, in turn and on the same generated logs.

workloads:
  tasks    one query of 230,000 tasks, 100,000 of them in one stage
  sql      1,500 executions of a query that is planned again as it runs
  stages   20,000 stages of two tasks
  listing  many small applications
  export   the log of tasks, exported as Arrow, NDJSON and CSV (afterglow only)
  duckdb   that export from the plain log, beside DuckDB's read_json (needs micromamba)
  diagnosis  from a cold log to its diagnosis, and a search (afterglow only)
  summaries  a default server's background work on the logs of listing (afterglow only)
  query    the standard questions and the news on 100,000 runs, beside DuckDB on their logs (needs micromamba)
  polling  200 running applications (afterglow only)
  agent    one call of MCP's diagnose on a cold log (afterglow only)
  alerts   from a failed run's log to its webhook (afterglow only)
  codecs   the logs of tasks and sql in every other form (afterglow only)
  growth   the log of tasks, and one ten times its size (afterglow only)
  remote-listing  2,000 logs in a MinIO, with 30 ms added to each request (afterglow only; needs micromamba)
  remote-replay   the log of tasks there, in four forms (likewise)
  shared-store    publishing and fetching the stores of three kinds of log there (likewise)
  listing-costs   what a scan and a first listing of the 2,000 cost, and holding them (likewise)

Spark keeps everything, is warmed on a small log, and runs once with its memory store and once with RocksDB; each
ratio is against the better of the two. Logs are made once, into the user's cache directory: about 6 GB for all.
afterglow is $AFTERGLOW, or build/afterglow. The exit status is 1 if the servers' answers differ.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import sys
from pathlib import Path

from tests.harness import launcher
from tests.harness.native import NativeError
from tests.harness.spark_install import UnavailableError, find_spark
from tools.benchmark import plot, report, servers
from tools.benchmark.agents import agent, alerts
from tools.benchmark.corpus import Corpus
from tools.benchmark.export import export
from tools.benchmark.peers import duckdb
from tools.benchmark.query import query
from tools.benchmark.remote import remote_listing, remote_replay
from tools.benchmark.results import AFTERGLOW, SPARK_MEMORY, SPARK_ROCKSDB, Table
from tools.benchmark.scaling import listing_costs, shared_store
from tools.benchmark.trials import Launcher
from tools.benchmark.waiting import diagnosis, polling, summaries, whatif
from tools.benchmark.workloads import Benchmark

WORKLOADS = {
    "tasks": Benchmark.tasks,
    "sql": Benchmark.sql,
    "stages": Benchmark.stages,
    "listing": Benchmark.listing,
    "export": export,
    "duckdb": duckdb,
    "diagnosis": diagnosis,
    "whatif": whatif,
    "summaries": summaries,
    "query": query,
    "polling": polling,
    "agent": agent,
    "alerts": alerts,
    "codecs": Benchmark.codecs,
    "growth": Benchmark.growth,
    "remote-listing": remote_listing,
    "remote-replay": remote_replay,
    "shared-store": shared_store,
    "listing-costs": listing_costs,
}
AFTERGLOW_ONLY = WORKLOADS.keys() - {"tasks", "sql", "stages", "listing"}


def positive(text: str) -> int:
    if (value := int(text)) < 1:
        raise ValueError(text)
    return value


def counts(text: str) -> list[int]:
    return [positive(part) for part in text.split(",")]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "tools/benchmark/run", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("workloads", nargs="*", metavar="WORKLOAD", help="default: all")
    add("--scale", type=float, default=1.0, help="multiplies the size of every log but those of listing")
    add("--logs", type=counts, default="5000", metavar="N,N", help="how many logs to list (default: %(default)s)")
    add("--spark-logs", type=int, default=10_000, metavar="N", help="list no more with Spark (default: %(default)s)")
    add("--runs", type=positive, default=3, help="afterglow's figures are medians of so many (default: %(default)s)")
    add("--seconds", type=positive, default=5, help="of each round of wrk (default: %(default)s)")
    add("--seed", type=int, default=1, help="of the noise in the logs' metrics")
    add("--heap", default="4g", help="for Spark with its memory store (default: %(default)s)")
    add("--rocksdb-heap", default="1g", metavar="HEAP", help="for Spark with RocksDB (default: %(default)s)")
    add("--install-spark", action="store_true", help="from conda-forge, unless it is there or SPARK_HOME is set")
    add("--json", type=Path, metavar="FILE", help="also write the figures here")
    add("--plot", type=Path, metavar="FILE.svg", help="also draw the times to a first answer")
    skip = parser.add_mutually_exclusive_group().add_argument
    skip("--skip-spark", action="store_true", help="measure only afterglow")
    skip("--skip-afterglow", action="store_true", help="measure only Spark")
    options = parser.parse_args()

    possible = [name for name in WORKLOADS if not (options.skip_afterglow and name in AFTERGLOW_ONLY)]
    options.workloads = options.workloads or possible
    if unknown := [name for name in options.workloads if name not in possible]:
        parser.error(f"{unknown[0]} is not one of {', '.join(possible)}")
    if not options.scale > 0:
        parser.error("--scale must be above 0")
    if "tasks" in options.workloads and not shutil.which("wrk"):
        parser.error("the tasks workload needs wrk: on Debian, apt-get install wrk")
    return options


def spark_launchers(options: argparse.Namespace) -> dict[str, Launcher]:
    try:
        spark = find_spark(install=options.install_spark)
    except UnavailableError as error:
        sys.exit(f"{error}\nSee also --install-spark and --skip-spark.")
    # Spark's fastest settings: its defaults are a quarter of the cores, and JSON in the store.
    memory = {"spark.history.fs.numReplayThreads": str(len(os.sched_getaffinity(0)))}
    rocksdb = {**memory, "spark.history.store.serializer": "PROTOBUF"}
    return {
        SPARK_MEMORY: lambda logs, _: servers.spark_history(spark, logs, memory, options.heap),
        SPARK_ROCKSDB: lambda logs, store: servers.spark_history(
            spark, logs, {**rocksdb, "spark.history.store.path": str(store)}, options.rocksdb_heap
        ),
    }


def launchers(options: argparse.Namespace) -> dict[str, Launcher]:
    found: dict[str, Launcher] = {}
    if not options.skip_afterglow:
        if not os.access(launcher.AFTERGLOW, os.X_OK):
            sys.exit(f"{launcher.AFTERGLOW} is not there: build it, or set AFTERGLOW")
        found[AFTERGLOW] = servers.afterglow
    if not options.skip_spark and set(options.workloads) - set(AFTERGLOW_ONLY):
        found |= spark_launchers(options)
    return found


def save(options: argparse.Namespace, tables: list[Table]) -> None:
    if options.json:
        run = {"machine": report.machine(), "scale": options.scale, "seed": options.seed, "runs": options.runs}
        options.json.write_text(json.dumps({**run, "tables": report.as_json(tables)}, indent=1) + "\n")
    if options.plot:
        options.plot.write_text(plot.as_svg(tables, f"{report.machine()}."))


def main() -> None:
    options = parse_arguments()
    benchmark = Benchmark(
        corpus=Corpus(options.seed),
        launchers=launchers(options),
        scale=options.scale,
        runs=options.runs,
        load_seconds=options.seconds,
        listing_counts=options.logs,
        spark_listing_limit=options.spark_logs,
    )
    print(f"{report.machine()}\n", flush=True)
    tables = []
    try:
        for name in options.workloads:
            for table in WORKLOADS[name](benchmark):
                print(report.as_text(table), flush=True)
                tables.append(table)
                save(options, tables)  # After each, so that a late failure loses little.
    except (launcher.ServerError, NativeError, UnavailableError) as error:
        sys.exit(str(error))
    sys.exit(any(table.disagreements for table in tables))


if __name__ == "__main__":
    main()
