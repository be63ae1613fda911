"""No finding claims time that the events do not explain: on every real fixture, and when it hangs or loses events."""

from __future__ import annotations

import copy
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from tests.harness.events import zstd_events
from tests.harness.failing import diagnosis_of, grow_old
from tests.harness.support import ROOT, Event, events_named, write_log

pytestmark = pytest.mark.heavy

FIXTURES = sorted(
    path for folder in ("faults", "endings") for path in (ROOT / "tests/fixtures" / folder).glob("*.zstd*")
)
HOUR = 3_600_000
every_fixture = pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.name)


def taken(end: Event) -> int:
    return end["Task Info"]["Finish Time"] - end["Task Info"]["Launch Time"]


def length(info: Event) -> int:
    return info["Completion Time"] - info.get("Submission Time", info["Completion Time"])


def stage_of(event: Event) -> tuple[int, int]:
    return event["Stage ID"], event["Stage Attempt ID"]


def limits_of(events: list[Event], duration: int) -> dict[str, int]:
    """The most wall time that the raw events can justify for each kind."""
    ends = events_named(events, "TaskEnd")
    by_stage: dict[tuple[int, int], list[int]] = {}
    for end in ends:
        by_stage.setdefault(stage_of(end), []).append(taken(end))
    stages = [event["Stage Info"] for event in events_named(events, "StageCompleted")]
    metrics = [end.get("Task Metrics", {}) for end in ends]
    all_time, run_time = sum(map(taken, ends)), sum(each.get("Executor Run Time", 0) for each in metrics)
    spread = sum(max(times) - min(times) for times in by_stage.values())
    successes = Counter((end["Stage ID"], end["Task Info"]["Partition ID"]) for end in ends)
    lost = sum(
        taken(end)
        for end in ends
        if end["Task End Reason"]["Reason"] != "Success"
        or successes[end["Stage ID"], end["Task Info"]["Partition ID"]] > 1
    )
    ended = {end["Task Info"]["Task ID"] for end in ends if not end["Task Info"]["Killed"]}
    starts = [start["Task Info"] for start in events_named(events, "TaskStart")]
    last_time = max(info["Completion Time"] for info in stages) if stages else 0
    first_time = min((info.get("Submission Time", last_time) for info in stages), default=0)
    starts_of_queries = {event["executionId"]: event["time"] for event in events_named(events, "ExecutionStart")}
    queries = sum(end["time"] - starts_of_queries[end["executionId"]] for end in events_named(events, "ExecutionEnd"))
    return {
        "dataSkew": spread,
        "stragglers": spread,
        "slowHost": sum(time - min(times) for times in by_stage.values() for time in times),
        "hungTask": sum(last_time - start["Launch Time"] for start in starts if start["Task ID"] not in ended),
        "spill": sum(each["Executor Run Time"] for each in metrics if each.get("Disk Bytes Spilled")) // 2 + 1,
        "gcPressure": sum(each.get("JVM GC Time", 0) for each in metrics),
        "outOfMemory": lost or queries,
        "lostExecutors": lost,
        "wastedWork": lost,
        "driverGaps": duration - max(map(length, stages), default=0),
        **dict.fromkeys(["tooFewPartitions", "narrowRepartition", "globalWindow"], sum(map(max, by_stage.values()))),
        "tooManyPartitions": all_time - run_time,
        **dict.fromkeys(["explodingJoin", "repeatedWork", "pythonUdf"], run_time),
        **dict.fromkeys(
            ["crossJoin", "missedBroadcast", "noPruning", "unpushedFilter", "evictedCache"], min(all_time, queries)
        ),
        "fileListing": sum(length(info) for info in stages if info["Number of Tasks"] >= 200),
        "executorWait": max((added["Timestamp"] for added in events_named(events, "ExecutorAdded")), default=0)
        + 2000
        - first_time,
        **dict.fromkeys(["smallFilesRead", "smallFilesWritten", "largeBroadcast"], queries),
        "streamBehind": last_time + 1000 - first_time,
        **dict.fromkeys(["idleExecutors", "unusedMemory", "unusedOffHeap", "unusedCache", "coreWait"], 0),
    }


def totals(diagnosis: Any) -> dict[str, Any]:
    return {total["kind"]: total for total in diagnosis["findingTotals"]}


def diagnose_events(directory: Path, events: list[Event]) -> Any:
    return diagnosis_of(grow_old(write_log(directory / "app", events)))


@every_fixture
def test_the_events_explain_each_cost(tmp_path: Path, fixture: Path) -> None:
    events = zstd_events(fixture)
    diagnosis = diagnose_events(tmp_path, events)
    limits, cores = limits_of(events, diagnosis["duration"]), diagnosis["coreTime"]
    assert cores["wasted"] <= cores["used"] <= cores["held"]
    for kind, total in totals(diagnosis).items():
        assert total["wallTime"] <= limits[kind], kind
        assert total["coreTime"] <= cores["idle" if kind in {"idleExecutors", "driverGaps"} else "held"], kind


def completed_stages(events: list[Event]) -> Iterator[tuple[int, list[Event]]]:
    """Gives the place of each completion of a stage whose several tasks all succeeded, with their ends."""
    for place, event in enumerate(events):
        if event["Event"].endswith("StageCompleted") and not event["Stage Info"].get("Failure Reason"):
            ends = [
                end for end in events_named(events[:place], "TaskEnd") if stage_of(end) == stage_of(event["Stage Info"])
            ]
            if (
                len(ends) > 1
                and len(ends) == event["Stage Info"]["Number of Tasks"]
                and not ends[0]["Stage Attempt ID"]
            ):
                yield place, ends


def cut_short(events: list[Event], place: int, lost: Event, wait: int) -> list[Event]:
    """The stage waits this long for the task, and then the application is stopped."""
    completion = copy.deepcopy(events[place])
    info = completion["Stage Info"]
    info["Completion Time"] += wait
    info["Failure Reason"] = "Job 0 cancelled because SparkContext was shut down"
    end = {"Event": "SparkListenerApplicationEnd", "Timestamp": info["Completion Time"]}
    return [*(event for event in events[:place] if event is not lost), completion, end]


WITH_STAGES = [path for path in FIXTURES if any(completed_stages(zstd_events(path)))]
every_fixture_with_stages = pytest.mark.parametrize("fixture", WITH_STAGES, ids=lambda path: path.name)


@every_fixture_with_stages
def test_a_hang_is_charged_to_the_hung_task_alone(tmp_path: Path, fixture: Path) -> None:
    events = zstd_events(fixture)
    place, ends = max(completed_stages(events), key=lambda found: sum(map(taken, found[1])))
    lost = random.Random(fixture.name).choice(ends)
    hung = cut_short(events, place, lost, 2 * HOUR)
    found = totals(diagnose_events(tmp_path, hung))
    assert 2 * HOUR <= found.pop("hungTask")["wallTime"] <= 2 * HOUR + 60_000
    before_the_hang = (
        events[place]["Stage Info"]["Completion Time"] - events_named(events, "ApplicationStart")[0]["Timestamp"]
    )
    for kind, total in found.items():
        assert total["wallTime"] <= before_the_hang, kind
    assert "idleExecutors" not in found


@every_fixture_with_stages
def test_a_dropped_end_is_no_hang_and_costs_no_more_than_its_stage(tmp_path: Path, fixture: Path) -> None:
    events = zstd_events(fixture)
    for end in events_named(events, "ApplicationEnd"):
        end["Timestamp"] += HOUR
    whole = diagnose_events(tmp_path, events)
    place, ends = next(completed_stages(events))
    lost = random.Random(fixture.name).choice(ends)
    damaged = diagnose_events(tmp_path, [event for event in events if event is not lost])
    assert damaged["coreTime"]["used"] <= whole["coreTime"]["used"] + length(events[place]["Stage Info"])
    assert ("hungTask" in totals(damaged)) == ("hungTask" in totals(whole))
    assert any("missing" in note for note in damaged["notes"])
