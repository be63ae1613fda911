#!/usr/bin/env python3
"""Installs Azurite, Microsoft's emulator of Azure Storage, for the tests, and prints the script of its Blob service.

It comes from npm into the user's cache directory, at the versions of tools/azurite/package-lock.json.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

PINS = Path(__file__).resolve().parent / "azurite"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "afterglow"


def find_azurite(*, install: bool = False) -> Path:
    prefix = CACHE / "azurite"
    # Written last, so that an interrupted installation is not taken for a whole one.
    marker = prefix / f".complete-{hashlib.sha256((PINS / 'package-lock.json').read_bytes()).hexdigest()[:16]}"
    if not marker.exists():
        if not install:
            raise RuntimeError("Azurite is not installed: run tools/azurite_install.py")
        shutil.rmtree(prefix, ignore_errors=True)
        shutil.copytree(PINS, prefix)
        subprocess.run(
            ["npm", "ci", "--no-audit", "--no-fund", "--loglevel=error"], cwd=prefix, stdout=sys.stderr, check=True
        )
        marker.touch()
    return prefix / "node_modules/azurite/dist/src/blob/main.js"


if __name__ == "__main__":
    print(find_azurite(install=True))
