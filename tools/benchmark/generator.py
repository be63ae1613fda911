"""Multiplies a section of the pattern into an application of any size, on a simulated cluster and clock."""

from __future__ import annotations

import collections
import heapq
import json
import random
from collections.abc import Iterator
from dataclasses import dataclass

from tools.benchmark import pattern
from tools.benchmark.pattern import Event, is_a
from tools.benchmark.templates import EventTemplate, TaskTemplate

CORES_PER_EXECUTOR = 8
FIRST_START = 1_767_225_600_000  # 2026-01-01
NOISE_SIGMA = 0.25
NOISE_DRAWS = 1 << 18


@dataclass(frozen=True)
class Shape:
    section: str
    width: int = 1  # Each stage has this many times the pattern's tasks.
    repeats: int = 1
    executors: int = 50

    def __str__(self) -> str:
        return f"{self.section}-{self.width}x{self.repeats}"


@dataclass(frozen=True)
class _Stage:
    id: int
    tasks: list[TaskTemplate]


class Generator:
    """The same shape, seed and calls give the same lines."""

    def __init__(self, shape: Shape, seed: int) -> None:
        source = pattern.load()
        self._shape = shape
        self._random = random.Random(seed)
        self._noise = [self._random.lognormvariate(0, NOISE_SIGMA) for _ in range(NOISE_DRAWS)]
        executors = [_as_executor(event, number) for number in range(shape.executors) for event in source.executor]
        self._opening = [EventTemplate(event) for event in source.opening + executors]
        self._body = list(_steps(source.sections[shape.section]))
        self._closing = EventTemplate(source.closing)
        self._id_ranges = _id_ranges(self._body)
        self._application = ""
        self._clock = self._repeat = self._next_task = 0
        self._times: dict[int, int] = {}
        self._totals: collections.defaultdict[int, int] = collections.defaultdict(int)

    def lines(self, application: str, start: int = FIRST_START) -> Iterator[str]:
        self._application, self._clock, self._next_task = application, start, 0
        self._begin_repeat(0)
        yield from map(self._event, self._opening)
        for repeat in range(self._shape.repeats):
            self._begin_repeat(repeat)
            for step in self._body:
                if isinstance(step, _Stage):
                    yield from self._tasks(step)
                else:
                    yield self._event(step)
        yield self._event(self._closing)

    def _begin_repeat(self, repeat: int) -> None:
        self._repeat = repeat
        self._times.clear()
        self._totals.clear()

    def _event(self, template: EventTemplate) -> str:
        values = [self._value(kind, number) for kind, number in template.holes]
        return template.text.format(*values, application=self._application, copy=self._repeat + 1)

    def _value(self, kind: str, number: int) -> int:
        if kind == "width":
            return number * self._shape.width
        if kind == "total":
            return self._totals[number]
        if kind == "time":
            # A moment is the present when first named, and stays so: a stage's end repeats its submission time.
            if number not in self._times:
                self._clock += self._random.randrange(1, 20)
                self._times[number] = self._clock
            return self._times[number]
        ids = self._id_ranges[kind]
        return number - ids.start + self._repeat * len(ids)

    def _tasks(self, stage: _Stage) -> Iterator[str]:
        count = len(stage.tasks) * self._shape.width
        stage_id = self._value("stage", stage.id)
        ids = [[self._value("accumulator", id_) for id_ in task.accumulators] for task in stage.tasks]
        cores = min(count, self._shape.executors * CORES_PER_EXECUTOR)
        idle = [(self._next_task + core) % self._shape.executors for core in range(cores)]
        running: list[tuple[int, int, tuple[int, ...], list[int]]] = []
        index = 0
        while index < count or running:
            if index < count and idle:
                task = stage.tasks[index % len(stage.tasks)]
                at = self._random.randrange(NOISE_DRAWS - len(task.metrics))
                noise = self._noise[at : at + len(task.metrics)]
                metrics = [round(amount * factor) for amount, factor in zip(task.metrics, noise, strict=True)]
                finish = self._clock + sum(metrics[slot] for slot in task.busy_slots) + 2 + at % 30
                fields: tuple[int, ...] = (stage_id, self._next_task, index, idle.pop(), self._clock, finish)
                heapq.heappush(running, (finish, index, fields, metrics))
                self._next_task += 1
                index += 1
                yield task.start.format(*fields)
                continue
            self._clock, ended, fields, metrics = heapq.heappop(running)
            idle.append(fields[3])
            task = stage.tasks[ended % len(stage.tasks)]
            totals = self._totals
            for id_, slot in zip(task.accumulators, task.update_slots, strict=True):
                totals[id_] += metrics[slot]
            sums = [totals[id_] for id_ in task.accumulators]
            yield task.end.format(*fields, *metrics, *ids[ended % len(stage.tasks)], *sums)


def _as_executor(event: Event, number: int) -> Event:
    text = json.dumps(event).replace("localhost", f"worker-{number}").replace("executorId=0", f"executorId={number}")
    text = text.replace('"Executor ID": "0"', f'"Executor ID": "{number}"')
    return dict(json.loads(text.replace('"Total Cores": 1', f'"Total Cores": {CORES_PER_EXECUTOR}')))


def _steps(events: list[Event]) -> Iterator[EventTemplate | _Stage]:
    """All of a stage's tasks are run in one step, just before the stage ends."""
    starts: dict[int, Event] = {}
    tasks: dict[int, list[TaskTemplate]] = collections.defaultdict(list)
    for event in events:
        if is_a(event, "TaskStart"):
            starts[event["Task Info"]["Task ID"]] = event
        elif is_a(event, "TaskEnd"):
            tasks[event["Stage ID"]].append(TaskTemplate(starts[event["Task Info"]["Task ID"]], event))
        else:
            if is_a(event, "StageCompleted"):
                stage = event["Stage Info"]["Stage ID"]
                yield _Stage(stage, tasks[stage])
            yield EventTemplate(event)


def _id_ranges(steps: list[EventTemplate | _Stage]) -> dict[str, range]:
    numbers = collections.defaultdict(list)
    for step in steps:
        if isinstance(step, EventTemplate):
            for kind, number in step.holes:
                numbers[kind].append(number)
    return {kind: range(min(found), max(found) + 1) for kind, found in numbers.items()}
