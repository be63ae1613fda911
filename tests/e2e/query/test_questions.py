"""The standard questions, each asked of afterglow and of DuckDB, which reads the raw logs."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from tests.harness import fleet
from tests.harness.asking import records, rows, summarise
from tests.harness.events import pick
from tests.harness.oracle import ask_duckdb, find_duckdb
from tests.harness.runs import put
from tests.harness.support import Server, log_bytes, zstd

pytestmark = pytest.mark.services

JOBS, DAYS = 20, 6
ESTIMATED = "costliest-findings"


@pytest.fixture(scope="module")
def duckdb() -> Path:
    """Looked for before a test's own cache directory hides the user's."""
    return find_duckdb()


@pytest.fixture(scope="module")
def home(tmp_path_factory: pytest.TempPathFactory) -> Path:
    made = tmp_path_factory.mktemp("fleet")
    for run in fleet.fleet(JOBS, DAYS, failure_rate=0.12):
        put(made / "logs" / f"{run.id}.zstd", zstd(log_bytes(run.events())))
    summarise(made / "logs", made / "store")
    return made


@pytest.fixture(scope="module")
def server(home: Path) -> Iterator[Server]:
    words = [home / "logs", "--store", home / "store", "--data", home / "data", *fleet.PRICES]
    with Server(words, home / "server.log") as started:
        yield started


def test_each_question_has_the_answer_that_the_raw_logs_give(server: Server, home: Path, duckdb: Path) -> None:
    questions = {question["name"]: question["sql"] for question in server.json("query/schema")["questions"]}
    assert len(questions) == 20
    questions["tasks"] = (
        "SELECT t.host, count(*) AS n, median(t.duration) AS m, percentile(t.duration, 90) AS p "
        "FROM runs r JOIN tasks t ON t.run_id = r.id WHERE r.user = 'user3' GROUP BY t.host ORDER BY t.host"
    )
    expected = dict(zip(questions, ask_duckdb(duckdb, home / "logs", list(questions.values())), strict=True))
    for name, sql in questions.items():
        ours, theirs = records(server, sql), expected[name]
        assert theirs, name
        if name == ESTIMATED:
            counts = {row["kind"]: row["runs"] for row in theirs}
            assert {row["kind"]: row["runs"] for row in ours if row["kind"] in counts} == counts
        else:
            assert ours == [pytest.approx(row) for row in theirs], name


def test_the_savings_of_findings_are_those_of_the_diagnosis(server: Server) -> None:
    ((app,),) = rows(server, "SELECT run_id FROM findings GROUP BY run_id ORDER BY count(*) DESC, run_id LIMIT 1")
    findings: list[Any] = server.json(f"applications/{app}/diagnosis")["findings"]
    assert len(findings) > 1
    savings = [(found["kind"], *pick(found["saving"], "coreHours memoryGibHours")) for found in findings]
    assert rows(server, f"SELECT kind, core_hours, cost FROM findings WHERE run_id = '{app}'") == [
        (kind, pytest.approx(cores), pytest.approx(cores * 0.05 + memory * 0.005)) for kind, cores, memory in savings
    ]
