"""Reads and writes tests/fixtures/endings/manifest.json, which says what is true of each run."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

FIXTURES = Path(__file__).resolve().parents[3] / "tests/fixtures/endings"
MANIFEST = FIXTURES / "manifest.json"


def read() -> dict[str, Any]:
    manifest: dict[str, Any] = json.loads(MANIFEST.read_text(encoding="utf-8"))
    return manifest


def record(name: str, facts: dict[str, Any]) -> None:
    """Replaces what the maker saw of a run, and keeps its labels."""
    manifest = read()
    manifest["runs"].setdefault(name, {}).update(facts)
    MANIFEST.write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
