"""Tables as text and as JSON."""

from __future__ import annotations

import math
import os
import platform
import re
from collections.abc import Sequence
from pathlib import Path

from tools.benchmark.results import Figure, Table


def number(value: float) -> str:
    """Three significant digits, and never an exponent."""
    decimals = max(0, 2 - math.floor(math.log10(value))) if value > 0 else 0
    return f"{value:,.{decimals}f}"


def as_text(table: Table) -> str:
    rows = [["", *table.columns]]
    for figure in Figure:
        cells = [number(column[figure]) if figure in column else "" for column in table.columns.values()]
        if any(cells):
            label, unit = figure.value
            rows.append([f"{label} ({unit})", *cells])
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    lines = ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in rows]
    wrong = [f"WRONG: {text}" for text in table.disagreements]
    return "\n".join([f"{table.key}: {table.title}", *lines, *table.notes, *wrong, ""])


def as_json(tables: Sequence[Table]) -> dict[str, object]:
    return {
        table.key: {
            "title": table.title,
            "columns": {
                name: {figure.name.lower(): value for figure, value in figures.items()}
                for name, figures in table.columns.items()
            },
            "disagreements": table.disagreements,
        }
        for table in tables
    }


def machine() -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return f"{len(os.sched_getaffinity(0))} cores of {models[0] if models else platform.machine()}, {memory:.0f} GiB"
