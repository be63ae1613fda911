"""Logs of applications that go wrong, in the words that Spark and its cluster managers use."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from tests.harness.events import START, Log, pick, stage_info
from tests.harness.support import Event, run

Diagnose = Callable[[Log], Any]

CONNECT = "org.apache.spark.sql.connect.service.SparkListenerConnect"
STREAM = "org.apache.spark.sql.streaming.StreamingQueryListener$"
FRAMES = "\n\tat org.example.Job.run(Job.scala:7)\n\tat java.base/java.lang.Thread.run(Thread.java:840)\n"
BAD_ROW = "java.lang.IllegalStateException: a bad row"
HEAP = "java.lang.OutOfMemoryError: Java heap space"
UNREACHABLE = "java.net.ConnectException: Connection refused: far/10.0.0.2:7"


def chain(*exceptions: str) -> str:
    """A trace of the first, which was caused by the second, and so on."""
    return "Caused by: ".join(f"{exception}{FRAMES}" for exception in exceptions)


def traceback(exception: str) -> str:
    return f'Traceback (most recent call last):\n  File "job.py", line 3, in parse\n    int(text)\n{exception}\n'


def thrown(trace: str) -> Event:
    return {"Reason": "ExceptionFailure", "Full Stack Trace": trace}


def lost(executor: str, reason: str) -> Event:
    return {"Reason": "ExecutorLostFailure", "Executor ID": executor, "Exit Caused By App": True, "Loss Reason": reason}


def fetch_trace(cause: str) -> str:
    return chain("org.apache.spark.shuffle.FetchFailedException: no block", cause)


def fetch_failed(source: str | None, cause: str = UNREACHABLE) -> Event:
    """Without a source, the driver no longer knows where the block was."""
    if source is None:
        message = "org.apache.spark.shuffle.MetadataFetchFailedException: Missing an output location for shuffle 0"
        return {"Reason": "FetchFailed", "Message": message}
    address = {"Executor ID": source, "Host": f"host-{source}", "Port": 7}
    return {"Reason": "FetchFailed", "Block Manager Address": address, "Message": fetch_trace(cause)}


def aborted(task: Event, error: str) -> str:
    """The failure of a job whose task is out of attempts."""
    info, stage = task["Task Info"], f"{task['Stage ID']}.{task['Stage Attempt ID']}"
    return (
        f"Job aborted due to stage failure: Task {info['Index']} in stage {stage} failed 4 times, most recent failure: "
        f"Lost task {info['Index']}.3 in stage {stage} (TID {info['Task ID']}) (host executor {info['Executor ID']}): "
        f"{error}\nDriver stacktrace:"
    )


def shut_down(job: int) -> str:
    return f"Job {job} cancelled because SparkContext was shut down"


class Failing(Log):
    """Has executors 1 to 3, on hosts of their own. Each step takes a second."""

    def __init__(self, settings: Mapping[str, str] | None = None) -> None:
        super().__init__()
        self.add("EnvironmentUpdate", {"Spark Properties": settings or {}})
        for name in "123":
            self.executor(name, f"host-{name}")

    def attempt(self, stage: Event, index: int, reason: Event | None = None, executor: str = "1") -> Event:
        task = self.start_task(stage, index, executor)
        self.now += 1000
        self.end_task(task, reason)
        return task

    def lose(self, executor: str, reason: str) -> None:
        self.add("ExecutorRemoved", {"Timestamp": self.time, "Executor ID": executor, "Removed Reason": reason})

    def good_job(self, number: int, sql: int | None = None) -> None:
        self.now += 1000
        stage = self.begin(1, sql, number)
        self.attempt(stage, 0)
        self.finish(stage)

    def bad_job(self, number: int, trace: str, sql: int | None = None, properties: Event | None = None) -> str:
        """Its one task fails four times. Gives the job's failure."""
        self.now += 1000
        self.job(number, stage_info(number), sql=sql, properties=properties)
        stage = self.submit(stage_info(number))
        tasks = [self.attempt(stage, 0, thrown(trace)) for _ in range(4)]
        self.finish(stage, failure := aborted(tasks[-1], trace))
        return failure

    def end(self, exit_code: int | None = None) -> None:
        self.now += 100
        self.add("ApplicationEnd", {"Timestamp": self.time, "ExitCode": exit_code})

    def operation(self, name: str, step: str, **more: Any) -> Event:
        """Gives the properties of the operation's jobs."""
        tag = f"SparkConnect_OperationTag_User_bob_Session_s_Operation_{name}"
        names = {"operationId": name, "userId": "bob", "sessionId": "s"}
        self.add(f"{CONNECT}Operation{step}", {"jobTag": tag, "eventTime": self.time, **names, **more})
        return {"spark.job.tags": tag}


def grow_old(path: Path) -> Path:
    """So that a log with no end counts as abandoned."""
    os.utime(path, (START / 1000, START / 1000))
    return path


def diagnosis_of(log: Path) -> Any:
    done = run("diagnose", "--json", log)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def roles(diagnosis: Any) -> list[tuple[Any, ...]]:
    return [pick(group, "kind role") for group in diagnosis["errorGroups"]]


def told(diagnosis: Any) -> str:
    return " ".join(diagnosis["rootCause"]["explanation"])
