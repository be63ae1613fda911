"""The reference of findings: the kinds in schemas/, the sentences in findings.toml, and the rules' own thresholds."""

from __future__ import annotations

import math
import re
import textwrap
import tomllib
from pathlib import Path

from tests.harness.support import ROOT
from tools.manual.tables import table

SENTENCES = Path(__file__).with_suffix(".toml")
UNITS = {
    "BYTES": ((1, " B"), (2**10, " KiB"), (2**20, " MiB"), (2**30, " GiB")),
    "MILLIS": ((1, " ms"), (1e3, " s"), (60e3, " min"), (3600e3, " h")),
    "RATIO": ((1, "x"),),
    "SHARE": ((0.01, "%"),),
    "COUNT": ((1, ""),),
}


def figure(expression: str, unit: str) -> str:
    """A product of C numbers in its largest unit: "25 * 0x1p20" is "25 MiB"."""
    value = math.prod(float.fromhex(part) if "0x" in part else float(part) for part in expression.split("*"))
    size, name = max((scale for scale in UNITS[unit] if scale[0] <= value), default=UNITS[unit][0])
    return f"{value / size:,.10g}{name}"


def findings() -> str:
    source = SENTENCES.read_text()
    sentences = tomllib.loads(source)
    kinds = re.findall(r'X\(AG_FINDING_\w+, "(\w+)"', (ROOT / "schemas/finding.h").read_text())
    rows = re.findall(r"^ +X\((\w+), ([^,]+), (\w+)", (ROOT / "insight/findings/thresholds.h").read_text(), re.M)
    values = {name: figure(expression, unit) for name, expression, unit in rows}
    if differ := (set(kinds) ^ sentences["kinds"].keys()) | (values.keys() ^ set(re.findall(r"{(\w+)}", source))):
        raise RuntimeError(f"{SENTENCES.relative_to(ROOT)} must have each kind and threshold, and no other: {differ}")

    def filled(text: str) -> str:
        return " ".join(text.format_map(values).split())

    cells = ([f"`{kind}`", *(filled(sentences["kinds"][kind][key]) for key in ("when", "cost"))] for kind in kinds)
    notes = (textwrap.fill(filled(note), 120, break_on_hyphens=False) for note in sentences["notes"].split("\n\n"))
    return "\n\n".join([table(("Kind", "Reported when", "Cost"), cells), *notes])
