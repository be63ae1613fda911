"""Refreshes the manual's generated tables and the output of its examples, and schemas/openapi.yaml.

Run it as `/usr/bin/python3 -m tools.manual` after a build. It uses build/afterglow, or $AFTERGLOW.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from tests.harness.support import ROOT
from tools.manual.pages import pages, refreshed
from tools.manual.tables import openapi


def update(path: Path, text: str) -> None:
    if text != path.read_text():
        path.write_text(text)
        print(f"refreshed {path.relative_to(ROOT)}")


argparse.ArgumentParser(prog="tools.manual", description=__doc__).parse_args()
update(ROOT / "schemas/openapi.yaml", openapi())
for page in pages():
    update(page, refreshed(page.read_text()))
