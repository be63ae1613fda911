"""Which attempt of a task is the cause, and where in the user's code an error lies."""

from __future__ import annotations

import pytest

from tests.harness.events import pick
from tests.harness.failing import (
    BAD_ROW,
    HEAP,
    UNREACHABLE,
    Failing,
    aborted,
    diagnosis_of,
    lost,
    roles,
    thrown,
    told,
    traceback,
)
from tests.harness.support import write_log

BAD_NUMBER = 'java.lang.NumberFormatException: For input string: "12,50"'
EXISTS = "java.nio.file.FileAlreadyExistsException: /out/part-0"
MEMORY_KILL = "Container killed by YARN for exceeding physical memory limits."
PREEMPTED = "Container container_1 on host: far was preempted."


def diagnose(logs, log):
    log.end()
    return diagnosis_of(write_log(logs / "app-made", log.events))


def retried(first, later):
    log = Failing()
    stage = log.begin(1)
    is_loss = first.startswith("Container")
    log.attempt(stage, 0, lost("1", first) if is_loss else thrown(first))
    if is_loss:
        log.lose("1", first)
    tasks = [log.attempt(stage, 0, thrown(later), "2") for _ in range(3)]
    log.finish(stage, aborted(tasks[-1], later))
    return log


@pytest.mark.parametrize(
    ("first", "later"),
    [
        (BAD_NUMBER, EXISTS),
        (BAD_ROW, "a.B: the connection is closed"),
        (BAD_ROW, HEAP),
        (UNREACHABLE, "a.PSQLException: ERROR: duplicate key value"),
        (UNREACHABLE, BAD_ROW),
        (MEMORY_KILL, EXISTS),
        (PREEMPTED, EXISTS),
    ],
)
def test_the_first_failure_of_the_task_is_the_cause(logs, first, later):
    diagnosis = diagnose(logs, retried(first, later))
    assert diagnosis["rootCause"]["message"] == first
    assert f'"{later}". That is the error that Spark reports.' in told(diagnosis)
    assert [role for _, role in roles(diagnosis)] == ["cause", "failure" if later == HEAP else "symptom"]


@pytest.mark.parametrize(("first", "later"), [(PREEMPTED, BAD_ROW), (UNREACHABLE, BAD_NUMBER)])
def test_a_passing_fault_does_not_account_for_an_error_of_the_program(logs, first, later):
    diagnosis = diagnose(logs, retried(first, later))
    assert diagnosis["rootCause"]["message"] == later
    assert [role for _, role in roles(diagnosis)] == ["cause", "tolerated"]


def test_another_tasks_failure_is_not_the_cause(logs):
    log = Failing()
    stage = log.begin(2)
    log.attempt(stage, 1, thrown(BAD_NUMBER))
    tasks = [log.attempt(stage, 0, thrown(EXISTS)) for _ in range(4)]
    log.finish(stage, aborted(tasks[-1], EXISTS))
    assert roles(diagnose(logs, log)) == [("alreadyExists", "cause"), ("badData", "tolerated")]


def test_a_task_that_is_not_retried_because_its_file_exists_is_traced_to_its_first_attempt(logs):
    log = Failing()
    stage = log.begin(1)
    log.attempt(stage, 0, thrown(HEAP))
    task = log.attempt(stage, 0, thrown(EXISTS))["Task Info"]["Task ID"]
    reason = f"Task 0.1 in stage 0.0 (TID {task}) can not write to output file: {EXISTS}"
    log.finish(stage, f"Job aborted due to stage failure: {reason}")
    assert diagnose(logs, log)["rootCause"]["kind"] == "heapMemory"


def test_an_attempt_that_lost_its_commit_is_no_failure(replay):
    log = Failing()
    stage = log.begin(1)
    log.attempt(stage, 0)
    log.attempt(stage, 0, {"Reason": "TaskCommitDenied", "Job ID": 0, "Partition ID": 0, "Attempt Number": 1})
    log.finish(stage)
    log.end()
    app = replay(log)
    assert pick(app("diagnosis"), "verdict errorGroups") == ("succeeded", [])
    assert app("overview")["taskErrors"] == []


@pytest.mark.parametrize(("state", "kind"), [("KILLED", "stopped"), ("FAILED", "noExecutors")])
def test_an_application_that_the_master_removes_is_not_blamed_on_its_code(logs, state, kind):
    log = Failing()
    log.finish(log.begin(1), f"Job aborted due to stage failure: Master removed our application: {state}")
    assert diagnose(logs, log)["rootCause"]["kind"] == kind


SPARKS = "\n\tat org.apache.spark.A.b(A.scala:1)\n\tat java.base/java.lang.Thread.run(Thread.java:840)\n"
WORKER = '  File "/opt/pyspark.zip/pyspark/worker.py", line 9, in main\n  File "/x/site-packages/a.py", line 1, in b\n'
MOVED = '  File "/spark/rdd.py", line 5, in pipeline_func\n  File "/spark/rdd.py", line 2, in <genexpr>\n'


@pytest.mark.parametrize(
    ("trace", "frame"),
    [
        (f"a.B: x{SPARKS}\tat app//com.shop.Job.run(Job.scala:7)\n", "app//com.shop.Job.run(Job.scala:7)"),
        (f"a.B: x\n\tat shop.A.b(A.java:1)\nCaused by: a.C: y{SPARKS}\tat shop.C.d(C.java:2)\n", "shop.C.d(C.java:2)"),
        (f"a.B: x\n\tat shop.A.b(A.java:1)\nCaused by: a.C: y{SPARKS}", "shop.A.b(A.java:1)"),
        (traceback("KeyError: 1").replace("KeyError", f"{WORKER}KeyError"), 'File "job.py", line 3, in parse'),
        (traceback("KeyError: 1").replace("KeyError", f"{MOVED}KeyError"), 'File "job.py", line 3, in parse'),
        (f'a.B: x\n== DataFrame ==\n"div" was called from\njob.py:12\n{SPARKS}', "job.py:12"),
        (f"a.B: x{SPARKS}", None),
    ],
)
def test_an_unknown_error_points_to_the_users_frame_if_it_has_one(logs, trace, frame):
    log = Failing()
    log.bad_job(0, trace)
    cause = diagnose(logs, log)["rootCause"]
    assert cause.get("userFrame") == frame
    assert cause["nextStep"] == f"Start in your own code, at {frame}." if frame else "code" not in cause["nextStep"]


def test_only_executors_that_were_not_given_back_count_as_lost(replay):
    log = Failing()
    log.good_job(0)
    log.lose("1", "Executor decommission: spark scale down")
    log.lose("2", PREEMPTED)
    log.end()
    app = replay(log)
    assert pick(app("overview"), "removedExecutors lostExecutors") == (2, 1)
    assert [event["executorId"] for event in app("executors/events?lost=true")["items"]] == ["2"]
