"""What a replay sums in advance, and what is stored in another way because it is large."""

from __future__ import annotations

import pytest

from tests.harness.events import column, pick, stage_info
from tests.harness.failing import BAD_ROW, Failing, thrown

pytestmark = pytest.mark.heavy


def test_the_stored_sums_and_the_rows_agree(replay):
    log = Failing()
    log.good_job(0)
    stage = log.begin(4, None, 1)
    log.attempt(stage, 0, thrown(BAD_ROW), "2")
    log.attempt(stage, 0, executor="3")
    log.attempt(stage, 1, {"Reason": "TaskKilled", "Kill Reason": "no"})
    log.start_task(stage, 2, "2")
    log.end()
    app = replay(log)
    tasks = app("tasks")
    for executor in app("executors/work"):
        own = [task["status"] for task in tasks if task["executorId"] == executor["executorId"]]
        counts = [own.count(status) for status in ("RUNNING", "SUCCESS", "FAILED", "KILLED")]
        assert list(pick(executor["tasks"], "running succeeded failed killed")) == counts
    stages = [app(f"stages/{number}/0/profile") for number in (0, 1)]
    assert app("overview")["taskTime"] == sum(column(stages, "taskTime")) > 0
    for status in "FAILED", "KILLED", "RUNNING":
        assert app(f"tasks?status={status}") == [task for task in tasks if task["status"] == status] != []


def test_a_stage_that_many_jobs_list_names_them_all(replay):
    log = Failing()
    log.good_job(0)
    for job in range(1, 60):
        log.job(job, stage_info(0), stage_info(job))
        stage = log.submit(stage_info(job))
        log.attempt(stage, 0)
        log.finish(stage)
    log.end()
    assert replay(log)("stages/0/detail")["jobIds"] == list(range(60))


@pytest.mark.parametrize("size", [(1 << 18) - 3, (1 << 18) - 2, (3 << 20) + 1])
def test_a_value_of_several_chunks_is_read_whole(replay, size):
    text = "".join(f"{number} " for number in range(size))[:size]
    log = Failing()
    log.query(0, description=text, physicalPlanDescription=text)
    log.end_query(0)
    log.end()
    app = replay(log)
    assert pick(app("sql/0"), "description planDescription") == (text, text)
    assert column(app("sql"), "description") == [text]
    assert app(f"search?text={text[-30:].replace(' ', '+')}")["totals"]["sql"] == 1


def test_executors_come_a_page_at_a_time(replay):
    log = Failing()
    for name in range(4, 13):
        log.executor(str(name), f"host-{name}")
    stage = log.begin(3)
    for index, executor in enumerate(["11", "11", "2"]):
        log.attempt(stage, index, executor=executor)
    log.finish(stage)
    log.lose("3", "It was needed elsewhere")
    log.end()
    app = replay(log)

    def ids(query):
        return column(app(f"executors/summaries?{query}")["items"], "id")

    assert ids("offset=7&length=3") == ["8", "9", "10"]
    assert ids("sortBy=work.tasks.succeeded&order=desc&length=2") == ["11", "2"]
    assert ids("status=removed") == ids("text=ELSEWHERE") == ids("executorId=3") == ["3"]
    assert pick(app("executors/summaries?text=none"), "total active removed taskTime") == (0, 11, 1, 3000)
    assert [app.refusal(f"executors/summaries?sortBy={field}")[0] for field in ("work", "id.x", "nothing")] == [400] * 3


def test_blocks_come_a_page_at_a_time(samples):
    (summary, *_) = samples.json("applications/app-etl/storage/summaries")
    route = f"applications/app-etl/storage/rdd/{summary['id']}"
    whole = samples.json(route)
    assert summary == {name: value for name, value in whole.items() if name != "dataDistribution"} | {"partitions": []}
    largest = sorted(whole["partitions"], key=lambda block: -block["memoryUsed"])
    assert len(largest) > 2
    assert samples.json(f"{route}/blocks?sortBy=memoryUsed&order=desc&offset=1&length=2") == whole | {
        "partitions": largest[1:3]
    }
