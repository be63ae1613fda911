"""Finds Spark for the benchmark, the sample maker and the tests. `tools/setup spark` installs it.

Spark is $SPARK_HOME if that is set, and otherwise a conda-forge environment in the user's cache directory.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

VERSION = "4.1.2"
PYTHON = "3.11"
# Spark Connect's client imports all of these, and does not work with pandas 3.
CONNECT_PACKAGES = ("grpcio", "grpcio-status", "googleapis-common-protos", "protobuf", "zstandard", "pandas<3")


class UnavailableError(RuntimeError):
    """The message says what is missing and how to get it."""


@dataclass(frozen=True)
class Spark:
    home: Path
    python: Path

    def environment(self) -> dict[str, str]:
        """The variables under which Spark's scripts run, and `python` can import pyspark."""
        libraries = [self.home / "python", *sorted(self.home.glob("python/lib/py4j-*.zip"))]
        if (self.home / "__init__.py").exists():
            libraries = []  # The home is itself an installed package.
        paths = [*map(str, libraries), *filter(None, [os.environ.get("PYTHONPATH")])]
        return {
            **os.environ,
            "SPARK_HOME": str(self.home),
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_SCALA_VERSION": "2.13",
            "PYSPARK_PYTHON": str(self.python),
            "PYSPARK_DRIVER_PYTHON": str(self.python),
            **({"PYTHONPATH": os.pathsep.join(paths)} if paths else {}),
        }


def cache_directory() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "afterglow"


def cached(name: str, version: str, fill: Callable[[Path], None] | None) -> Path | None:
    """A program's place in the cache. If it is not there in this version, `fill` makes it, or else there is none."""
    prefix = cache_directory() / name
    # Written last, so that an interrupted installation is not taken for a whole one.
    marker = prefix / f".complete-{version}"
    if fill and not marker.exists():
        print(f"installing {name} {version} into {prefix}", file=sys.stderr)
        shutil.rmtree(prefix, ignore_errors=True)
        fill(prefix)
        marker.touch()
    return prefix if marker.exists() else None


def create_environment(prefix: Path, *packages: str) -> None:
    if not shutil.which("micromamba"):
        raise UnavailableError("installing from conda-forge needs micromamba on the PATH")
    command = ["micromamba", "create", "--quiet", "--yes", "--prefix", str(prefix), "--override-channels"]
    if status := subprocess.run([*command, "-c", "conda-forge", *packages], stdout=sys.stderr, check=False).returncode:
        raise UnavailableError(f"micromamba could not make {prefix} (exit status {status})")


def find_spark(*, install: bool = False) -> Spark:
    """Downloads about 1 GB the first time, and so only if `install` allows it."""
    _require_java()
    if given := os.environ.get("SPARK_HOME"):
        home = Path(given).resolve()
        if not (home / "bin/spark-class").exists():
            raise UnavailableError(f"SPARK_HOME is {given}, which has no bin/spark-class")
        return Spark(home, _python_for(home))
    if not (prefix := cached("spark", VERSION, _install if install else None)):
        raise UnavailableError("Spark is not installed: set SPARK_HOME, or run tools/setup spark")
    return Spark(prefix / f"lib/python{PYTHON}/site-packages/pyspark", prefix / "bin/python")


def _require_java() -> None:
    java_home = os.environ.get("JAVA_HOME")
    if not shutil.which(f"{java_home}/bin/java" if java_home else "java"):
        raise UnavailableError("Spark needs Java 17 or 21: on Debian, apt-get install default-jre-headless")


def _python_for(home: Path) -> Path:
    """A packaged pyspark lies in PREFIX/lib/pythonX.Y/site-packages; a Spark distribution brings no Python."""
    if home.parent.name == "site-packages" and (python := home.parents[3] / "bin/python").exists():
        return python
    return Path(shutil.which(os.environ.get("PYSPARK_PYTHON", sys.executable)) or sys.executable)


def _install(prefix: Path) -> None:
    try:
        create_environment(prefix, f"pyspark={VERSION}", f"python={PYTHON}", "pyarrow", *CONNECT_PACKAGES)
    except UnavailableError as error:
        raise UnavailableError(f"{error}; or set SPARK_HOME to a Spark 4.1") from None


if __name__ == "__main__":
    try:
        print(f"Spark is in {find_spark(install=True).home}", file=sys.stderr)
    except UnavailableError as error:
        sys.exit(str(error))
