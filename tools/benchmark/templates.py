"""Turns the pattern's events into format strings, since building and dumping millions of events would take hours."""

from __future__ import annotations

import json
import re
from typing import Any

from tools.benchmark.pattern import APPLICATION_ID, Event

# What a number means, by its key. Numbers under other keys are copied.
KINDS = {
    "job": ("Job ID",),
    "stage": ("Stage ID", "Stage IDs"),
    "rdd": ("RDD ID",),
    "accumulator": ("ID", "accumulatorId"),
    "execution": ("executionId", "rootExecutionId", "spark.sql.execution.id", "spark.sql.execution.root.id"),
    "time": ("time", "Timestamp", "Submission Time", "Completion Time", "Registration Time"),
    "width": ("Number of Tasks", "Number of Partitions"),
}
KIND_OF_KEY = {key: kind for kind, keys in KINDS.items() for key in keys}
TASK_FIELDS = ("stage", "task", "index", "executor", "launch", "finish")


def _hole(name: str | int, *, like: object = "") -> str:
    """Stands for a string, or for a bare number if `like` is one."""
    return f"«{name}»" if isinstance(like, str) else f"«={name}»"


def _format_string(event: Event) -> str:
    text = json.dumps(event, separators=(",", ":"), ensure_ascii=False).replace("{", "{{").replace("}", "}}")
    return re.sub(r'"«=(\w+)»"|«(\w+)»', r"{\1\2}", text) + "\n"


class EventTemplate:
    """Any event but a task's. `text` takes a value for each of `holes`, then `application` and `copy` by name."""

    def __init__(self, event: Event) -> None:
        self._holes: dict[tuple[str, int], int] = {}
        self.text = _format_string(self._punch(event, "")).replace(APPLICATION_ID, "{application}")
        self.holes = list(self._holes)

    def _number(self, kind: str, number: int | str, like: object) -> str:
        return _hole(self._holes.setdefault((kind, int(number)), len(self._holes)), like=like)

    def _punch(self, value: Any, key: str) -> Any:
        if isinstance(value, dict):
            parents = "RDD ID" if "RDD ID" in value else "Stage ID"
            punched = {
                name: self._punch(item, parents if name == "Parent IDs" else name) for name, item in value.items()
            }
            if key == "Accumulables":
                punched["Value"] = self._number("total", value["ID"], value["Value"])
            return punched
        if key == "accumUpdates":
            return [[self._number("accumulator", id_, id_), update] for id_, update in value]
        if isinstance(value, list):
            return [self._punch(item, key) for item in value]
        if key in KIND_OF_KEY:
            return self._number(KIND_OF_KEY[key], value, value)
        if key in ("physicalPlanDescription", "simpleString"):
            # Spark numbers the expressions of each query anew, so no two plans are the same text.
            return re.sub(r"#(\d+)", lambda id_: f"#{_hole('copy')}{int(id_[1]):03}", value)
        return value


class TaskTemplate:
    """A task's two events. Both take TASK_FIELDS; `end` also new `metrics`, then `accumulators`' ids, then totals."""

    def __init__(self, start: Event, end: Event) -> None:
        info, metrics = end["Task Info"], end["Task Metrics"]
        updates = info["Accumulables"]
        # Equal numbers share a slot, so that a metric and its accumulator still agree after the noise.
        amounts = [*(int(update["Update"]) for update in updates), *_numbers(metrics)]
        self.metrics = list(dict.fromkeys(amounts))
        self.accumulators: list[int] = [update["ID"] for update in updates]
        self.update_slots = [self.metrics.index(int(update["Update"])) for update in updates]
        busy = ("Executor Deserialize Time", "Executor Run Time", "Result Serialization Time")
        self.busy_slots = [self.metrics.index(metrics[name]) for name in busy]

        first_id = len(TASK_FIELDS) + len(self.metrics)
        accumulables = [
            {
                **update,
                "ID": _hole(first_id + place, like=0),
                "Update": self._metric(update["Update"]),
                "Value": _hole(first_id + len(updates) + place, like=update["Value"]),
            }
            for place, update in enumerate(updates)
        ]
        self.start = _format_string(_with_fields(start, {}))
        finished = _with_fields(end, {"Finish Time": _field("finish"), "Accumulables": accumulables})
        self.end = _format_string({**finished, "Task Metrics": self._metric(metrics)})

    def _metric(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self._metric(item) for name, item in value.items()}
        if isinstance(value, list) or not int(value):
            return value
        return _hole(len(TASK_FIELDS) + self.metrics.index(int(value)), like=value)


def _numbers(metrics: dict[str, Any]) -> list[int]:
    nested = (_numbers(value) if isinstance(value, dict) else [value] for value in metrics.values())
    return [number for numbers in nested for number in numbers if isinstance(number, int)]


def _field(name: str) -> str:
    return _hole(TASK_FIELDS.index(name), like=0)


def _with_fields(event: Event, more: dict[str, Any]) -> Event:
    executor = _hole(TASK_FIELDS.index("executor"))
    info = {
        **event["Task Info"],
        "Task ID": _field("task"),
        "Index": _field("index"),
        "Partition ID": _field("index"),
        "Launch Time": _field("launch"),
        "Executor ID": executor,
        "Host": f"worker-{executor}",
        **more,
    }
    return {**event, "Stage ID": _field("stage"), "Task Info": info}
