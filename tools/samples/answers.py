"""Records the REST answers of Spark's History Server, for the tests to hold afterglow's against."""

from __future__ import annotations

import contextlib
import json
import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from tests.harness.spark_install import Spark
from tools.benchmark import servers

LISTING_ROUTES = (
    "version",
    "applications",
    "applications?limit=3",
    "applications?status=running",
    "applications?status=completed",
    "applications?minDate=2020-01-01",
    "applications?maxDate=2020-01-01",
    "applications?maxEndDate=2999-01-01T00:00:00.000GMT",
    "applications?minEndDate=soon",
    "applications/app-absent",
    "applications/app-absent/stages",
    "applications/app-tiny/7/jobs",
)
APPLICATION_ROUTES = (
    "jobs",
    "jobs?status=succeeded",
    "jobs?status=failed&status=unknown",
    "jobs/0",
    "jobs/4040",
    "stages",
    "stages?status=failed",
    "stages?status=skipped&status=pending",
    "stages?details=true&withSummaries=true",
    "stages?details=true&status=failed&taskStatus=killed",
    "stages/4040",
    "stages/4040/0",
    "stages/0/40",
    "stages/0/40/taskList",
    "stages/0/0/taskSummary?quantiles=half",
    "executors",
    "allexecutors",
    "allmiscellaneousprocess",
    "executors/driver/threads",
    "executors/first/threads",
    "storage/rdd",
    "storage/rdd/4040",
    "environment",
    "sql?length=1000",
    "sql?details=false&planDescription=false",
    "sql?offset=2&length=3&planDescription=false",
    "sql/4040",
)
STAGE_ROUTES = (
    "",
    "?details=false&withSummaries=true&quantiles=0.1,0.9",
    "/taskSummary",
    "/taskSummary?quantiles=0,0.5,1",
    "/taskList",
    "/taskList?offset=1&length=2",
    "/taskList?sortBy=runtime",
    "/taskList?sortBy=-runtime&length=3",
    "/taskList?status=success",
    "/taskList?status=failed&status=killed",
)
TABLE_VIEWS = (
    ("Index", "asc", ""),
    ("Duration", "desc", ""),
    ("Launch Time", "desc", ""),
    ("Status", "asc", ""),
    ("GC Time", "desc", ""),
    ("Index", "asc", "failed"),
)


@contextlib.contextmanager
def history_server(spark: Spark, logs: Path, applications: int) -> Iterator[servers.Server]:
    with servers.spark_history(spark, logs) as server:
        server.wait_for_listing(applications)
        yield server


def record(server: servers.Server, target: Path) -> int:
    """A body is JSON where Spark sent JSON, and otherwise its text."""
    routes = list(dict.fromkeys(_routes(server)))
    with lzma.open(target, "wt", encoding="utf-8", preset=9) as lines:
        for route in routes:
            reply = server.get(route)
            try:
                body = reply.json()
            except ValueError:
                body = reply.text
            answer = {"route": route, "status": reply.status, "body": body}
            print(json.dumps(answer, separators=(",", ":"), ensure_ascii=False), file=lines)
    return len(routes)


def _routes(server: servers.Server) -> Iterator[str]:
    yield from LISTING_ROUTES
    for application in server.json("applications"):
        base = f"applications/{application['id']}"
        yield base
        yield from (f"{base}/{route}" for route in APPLICATION_ROUTES)
        yield from (f"{base}/storage/rdd/{rdd['id']}" for rdd in server.json(f"{base}/storage/rdd"))
        yield from (f"{base}/jobs/{job['jobId']}" for job in server.json(f"{base}/jobs?status=failed"))
        yield from (f"{base}/sql/{query['id']}" for query in server.json(f"{base}/sql?details=false&length=4"))
        yield from (f"{base}/{route}" for route in _stage_routes(server.json(f"{base}/stages")))


def _stage_routes(stages: list[dict[str, Any]]) -> Iterator[str]:
    largest = max(stages, key=lambda stage: stage["numCompleteTasks"])
    troubled = [
        stage for stage in stages if stage["status"] == "FAILED" or stage["numFailedTasks"] or stage["attemptId"]
    ]
    skipped = [stage for stage in stages if stage["status"] == "SKIPPED"]
    for stage in [largest, *troubled, *skipped[:1]]:
        yield f"stages/{stage['stageId']}"
        yield from (f"stages/{stage['stageId']}/{stage['attemptId']}{route}" for route in STAGE_ROUTES)
    for stage in [largest, *troubled[:2]]:
        tasks = stage["numCompleteTasks"] + stage["numFailedTasks"] + stage["numKilledTasks"]
        for column, direction, search in TABLE_VIEWS:
            parameters = {
                "details": "true",
                "draw": 1,
                "start": 0,
                "length": 4,
                "numTasks": tasks,
                "columnIndexToSort": 0,
                "columnNameToSort": column,
                "order[0][column]": 0,
                "order[0][dir]": direction,
                "search[value]": search,
            }
            yield f"stages/{stage['stageId']}/{stage['attemptId']}/taskTable?{urlencode(parameters, quote_via=quote)}"
