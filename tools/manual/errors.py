"""The reference of errors, from the tables in errors/."""

from __future__ import annotations

import json
import re

from tests.harness.support import ROOT
from tools.manual.tables import table

STRING = r'"(?:[^"\\]|\\.)*"'


def source(path: str) -> str:
    """Returns a C file with each string in one piece."""
    return re.sub(r'(?<!\\)"\n\s*"', "", (ROOT / path).read_text())


def errors() -> str:
    names = dict(re.findall(r'X\((AG_ERROR_\w+), "(\w+)"\)', source("schemas/diagnosis.h")))
    titles = dict(re.findall(r'\[(AG_ERROR_\w+)\] =\s*\{"([^"]+)"', source("errors/kinds.c")))
    signs: dict[str, list[tuple[str, str]]] = {kind: [] for kind in names}
    for row in source("errors/signs.c").split("{AG_ERROR_")[1:]:
        origin, *texts = map(json.loads, re.findall(STRING, row))
        shown = [f"`{text.strip()}`" for text in texts]
        shown += [f"exit code {codes}" for codes in re.findall(r"\.exit_codes = \{(.*?)\}", row)]
        signs["AG_ERROR_" + row.split(",")[0]].append((", ".join(shown), origin))
    rows = [
        (f"`{names[kind]}`: {titles[kind]}" if not place else "", *sign)
        for kind, own in signs.items()
        for place, sign in enumerate(own or [("", "")])
    ]
    return table(("Kind", "Known by", "Source"), rows)
