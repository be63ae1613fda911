"""The manual says what the program does today, and what it points at exists."""

from __future__ import annotations

import contextlib
import functools
import os
import re
from pathlib import Path

import pytest

from tests.harness.support import ROOT
from tools.manual.examples import Shell
from tools.manual.pages import REFRESH, pages, refreshed

pytestmark = pytest.mark.heavy

each_page = pytest.mark.parametrize("page", pages(), ids=lambda page: str(page.relative_to(ROOT)))


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def links(page: Path) -> list[tuple[Path, str]]:
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@functools.cache
def sources() -> dict[Path, str]:
    """Every text file of the project but the manual and the logs."""
    found = {}
    for directory, folders, names in os.walk(ROOT):
        folders[:] = [name for name in folders if not re.match(r"build|\.(?!ci)|node_modules|fixtures|docs", name)]
        for path in (Path(directory, name) for name in names if not name.endswith(".md")):
            with contextlib.suppress(UnicodeDecodeError):
                found[path] = path.read_text()
    return found


@each_page
def test_tables_and_examples_are_fresh(page: Path) -> None:
    text = page.read_text()
    assert text == refreshed(text), f"{page.name} is stale. Run `{REFRESH}`, and read the text around what changes."


def test_stale_tables_and_output_are_replaced() -> None:
    page = refreshed("<!-- generated: routes -->\nSTALE\n<!-- end -->\n```console\n$ echo new\nSTALE\n```\n")
    assert "STALE" not in page and "| `jobs/{jobId}` |" in page and page.endswith("$ echo new\nnew\n```\n")


@pytest.mark.parametrize(
    "command", ["afterglow get absent jobs | cat", "curl -s localhost:18080/api/v1/absent", "true"]
)
def test_an_example_that_fails_or_prints_nothing_is_an_error(command: str) -> None:
    with contextlib.ExitStack() as cleanup, pytest.raises(RuntimeError, match="failed or printed nothing"):
        Shell(cleanup).transcript(f"$ {command}\n")


@pytest.mark.parametrize("name", ["README.md", "docs/tutorial.md"])
def test_every_command_for_a_newcomer_is_an_example_that_runs(name: str) -> None:
    """The exceptions build the program, which is how these tests came to run."""
    assert set(re.findall(r"^    (\S+)", prose(ROOT / name), re.MULTILINE)) <= {"tools/run", "tools/test"}
    assert set(re.findall(r"^```(\w+)", (ROOT / name).read_text(), re.MULTILINE)) == {"console"}


@each_page
def test_links_resolve(page: Path) -> None:
    assert [
        (path, name) for path, name in links(page) if not path.exists() or (name and name not in anchors(path))
    ] == []


def test_the_readme_links_every_page() -> None:
    readme = ROOT / "README.md"
    assert set(pages()) - {path for path, _ in links(readme)} == {readme}


def test_the_readme_quotes_its_figures_from_the_performance_page() -> None:
    figures = re.findall(r"\| ([\d.,]+ \w+) (?=\|)", (ROOT / "README.md").read_text())
    measured = (ROOT / "docs/performance.md").read_text()
    assert figures and [figure for figure in figures if f"| {figure} |" not in measured] == []


def test_the_pages_that_the_source_names_exist() -> None:
    named = {(path, page) for path, text in sources().items() for page in re.findall(r"\bdocs/[\w/-]+\.md", text)}
    assert named and [(path, page) for path, page in named if not (ROOT / page).exists()] == []


@each_page
def test_the_files_and_c_names_that_a_page_names_exist(page: Path) -> None:
    text = page.read_text()
    tops = {path.relative_to(ROOT).parts[0] for path in sources()}
    paths = [path for path in re.findall(r"`([\w.]+/[\w./-]*)`", text) if path.split("/")[0] in tops]
    assert [path for path in paths if not (ROOT / path).exists()] == []
    code = "".join(source for path, source in sources().items() if path.suffix in (".c", ".h"))
    assert [name for name in re.findall(r"`((?:ag|AG)_\w+)", text) if not re.search(rf"\b{name}\b", code)] == []
