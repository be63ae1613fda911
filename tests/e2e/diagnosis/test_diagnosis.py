"""The root cause: which of many errors is to blame."""

from __future__ import annotations

import pytest

from tests.harness.events import column, pick, stage_info
from tests.harness.failing import (
    BAD_ROW,
    HEAP,
    STREAM,
    Diagnose,
    Failing,
    aborted,
    chain,
    lost,
    roles,
    shut_down,
    thrown,
    told,
)
from tests.harness.support import Event


def test_the_fatal_error_is_neither_the_first_nor_the_last(diagnose: Diagnose) -> None:
    def out_of_gpu_memory(number: int) -> str:
        buffer = f"HostMemoryBuffer{{address=0x7f{number:x}a0, length={7000 + number}, id={number}}}"
        return chain(f"com.nvidia.spark.rapids.jni.GpuSplitAndRetryOOM: GPU OutOfMemory: could not split {buffer}")

    related = {"spark.rapids.memory.gpu.allocFraction": "0.1", "spark.sql.files.maxPartitionBytes": "10gb"}
    log = Failing({**related, "spark.ui.enabled": "false"})
    log.query(24)
    stages = [log.begin(60, 24, number) for number in range(5)]
    log.attempt(stages[1], 0, thrown(out_of_gpu_memory(99)), "2")
    log.now += 90_000
    tasks = [log.attempt(stages[0], 51, thrown(out_of_gpu_memory(number))) for number in range(4)]
    log.finish(stages[0], aborted(tasks[-1], out_of_gpu_memory(3)))
    log.attempt(stages[2], 7, thrown(out_of_gpu_memory(500)), "2")
    log.end_query(24, None)
    log.end()
    for stage in stages[1:]:
        log.finish(stage, shut_down(stage["Stage ID"]))

    diagnosis = diagnose(log)
    cause, (group, cancels) = diagnosis["rootCause"], diagnosis["errorGroups"]
    assert pick(diagnosis, "verdict outcome") == ("failed", "failed")
    assert pick(cause, "kind fatal inferred explained taskIndex taskFailures") == (
        "gpuMemory",
        True,
        False,
        True,
        51,
        4,
    )
    assert pick(cause["place"], "sqlExecutionId jobId stageId stageAttemptId taskId executorId") == (
        24,
        0,
        0,
        0,
        4,
        "1",
    )
    assert pick(cause, "trace settings") == (out_of_gpu_memory(3).strip(), related)
    assert cause["executors"][0]["executorLogs"] == {"stdout": "host-1/1"}
    assert cause["explanation"][:5] == [
        "Task index 51 of stage 0.0 failed 4 times on executor 1, last as task 4.",
        "As a result, stage 0.0, job 0 and SQL execution 24 failed.",
        "All 6 failed task attempts, in stages 0 to 2, are of this one kind.",
        "The first, in stage 1, came 94 s earlier and was not fatal.",
        "Jobs 1 to 4 were only cancelled, by the shutdown.",
    ]
    assert group["pattern"].endswith("could not split HostMemoryBuffer{address=*, length=*, id=*}")
    assert (group["tasks"]["count"], group["hosts"]) == (6, {"host-1": 4, "host-2": 2})
    assert pick(cancels, "kind role symptomOf jobs") == ("shutdown", "symptom", 0, {"count": 4, "ids": [1, 2, 3, 4]})
    assert column(diagnosis["timeline"], "text") == [
        "the application starts",
        "task 0 of stage 1.0 fails: GPU out of memory (the first of 6)",
        "task 4 of stage 0.0 fails: GPU out of memory (failure 4 of its index)",
        "job 0 fails: GPU out of memory",
        "task 5 of stage 2.0 fails: GPU out of memory",
        "the context shuts down",
        "job 1 is cancelled by the shutdown (the first of 4)",
    ]


def test_an_error_that_spark_hands_on_unwrapped_is_traced_to_its_task(diagnose: Diagnose) -> None:
    outer = "[TASK_WRITE_FAILED] Task failed while writing rows to file:/out. SQLSTATE: 58030"
    log = Failing()
    log.query(0)
    stage = log.begin(1, 0)
    log.attempt(stage, 0, thrown(chain(f"org.apache.spark.SparkException: {outer}", BAD_ROW)))
    log.finish(stage, outer)
    log.end_query(0, outer)
    log.end()
    diagnosis = diagnose(log)
    cause, (group,) = diagnosis["rootCause"], diagnosis["errorGroups"]
    assert pick(cause, "message errorClass taskIndex") == (BAD_ROW, "TASK_WRITE_FAILED", 0)
    assert cause["wrappedIn"] == [f"org.apache.spark.SparkException: {outer}"]
    assert [group[key]["count"] for key in ("tasks", "jobs", "sqlExecutions")] == [1, 1, 1]


@pytest.mark.parametrize(
    ("reason", "error", "kind"),
    [
        (thrown(chain(HEAP)), chain(HEAP), "heapMemory"),
        (
            lost("1", "Command exited with code 137"),
            "ExecutorLostFailure (executor 1 exited caused by one of the "
            "running tasks) Reason: Command exited with code 137",
            "executorKilled",
        ),
    ],
)
@pytest.mark.parametrize(
    "lead",
    [
        "Could not recover from a failed barrier ResultStage. Most recent failure reason: ",
        "ShuffleMapStage 0 (fit) has failed the maximum allowable number of times: 4. Most recent failure reason:\n",
    ],
)
def test_a_barrier_stage_is_blamed_on_the_error_of_its_task(
    diagnose: Diagnose, lead: str, reason: Event, error: str, kind: str
) -> None:
    log = Failing()
    stage = log.begin(2)
    log.attempt(stage, 1, reason)
    failure = f"Stage failed because barrier task ResultTask(0, 1) finished unsuccessfully.\n{error}"
    log.finish(stage, f"Job aborted due to stage failure: {lead}{failure}")
    log.end()
    diagnosis = diagnose(log)
    assert roles(diagnosis) == [(kind, "cause")]
    assert diagnosis["rootCause"]["place"]["taskId"] == 0


def test_a_job_that_the_driver_aborts_is_not_blamed_on_a_retried_task(diagnose: Diagnose) -> None:
    log = Failing()
    stage = log.begin(2)
    log.attempt(stage, 0, thrown(chain(BAD_ROW)))
    size = "Total size of serialized results of 2 tasks (1.1 GiB) is bigger than spark.driver.maxResultSize (1.0 GiB)"
    log.finish(stage, f"Job aborted due to stage failure: {size}")
    log.end()
    diagnosis = diagnose(log)
    assert pick(diagnosis["rootCause"], "message taskIndex") == (size, None)
    assert pick(diagnosis["rootCause"]["place"], "jobId stageId") == (0, 0)
    assert roles(diagnosis) == [("resultSize", "cause"), ("exception", "tolerated")]


def test_of_failures_that_come_together_the_first_is_the_cause(diagnose: Diagnose) -> None:
    log = Failing()
    log.bad_job(0, chain("java.lang.IllegalStateException: caught, long before"))
    log.now += 1000
    stages = [log.begin(1, number=number) for number in (1, 2)]
    for stage, error in zip(stages[::-1], (BAD_ROW, "java.io.FileNotFoundException: /out/_temporary"), strict=True):
        log.finish(stage, aborted(log.attempt(stage, 0, thrown(error)), error))
    log.end()
    assert diagnose(log)["rootCause"]["message"] == BAD_ROW


def test_of_queries_that_fail_one_after_another_the_last_is_the_cause(diagnose: Diagnose) -> None:
    log = Failing()
    for number, error in enumerate(("[PARSE_SYNTAX_ERROR] near 'selec'", "[TABLE_OR_VIEW_NOT_FOUND] `sales`")):
        log.now += 10
        log.query(number)
        log.end_query(number, error)
    log.end()
    cause = diagnose(log)["rootCause"]
    assert pick(cause, "kind errorClass fatal") == ("analysis", "TABLE_OR_VIEW_NOT_FOUND", True)
    assert cause["place"] == {"label": "SQL execution 1", "sqlExecutionId": 1}


def test_a_retried_task_is_no_root_cause(diagnose: Diagnose) -> None:
    log = Failing()
    stage = log.begin(1)
    log.attempt(stage, 0, thrown(chain(BAD_ROW)))
    log.attempt(stage, 0)
    log.finish(stage)
    log.end()
    diagnosis = diagnose(log)
    assert pick(diagnosis, "verdict outcome rootCause") == ("recovered", "succeeded", None)
    assert pick(diagnosis["errorGroups"][0], "role trace") == ("tolerated", chain(BAD_ROW).strip())


def test_a_failed_job_whose_start_is_missing_is_still_the_cause(diagnose: Diagnose) -> None:
    log = Failing()
    log.end_job(7, BAD_ROW)
    log.end()
    assert pick(diagnose(log)["rootCause"], "message fatal") == (BAD_ROW, True)


def test_jobs_without_times_take_those_of_their_stages(diagnose: Diagnose) -> None:
    log = Failing()
    log.bad_job(0, chain(BAD_ROW))
    log.good_job(1)
    log.end()
    for event in log.events:
        event.pop("Submission Time", None)
        event.pop("Completion Time", None)
    assert "The application went on, and started 1 job after it." in told(diagnose(log))


def test_a_stream_that_fails_outside_any_job(diagnose: Diagnose) -> None:
    log = Failing()
    names = {"id": "query", "runId": "run"}
    log.add(f"{STREAM}QueryStartedEvent", {**names, "timestamp": "2023-11-14T22:13:20.000Z"})
    log.add(f"{STREAM}QueryTerminatedEvent", {**names, "exception": chain("java.net.UnknownHostException: broker")})
    log.end()
    cause = diagnose(log)["rootCause"]
    assert pick(cause, "kind fatal place") == ("network", True, {"label": "streaming run run", "runId": "run"})


def test_an_operation_that_fails_outside_any_query_does_not_fail_its_server(diagnose: Diagnose) -> None:
    log = Failing()
    log.operation("op", "Started", statementText='sql {\n query: "selec 1"\n}')
    log.operation("op", "Failed", errorMessage="\n[PARSE_SYNTAX_ERROR] Syntax error at or near 'selec'.")
    log.end()
    diagnosis = diagnose(log)
    cause = diagnosis["rootCause"]
    assert diagnosis["verdict"] == "survived"
    assert pick(cause, "kind fatal user sqlText") == ("analysis", False, "bob", "selec 1")
    assert cause["place"]["connectOperation"]["operationId"] == "op"


def test_queries_that_claim_to_be_nested_in_each_other(diagnose: Diagnose) -> None:
    log = Failing()
    for number in 0, 1:
        log.query(number, rootExecutionId=1 - number)
    for number in 0, 1:
        log.end_query(number, BAD_ROW)
    log.end()
    assert diagnose(log)["rootCause"]["message"] == BAD_ROW


def test_countless_different_errors_make_few_groups_and_do_not_hide_the_fatal_one(diagnose: Diagnose) -> None:
    def word(number: int) -> str:
        return "".join(chr(ord("a") + int(digit)) for digit in str(number))

    log = Failing()
    stage = log.begin(1)
    for number in range(1500):
        name = "Common" if number < 500 else word(number)
        log.task(stage, number, thrown(f"org.example.{name}Exception: no {word(number)}"))
    log.finish(stage)
    log.bad_job(1, chain(HEAP))
    log.end()
    diagnosis = diagnose(log)
    groups = diagnosis["errorGroups"]
    assert pick(diagnosis["rootCause"], "kind taskFailures") == ("heapMemory", 4)
    assert (diagnosis["errorGroupCount"], len(groups)) == (302, 20)
    assert [(group["pattern"], group["tasks"]["count"]) for group in groups[1:3]] == [
        ("*", 905),
        ("org.example.CommonException: *", 300),
    ]
    assert groups[2]["tasks"]["ids"] == list(range(200, 220))


def test_of_many_failed_jobs_the_last_is_still_found(diagnose: Diagnose) -> None:
    log = Failing()
    for number in range(600):
        log.now += 10
        log.job(number, stage_info(number))
        log.now += 1
        log.end_job(number, f"java.lang.IllegalStateException: try {number}")
    log.end()
    diagnosis = diagnose(log)
    assert diagnosis["rootCause"]["place"]["jobId"] == 599
    assert diagnosis["errorGroups"][0]["jobs"]["count"] == 600
