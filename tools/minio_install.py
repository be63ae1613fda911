#!/usr/bin/env python3
"""Finds MinIO for the tests and the benchmark, and prints its path.

It is conda-forge's build, in the user's cache directory.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

VERSION = "2025.01.20.14.49.07"


class MinioUnavailableError(RuntimeError):
    """The message says what is missing and how to get it."""


def find_minio(*, install: bool = False) -> Path:
    """Downloads about 30 MB the first time, and so only if `install` allows it."""
    prefix = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "afterglow/minio"
    # Written last, so that an interrupted installation is not taken for a whole one.
    marker = prefix / f".complete-{VERSION}"
    if not marker.exists():
        if not install:
            raise MinioUnavailableError("MinIO is not installed: run tools/minio_install.py")
        _install(prefix)
        marker.touch()
    return prefix / "bin/minio"


def _install(prefix: Path) -> None:
    micromamba = shutil.which("micromamba")
    if not micromamba:
        raise MinioUnavailableError("installing MinIO needs micromamba on the PATH")
    print(f"installing MinIO {VERSION} from conda-forge into {prefix}", file=sys.stderr)
    shutil.rmtree(prefix, ignore_errors=True)
    command = [micromamba, "create", "--quiet", "--yes", "--prefix", str(prefix), "--override-channels"]
    command += ["-c", "conda-forge", f"minio-server={VERSION}"]
    if status := subprocess.run(command, stdout=sys.stderr, check=False).returncode:
        raise MinioUnavailableError(f"micromamba could not install MinIO (exit status {status})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--no-install", action="store_true", help="fail instead of installing MinIO")
    options = parser.parse_args()
    try:
        print(find_minio(install=not options.no_install))
    except MinioUnavailableError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
