"""Logs written event by event, with only the keys that matter to a test; and the raw events of the samples."""

from __future__ import annotations

import ctypes
import json
import re
import struct
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.harness import native
from tests.harness.encoders import SNAPPY_HEADER
from tests.harness.support import SAMPLES, Event, Server

START = 1_700_000_000_000  # 2023-11-14T22:13:20Z
SCHEDULER = "org.apache.spark.scheduler.SparkListener"
SQL = "org.apache.spark.sql.execution.ui.SparkListener"
REDACTED = "*********(redacted)"


@dataclass
class App:
    """One application's routes."""

    server: Server
    path: str

    def __call__(self, route: str) -> Any:
        return self.server.json(f"applications/{self.path}/{route}")

    def refusal(self, route: str) -> tuple[int, str]:
        reply = self.server.get(f"applications/{self.path}/{route}")
        return reply.status, reply.text

    def report(self) -> Any:
        self("jobs")  # waits for the replay
        return self("replay")["report"]


Replay = Callable[["Log | bytes"], App]


def pick(record: Mapping[str, Any], keys: str) -> tuple[Any, ...]:
    """The values of these keys, with None for one that is left out."""
    return tuple(record.get(key) for key in keys.split())


def column(records: Iterable[Mapping[str, Any]], key: str) -> list[Any]:
    return [record.get(key) for record in records]


def stage_info(stage: int, tasks: int = 1, attempt: int = 0) -> Event:
    return {"Stage ID": stage, "Stage Attempt ID": attempt, "Stage Name": f"stage {stage}", "Number of Tasks": tasks}


def node(name: str, *children: Event, **metrics: tuple[int, str]) -> Event:
    """An operator of a plan. A metric is its accumulator and its type."""
    listed = [{"name": key, "accumulatorId": number, "metricType": kind} for key, (number, kind) in metrics.items()]
    return {"nodeName": name, "simpleString": f"{name} in full", "children": list(children), "metrics": listed}


class Log:
    """The application app-made. Times are milliseconds after its start; `now` stamps each event."""

    def __init__(self) -> None:
        self.now = 0
        self.events: list[Event] = []
        self._tasks = 0
        self.add("LogStart", {"Spark Version": "4.1.2"})
        self.add("ApplicationStart", {"App Name": "made", "App ID": "app-made", "Timestamp": START, "User": "ann"})

    @property
    def time(self) -> int:
        return START + self.now

    def add(self, name: str, body: Event) -> None:
        self.events.append({"Event": name if "." in name else f"SparkListener{name}", **body})

    def end(self) -> None:
        self.add("ApplicationEnd", {"Timestamp": self.time})

    def executor(self, name: str, host: str = "host", memory: int = 1000) -> None:
        info = {"Host": host, "Total Cores": 4, "Log Urls": {"stdout": f"{host}/{name}"}}
        self.add("ExecutorAdded", {"Timestamp": self.time, "Executor ID": name, "Executor Info": info})
        manager = {"Executor ID": name, "Host": host, "Port": 7}
        self.add("BlockManagerAdded", {"Block Manager ID": manager, "Maximum Memory": memory, "Timestamp": self.time})

    def remove_executor(self, name: str) -> None:
        self.add("ExecutorRemoved", {"Timestamp": self.time, "Executor ID": name, "Removed Reason": "lost"})

    def job(self, job: int, *stages: Event, sql: int | None = None, properties: Event | None = None) -> None:
        settings = {**(properties or {}), **({} if sql is None else {"spark.sql.execution.id": str(sql)})}
        body = {"Job ID": job, "Submission Time": self.time, "Stage Infos": stages, "Properties": settings}
        self.add("JobStart", body)

    def end_job(self, job: int, failure: str | None = None) -> None:
        result = {"Result": "JobFailed", "Exception": {"Message": failure}} if failure else {"Result": "JobSucceeded"}
        self.add("JobEnd", {"Job ID": job, "Completion Time": self.time, "Job Result": result})

    def submit(self, stage: Event) -> Event:
        submitted = {**stage, "Submission Time": self.time}
        self.add("StageSubmitted", {"Stage Info": submitted})
        return submitted

    def begin(self, tasks: int, sql: int | None = None, number: int = 0) -> Event:
        """A job of one submitted stage, both of that number."""
        self.job(number, stage_info(number, tasks), sql=sql)
        return self.submit(stage_info(number, tasks))

    def complete(self, stage: Event, failure: str | None = None) -> None:
        self.add("StageCompleted", {"Stage Info": {**stage, "Completion Time": self.time, "Failure Reason": failure}})

    def finish(self, stage: Event, failure: str | None = None) -> None:
        """Ends what `begin` began."""
        self.complete(stage, failure)
        self.end_job(stage["Stage ID"], failure)

    def start_task(self, stage: Event, index: int, executor: str = "1", speculative: bool = False) -> Event:
        info = {"Task ID": self._tasks, "Index": index, "Launch Time": self.time, "Executor ID": executor}
        task = {"Stage ID": stage["Stage ID"], "Stage Attempt ID": stage["Stage Attempt ID"]}
        task["Task Info"] = {**info, "Speculative": speculative}
        self._tasks += 1
        self.add("TaskStart", task)
        return task

    def end_task(
        self, task: Event, reason: Event | None = None, run_time: int = 0, updates: Mapping[int, int] | None = None
    ) -> None:
        """`updates` are SQL metrics, by accumulator."""
        name = reason["Reason"] if reason else "Success"
        flags = {"Failed": name not in {"Success", "Resubmitted", "TaskKilled"}, "Killed": name == "TaskKilled"}
        hidden = {"Internal": True, "Count Failed Values": True, "Metadata": "sql"}
        accumulables = [
            {"ID": key, "Name": "metric", "Update": str(value), "Value": "0", **hidden}
            for key, value in (updates or {}).items()
        ]
        info = {**task["Task Info"], "Finish Time": self.time, **flags, "Accumulables": accumulables}
        ending = {"Task End Reason": reason or {"Reason": name}, "Task Metrics": {"Executor Run Time": run_time}}
        self.add("TaskEnd", {**task, "Task Info": info, **ending})

    def task(self, stage: Event, index: int, reason: Event | None = None, **ending: Any) -> None:
        self.end_task(self.start_task(stage, index), reason, **ending)

    def query(self, number: int, plan: Event | None = None, **more: Any) -> None:
        texts = {"description": f"query {number}", "physicalPlanDescription": "the plan"}
        body = {"executionId": number, **texts, "sparkPlanInfo": plan or node("Range"), "time": self.time}
        self.add(f"{SQL}SQLExecutionStart", {**body, **more})

    def end_query(self, number: int, error: str | None = "") -> None:
        self.add(f"{SQL}SQLExecutionEnd", {"executionId": number, "time": self.time, "errorMessage": error})


def _lzf_chunks(data: bytes, room: Any) -> Iterator[bytes]:
    while data:
        is_packed, size = struct.unpack_from(">?H", data, 2)
        chunk, data = data[5 + 2 * is_packed :][:size], data[5 + 2 * is_packed + size :]
        yield room[: native.function("lzf_decompress")(chunk, size, room, len(room))] if is_packed else chunk


def _snappy_chunks(data: bytes, room: Any) -> Iterator[bytes]:
    data = data.removeprefix(SNAPPY_HEADER)
    while data:
        size, length = int.from_bytes(data[:4]), ctypes.c_size_t(len(room))
        assert native.function("snappy_uncompress")(data[4:], size, room, ctypes.byref(length)) == 0
        yield room[: length.value]
        data = data[4 + size :]


def sample_events(file: str) -> list[Event]:
    """Of an lzf or snappy sample, decoded without afterglow."""
    chunks = _lzf_chunks if file.endswith(".lzf") else _snappy_chunks
    text = b"".join(chunks((SAMPLES / file).read_bytes(), ctypes.create_string_buffer(1 << 17)))
    return [json.loads(line) for line in text.splitlines()]


def zstd_events(path: Path) -> list[Event]:
    """Of a zstd log, decoded without afterglow. A half-written last line is left out."""
    packed, room, text = path.read_bytes(), ctypes.create_string_buffer(1 << 17), bytearray()
    context = native.function("ZSTD_createDCtx")()
    source = native.ZstdBuffer(native.address(packed), len(packed), 0)
    while True:
        target = native.ZstdBuffer(ctypes.addressof(room), len(room), 0)
        native.zstd("ZSTD_decompressStream", context, ctypes.byref(target), ctypes.byref(source))
        text += ctypes.string_at(room, target.position)
        if source.position == source.size and target.position < target.size:
            break
    native.function("ZSTD_freeDCtx")(context)
    return [json.loads(line) for line in text.split(b"\n")[:-1]]


def masked_sample_text(text: str) -> str:
    """The samples' made-up secrets all begin alike. Spark cuts some of them short."""
    return re.sub(r"fake-[\w-]*", REDACTED, text)
