"""The source tree's own rules."""

from __future__ import annotations

import re
from collections.abc import Iterator
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from tests.harness.support import ROOT

pytestmark = pytest.mark.heavy

# Each folder, and the others that it may include from, besides `base` and `schemas`.
EDGES = {
    "base": "",
    "source/core": "",
    "source/azure": "source/core",
    "source/s3": "source/core",
    "source/webhdfs": "source/core",
    "source": "source/core source/webhdfs",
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
    "insight/compare": "redact store insight/core insight/plan insight/text",
    "insight/simulation": "",
    "insight/findings": "errors store insight/core insight/plan insight/text insight/simulation",
    "insight/cause": "errors store insight/core insight/plan insight/text insight/findings",
    "insight/details": "errors redact insight/core insight/plan insight/cause",
    "insight/whatif": "errors store insight/core insight/plan insight/text insight/findings",
    "catalog/core": "source store",
    "catalog/savepoint": "source replay/event replay catalog/core",
    "catalog/listing": "source redact store replay insight/cause catalog/core catalog/savepoint",
    "catalog/cache": "source replay catalog/core catalog/listing",
    "catalog/feed": "catalog/core catalog/listing",
    "catalog/fleet": "replay insight/core insight/compare insight/findings insight/cause insight/whatif "
    "catalog/listing",
    "catalog/query": "redact insight/core insight/plan insight/details catalog/core catalog/listing catalog/fleet",
    "catalog/news": "redact insight/core insight/text insight/compare catalog/listing catalog/fleet",
    "catalog/open": "source store replay insight/findings insight/cause insight/details catalog/core catalog/listing "
    "catalog/cache",
    "catalog/retention": "source replay insight/findings insight/cause insight/details insight/whatif catalog/core "
    "catalog/listing catalog/cache catalog/open",
    "catalog/config": "source replay catalog/core catalog/savepoint catalog/listing catalog/feed",
    "catalog/reindex": "replay/codec replay catalog/core catalog/listing catalog/cache catalog/open catalog/config",
    "catalog": "replay catalog/core catalog/savepoint catalog/listing catalog/cache catalog/feed catalog/open "
    "catalog/retention catalog/config",
    "server/assets": "",
    "server/export": "",
    "server/core": "redact store catalog/listing catalog server/export",
    "server/auth": "source catalog/core server/core",
    "server/alerts": "source redact insight/text insight/compare catalog/core catalog/listing catalog/feed "
    "catalog/fleet catalog server/core",
    "server/mcp": "redact server/core",
    "server/monitoring": "source redact catalog/core catalog/listing catalog/fleet catalog server/core server/alerts",
    "server/api": "store insight/core catalog/listing server/core",
    "server/api/spark": "store replay insight/core catalog/listing server/core server/api",
    "server/api/extra": "errors redact store insight/core insight/plan insight/text insight/views insight/compare "
    "insight/cause insight/whatif catalog/listing catalog/feed catalog/fleet catalog/query catalog/news catalog "
    "server/export server/core server/api server/api/spark",
    "server/http": "source/core source catalog/listing server/assets server/export server/core server/auth "
    "server/alerts server/mcp server/monitoring",
    "cli/options": "source/webhdfs source redact store catalog/listing catalog/fleet catalog server/core server/auth "
    "server/api server/http",
    "cli": "source redact replay insight/text catalog/core catalog/listing catalog/fleet catalog/open catalog "
    "server/export server/core cli/options",
    "cli/commands": "source redact replay insight/core insight/text insight/compare catalog/listing catalog/cache "
    "catalog/fleet catalog/query catalog/open catalog/retention catalog/config catalog/reindex catalog server/export "
    "server/core server/mcp server/http cli/options cli",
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
