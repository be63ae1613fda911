"""One quantity has one value on every route that the pages read, on every real log that the project has."""

from __future__ import annotations

from collections import defaultdict
from itertools import pairwise

import pytest

from tests.harness.events import App, column, pick
from tests.harness.support import ROOT, SAMPLES, Serve, wait_until

pytestmark = pytest.mark.heavy

FIXTURES = ROOT / "tests/fixtures"
STATES = ("running", "succeeded", "failed", "killed")


def check_stages(app: App) -> None:
    overview, stages = app("overview"), app("stages/summaries?length=1000")["items"]
    for stage in stages:
        profile = app(f"stages/{stage['stageId']}/{stage['attemptId']}/profile")
        assert {key: profile.get(key) for key in stage} == stage, (app.path, stage["stageId"])
    assert sum(column(stages, "taskTime")) == overview["taskTime"], app.path
    for state in STATES:
        assert sum(stage["tasks"][state] for stage in stages) == overview["tasks"][state], (app.path, state)


def check_jobs(app: App) -> None:
    for job in app("jobs/summaries?length=1000")["items"]:
        stages = app(f"stages/summaries?length=1000&jobId={job['jobId']}")["items"]
        assert job["completedStages"] + job["skippedStages"] <= job["stages"] == len(set(column(stages, "stageId")))
        assert job["donePartitions"] <= job["partitions"]
        for state in STATES:
            assert sum(stage["tasks"][state] for stage in stages) == job["tasks"][state], (app.path, job["jobId"])


def check_executors(app: App) -> None:
    overview, page = app("overview"), app("executors/summaries?length=1000")
    assert page["taskTime"] == overview["taskTime"], app.path
    assert overview["lostExecutors"] <= page["removed"] == app("executors/events?type=removed")["total"], app.path


def check_trace(app: App) -> None:
    lanes = defaultdict(list)
    for event in app("trace"):
        if event["ph"] == "X":
            lanes[event["tid"]].append(event)
    for lane in lanes.values():
        assert len(set(column(lane, "pid"))) == 1
        assert all(one["ts"] + one["dur"] <= later["ts"] for one, later in pairwise(lane))
    tasks = [event for lane in lanes.values() for event in lane if event["pid"] > 3]
    overview = app("overview")
    assert len(tasks) == sum(pick(overview["tasks"], " ".join(STATES)))
    assert sum(column(tasks, "dur")) == 1000 * overview["taskTime"], app.path


def test_lists_pages_and_the_overview_agree(serve: Serve) -> None:
    server = serve(SAMPLES, FIXTURES / "faults", FIXTURES / "endings")
    wait_until(lambda: not server.json("search")["partial"], "the first scan")
    runs = server.json("search?limit=1000")["runs"]
    assert len(runs) > 100
    for run in runs:
        app = App(server, "/".join(filter(None, pick(run, "id attemptId"))))
        for check in check_stages, check_jobs, check_executors, check_trace:
            check(app)
