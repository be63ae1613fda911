"""Webhooks, from a log that appears to a receiver on loopback.

That a run sent no alert is shown by a later one that did, since a hook judges its runs in the order of the feed.
"""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from tests.harness.acting import admin_of
from tests.harness.events import REDACTED
from tests.harness.fleet import DAY, MINUTE, PRICES, Run
from tests.harness.runs import JUNE_FIRST, QUICK_SCANS, put, put_endless_run, put_run, run_events
from tests.harness.support import ROOT, Serve, Server, log_bytes, run, wait_until, write_log
from tests.harness.webhooks import KEY, SECRET, Receiver


@pytest.fixture
def receiver() -> Iterator[Receiver]:
    with Receiver() as started:
        yield started


@pytest.fixture
def hooked(logs: Path, tmp_path: Path, receiver: Receiver) -> list[object]:
    """The words for a server with the one hook `all`."""
    return [
        logs,
        *QUICK_SCANS,
        "--data",
        tmp_path / "state",
        "--webhooks",
        receiver.configure(tmp_path / "hooks", all={}),
    ]


def fail(logs: Path, app_id: str, **shape: Any) -> None:
    put_run(logs, app_id, **{"jobs": ["boom"], "exit_code": 1, **shape})


def metric(server: Server, name: str) -> float:
    (line,) = [
        line for line in server.get("/metrics").text.splitlines() if line.startswith(f"afterglow_webhook_{name}{{")
    ]
    return float(line.split()[-1])


@pytest.mark.concurrent
def test_failed_abandoned_and_regressed_runs_are_sent_signed_and_history_is_not(
    serve: Serve, logs: Path, receiver: Receiver, hooked: list[object]
) -> None:
    fail(logs, "old-failure")
    put_run(logs, "old-abandoned", duration=None, age=7200)
    for day in range(6):
        write_log(logs / f"usual-{day}", Run(f"usual-{day}", JUNE_FIRST + day * DAY).events())
    server = serve(*hooked, *PRICES, "--public-url", "https://history.example/spark/").wait_until_ready()
    wait_until(lambda: metric(server, "sender"), "the lock")
    write_log(logs / "fine", Run("fine", JUNE_FIRST + 6 * DAY).events())
    fail(logs, "moved-in", age=3 * 86400)
    fail(logs, "app-failed", jobs=["java.io.IOException: no access with password=hunter2hunter2"])
    slow = Run("app-slow", JUNE_FIRST + 7 * DAY, stage_time=20 * MINUTE, settings={"spark.afterglow.team": "sales"})
    write_log(logs / slow.id, slow.events())

    failed = receiver.wait_for("all", "app-failed")
    assert failed.is_signed_with(KEY) and not failed.is_signed_with(b"another key")
    alert = failed.alert
    assert (alert["version"], alert["event"], alert["id"]) == (1, "failed", failed.headers["webhook-id"])
    assert (alert["run"]["provisional"], REDACTED in alert["run"]["cause"], b"hunter2" in failed.body) == (
        False,
        True,
        False,
    )
    assert alert["url"] == "https://history.example/spark/history/app-failed/diagnosis/"

    alert = receiver.wait_for("all", "app-slow").alert
    assert alert["summary"].startswith("The run regressed: duration 2 h, usually 1 h; core time held 8 h, usually 4 h")
    assert (alert["event"], alert["run"]["team"], alert["run"]["charge"]["coreHours"] >= 8, alert["currency"]) == (
        "regressed",
        "sales",
        True,
        "USD",
    )

    put_run(logs, "app-left", duration=None, age=7200)
    assert receiver.wait_for("all", "app-left").alert["event"] == "abandoned"
    assert sorted(receiver.runs("all")) == ["app-failed", "app-left", "app-slow"]
    wait_until(lambda: (metric(server, "delivered_total"), metric(server, "waiting_runs")) == (3, 0), "the metrics")
    assert "\nafterglow_storage_requests_total 0\n" in server.get("/metrics").text


def test_filters(serve: Serve, logs: Path, tmp_path: Path, receiver: Receiver) -> None:
    hooks = {"job": {"jobs": "x, ann/night*"}, "team": {"teams": "sales"}, "event": {"events": "abandoned"}}
    serve(
        logs, *QUICK_SCANS, "--webhooks", receiver.configure(tmp_path / "hooks", **hooks), defaults=()
    ).wait_until_ready()
    for app_id, name, team in ("app-a", "nightly", "ads"), ("app-b", "hourly", "sales"), ("app-c", "nightly", "sales"):
        write_log(logs / app_id, Run(app_id, name=name, settings={"spark.yarn.queue": team}, error="boom").events())
    put_run(logs, "app-d", duration=None, age=3599)
    wait_until(lambda: len(receiver.tries) >= 5, "five alerts")
    assert {hook: sorted(receiver.runs(hook)) for hook in hooks} == {
        "job": ["app-a", "app-c"],
        "team": ["app-b", "app-c"],
        "event": ["app-d"],
    }


def test_an_alert_is_retried_with_pauses_and_outlives_a_crash(
    serve: Serve, logs: Path, receiver: Receiver, hooked: list[object]
) -> None:
    server = serve(*hooked).wait_until_ready()
    put_run(logs, "app-good")  # It keeps the durable offset behind the alert that follows.
    fail(logs, "app-1")
    receiver.wait_for("all", "app-1")
    answers = iter([(503, {"Retry-After": "1"}), (302, {"Location": f"{receiver.url}/elsewhere"})])
    receiver.answer = lambda _: next(answers, (500, {}))
    fail(logs, "app-2")
    wait_until(lambda: len(receiver.tries) >= 3, "two more tries")
    assert receiver.tries[2].time - receiver.tries[1].time >= 0.99
    server.kill()
    assert "the receiver answered 503" in server.log() and receiver.url not in server.log()

    receiver.answer = lambda _: (200, {})
    fail(logs, "app-3")
    serve(*hooked)
    receiver.wait_for("all", "app-3")
    assert receiver.wait_for("all", "app-2").headers["webhook-id"] == receiver.tries[1].headers["webhook-id"]
    assert sorted(receiver.runs("all")) == ["app-1", "app-2", "app-3"]
    assert {delivery.path for delivery in receiver.tries} == {"/all"}


@pytest.mark.concurrent
def test_neither_a_refused_message_nor_a_long_replay_holds_up_the_others(
    serve: Serve, logs: Path, wide_logs: Path, receiver: Receiver, hooked: list[object]
) -> None:
    receiver.answer = lambda delivery: (400 if b"app-odd" in delivery.body else 200, {})
    server = serve(*hooked, "--threads", 2).wait_until_ready()
    fail(logs, "app-odd")
    wait_until(lambda: receiver.tries, "the refusal")
    staging = logs.parent / "staging"
    put_endless_run(staging, "app-huge", wide_logs)
    huge = staging / "eventlog_v2_app-huge"
    put(huge / "events_1000_app-huge", log_bytes(run_events("app-huge")[-1:]))
    put(huge / "appstatus_app-huge", b"")
    huge.rename(logs / huge.name)
    wait_until(lambda: len(server.json("feed")["items"]) == 2, "the large log to enter the feed")
    fail(logs, "app-next")
    receiver.wait_for("all", "app-next")
    assert server.json("applications/app-huge/replay?start=false")["state"] != "ready"


@pytest.mark.concurrent
def test_one_of_two_servers_sends_and_the_other_takes_over(
    serve: Serve, logs: Path, tmp_path: Path, receiver: Receiver, hooked: list[object]
) -> None:
    # The first one scans too rarely to see a log itself, so it learns of each from the other's feed.
    first = serve(*hooked, "--scan-interval", "1h").wait_until_ready()
    wait_until(lambda: metric(first, "sender"), "the lock")
    second = serve(*hooked, "--store", tmp_path / "second").wait_until_ready()
    fail(logs, "app-1")
    wait_until(lambda: metric(first, "delivered_total") == 1 and not metric(first, "waiting_runs"), "the alert")
    assert not metric(second, "sender")
    first.stop()
    fail(logs, "app-2")
    receiver.wait_for("all", "app-2")
    assert receiver.runs("all") == ["app-1", "app-2"]


def test_a_failure_that_only_the_scheduler_reports_is_sent(
    serve: Serve, logs: Path, receiver: Receiver, hooked: list[object]
) -> None:
    admin = admin_of(serve, *hooked)
    put_run(logs, "app-quiet")
    fail(logs, "app-later")
    receiver.wait_for("all", "app-later")
    admin.json("applications/app-quiet/action/report", "POST", exitCode=137)
    assert receiver.wait_for("all", "app-quiet").alert["run"]["basis"] == "exitReport"


def test_in_slacks_form_a_logs_text_is_no_markup(serve: Serve, logs: Path, tmp_path: Path, receiver: Receiver) -> None:
    (tmp_path / "hooks").write_text(f"chat.url={receiver.url}/chat\nchat.format=slack\n")
    server = serve(logs, *QUICK_SCANS, "--webhooks", tmp_path / "hooks").wait_until_ready()
    text = f"<!channel> <{receiver.url}/lure|click> *&* "
    fail(logs, "app|>x", file="log", name=text, jobs=[text + "é<" * 5000])
    message = receiver.wait_for("chat", "app%7C%3Ex").alert
    *quoting, link = [block["text"] for block in message["blocks"]]
    assert link == {
        "type": "mrkdwn",
        "text": f"<http://127.0.0.1:{server.port}/history/app%7C%3Ex/diagnosis/|Open in afterglow>",
    }
    assert [block["type"] for block in quoting] == ["plain_text"] * 3
    assert message["mrkdwn"] is False and message["text"].startswith("&lt;!channel&gt; &lt;http")
    assert all(len(block["text"]) <= 3000 and not {"<", ">", "\ufffd"} & set(block["text"]) for block in quoting)
    assert len(receiver.tries) == 1


def test_a_position_of_format_1_is_read(
    serve: Serve, logs: Path, tmp_path: Path, receiver: Receiver, hooked: list[object]
) -> None:
    """The fixture's feed has app-1 to app-4. Its hook has settled the first, and has sent the third."""
    shutil.copytree(ROOT / "tests/fixtures/webhook-1", tmp_path / "state")
    for number in range(1, 5):
        fail(logs, f"app-{number}")
    serve(*hooked)
    receiver.wait_for("all", "app-4")
    receiver.wait_for("all", "app-2")
    assert sorted(receiver.runs("all")) == ["app-2", "app-4"]


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ("a.url=http://127.0.0.1/", "the webhook a needs the key a.secret"),
        (f"a.secret={SECRET}", "the webhook a needs the key a.url"),
        ("a.url=file:///hunter2", "hooks:1: a.url must be an http:// or https:// URL"),
        ("\na.secret=hunter2", "hooks:2: a.secret must have at least 24 bytes"),
        ("a.events=failed,slow", "takes failed, abandoned and regressed"),
        ("a.job=x", "a key must be NAME.url"),
        ("hunter2", "hooks:1:"),
        ("../a.url=http://127.0.0.1/", "a webhook's name has"),
    ],
)
def test_a_bad_file_stops_the_server_and_shows_no_secret(
    logs: Path, tmp_path: Path, lines: str, complaint: str
) -> None:
    (tmp_path / "hooks").write_text(lines)
    done = run("serve", logs, "--port", 0, "--webhooks", tmp_path / "hooks")
    assert (done.returncode, complaint in done.stderr, "hunter2" in done.stderr) == (2, True, False), done.stderr
