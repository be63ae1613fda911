"""The verdict: cancels, shutdowns, exit codes and logs that stop."""

from __future__ import annotations

import time
from pathlib import Path

import pytest

from tests.harness.events import pick, stage_info
from tests.harness.failing import (
    BAD_ROW,
    Diagnose,
    Failing,
    chain,
    diagnosis_of,
    lost,
    roles,
    shut_down,
    thrown,
    told,
)
from tests.harness.runs import JUNE_FIRST, put_run
from tests.harness.support import write_log

CANCEL = "[SPARK_JOB_CANCELLED] Job {} cancelled {} SQLSTATE: XXKDA"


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
    assert pick(diagnosis, "verdict outcome") == (verdict, "failed" if verdict == "failed" else "succeeded")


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
    assert pick(diagnosis, "verdict outcome rootCause") == ("succeeded", "succeeded", None)
    assert roles(diagnosis) == [("notNeeded", "harmless")]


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


@pytest.mark.parametrize(
    ("logs_cancel", "verdict", "outcome"), [(True, "failed", "failed"), (False, "interrupted", "failed")]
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
    assert told(diagnosis).startswith('Job 0 was running at the end. Job 0 is "stage 0". The log does not say why.')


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
    diagnosis = diagnosis_of(write_log(logs / "app-made.inprogress", log.events))
    assert pick(diagnosis, "verdict outcome") == ("running", "running")
    assert pick(diagnosis["rootCause"], "message fatal") == (BAD_ROW, False)


@pytest.mark.parametrize("is_copy", [False, True])
def test_a_fresh_copy_of_an_old_log_has_not_run_for_years(logs: Path, is_copy: bool) -> None:
    start = JUNE_FIRST if is_copy else int(time.time() * 1000) - 60_000
    log = put_run(logs, "app-x", file="app-x.inprogress", start=start, duration=None)
    diagnosis = diagnosis_of(log)
    assert diagnosis["duration"] == 1 if is_copy else diagnosis["duration"] >= 60_000
    assert any("If it is a copy" in note for note in diagnosis["notes"]) == is_copy
