"""DuckDB on raw logs, as a second opinion on SQL's tables."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tests.harness.launcher import clean_environment
from tests.harness.spark_install import UnavailableError, cached, create_environment

DUCKDB_VERSION = "1.5.1"
TABLES = Path(__file__).with_name("oracle.sql")

Rows = list[dict[str, Any]]


def find_duckdb(*, install: bool = False) -> Path:
    """conda-forge's build of the command."""

    def fill(prefix: Path) -> None:
        create_environment(prefix, f"duckdb-cli={DUCKDB_VERSION}")

    if prefix := cached("duckdb", DUCKDB_VERSION, fill if install else None):
        return prefix / "bin/duckdb"
    raise UnavailableError("DuckDB is not installed: run tools/setup services")


def ask_duckdb(program: Path, logs: Path, statements: Sequence[str], *, loads_first: bool = True) -> list[Rows]:
    """Answers each statement from the directory's zstd logs. Without `loads_first`, each reads them anew."""
    tables = TABLES.read_text().replace("LOGS", str(logs).replace("'", "''"))
    if loads_first:
        tables = tables.replace("CREATE VIEW", "CREATE TABLE")
    asked = [f"SELECT coalesce(list(answer), [])::JSON FROM ({sql}\n) answer;" for sql in statements]
    done = subprocess.run(
        [program, "-init", "/dev/null", "-bail", "-noheader", "-list"],
        input="\n".join(["SET autoinstall_known_extensions = false;", tables, *asked]),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
        env=clean_environment(),
    )
    return [json.loads(line) for line in done.stdout.splitlines()]
