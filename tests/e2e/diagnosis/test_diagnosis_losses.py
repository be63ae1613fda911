"""Lost executors: when they are the cause, and which errors are their symptoms."""

from __future__ import annotations

import pytest

from tests.harness.events import pick, stage_info
from tests.harness.failing import (
    HEAP,
    UNREACHABLE,
    Diagnose,
    Failing,
    aborted,
    chain,
    fetch_failed,
    fetch_trace,
    lost,
    roles,
    shut_down,
    thrown,
    told,
)
from tests.harness.support import Event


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


def test_executors_that_dynamic_allocation_decommissions_are_not_lost(diagnose: Diagnose) -> None:
    log = Failing()
    log.good_job(0)
    log.lose("2", "Executor decommission: spark scale down")
    log.end()
    assert pick(diagnose(log), "verdict errorGroups") == ("succeeded", [])


def test_the_exit_code_for_too_many_lost_executors_points_to_them(diagnose: Diagnose) -> None:
    log = Failing()
    for name in "123":
        log.lose(name, f"The executor with id {name} exited with exit code 137.\n\t termination reason: OOMKilled")
    log.end(11)
    assert pick(diagnose(log)["rootCause"], "kind explained") == ("containerMemory", True)
