"""The root cause: which error is to blame, which are its symptoms, and how the application ended."""

from __future__ import annotations

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from tests.e2e.events import Log, column, pick, stage_info
from tests.e2e.failing import (
    HEAP,
    STREAM,
    UNREACHABLE,
    Failing,
    aborted,
    chain,
    fetch_failed,
    fetch_trace,
    grow_old,
    lost,
    roles,
    shut_down,
    thrown,
    told,
)
from tests.e2e.runs import JUNE_FIRST, put_run
from tests.e2e.support import Event, run, write_log

Diagnose = Callable[..., Any]
BAD_ROW = "java.lang.IllegalStateException: a bad row"
CANCEL = "[SPARK_JOB_CANCELLED] Job {} cancelled {} SQLSTATE: XXKDA"


@pytest.fixture
def diagnose(logs: Path) -> Diagnose:
    def of(log: Log) -> Any:
        done = run("diagnose", "--json", grow_old(write_log(logs / "app-made", log.events)))
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return of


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


def test_lost_executors_are_the_cause_of_fetch_failures_and_of_a_shutdown_that_follows(diagnose: Diagnose) -> None:
    log = Failing()
    log.end_job(0)
    log.end_job(1)
    log.query(27)
    stage = log.begin(9, 27, 2)
    done = log.attempt(stage, 0, executor="2")
    fetches = [log.start_task(stage, index, "3") for index in (2, 3)]
    log.attempt(stage, 1, lost("2", "Executor Process Lost"), "2")
    log.end_task(done, {"Reason": "Resubmitted"})
    log.lose("2", "Executor Process Lost")
    log.now += 150
    log.lose("1", "Executor Process Lost")
    log.now += 30
    for number, task in enumerate(fetches):
        log.end_task(task, fetch_failed("1", f"java.nio.file.NoSuchFileException: /disk/shuffle_5_{number}.index"))
    log.complete(stage, fetch_trace("java.nio.file.NoSuchFileException"))
    log.end()
    log.end_job(2, shut_down(2))

    diagnosis = diagnose(log)
    cause = diagnosis["rootCause"]
    assert pick(cause, "heading kind fatal inferred explained") == (
        "Likely root cause",
        "executorLost",
        True,
        True,
        False,
    )
    assert pick(cause["place"], "sqlExecutionId jobId stageId") == (27, 2, 2)
    assert cause["explanation"] == [
        'Executor 2 was lost (task 3), then executor 1, both with "Executor Process Lost".',
        "That was in stage 2.0, job 2 and SQL execution 27.",
        "The fetch failures of tasks 1 and 2, with java.nio.file.NoSuchFileException, are symptoms of the loss.",
        "Job 2 was only cancelled, by the shutdown.",
        "The context shut down 130 ms after the loss, before any retry of the stage.",
        "No job failed of it, so only its timing ties this error to the end.",
        "The log does not say why, and nothing in it points to memory.",
    ]
    assert roles(diagnosis) == [("executorLost", "cause"), ("fetchFailure", "symptom"), ("shutdown", "symptom")]
    assert pick(diagnosis["tasks"], "failed resubmitted") == (3, 1)
    assert diagnosis["notes"] == [
        "3 task attempts failed. Spark also counts 1 resubmission as failed: finished work of a lost executor.",
        "Jobs 0 and 1 end without a start, so the log has lost events.",
    ]


def fail_by_fetches(log: Failing, reason: Event) -> None:
    log.job(0, stage_info(0))
    for attempt in range(4):
        stage = log.submit(stage_info(0, 1, attempt))
        log.attempt(stage, 0, reason, "3")
        log.complete(stage, reason["Message"])
    limit = "ResultStage 0 (count) has failed the maximum allowable number of times: 4"
    log.end_job(0, f"Job aborted due to stage failure: {limit}. Most recent failure reason:\n{reason['Message']}")


@pytest.mark.parametrize(
    ("reason", "source", "settings", "kind"),
    [
        ("Container killed by YARN for exceeding physical memory limits.", "2", {}, "containerMemory"),
        ("Container killed by YARN for exceeding physical memory limits.", None, {}, "containerMemory"),
        ("Container killed by YARN for exceeding physical memory limits.", "1", {}, "fetchFailure"),
        ("Executor killed by driver.", "2", {}, "executorReleased"),
        ("Executor killed by driver.", "2", {"spark.shuffle.service.enabled": "true"}, "fetchFailure"),
    ],
)
def test_a_fetch_failure_is_blamed_on_the_executor_that_took_the_block_along(
    diagnose: Diagnose, reason: str, source: str | None, settings: dict[str, str], kind: str
) -> None:
    log = Failing(settings)
    log.lose("2", reason)
    fail_by_fetches(log, fetch_failed(source))
    log.end()
    cause = diagnose(log)["rootCause"]
    assert pick(cause, "kind message") == (kind, UNREACHABLE if kind == "fetchFailure" else reason)
    assert pick(cause["place"], "jobId stageId stageAttemptId executorId") == (0, 0, 3, source or "2")


@pytest.mark.parametrize(("delay", "kind"), [(120_000, "heartbeatTimeout"), (600_000, "fetchFailure")])
def test_a_loss_may_be_logged_after_the_fetch_failures_that_it_caused(
    diagnose: Diagnose, delay: int, kind: str
) -> None:
    log = Failing()
    fail_by_fetches(log, fetch_failed("2"))
    log.now += delay
    log.lose("2", "Executor heartbeat timed out after 130000 ms")
    log.end()
    assert diagnose(log)["rootCause"]["kind"] == kind


def test_a_fetch_that_fails_for_a_reason_of_its_own_is_no_symptom(diagnose: Diagnose) -> None:
    log = Failing()
    log.lose("2", "worker lost")
    fail_by_fetches(log, fetch_failed("2", "java.lang.IllegalArgumentException: Too large frame: 3000000000"))
    log.end()
    assert roles(diagnose(log)) == [("sizeLimit", "cause"), ("executorLost", "tolerated")]


def test_an_executor_that_dies_after_running_out_of_memory_is_a_symptom_too(diagnose: Diagnose) -> None:
    log = Failing()
    first = log.begin(1, number=9)
    log.attempt(first, 0, thrown(chain(HEAP)), "2")
    log.lose("2", "Container marked as failed: container_1 on host: host-2. Exit status: 143. Diagnostics: killed")
    log.attempt(first, 0)
    log.finish(first)
    fail_by_fetches(log, fetch_failed("2"))
    log.end()
    diagnosis = diagnose(log)
    assert pick(diagnosis["rootCause"], "kind message") == ("heapMemory", HEAP)
    assert [pick(group, "kind symptomOf") for group in diagnosis["errorGroups"]] == [
        ("heapMemory", None),
        ("executorTerminated", 0),
        ("fetchFailure", 1),
    ]


def test_a_refused_connection_to_a_lost_host_is_a_symptom(diagnose: Diagnose) -> None:
    log = Failing()
    stage = log.begin(2)
    log.lose("2", "worker lost")
    for index, host in enumerate(("host-2", "host-21")):
        log.attempt(stage, index, thrown(chain(f"java.io.IOException: Failed to connect to {host}")))
    log.finish(stage)
    log.end()
    assert roles(diagnose(log)) == [("executorLost", "tolerated"), ("network", "symptom"), ("network", "tolerated")]


@pytest.mark.parametrize(
    ("metrics", "hint"),
    [
        ({"Task Executor Metrics": {"JVMHeapMemory": 2000 << 20}}, "executor 2 filled 2 GiB of its 2 GiB heap"),
        ({"Task Metrics": {"JVM GC Time": 8000}}, "executor 2 spent 73% of its task time collecting garbage"),
    ],
)
def test_an_unexplained_loss_gets_what_points_to_memory(diagnose: Diagnose, metrics: Event, hint: str) -> None:
    log = Failing({"spark.executor.memory": "2g"})
    stage = log.begin(2)
    task = log.start_task(stage, 0, "2")
    log.now += 10_000
    log.end_task(task)
    log.events[-1].update(metrics)
    reason = "Executor heartbeat timed out after 130000 ms"
    task = log.attempt(stage, 1, lost("2", reason), "2")
    log.lose("2", reason)
    log.finish(stage, aborted(task, f"ExecutorLostFailure (executor 2 exited caused by one of them) Reason: {reason}"))
    log.end()
    assert f"The log does not say why, but it points to memory: {hint}." in told(diagnose(log))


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


def test_a_broadcast_timeout_is_the_cause_of_the_job_that_it_cancels(diagnose: Diagnose) -> None:
    log = Failing({"spark.sql.broadcastTimeout": "300", "spark.sql.autoBroadcastJoinThreshold": "10m"})
    log.query(0, modifiedConfigs={"spark.sql.broadcastTimeout": "5"})
    log.finish(log.begin(1, 0), CANCEL.format(0, "The corresponding broadcast query has failed."))
    timeout = "org.apache.spark.SparkException: Could not execute broadcast in 5 secs."
    log.end_query(0, chain(timeout, "java.util.concurrent.TimeoutException"))
    log.end()
    diagnosis = diagnose(log)
    assert diagnosis["rootCause"]["message"] == timeout
    assert diagnosis["rootCause"]["settings"] == {
        "spark.sql.autoBroadcastJoinThreshold": "10m",
        "spark.sql.broadcastTimeout": "5",
    }
    assert roles(diagnosis) == [("broadcastTimeout", "cause"), ("cancelledAfterFailure", "symptom")]
    assert "Job 0 was only cancelled, because the query had failed." in told(diagnosis)

    log.events.pop()
    log.bad_job(1, chain(BAD_ROW))
    log.end()
    assert "Job 0" not in told(diagnose(log))


@pytest.mark.parametrize(
    ("lasted", "timeout", "verdict"),
    [
        (299_900, None, "failed"),
        (2000, None, "cancelled"),
        (299_900, "3600s", "cancelled"),
        (299_900, "-1", "cancelled"),
        (59_900, "1min", "failed"),
        (59_900, "60000ms", "failed"),
    ],
)
@pytest.mark.parametrize("is_set_by_query", [False, True])
def test_a_broadcast_timeout_that_an_old_spark_does_not_log(
    diagnose: Diagnose, lasted: int, timeout: str | None, verdict: str, is_set_by_query: bool
) -> None:
    settings = {"spark.sql.broadcastTimeout": timeout} if timeout else {}
    log = Failing({} if is_set_by_query else settings)
    log.query(0, modifiedConfigs=settings if is_set_by_query else {})
    log.job(0, stage_info(0), sql=0, properties={"spark.job.description": "broadcast exchange (runId 5f)"})
    log.now += lasted
    log.end_job(0, "Job 0 cancelled part of cancelled job group 5f")
    log.end_query(0, None)
    log.end()
    diagnosis = diagnose(log)
    assert pick(diagnosis, "verdict outcome") == (verdict, "succeeded")
    assert any("The listing does not call it failed" in note for note in diagnosis["notes"]) == (verdict == "failed")


def test_a_cancel_that_the_query_wraps_is_still_a_cancel(diagnose: Diagnose) -> None:
    log = Failing()
    log.query(0)
    log.finish(log.begin(1, 0), cancel := CANCEL.format(0, "part of cancelled job group slow"))
    log.end_query(0, chain("java.io.IOException: the write was given up", cancel))
    log.end()
    assert roles(diagnose(log)) == [("cancelled", "harmless")]


def test_a_job_that_its_query_no_longer_needed_is_no_failure(diagnose: Diagnose) -> None:
    log = Failing()
    log.query(0)
    spare = log.begin(1, 0)
    log.good_job(1, 0)
    log.end_query(0)
    log.end()
    log.finish(spare, shut_down(0))
    diagnosis = diagnose(log)
    assert pick(diagnosis, "verdict outcome rootCause") == ("succeeded", "failed", None)
    assert roles(diagnosis) == [("notNeeded", "harmless")]
    assert "The listing calls it failed" in diagnosis["notes"][0]


def test_a_users_cancel_and_speculation_are_no_faults(diagnose: Diagnose) -> None:
    log = Failing()
    stage = log.begin(2)
    log.attempt(stage, 0, {"Reason": "TaskKilled", "Kill Reason": "another attempt succeeded"})
    log.attempt(stage, 1, {"Reason": "TaskKilled", "Kill Reason": "Stage cancelled"})
    log.finish(stage, CANCEL.format(0, "part of cancelled job group slow"))
    log.lose("3", "Executor killed by driver.")
    log.end()
    diagnosis = diagnose(log)
    assert pick(diagnosis, "verdict outcome rootCause") == ("cancelled", "succeeded", None)
    assert roles(diagnosis) == [("cancelled", "harmless")]
    assert diagnosis["notes"] == [
        "Spark shows job 0 as failed, but nothing went wrong: it was cancelled on request.",
        "Speculation stopped 1 task attempt because another attempt succeeded first, which is no fault.",
    ]


@pytest.mark.parametrize(
    "error",
    [
        "java.lang.InterruptedException: sleep interrupted",
        "java.nio.channels.ClosedByInterruptException",
        "org.example.WarehouseException: Job 77 was cancelled by an administrator",
        "java.lang.IllegalStateException: Cannot call methods on a stopped SparkContext.",
    ],
)
def test_a_task_that_runs_out_of_attempts_is_no_cancel_whatever_it_says(diagnose: Diagnose, error: str) -> None:
    log = Failing()
    log.query(0)
    log.end_query(0, log.bad_job(0, chain("java.io.IOException: no rows", error), 0))
    log.end()
    diagnosis = diagnose(log)
    assert (diagnosis["verdict"], roles(diagnosis)) == ("failed", [("exception", "cause")])
    assert pick(diagnosis["rootCause"], "message taskFailures") == (error, 4)


def test_executors_that_dynamic_allocation_decommissions_are_not_lost(diagnose: Diagnose) -> None:
    log = Failing()
    log.good_job(0)
    log.lose("2", "Executor decommission: spark scale down")
    log.end()
    assert pick(diagnose(log), "verdict errorGroups") == ("succeeded", [])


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


@pytest.mark.parametrize(
    ("later_jobs", "exit_code", "verdict", "heading", "kind"),
    [
        (1, 0, "survived", "Latest failure", "exception"),
        (0, 1, "failed", "Root cause", "exception"),
        (1, 1, "failed", "Likely root cause", "exception"),
        (3, 1, "failed", "Cause unknown", "exitCode"),
        (1, 143, "failed", "Cause unknown", "exitCode"),
        (1, 52, "failed", "Root cause", "driverMemory"),
    ],
)
def test_a_failed_job_is_not_yet_a_failed_application(
    diagnose: Diagnose, later_jobs: int, exit_code: int, verdict: str, heading: str, kind: str
) -> None:
    log = Failing()
    log.bad_job(0, chain(BAD_ROW))
    for number in range(later_jobs):
        log.good_job(1 + number)
    log.end(exit_code)
    diagnosis = diagnose(log)
    assert (diagnosis["verdict"], *pick(diagnosis["rootCause"], "heading kind")) == (verdict, heading, kind)
    assert diagnosis["outcome"] == ("failed" if exit_code else "succeededWithFailedJobs")
    assert (f"The driver exited with code {exit_code}" in told(diagnosis)) == bool(exit_code)


def test_the_exit_code_for_too_many_lost_executors_points_to_them(diagnose: Diagnose) -> None:
    log = Failing()
    for name in "123":
        log.lose(name, f"The executor with id {name} exited with exit code 137.\n\t termination reason: OOMKilled")
    log.end(11)
    assert pick(diagnose(log)["rootCause"], "kind explained") == ("containerMemory", True)


@pytest.mark.parametrize(
    ("logs_cancel", "verdict", "outcome"), [(True, "failed", "failed"), (False, "interrupted", "succeeded")]
)
def test_a_shutdown_with_no_error_before_it_is_left_unexplained(
    diagnose: Diagnose, logs_cancel: bool, verdict: str, outcome: str
) -> None:
    log = Failing()
    stage = log.begin(3)
    log.attempt(stage, 0, thrown(chain(BAD_ROW)))
    log.now += 1
    log.attempt(stage, 0)
    log.end()
    if logs_cancel:
        log.finish(stage, shut_down(0))
    diagnosis = diagnose(log)
    assert pick(diagnosis, "verdict outcome") == (verdict, outcome)
    assert pick(diagnosis["rootCause"], "heading kind explained") == ("Cause unknown", "shutdown", False)
    assert told(diagnosis).startswith("Job 0 was running at the end. The log does not say why.")
    assert bool(diagnosis["notes"]) == (verdict != outcome)


def test_what_fails_once_the_shutdown_has_begun_is_not_its_cause(diagnose: Diagnose) -> None:
    log = Failing()
    stage = log.begin(1)
    log.end()
    log.attempt(stage, 0, lost("1", "Command exited with code 143"))
    log.lose("1", "Command exited with code 143")
    log.finish(stage, shut_down(0))
    assert roles(diagnose(log)) == [("shutdown", "cause"), ("executorTerminated", "symptom")]


def test_a_job_whose_end_event_was_dropped_interrupts_nothing(diagnose: Diagnose) -> None:
    log = Failing()
    log.begin(1)
    log.good_job(1)
    log.end()
    assert diagnose(log)["verdict"] == "succeeded"


@pytest.mark.parametrize(("goes_on", "kind"), [(False, "exception"), (True, "logStops")])
def test_a_log_that_just_stops(diagnose: Diagnose, goes_on: bool, kind: str) -> None:
    log = Failing()
    log.bad_job(0, chain(BAD_ROW))
    if goes_on:
        log.now += 1000
        log.attempt(log.begin(2, number=1), 0)
    diagnosis = diagnose(log)
    assert (*pick(diagnosis, "verdict outcome"), diagnosis["rootCause"]["kind"]) == ("cutShort", "abandoned", kind)
    assert diagnosis["timeline"][-1]["text"] == "the log stops"


def test_a_running_application_has_no_fatal_error_yet(logs: Path) -> None:
    log = Failing()
    log.bad_job(0, chain(BAD_ROW))
    diagnosis = json.loads(run("diagnose", "--json", write_log(logs / "app-made.inprogress", log.events)).stdout)
    assert pick(diagnosis, "verdict outcome") == ("running", "running")
    assert pick(diagnosis["rootCause"], "message fatal") == (BAD_ROW, False)


@pytest.mark.parametrize("is_copy", [False, True])
def test_a_fresh_copy_of_an_old_log_has_not_run_for_years(logs: Path, is_copy: bool) -> None:
    start = JUNE_FIRST if is_copy else int(time.time() * 1000) - 60_000
    log = put_run(logs, "app-x", file="app-x.inprogress", start=start, duration=None)
    diagnosis = json.loads(run("diagnose", "--json", log).stdout)
    assert diagnosis["duration"] == 1 if is_copy else diagnosis["duration"] >= 60_000
    assert any("If it is a copy" in note for note in diagnosis["notes"]) == is_copy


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
