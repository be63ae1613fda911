"""Health, metrics and logs."""

from __future__ import annotations

import datetime
import json
import os
import re
import signal
import socket
import time
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.harness.fleet import PRICES, Run
from tests.harness.guarded import BEHIND_PROXY, ask, write_run
from tests.harness.runs import HOUR, JUNE_FIRST, summarised
from tests.harness.support import ROOT, SAMPLES, Serve, Server, run, wait_until, write_log


def metrics(server: Server) -> dict[str, float]:
    """By name, followed by the labels' values."""
    reply = server.get("/metrics")
    assert reply.headers["Content-Type"].startswith("text/plain; version=0.0.4")
    families = list(text_string_to_metric_families(reply.text))
    assert all(family.documentation and family.type != "unknown" for family in families)
    samples = [sample for family in families for sample in family.samples]
    values = {" ".join([sample.name, *sample.labels.values()]): sample.value for sample in samples}
    assert len(values) == len(samples)
    return values


def lines_of(path: Path, count: int) -> list[str]:
    wait_until(lambda: path.exists() and path.read_text().count("\n") >= count, "the access log")
    return path.read_text().splitlines()


def test_a_server_is_ready_once_it_has_listed_every_log(serve: Serve, logs: Path) -> None:
    log = write_run(logs, "app-0", "olga").read_bytes()
    for number in range(1, 200):
        (logs / f"app-{number}").write_bytes(log.replace(b"app-0", b"app-%d" % number))
    server = serve(logs, "--proxy-base", "/spark")
    while (reply := server.get("/readyz")).status != 200:
        assert (reply.status, reply.json()["status"], reply.headers["Retry-After"]) == (503, "starting", "2")
    assert len(server.listed()) == 200
    for route in "/healthz", "/readyz", "/spark/healthz?probe":
        health = server.json(route)
        assert (health["status"], health["ready"]) == ("ok", True)
        assert [(directory["path"], directory["up"]) for directory in health["logDirectories"]] == [(str(logs), True)]
    assert server.get("/healthz", method="POST").status == 405


@pytest.mark.parametrize("words", [(), BEHIND_PROXY])
def test_in_an_outage_stores_answer_and_health_says_what_is_wrong(
    serve: Serve, logs: Path, words: tuple[str, ...]
) -> None:
    write_run(logs, "app", "olga")
    server = serve(logs, "--scan-interval", "50ms", *words)
    jobs = ask(server, "olga", "applications/app/jobs").json()
    server.process.send_signal(signal.SIGSTOP)  # a directory that is merely missing has no logs
    os.waitpid(server.process.pid, os.WUNTRACED)  # until every thread has stopped
    away = logs.rename(logs.with_name("away"))
    logs.symlink_to(logs)
    server.process.send_signal(signal.SIGCONT)
    wait_until(lambda: server.json("/healthz")["status"] == "degraded")
    (directory,) = server.json("/readyz")["logDirectories"]
    assert not directory["up"] and directory["problemSince"] >= directory["lastGoodScan"]
    assert (str(logs) in json.dumps(directory), "symbolic links" in directory["problem"]) == (not words, not words)
    assert metrics(server)["afterglow_log_directory_up 0"] == 0
    assert ask(server, "olga", "applications/app/jobs").json() == jobs
    logs.unlink()
    away.rename(logs)
    wait_until(lambda: server.json("/healthz")["status"] == "ok")


def test_metrics_count_what_has_happened_under_labels_that_no_client_chooses(serve: Serve, logs: Path) -> None:
    write_run(logs, "app", "olga")
    server = serve(logs).wait_until_ready()
    before = metrics(server)
    routes = ["applications/app/jobs/0"] * 3 + ["applications/app/jobs/77", "made-up", '/"made-up', "/history/made-up/"]
    size = sum(len(server.get(route).body) for route in routes)
    after = metrics(server)
    requests, seconds = "afterglow_http_requests_total", "afterglow_http_request_duration_seconds"
    job = "jobs/{jobId:number}"
    assert [after[f"{requests} {labels}"] for labels in (f"{job} 200", f"{job} 404", "none 404", "/ 200")] == [
        3,
        1,
        2,
        1,
    ]
    buckets = [value for name, value in after.items() if name.startswith(f"{seconds}_bucket {job} ")]
    assert buckets == sorted(buckets) and buckets[-2:] == [4, after[f"{seconds}_count {job}"]]
    assert after[f"{seconds}_sum {job}"] > 0
    assert after["afterglow_http_response_bytes_total"] - before["afterglow_http_response_bytes_total"] > size
    assert (before["afterglow_replays_total"], after["afterglow_replays_total"]) == (0, 1)
    assert after["afterglow_applications"] == after["afterglow_ready"] == after["afterglow_log_directory_up 0"] == 1
    assert after["afterglow_http_requests_in_flight"] == after["afterglow_http_streams"] == 0
    assert after["process_resident_memory_bytes"] > 1e6 and 5 < after["process_open_fds"] < after["process_max_fds"]
    assert not re.search(f"made-up|olga|{logs}", server.get("/metrics").text)


def test_every_metric_is_documented(samples: Server) -> None:
    page = (ROOT / "docs/guides/monitoring.md").read_text()
    names = re.findall(r"^# TYPE (?:afterglow_)?(\w+)", samples.get("/metrics").text, re.MULTILINE)
    assert names and [name for name in names if f"`{name}`" not in page] == []


def test_the_access_log_has_a_line_for_each_request_and_no_token(serve: Serve, tmp_path: Path) -> None:
    path = tmp_path / "access.log"
    server = serve(SAMPLES, *BEHIND_PROXY, "--access-log", path)
    secrets = {"X-User": 'ol"ga \x1b[2J', "Authorization": "Bearer SECRET", "Cookie": "SECRET", "Referer": "/?SECRET"}
    jobs = server.get("applications/app-tiny/jobs?status=succeeded&access_token=SECRET", secrets)
    refusal = server.get("search?text=a%0A%22+b&SECRET")
    server.get("/healthz?token=SECRET", method="HEAD")
    pattern = r'127\.0\.0\.1 - (\S+) \[(.*?)\] "(\S+) (\S+) HTTP/1\.1" (\d+) (\d+) \d+\.\d{6}'
    rows = [re.findall(f"^{pattern}$", line)[0] for line in lines_of(path, 3)]
    assert [(row[0], *row[2:]) for row in rows] == [
        (
            r"ol\x22ga\x20\x1b[2J",
            "GET",
            "/api/v1/applications/app-tiny/jobs?status=succeeded",
            "200",
            str(len(jobs.body)),
        ),
        ("-", "GET", "/api/v1/search?text=a%0A%22%20b", "401", str(len(refusal.body))),
        ("-", "HEAD", "/healthz", "200", "0"),
    ]
    age = datetime.datetime.now(datetime.UTC) - datetime.datetime.strptime(rows[0][1], "%d/%b/%Y:%H:%M:%S %z")
    assert abs(age) < datetime.timedelta(minutes=5)
    assert "SECRET" not in server.log()


def test_the_access_log_notes_a_cut_reply_and_follows_a_rotation(serve: Serve, wide_logs: Path, tmp_path: Path) -> None:
    path = tmp_path / "access.log"
    server = serve(wide_logs, "--access-log", path)
    with socket.create_connection((server.host, server.port)) as client:
        client.sendall(b"GET /api/v1/applications/app-wide/stages/0/0/taskList?length=-1 HTTP/1.1\r\n\r\n")
        client.recv(100)
    assert lines_of(path, 1)[0].endswith(" cut")
    path.rename(tmp_path / "old.log")
    server.reload()
    server.get("version")
    server.stop()
    assert re.findall(r"GET (\S+)", path.read_text()) == ["/api/v1/version"]


def test_an_access_log_that_cannot_be_written_is_reported_once(serve: Serve, logs: Path) -> None:
    server = serve(logs, "--access-log", "/dev/full")
    lost = "afterglow_access_log_lost_lines_total"
    at_first = wait_until(lambda: metrics(server)[lost])
    wait_until(lambda: metrics(server)[lost] > at_first, "a second write")
    server.stop()
    assert server.log().count("cannot write the access log /dev/full: No space left") == 1
    assert "cannot open the access log" in run("serve", logs, "--port", 0, "--access-log", logs).stderr


def test_json_logs_are_one_object_a_line(serve: Serve, logs: Path) -> None:
    server = serve(logs, "--log-format", "json", "--access-log", "-", *BEHIND_PROXY, '--conf=spark.history.a"\nb=1')
    reply = ask(server, "olga\xff", "applications?limit=1")
    server.stop()
    lines = [json.loads(line) for line in server.log().splitlines()]
    assert all(datetime.datetime.strptime(line["time"], "%Y-%m-%dT%H:%M:%S.%fZ") for line in lines)
    assert lines[0]["level"] == "warning" and 'spark.history.a"\nb has no effect' in lines[0]["message"]
    (request,) = (line for line in lines if line["message"] == "request")
    expected = {"user": "olga\ufffd", "target": "/api/v1/applications?limit=1", "route": "applications", "status": 200}
    assert request.items() >= {**expected, "bytes": len(reply.body), "address": "127.0.0.1", "cut": False}.items()


def test_a_fatal_error_is_json_too_and_another_format_is_refused(logs: Path) -> None:
    assert json.loads(run("serve", logs, "--log-format", "json", "--acls").stderr)["level"] == "error"
    assert 'takes text or json, not "xml"' in run("serve", logs, "--log-format", "xml").stderr


def test_outcomes_and_costs_are_counted_by_a_bounded_set_of_teams(serve: Serve, logs: Path) -> None:
    teams = ["sales", "sales", 'a"b\\c', *(f"team-{number:02}" for number in range(24))]
    for number, team in enumerate(teams):
        start = int(time.time() * 1000) - 2 * HOUR if number == 0 else JUNE_FIRST
        each = Run(f"app-{number}", start, settings={"spark.yarn.queue": team}, error="boom" if number == 1 else None)
        write_log(logs / each.id, each.events())
    server = summarised(serve(logs, *PRICES, defaults=()), len(teams))
    total = server.json("query?sql=SELECT+sum(cost)+AS+cost+FROM+runs")[0]["cost"]

    def costs(values: dict[str, float]) -> dict[str, float]:
        return {
            key.partition(" ")[2]: value for key, value in values.items() if key.startswith("afterglow_listed_cost ")
        }

    wait_until(lambda: sum(costs(metrics(server)).values()) == pytest.approx(total), "the costs")
    values = metrics(server)
    assert set(costs(values)) == {"sales", "(other)", *(f"team-{number:02}" for number in range(19))}
    assert [
        values[f"afterglow_listed_runs {key}"] for key in ("sales failed", "sales succeeded", "(other) succeeded")
    ] == [1, 1, 6]
    assert [values[f"afterglow_recent_runs sales {outcome}"] for outcome in ("failed", "succeeded")] == [0, 1]
    assert values["afterglow_recent_cost sales"] == pytest.approx(costs(values)["team-00"])
    server.stop()

    guarded = serve(logs, *PRICES, *BEHIND_PROXY)
    assert wait_until(lambda: costs(metrics(guarded)), "the costs") == {"": pytest.approx(total)}
