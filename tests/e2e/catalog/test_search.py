"""The search route and the outcomes that it reports."""

from __future__ import annotations

import random
import shutil
from pathlib import Path

from tests.harness.runs import HOUR, JUNE_FIRST, found, job_count, put, put_run, run_events, scanned
from tests.harness.support import Serve, Server, log_bytes, wait_until

FAILURE = "Job aborted due to stage failure: out of memory\n\tat Worker.run"


def test_each_outcome_comes_with_its_cause(serve: Serve, logs: Path) -> None:
    put_run(logs, "good")
    put_run(logs, "idle", jobs=[])
    put_run(logs, "recovered", jobs=[FAILURE, None])
    put_run(logs, "broke", jobs=[None, FAILURE])
    put_run(logs, "exited", exit_code=3)
    put_run(logs, "busy", file="busy.inprogress", duration=None)
    put_run(logs, "killed", file="killed.inprogress", duration=None, age=7200)
    put_run(logs, "copying", duration=None)
    server = scanned(serve(logs, "--prewarm"))
    wait_until(lambda: len(found(server, "text=memory")) == 2)
    runs = found(server)
    assert {name: run["outcome"] for name, run in runs.items()} == {
        "good": "succeeded",
        "idle": "succeeded",
        "recovered": "succeededWithFailedJobs",
        "broke": "failed",
        "exited": "failed",
        "busy": "running",
        "killed": "abandoned",
        "copying": "unknown",
    }
    assert runs["broke"]["cause"] == runs["recovered"]["cause"] == "out of memory"
    assert runs["exited"]["cause"] == "the driver exited with code 3"
    assert "no longer grows" in runs["killed"]["reason"]
    assert "no end event" in runs["copying"]["cause"]
    assert set(found(server, "outcome=failed&outcome=ABANDONED")) == {"broke", "exited", "killed"}


def test_a_log_that_stops_growing_becomes_abandoned(serve: Serve, logs: Path) -> None:
    put_run(logs, "app-x", file="app-x.inprogress", duration=None)
    server = serve(logs, "--abandon-after", "300ms")
    wait_until(lambda: found(server, "outcome=abandoned"))


def test_the_outcome_of_a_real_log_comes_from_its_tail(samples: Server) -> None:
    assert found(samples, "text=tiny")["app-tiny"]["outcome"] == "succeeded"


def test_the_indexed_summary_corrects_the_tail_and_outlives_the_store(serve: Serve, logs: Path, store: Path) -> None:
    put_run(logs, "app-x", jobs=[FAILURE] + [None] * 500)

    def verdict() -> tuple[str, str, bool]:
        run = found(server)["app-x"]
        return run["outcome"], run["outcomeSource"], run["allEventsSeen"]

    server = scanned(serve(logs))
    assert verdict() == ("succeeded", "tail", False)
    assert job_count(server, "app-x") == 501
    wait_until(lambda: verdict() == ("succeededWithFailedJobs", "index", True))
    server.stop()
    shutil.rmtree(store / "stores")
    server = scanned(serve(logs))
    assert verdict() == ("succeededWithFailedJobs", "index", True)


def test_a_tail_without_a_job_leaves_the_outcome_open_until_the_log_is_indexed(serve: Serve, logs: Path) -> None:
    *work, end = run_events("app-x")
    put(logs / "app-x", log_bytes([*work, *[{"Event": "com.example.Tick", "Text": "." * 5000}] * 1000, end]))
    server = scanned(serve(logs))
    assert found(server)["app-x"]["outcome"] == "unknown"
    job_count(server, "app-x")
    wait_until(lambda: found(server, "outcome=succeeded"))


def test_runs_are_filtered_by_text_user_and_time(serve: Serve, logs: Path) -> None:
    put_run(logs, "evening", name="Nightly Sales", start=JUNE_FIRST - 2 * HOUR, duration=3 * HOUR, jobs=[FAILURE])
    put_run(logs, "night", name="nightly stock", user="bob", start=JUNE_FIRST + 2 * HOUR)
    put_run(logs, "noon", name="sales", user="bobby", start=JUNE_FIRST + 12 * HOUR, jobs=[FAILURE])
    put_run(logs, "service", file="service.inprogress", start=JUNE_FIRST - 99 * HOUR, duration=None)
    server = scanned(serve(logs, "--prewarm"))
    wait_until(lambda: len(found(server, "text=aborted")) == 2)
    last_night = "from=2024-06-01&to=2024-06-01T06:00Z"
    expected = {
        "text=NIGHTLY": {"evening", "night"},
        "text=sales+nightly": {"evening"},
        "text=memory": {"evening", "noon"},
        "text=bob": {"night", "noon"},
        "user=bob": {"night"},
        last_night: {"evening", "night", "service"},
        f"{last_night}&outcome=failed": {"evening"},
    }
    assert {query: set(found(server, query)) for query in expected} == expected


def test_pages_in_every_order_add_up_to_the_sorted_whole(serve: Serve, logs: Path) -> None:
    chance = random.Random(5)
    for number in range(60):
        name, user = chance.choices("abcde", k=2)
        start, duration = JUNE_FIRST + chance.randrange(9) * HOUR, chance.randrange(1, 9) * HOUR
        put_run(logs, f"app-{number}", name=name, user=user, start=start, duration=duration, jobs=[None] * (number % 3))
    server = scanned(serve(logs))
    runs = list(found(server).values())
    for key in "endTime", "startTime", "duration", "logBytes", "id", "name", "sparkUser":
        for order in "asc", "desc":
            pages = [server.json(f"search?sortBy={key}&order={order}&offset={at}&limit=7") for at in range(0, 64, 7)]
            whole = sorted(
                runs,
                key=lambda run: (int(run["id"][4:]) if key == "id" else run[key], run["id"]),
                reverse=order == "desc",
            )
            assert [run for page in pages for run in page["runs"]] == whole
            assert {page["total"] for page in pages} == {60}


def test_a_bad_search_parameter_is_named(samples: Server) -> None:
    for name, value in ("outcome", "fine"), ("sortBy", "luck"), ("limit", "10001"), ("offset", "-1"):
        reply = samples.get(f"search?{name}={value}")
        assert (reply.status, f'"{name}"' in reply.text) == (400, True)
    assert samples.json("search?offset=9223372036854775807")["runs"] == []


def test_a_server_has_not_failed_because_its_clients_did(samples: Server) -> None:
    for app_id in ("app-connect", "app-thrift"):
        samples.json(f"applications/{app_id}/jobs")
        run = wait_until(
            lambda name=app_id: [
                r for r in samples.json(f"search?text={name}")["runs"] if r["outcomeSource"] == "index"
            ]
        )[0]
        assert run["outcome"] == "succeededWithFailedJobs"
        assert "DIVIDE_BY_ZERO" in run["cause"]
