"""The generated log directories, made on first use and kept in the user's cache directory."""

from __future__ import annotations

import contextlib
import hashlib
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tests.harness import encoders, fleet
from tests.harness.spark_install import cache_directory
from tests.harness.support import log_bytes
from tools.benchmark import pattern
from tools.benchmark.generator import FIRST_START, Generator, Shape
from tools.samples.flushing import flushes_after

LARGE, SMALL = "app-large", "app-small"
REVISION = 1  # Raise it when the generator's output changes, so that cached logs are not used.
LISTING_SPACING_MS = 300_000


def large_shape(workload: str, scale: float) -> Shape:
    def scaled(count: int) -> int:
        return max(1, round(count * scale))

    return {
        "tasks": Shape("join", width=scaled(10_000)),  # 230,000 tasks, 100,000 of them in one stage.
        "sql": Shape("star", repeats=scaled(1500)),
        "stages": Shape("chain", repeats=scaled(2000)),  # 20,000 stages.
    }[workload]


def log_files(directory: Path, application: str) -> list[Path]:
    return sorted(path for path in directory.rglob(f"*{application}*") if path.is_file() and path.stat().st_size)


class Corpus:
    def __init__(self, seed: int) -> None:
        self._seed = seed
        digest = hashlib.sha256(pattern.FILE.read_bytes()).hexdigest()[:8]
        self.root = cache_directory() / "benchmark" / f"{digest}-{REVISION}-seed-{seed}"

    def replay_logs(self, workload: str, scale: float, forms: Sequence[str] = ("zstd",)) -> dict[str, Path]:
        """For each form, a directory with the LARGE log, and a SMALL one of its kind to warm a server on."""
        shape = large_shape(workload, scale)
        directories = {form: self.root / f"{shape}-{form}" for form in forms}
        if missing := [form for form in forms if not directories[form].exists()]:
            with contextlib.ExitStack() as stack:
                drafts = {form: stack.enter_context(_drafting(directories[form])) for form in missing}
                for name, size in ((LARGE, shape), (SMALL, large_shape(workload, 0.01))):
                    targets = [encoders.FORMS[form](draft, name) for form, draft in drafts.items()]
                    _write(Generator(size, self._seed).lines(name), targets)
        return directories

    def listing_logs(self, count: int) -> Path:
        directory = self.root / f"listing-{count}"
        if not directory.exists():
            generator = Generator(Shape("single", executors=2), self._seed)
            with _drafting(directory) as draft:
                for number in range(count):
                    name = f"app-{number:06}"
                    lines = generator.lines(name, FIRST_START - (count - number) * LISTING_SPACING_MS)
                    _write(lines, [encoders.FORMS["zstd"](draft, name)])
        return directory

    def fleet_logs(self, jobs: int, days: int) -> Path:
        directory = self.root / f"fleet-{jobs}-{days}"
        if not directory.exists():
            with _drafting(directory) as draft:
                for run in fleet.fleet(jobs, days):
                    target = encoders.FORMS["zstd"](draft, run.id)
                    target.write(log_bytes(run.events()))
                    target.close()
        return directory


@contextlib.contextmanager
def _drafting(directory: Path) -> Iterator[Path]:
    print(f"generating {directory}", file=sys.stderr, flush=True)
    draft = directory.with_name(f"{directory.name}.partial")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    yield draft
    draft.rename(directory)


def _write(lines: Iterable[str], targets: Sequence[encoders.Encoder]) -> None:
    for line in lines:
        data, flush = line.encode(), flushes_after(line)
        for target in targets:
            target.write(data)
            if flush:
                target.flush()
    for target in targets:
        target.close()
