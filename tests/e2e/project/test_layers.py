"""The source tree's own rules."""

from __future__ import annotations

import re
from collections.abc import Iterator
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from tests.harness.support import ROOT

# Each folder, and the others that it may include from, besides `base` and `schemas`.
EDGES = {
    "base": "",
    "source/core": "",
    "source/azure": "source/core",
    "source/s3": "source/core",
    "source/webhdfs": "source/core",
    "source": "source/core",
    "schemas": "",
    "errors": "",
    "redact": "",
    "store": "redact",
    "replay/codec": "source",
    "replay/event": "",
    "replay/state": "errors redact store replay/event",
    "replay": "source redact store replay/codec replay/event replay/state",
    "insight/core": "errors redact store",
    "insight/plan": "insight/core",
    "insight/text": "insight/core insight/plan",
    "insight/views": "store insight/core",
    "insight/compare": "redact store insight/core insight/plan",
    "insight/findings": "errors store insight/core insight/text insight/plan",
    "insight/cause": "errors store insight/core insight/text insight/plan insight/findings",
    "insight/whatif": "store insight/core insight/text insight/plan insight/findings",
    "catalog/core": "store",
    "catalog/savepoint": "source replay replay/event catalog/core",
    "catalog/listing": "source redact store replay insight/cause catalog/core catalog/savepoint",
    "catalog/cache": "source replay catalog/core catalog/listing",
    "catalog/feed": "catalog/core catalog/listing",
    "catalog/fleet": "insight/cause insight/compare catalog/listing",
    "catalog/open": "source store replay insight/cause insight/findings catalog/core catalog/listing catalog/cache",
    "catalog/config": "source replay catalog/core catalog/savepoint catalog/listing catalog/feed",
    "catalog/reindex": "replay replay/codec catalog/core catalog/listing catalog/cache catalog/open catalog/config",
    "catalog": "replay catalog/core catalog/savepoint catalog/listing catalog/cache catalog/feed catalog/open "
    "catalog/config",
    "server/assets": "",
    "server/export": "",
    "server/core": "redact store catalog catalog/listing server/export",
    "server/auth": "server/core",
    "server/monitoring": "source redact catalog catalog/core catalog/listing server/core",
    "server/api": "store insight/core server/core",
    "server/api/spark": "store replay insight/core catalog/listing server/core server/api",
    "server/api/extra": "errors store insight/core insight/text insight/views insight/plan insight/compare "
    "insight/cause catalog catalog/listing catalog/feed catalog/fleet server/export server/core server/api "
    "server/api/spark",
    "server/http": "source server/assets server/export server/core server/auth server/monitoring",
    "cli/options": "source source/webhdfs redact store catalog catalog/listing server/core server/auth server/api "
    "server/http",
    "cli": "source redact insight/text catalog catalog/core catalog/listing catalog/open "
    "server/export server/core cli/options",
    "cli/commands": "source redact replay insight/core insight/text insight/compare catalog catalog/listing "
    "catalog/cache catalog/fleet catalog/open catalog/config catalog/reindex server/core server/http cli cli/options",
}
FOLDERS = list(EDGES)


def includes(opening: str) -> Iterator[tuple[Path, Path]]:
    """Each file with each header that it includes in quotes, or in angle brackets."""
    for layer in {Path(folder).parts[0] for folder in FOLDERS}:
        for path in (ROOT / layer).rglob("*.[ch]"):
            if "node_modules" not in path.parts:
                for header in re.findall(rf'^#\s*include {opening}([^">]+)', path.read_text(), re.MULTILINE):
                    yield path.relative_to(ROOT), Path(header)


def allowed(folder: str) -> set[str]:
    common = ["base", "schemas"] if FOLDERS.index(folder) > FOLDERS.index("schemas") else ["base"]
    return {folder, *common, *EDGES[folder].split()}


def test_the_allowed_edges_point_only_upwards() -> None:
    for place, folder in enumerate(FOLDERS):
        assert allowed(folder) <= set(FOLDERS[: place + 1]), folder


def test_every_include_is_an_allowed_edge() -> None:
    pairs = list(includes('"'))
    assert pairs
    assert [(path, header) for path, header in pairs if str(header.parent) not in allowed(str(path.parent))] == []


def test_no_modules_include_each_other() -> None:
    """A module is a C file with its header."""
    graph: TopologicalSorter[Path] = TopologicalSorter()
    for path, header in includes('"'):
        if path.with_suffix("") != header.with_suffix(""):
            graph.add(path.with_suffix(""), header.with_suffix(""))
    assert len(list(graph.static_order())) > 300


@pytest.mark.parametrize(("library", "home"), [("event2/", "server"), ("rocksdb/", "store")])
def test_a_library_stays_in_its_module(library: str, home: str) -> None:
    assert {path.parts[0] for path, header in includes("<") if str(header).startswith(library)} == {home}
