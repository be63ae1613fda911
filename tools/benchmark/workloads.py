"""Each workload gives the servers their turns on the same logs, and yields tables."""

from __future__ import annotations

import statistics
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tests.harness import encoders
from tools.benchmark import decoders, trials
from tools.benchmark.corpus import LARGE, Corpus, large_shape, log_files
from tools.benchmark.results import AFTERGLOW, Figure, Figures, Table, Trial, compare, median_trial

GROWTH = 10


@dataclass(frozen=True)
class Benchmark:
    corpus: Corpus
    launchers: dict[str, trials.Launcher]
    scale: float
    runs: int
    load_seconds: int
    listing_counts: Sequence[int]
    spark_listing_limit: int

    def tasks(self) -> Iterator[Table]:
        yield self._replay("tasks", under_load=True)

    def sql(self) -> Iterator[Table]:
        yield self._replay("sql")

    def stages(self) -> Iterator[Table]:
        yield self._replay("stages")

    def codecs(self) -> Iterator[Table]:
        for workload in ("tasks", "sql"):
            turns = {}
            for form, logs in self.corpus.replay_logs(workload, self.scale, list(encoders.FORMS)).items():
                decoding = self._decoding(logs)
                turns[form] = turn = self._replay_turn(AFTERGLOW, logs)
                cold = turn.figures[Figure.COLD_S]
                turn.figures = {**decoding, Figure.COLD_S: cold, Figure.PEAK_MB: turn.figures[Figure.PEAK_MB]}
                turn.figures[Figure.COLD_OVER_DECODE] = cold / decoding[Figure.DECODE_S]
                turn.figures[Figure.COLD_OVER_ZSTD] = cold / turns["zstd"].figures[Figure.COLD_S]
            yield compare(f"codecs-{workload}", f"afterglow on {describe(workload, self.scale)}", turns)

    def growth(self) -> Iterator[Table]:
        columns = {}
        for name, scale in (("the log", self.scale), (f"{GROWTH} times it", self.scale * GROWTH)):
            logs = self.corpus.replay_logs("tasks", scale)["zstd"]
            columns[name] = {**self._decoding(logs), **self._replay_turn(AFTERGLOW, logs).figures}
        small, large = columns.values()
        columns["ratio"] = {figure: large[figure] / value for figure, value in small.items()}
        yield Table("growth", f"afterglow on {describe('tasks', self.scale)}", columns, [])

    def listing(self) -> Iterator[Table]:
        for count in self.listing_counts:
            if names := [name for name in self.launchers if name == AFTERGLOW or count <= self.spark_listing_limit]:
                logs = self.corpus.listing_logs(count)
                turns = {name: self._listing_turn(name, logs, count) for name in names}
                yield compare(f"listing-{count}", f"{count:,} applications", turns)

    def _replay(self, workload: str, *, under_load: bool = False) -> Table:
        logs = self.corpus.replay_logs(workload, self.scale)["zstd"]
        # First, as it also brings the log into the page cache.
        decoding = self._decoding(logs)
        turns = {name: self._replay_turn(name, logs, self.load_seconds * under_load) for name in self.launchers}
        if ours := turns.get(AFTERGLOW):
            ours.figures |= decoding
            ours.figures[Figure.COLD_OVER_DECODE] = ours.figures[Figure.COLD_S] / decoding[Figure.DECODE_S]
            if under_load:
                delays = [trials.p99_during_replay(self.launchers[AFTERGLOW], logs) for _ in range(self.runs)]
                ours.figures[Figure.P99_IN_REPLAY_S] = statistics.median(delays)
        return compare(workload, describe(workload, self.scale), turns)

    def _replay_turn(self, name: str, logs: Path, load_seconds: int = 0) -> Trial:
        return self._turn(name, logs, lambda launch: trials.replay(launch, logs, load_seconds))

    def _listing_turn(self, name: str, logs: Path, count: int) -> Trial:
        for log in logs.iterdir():
            log.read_bytes()  # Or the first server would fill the page cache for the others.
        return self._turn(name, logs, lambda launch: trials.listing(launch, logs, count))

    def _turn(self, name: str, logs: Path, trial: Callable[[trials.Launcher], Trial]) -> Trial:
        print(f"measuring {name} on {logs.name}", file=sys.stderr, flush=True)
        return median_trial([trial(self.launchers[name]) for _ in range(self.runs if name == AFTERGLOW else 1)])

    def _decoding(self, logs: Path) -> Figures:
        files = log_files(logs, LARGE)
        return {
            Figure.LOG_MB: sum(file.stat().st_size for file in files) / 1e6,
            Figure.DECODE_S: statistics.median(decoders.seconds_to_decode(files) for _ in range(self.runs)),
        }


def describe(workload: str, scale: float) -> str:
    shape = large_shape(workload, scale)
    return {
        "tasks": f"{23 * shape.width:,} tasks, {10 * shape.width:,} of them in one stage",
        "sql": f"{shape.repeats:,} SQL executions with adaptive plans",
        "stages": f"{10 * shape.repeats:,} stages of two tasks",
    }[workload]
