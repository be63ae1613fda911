"""What Spark 4.2 and later add, which older logs do not show."""

from __future__ import annotations

import pytest

from tests.harness.events import Log, Replay, column, pick


def queries(version: str) -> Log:
    """Every third is a root, and the one with the id 4 fails."""
    log = Log()
    log.events[0]["Spark Version"] = version
    for number in range(24):
        log.query(number, rootExecutionId=number // 3 * 3, queryId=f"q-{number}")
        log.now += 100 - number
        log.end_query(number, "no such column" if number == 4 else "")
    log.end()
    return log


@pytest.mark.parametrize("version", ["4.2.0", "4.10.1", "5.0.0-preview1"])
def test_a_newer_log_has_the_new_fields_and_no_page_limit(replay: Replay, version: str) -> None:
    app = replay(queries(version))
    assert pick(app("sql/4"), "queryId errorMessage rootExecutionId") == ("q-4", "no such column", 3)
    assert [len(app(f"sql{page}")) for page in ("", "?length=0", "?length=5", "?offset=20")] == [24, 24, 5, 4]


def test_an_older_log_is_answered_as_spark_4_1_does(replay: Replay) -> None:
    app = replay(queries("4.1.2"))
    assert not app("sql/4").keys() & {"queryId", "errorMessage", "rootExecutionId"}
    assert [len(app(f"sql{page}")) for page in ("", "?length=0")] == [20, 0]


def test_the_sql_table_groups_sorts_and_searches(replay: Replay) -> None:
    app = replay(queries("4.2.0"))
    page = app("sql/sqlTable?draw=7&start=1&length=2")
    assert pick(page, "draw recordsTotal recordsFiltered") == (7, 8, 8)
    assert [(row["id"], column(row["subExecutions"], "id")) for row in page["aaData"]] == [
        (18, [19, 20]),
        (15, [16, 17]),
    ]
    (orphan,) = (failed := app("sql/sqlTable?status=failed"))["aaData"]
    assert pick(orphan, "id errorMessage rootExecutionId subExecutions") == (4, "no such column", 3, [])
    assert pick(failed, "recordsTotal recordsFiltered") == (8, 1)
    order = "order[0][column]=2&columns[2][name]=duration&order[0][dir]=asc"
    flat = app(f"sql/sqlTable?groupSubExecution=false&search[value]=QUERY+2&length=0&{order}")
    assert (column(flat["aaData"], "id"), flat["recordsTotal"]) == ([23, 22, 21, 20, 2], 24)
    assert "subExecutions" not in flat["aaData"][0]


@pytest.mark.parametrize(("cpus", "slots"), [("0.5", 8), ("0.1", 40), ("1.0", 4), ("0.8", 5), ("2", 2)])
def test_a_task_may_take_part_of_a_core(replay: Replay, cpus: str, slots: int) -> None:
    log = Log()
    log.add("EnvironmentUpdate", {"Spark Properties": {"spark.task.cpus": cpus, "spark.executor.cores": "4"}})
    log.executor("1")
    stage = log.begin(2 * slots)
    for wave in range(2):
        tasks = [log.start_task(stage, wave * slots + index) for index in range(slots)]
        log.now += 60_000
        for task in tasks:
            log.end_task(task)
    log.finish(stage)
    log.end()
    app = replay(log)
    assert column(app("executors"), "maxTasks") == [slots]
    overview = app("overview")
    assert overview["usedCoreTime"] == pytest.approx(overview["coreTime"], abs=1)
    assert app("whatif?cores=8")["duration"] == pytest.approx(60_000, rel=0.25)
