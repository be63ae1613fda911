"""The source tree's own rules."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.harness.support import ROOT

LAYERS = (
    "base",
    "source",
    "schemas",
    "errors",
    "redact",
    "store",
    "replay",
    "insight",
    "catalog",
    "server",
    "cli",
)


def includes(opening: str) -> Iterator[tuple[str, str]]:
    """Each file with each header that it includes in quotes, or in angle brackets."""
    for layer in LAYERS:
        for path in (ROOT / layer).rglob("*.[ch]"):
            for header in re.findall(rf'^#\s*include {opening}([^">]+)', path.read_text(), re.MULTILINE):
                yield str(path.relative_to(ROOT)), header


def layer_of(path: str) -> int:
    (index,) = (index for index, layer in enumerate(LAYERS) if Path(path).is_relative_to(layer))
    return index


def test_includes_point_only_to_earlier_layers() -> None:
    pairs = list(includes('"'))
    assert pairs
    assert [(path, header) for path, header in pairs if layer_of(header) > layer_of(path)] == []


@pytest.mark.parametrize(("library", "home"), [("event2/", "server"), ("rocksdb/", "store")])
def test_a_library_stays_in_its_module(library: str, home: str) -> None:
    assert {LAYERS[layer_of(path)] for path, header in includes("<") if header.startswith(library)} == {home}
