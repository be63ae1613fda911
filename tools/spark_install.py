#!/usr/bin/env python3
"""Finds Spark for the benchmark, the sample maker and the tests, and prints the Python that goes with it.

Spark is $SPARK_HOME if that is set, and otherwise a conda-forge environment in the user's cache directory.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

VERSION = "4.1.2"
PYTHON = "3.11"
# Spark Connect's client imports all of these, and does not work with pandas 3.
CONNECT_PACKAGES = ("grpcio", "grpcio-status", "googleapis-common-protos", "protobuf", "zstandard", "pandas<3")


class SparkUnavailableError(RuntimeError):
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


def find_spark(*, install: bool = False) -> Spark:
    """Downloads about 1 GB the first time, and so only if `install` allows it."""
    _require_java()
    if given := os.environ.get("SPARK_HOME"):
        home = Path(given).resolve()
        if not (home / "bin/spark-class").exists():
            raise SparkUnavailableError(f"SPARK_HOME is {given}, which has no bin/spark-class")
        return Spark(home, _python_for(home))
    prefix = cache_directory() / "spark"
    # Written last, so that an interrupted installation is not taken for a whole one.
    marker = prefix / f".complete-{VERSION}"
    if not marker.exists():
        if not install:
            raise SparkUnavailableError("Spark is not installed: set SPARK_HOME, or run tools/spark_install.py")
        _install(prefix)
        marker.touch()
    return Spark(prefix / f"lib/python{PYTHON}/site-packages/pyspark", prefix / "bin/python")


def _require_java() -> None:
    java_home = os.environ.get("JAVA_HOME")
    if not shutil.which(f"{java_home}/bin/java" if java_home else "java"):
        raise SparkUnavailableError("Spark needs Java 17 or 21: on Debian, apt-get install default-jre-headless")


def _python_for(home: Path) -> Path:
    """A packaged pyspark lies in PREFIX/lib/pythonX.Y/site-packages; a Spark distribution brings no Python."""
    if home.parent.name == "site-packages" and (python := home.parents[3] / "bin/python").exists():
        return python
    return Path(shutil.which(os.environ.get("PYSPARK_PYTHON", sys.executable)) or sys.executable)


def _install(prefix: Path) -> None:
    micromamba = shutil.which("micromamba")
    if not micromamba:
        raise SparkUnavailableError("installing Spark needs micromamba on the PATH; or set SPARK_HOME to a Spark 4.1")
    print(f"installing Spark {VERSION} from conda-forge into {prefix}", file=sys.stderr)
    shutil.rmtree(prefix, ignore_errors=True)
    command = [micromamba, "create", "--quiet", "--yes", "--prefix", str(prefix), "--override-channels"]
    packages = [f"pyspark={VERSION}", f"python={PYTHON}", "pyarrow", *CONNECT_PACKAGES]
    if status := subprocess.run([*command, "-c", "conda-forge", *packages], stdout=sys.stderr, check=False).returncode:
        raise SparkUnavailableError(f"micromamba could not install Spark (exit status {status})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--home", action="store_true", help="print SPARK_HOME instead")
    parser.add_argument("--no-install", action="store_true", help="fail instead of installing Spark")
    options = parser.parse_args()
    try:
        spark = find_spark(install=not options.no_install)
    except SparkUnavailableError as error:
        sys.exit(str(error))
    print(spark.home if options.home else spark.python)


if __name__ == "__main__":
    main()
