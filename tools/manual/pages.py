"""The manual's pages, and the two kinds of block in them that are written by this tool."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable
from pathlib import Path

from tests.harness.support import ROOT
from tools.manual.errors import errors
from tools.manual.examples import Shell
from tools.manual.findings import findings
from tools.manual.tables import commands, comment, routes

REFRESH = "/usr/bin/python3 -m tools.manual"
TABLES: dict[str, Callable[[], str]] = {
    "commands": commands,
    "errors": errors,
    "findings": findings,
    "routes": routes,
    "request": lambda: comment("server/core/lifecycle.h", "1. "),
    "threads": lambda: comment("catalog/catalog.h", "Threads"),
}
TABLE = re.compile(r"^(<!-- generated: (\w+).*?-->\n).*?^(<!-- end -->)$", re.MULTILINE | re.DOTALL)
EXAMPLE = re.compile(r"^```console\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def pages() -> list[Path]:
    return [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def refreshed(page: str) -> str:
    """The page with its tables written anew, and with what its examples print now."""
    page = TABLE.sub(lambda block: f"{block[1]}\n{TABLES[block[2]]()}\n\n{block[3]}", page)
    with contextlib.ExitStack() as cleanup:
        shell = Shell(cleanup)
        return EXAMPLE.sub(lambda block: f"```console\n{shell.transcript(block[1])}```", page)
