"""Steers faults.c, which is preloaded into afterglow. conftest.py has the fixture `faults`."""

from __future__ import annotations

import contextlib
import itertools
import os
import shutil
import signal
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path


def compile_library(directory: Path) -> Path:
    source, library = Path(__file__).with_suffix(".c"), directory / "faults.so"
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", library, source], check=True)
    return library


class Faults:
    """It acts on each afterglow that is given `env`."""

    def __init__(self, library: Path, directory: Path) -> None:
        directory.mkdir()
        self._directory = directory
        # The library passes each call on, so it may stand before ASan's.
        asan = f"verify_asan_link_order=0:{os.environ.get('ASAN_OPTIONS', '')}"
        self.env = {**os.environ, "LD_PRELOAD": str(library), "FAULTS": str(directory), "ASAN_OPTIONS": asan}

    def _set(self, name: str, number: int) -> None:
        (self._directory / "next").symlink_to(str(number))
        (self._directory / "next").replace(self._directory / name)

    def allow_threads(self, count: int) -> None:
        self._set("threads", count)

    @contextlib.contextmanager
    def failing(self, function: str) -> Iterator[None]:
        (self._directory / function).touch()
        yield
        (self._directory / function).unlink()

    def kill_at_every_change(self, home: Path, work: Callable[[], int], check: Callable[[], None]) -> set[str]:
        """Kills afterglow at its first write, rename or removal, then at its second, and so on until it ends unharmed.

        `work` runs it and returns its exit status. Each run begins with `home` as it is now, and `check` follows it.
        Returns the functions that the kills have hit.
        """
        original, killed, hit = self._directory / "original", self._directory / "killed", set()
        shutil.copytree(home, original, symlinks=True)
        for change in itertools.count(1):
            self._set("kill", change)
            status = work()
            function = os.readlink(killed) if killed.is_symlink() else None
            print(f"change {change}: {f'killed at {function}' if function else 'not reached'}")
            assert status == (-signal.SIGKILL if function else 0)
            check()
            if not function:
                break
            hit.add(function)
            killed.unlink()
            shutil.rmtree(home)
            shutil.copytree(original, home, symlinks=True)
        return hit
