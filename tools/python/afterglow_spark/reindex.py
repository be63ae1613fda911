"""Spreads `afterglow reindex` over a cluster's executors, and publishes the stores to a shared store.

    spark-submit reindex.py s3a://bucket/logs --shared-store s3a://bucket/stores

The driver lists the logs without opening any, and each task takes a share of them. A store that is published already
is left alone, so a task may run twice, and a job that failed is simply submitted again. It prints a JSON line for each
log that failed and one with the totals. The status is 1 if any log failed.
"""

from __future__ import annotations

import argparse
import collections
import contextlib
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pyspark import SparkConf, SparkContext, SparkFiles, TaskContext, cloudpickle

MOST_LOGS_PER_TASK = 500  # so that a lost task loses little
TASKS_PER_CORE = 4  # logs differ in size, and small shares even that out
MOST_FAILURES_PER_TASK = 20  # that are named; all are counted
COUNTS = ("published", "current", "skipped", "failed")
SETTING_PREFIX = "spark.hadoop."


class ReindexError(RuntimeError):
    """afterglow did not run to its end. In a task, this has Spark try again."""


@dataclass
class Outcome:
    """The counts of `reindex`'s summary, and the `log` lines of logs that failed."""

    counts: collections.Counter[str] = field(default_factory=collections.Counter)
    failures: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class _Afterglow:
    program: str
    settings: Mapping[str, str] = field(repr=False)

    def _find(self) -> str:
        shipped = Path(SparkFiles.get(self.program))
        found = str(shipped) if shipped.is_file() else shutil.which(self.program)
        if not found:
            raise ReindexError(f"there is no program {self.program} on {os.uname().nodename}: see --afterglow")
        return found

    def reindex(self, words: Sequence[str], lines: Sequence[str] = ()) -> subprocess.CompletedProcess[str]:
        """Settings go through a private file, since they hold keys and anyone can read a command line."""
        with _scratch_directory() as scratch:
            settings = scratch / "settings.conf"
            settings.write_text("".join(f"{_escape(key)}={_escape(value)}\n" for key, value in self.settings.items()))
            own = ["--properties-file", str(settings), "--store", str(scratch), "--data", str(scratch)]
            return subprocess.run(
                [self._find(), "reindex", *own, *words],
                input="".join(f"{line}\n" for line in lines),
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                check=False,
            )


@contextlib.contextmanager
def _scratch_directory() -> Iterator[Path]:
    """On an executor it is among Spark's own, which Spark removes also after a task that was killed."""
    parent = os.environ.get("SPARK_LOCAL_DIRS", "").split(",")[0]
    with tempfile.TemporaryDirectory(prefix="afterglow-", dir=parent if Path(parent).is_absolute() else None) as name:
        yield Path(name)


def _escape(text: str) -> str:
    """As in a Java properties file."""
    units = memoryview(text.encode("utf-16-le", "surrogatepass")).cast("H")
    return "".join(chr(unit) if unit < 128 and chr(unit).isalnum() else f"\\u{unit:04x}" for unit in units)


def _failure(done: subprocess.CompletedProcess[str]) -> ReindexError:
    return ReindexError(f"afterglow ended with status {done.returncode}: {done.stderr.strip()[-2000:]}")


def _run_share(afterglow: _Afterglow, options: Sequence[str], paths: Sequence[str]) -> tuple[dict[str, int], list[Any]]:
    threads = str(TaskContext.get().cpus())
    done = afterglow.reindex(["--logs-from", "-", "--publish-only", "--json", "--threads", threads, *options], paths)
    sys.stderr.write(done.stderr)
    events = [json.loads(line) for line in done.stdout.split("\n")[:-1]] if done.returncode in (0, 1) else []
    summary = events[-1] if events else {}
    is_explained = done.returncode == 0 or (summary.get("failed") and "interrupted;" not in done.stderr)
    if summary.get("event") != "summary" or summary["remaining"] or not is_explained:
        raise _failure(done)
    failures = [event for event in events if event.get("result") == "failed"]
    return {name: summary[name] for name in COUNTS}, failures[:MOST_FAILURES_PER_TASK]


def reindex(
    context: SparkContext,
    directories: Sequence[str],
    shared_store: str,
    *,
    program: str = "afterglow",
    tasks: int | None = None,
    options: Sequence[str] = (),
) -> Outcome:
    """`program` is on every node's PATH, at a full path there, or shipped with --files. `options` are reindex's own."""
    if __name__ != "__main__":
        cloudpickle.register_pickle_by_value(sys.modules[__name__])  # The executors need not have this package.
    settings = {key: value for key, value in context.getConf().getAll() if key.startswith(SETTING_PREFIX)}
    afterglow = _Afterglow(program, settings)
    options = ["--shared-store", shared_store, *options]
    listed = afterglow.reindex(["--list", *options, "--", *directories])
    if listed.returncode:
        raise _failure(listed)
    paths = listed.stdout.split()
    usual = max(math.ceil(len(paths) / MOST_LOGS_PER_TASK), TASKS_PER_CORE * context.defaultParallelism)
    count = min(tasks or usual, len(paths))
    outcome = Outcome(collections.Counter(dict.fromkeys(COUNTS, 0)))
    if not count:
        return outcome
    shares = context.parallelize([paths[first::count] for first in range(count)], count)
    for counts, failures in shares.map(lambda share: _run_share(afterglow, options, share)).collect():
        outcome.counts.update(counts)
        outcome.failures += failures
    return outcome


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("directories", nargs="+", metavar="DIR", help="of event logs, spelled as the servers have it")
    parser.add_argument("--shared-store", required=True, metavar="URL", help="where the stores are published")
    parser.add_argument("--afterglow", default="afterglow", metavar="PROGRAM", help="on every node, or in --files")
    parser.add_argument("--tasks", type=_positive, metavar="N", help="how many shares the logs are divided into")
    passed = parser.add_argument_group("as in afterglow reindex")
    passed.add_argument("--force", action="store_true")
    passed.add_argument("--recursive", action="store_true")
    passed.add_argument("--since", metavar="TIME")
    passed.add_argument("--abandon-after", metavar="DURATION")
    passed.add_argument("--max-connections", metavar="N")
    return parser.parse_args()


def _passed_options(arguments: argparse.Namespace) -> list[str]:
    options = []
    for name in ("force", "recursive", "since", "abandon-after", "max-connections"):
        if value := getattr(arguments, name.replace("-", "_")):
            options.append(f"--{name}" if value is True else f"--{name}={value}")
    return options


def main() -> None:
    arguments = _parse_arguments()
    with SparkContext(conf=SparkConf().setIfMissing("spark.app.name", "afterglow reindex")) as context:
        try:
            outcome = reindex(
                context,
                arguments.directories,
                arguments.shared_store,
                program=arguments.afterglow,
                tasks=arguments.tasks,
                options=_passed_options(arguments),
            )
        except ReindexError as error:
            sys.exit(str(error))
    for event in *outcome.failures, {"event": "summary", **outcome.counts}:
        print(json.dumps(event, separators=(",", ":")))
    sys.exit(1 if outcome.counts["failed"] else 0)


if __name__ == "__main__":
    main()
