"""A made log of a cluster that schedules its tasks as Spark would."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from tests.harness.events import Log, stage_info
from tests.harness.support import Event

SECOND, MINUTE, MIB = 1000, 60_000, 2**20


@dataclass
class Task:
    time: int
    size: int = MIB  # read from the shuffle
    metrics: Event = field(default_factory=dict)
    reason: Event | None = None
    updates: Mapping[int, int] | None = None


class Cluster(Log):
    """Executors 1, 2 and so on, with four cores each."""

    def __init__(self, hosts: Iterable[str] = "ab", settings: Event | None = None) -> None:
        super().__init__()
        self.add("EnvironmentUpdate", {"Spark Properties": settings or {}})
        self.executors = [str(number + 1) for number, _ in enumerate(hosts)]
        for name, host in zip(self.executors, hosts, strict=True):
            self.executor(name, host)
        self.stages = 0

    def schedule(self, stage: Event, tasks: Iterable[Task], slow: Iterable[str] = ()) -> None:
        """Each task takes the next free core. The slow executors take four times as long."""
        cores = [(self.now, name) for name in self.executors for _ in range(4)]
        heapq.heapify(cores)
        for index, task in enumerate(tasks):
            self.now, executor = heapq.heappop(cores)
            started, time = self.start_task(stage, index, executor), task.time * (4 if executor in slow else 1)
            self.now += time
            self.end_task(started, task.reason, time, task.updates)
            self.events[-1]["Task Metrics"] |= {"Shuffle Read Metrics": {"Local Bytes Read": task.size}, **task.metrics}
            heapq.heappush(cores, (self.now, executor))
        self.now = max(cores)[0]

    def run(self, tasks: list[Task], slow: Iterable[str] = (), site: str = "count", sql: int | None = None) -> None:
        info = {**stage_info(self.stages, len(tasks)), "Stage Name": site}
        self.job(self.stages, info, sql=sql)
        stage = self.submit(info)
        self.schedule(stage, tasks, slow)
        self.finish(stage)
        self.stages += 1
