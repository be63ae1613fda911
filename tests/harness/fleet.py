"""Whole logs of recurring jobs, with settings, hosts, plans and failures: one by one, or as a fleet of any size."""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from tests.harness.events import SQL
from tests.harness.runs import HOUR, JUNE_FIRST
from tests.harness.support import Event

DAY = 24 * HOUR
MINUTE = 60_000
PRICES = ("--price", "core=0.05", "--price", "gib=0.005", "--currency", "USD")

# A plain job on YARN has about as many settings, of about these lengths.
USUAL_SETTINGS = {
    "spark.master": "yarn",
    "spark.submit.deployMode": "cluster",
    "spark.driver.memory": "4g",
    "spark.executor.memory": "8g",
    **{f"spark.platform.option{number}.value": f"/usr/lib/platform/conf/{number}" for number in range(40)},
}


@dataclass(frozen=True)
class Run:
    """Three queries, each of two stages with a task for each host. The last query writes."""

    id: str
    start: int = JUNE_FIRST
    name: str = "nightly"
    user: str = "ann"
    attempt: str | None = None
    version: str = "4.1.2"
    settings: Mapping[str, str] = field(default_factory=dict)
    hosts: tuple[str, ...] = ("host-a", "host-b", "host-c", "host-d")
    cores: int = 1
    stage_time: int = 10 * MINUTE
    task_input: int = 1 << 30
    task_spill: int = 0
    reads: tuple[str, ...] = ("sales.orders", "sales.shops")
    writes: str = "sales.revenue"
    join: str = "SortMergeJoin"
    udf: str | None = None
    error: str | None = None  # Every task of the last stage fails with it.
    failing_host: str | None = None  # Its first task fails, and is retried on the next host.
    slow_host: str | None = None

    def events(self) -> list[Event]:
        return _Writer(self).write()


def _node(name: str, text: str, *children: Event) -> Event:
    return {"nodeName": name, "simpleString": f"{name} {text}", "children": list(children), "metrics": []}


def _plan(run: Run, query: int) -> Event:
    scans = [_node(f"Scan parquet spark_catalog.{table}", "[id#1L] Batched: true") for table in run.reads]
    sides = [_node("Exchange", "hashpartitioning(id#1L, 200)", _node("Filter", "isnotnull(id#1L)", s)) for s in scans]
    plan = _node("Project", "[id#1L]", _node(run.join, "[id#1L], [id#2L], Inner", *sides))
    if query == 0:
        return _node("HashAggregate", "(keys=[id#1L], functions=[count(1)])", plan)
    if query == 1:
        return _node("BatchEvalPython", f"[{run.udf}(id#1L)#3], [pythonUDF0#4]", plan) if run.udf else plan
    target = f"file:/data/{run.writes}, false, Parquet, Overwrite, `spark_catalog`.`{run.writes.replace('.', '`.`')}`"
    return _node("Execute InsertIntoHadoopFsRelationCommand", f"{target}, [id]", plan)


class _Writer:
    def __init__(self, run: Run) -> None:
        self.run, self.now, self.tasks = run, run.start, 0
        self.timed: list[tuple[int, Event]] = []

    def add(self, name: str, body: Event, at: int | None = None) -> None:
        self.timed.append((at or self.now, {"Event": name if "." in name else f"SparkListener{name}", **body}))

    def write(self) -> list[Event]:
        run = self.run
        self.add("LogStart", {"Spark Version": run.version})
        own = {"spark.app.id": run.id, "spark.app.name": run.name, "spark.app.startTime": str(run.start)}
        jvm = {"Java Version": "17.0.15 (Debian)", "Scala Version": "version 2.13.16"}
        settings = {**USUAL_SETTINGS, **own, **run.settings}
        self.add("EnvironmentUpdate", {"JVM Information": jvm, "Spark Properties": settings})
        begun = {"App Name": run.name, "App ID": run.id, "Timestamp": run.start, "User": run.user}
        self.add("ApplicationStart", {**begun, **({"App Attempt ID": run.attempt} if run.attempt else {})})
        for number, host in enumerate(run.hosts):
            info = {"Host": host, "Total Cores": run.cores}
            self.add("ExecutorAdded", {"Timestamp": self.now, "Executor ID": str(number), "Executor Info": info})
        for query in range(3):
            self.query(query, run.error if query == 2 else None)
        self.add("ApplicationEnd", {"Timestamp": self.now})
        return [event for _, event in sorted(self.timed, key=lambda pair: pair[0])]

    def query(self, number: int, error: str | None) -> None:
        texts = {"description": f"step {number} of {self.run.name}", "physicalPlanDescription": ""}
        begun = {"executionId": number, **texts, "sparkPlanInfo": _plan(self.run, number), "time": self.now}
        self.add(f"{SQL}SQLExecutionStart", begun)
        rounds = 4 if self.run.slow_host and number == 0 else 1
        stages: list[Event] = [
            {
                "Stage ID": 2 * number + place,
                "Stage Attempt ID": 0,
                "Stage Name": f"save at job.py:{2 * number + place + 1}",
                "Number of Tasks": len(self.run.hosts) * (1 if place else rounds),
            }
            for place in (0, 1)
        ]
        properties = {"spark.sql.execution.id": str(number)}
        self.add(
            "JobStart", {"Job ID": number, "Submission Time": self.now, "Stage Infos": stages, "Properties": properties}
        )
        self.stage(stages[0], None)
        self.stage(stages[1], error)
        result = {"Result": "JobFailed", "Exception": {"Message": error}} if error else {"Result": "JobSucceeded"}
        self.add("JobEnd", {"Job ID": number, "Completion Time": self.now, "Job Result": result})
        self.add(f"{SQL}SQLExecutionEnd", {"executionId": number, "time": self.now, "errorMessage": error or ""})

    def stage(self, info: Event, error: str | None) -> None:
        run, stage = self.run, info["Stage ID"]
        info = {**info, "Submission Time": self.now}
        self.add("StageSubmitted", {"Stage Info": info})
        free, retries = [self.now] * len(run.hosts), []
        for index in range(info["Number of Tasks"]):
            executor = index % len(run.hosts)
            is_unlucky = stage == 0 and index == executor and run.hosts[executor] == run.failing_host
            failure = "java.io.IOException: Input/output error" if is_unlucky else error
            free[executor] = self.task(stage, index, executor, free[executor], failure)
            retries += [index] * is_unlucky
        for index in retries:
            free.append(self.task(stage, index, (index + 1) % len(run.hosts), max(free), None, attempt=1))
        self.now = max(free)
        self.add("StageCompleted", {"Stage Info": {**info, "Completion Time": self.now, "Failure Reason": error}})

    def task(self, stage: int, index: int, executor: int, start: int, error: str | None, attempt: int = 0) -> int:
        run, host = self.run, self.run.hosts[executor]
        taken = run.stage_time * (4 if stage == 0 and host == run.slow_host else 1)
        info: Event = {"Task ID": self.tasks, "Index": index, "Attempt": attempt, "Launch Time": start}
        info |= {"Executor ID": str(executor), "Host": host}
        self.tasks += 1
        self.add("TaskStart", {"Stage ID": stage, "Stage Attempt ID": 0, "Task Info": info}, start)
        metrics: Event = {"Executor Run Time": taken, "Executor CPU Time": taken * 900_000}
        if stage % 2:
            metrics["Disk Bytes Spilled"] = run.task_spill
        else:
            metrics["Input Metrics"] = {"Bytes Read": run.task_input, "Records Read": run.task_input // 100}
            metrics["Shuffle Write Metrics"] = {"Shuffle Bytes Written": run.task_input // 4}
        reason = {"Reason": "Success"}
        if error:
            name, _, description = error.partition(": ")
            reason = {"Reason": "ExceptionFailure", "Class Name": name, "Description": description}
            reason["Full Stack Trace"] = f"{error}\n\tat com.example.Job.run(Job.scala:12)\n"
        ending = {"Task End Reason": reason, "Task Metrics": metrics}
        ended = {**info, "Finish Time": start + taken, "Failed": bool(error)}
        self.add("TaskEnd", {"Stage ID": stage, "Stage Attempt ID": 0, "Task Info": ended, **ending}, start + taken)
        return start + taken


ERRORS = (
    "java.lang.IllegalStateException: the batch {} is locked",
    "java.io.FileNotFoundException: /data/raw/part-{}.json does not exist",
    "java.lang.OutOfMemoryError: Java heap space",
)


def _job(number: int, jobs: int) -> Run:
    chance = random.Random(number)
    sources = ["sales.orders", *(f"raw.source_{table}" for table in range(max(3, jobs // 20)))]
    return Run(
        "",
        name=f"job-{chr(97 + number % 26)}{chr(97 + number // 26 % 26)}{chr(97 + number // 676 % 26)}",
        user=f"user{number % 97}",
        version=("3.3.2", "3.5.1", "4.1.2", "4.1.2", "3.5.6")[number % 5],
        settings={"spark.yarn.queue": f"team{number % 7}", "spark.executor.memory": f"{2 << number % 3}g"},
        stage_time=chance.randrange(MINUTE, 20 * MINUTE),
        task_input=chance.randrange(1 << 26, 1 << 31),
        task_spill=chance.randrange(1 << 28) if number % 4 == 0 else 0,
        reads=(chance.choice(sources), f"mart.table_{chance.randrange(jobs)}"),
        writes="sales.revenue" if number % 50 == 1 else f"mart.table_{number}",
        join="CartesianProduct" if number % 25 == 2 else "SortMergeJoin",
        udf=f"score_{number % 3}" if number % 5 == 3 else None,
    )


def fleet(jobs: int, days: int, failure_rate: float = 0.03) -> Iterator[Run]:
    """Each job runs daily on 4 to 12 hosts, with some noise. One host in 100 fails tasks, and another is slow."""
    patterns, chance = [_job(number, jobs) for number in range(jobs)], random.Random(1)
    hosts = [f"host-{number}" for number in range(max(40, jobs // 2))]
    for day in range(days):
        for number, job in enumerate(patterns):
            used = tuple(chance.sample(hosts, 4 + number % 9))
            has_failed = chance.random() < failure_rate
            yield replace(
                job,
                id=f"application_1717000000000_{day * jobs + number:06}",
                start=JUNE_FIRST + day * DAY + number * (20 * HOUR // jobs),
                hosts=used,
                stage_time=round(job.stage_time * chance.uniform(0.92, 1.08)),
                task_input=round(job.task_input * chance.uniform(0.95, 1.05)),
                error=chance.choice(ERRORS).format(day) if has_failed else None,
                failing_host=next((host for host in used if int(host[5:]) % 100 == 1), None),
                slow_host=next((host for host in used if int(host[5:]) % 100 == 2), None),
            )
