"""Throttling, broken connections, outages and mistakes, between afterglow and a real S3."""

from __future__ import annotations

import collections
import gzip
import itertools
import json
import random
import re
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from pathlib import Path

import pytest

from tests.harness.object_store import (
    FEW_RETRIES,
    NO_TIMEOUT,
    QUICK_SCANS,
    Bucket,
    at_first,
    get,
    is_listing,
    range_of,
    refusal,
    s3_error,
    together,
)
from tests.harness.proxy import Answer, Cut, Request, Silence
from tests.harness.runs import found, job_count, job_events, replays, run_events
from tests.harness.support import (
    AFTERGLOW,
    SAMPLES,
    Serve,
    Server,
    first_event,
    log_bytes,
    run,
    tiny_events,
    wait_until,
    write_log,
)

pytestmark = pytest.mark.services

SLOW_DOWN = s3_error(503, "SlowDown", "Please reduce your request rate.")


def is_in_the_middle(request: Request) -> bool:
    return "range" in request.headers and 1 << 20 <= range_of(request).start < 3 << 20


@pytest.mark.parametrize("bound", [1, 5])
def test_the_bound_on_connections_holds_under_load(bucket: Bucket, serve: Serve, wide_logs: Path, bound: int) -> None:
    ids = [f"app-{number}" for number in range(24)]
    bucket.minio.put_all({f"{bucket.name}/logs/{app_id}": log_bytes(tiny_events(app_id)) for app_id in ids})
    bucket.put("logs/app-wide", (wide_logs / "app-wide").read_bytes())
    bucket.proxy.delay = 0.005
    numbers, fill_the_pool = itertools.count(), together(bound, lambda request: "/app-" in request.target)

    def strain(request: Request) -> Cut | None:
        fill_the_pool(request)
        return Cut(1000) if next(numbers) % 10 == 9 and not is_listing(request) else None

    bucket.proxy.rule = strain
    server = serve(bucket.url(), "--max-connections", bound, *QUICK_SCANS).wait_until_listed("app-wide", *ids)
    routes = [f"applications/{app_id}/{route}" for app_id in ["app-wide", *ids[:8]] for route in ("jobs", "logs")]
    with ThreadPoolExecutor(len(routes)) as clients:
        assert {reply.status for reply in clients.map(server.get, routes)} == {200}
    assert bucket.proxy.most_connections == bound


def test_the_largest_bound_allocates_nothing_for_itself(bucket: Bucket, serve: Serve) -> None:
    bucket.put_log("app-1")
    server = serve(bucket.url(), "--max-connections", 4294967295).wait_until_listed("app-1")
    assert server.json("applications/app-1/jobs")
    assert len(list(Path(f"/proc/{server.process.pid}/task").iterdir())) < 64
    assert bucket.proxy.most_connections <= 2


PASSING_FAULTS: dict[str, Answer | Cut] = {
    "503": SLOW_DOWN,
    "500": Answer(500),
    "502": Answer(502, b"<html>"),
    "429": Answer(429),
    "timeout": s3_error(400, "RequestTimeout"),
    "throttled key": s3_error(400, "KMS.ThrottlingException"),
    "no answer": Cut(),
    "no body": Cut(0),
}


@pytest.mark.parametrize("fault", PASSING_FAULTS)
def test_a_passing_fault_is_retried_with_growing_pauses(bucket: Bucket, fault: str) -> None:
    bucket.proxy.rule = at_first(3, PASSING_FAULTS[fault])
    assert get(bucket.put_log("app-tiny"), "jobs") == get(SAMPLES / "app-tiny", "jobs")
    times = [request.time for request in bucket.proxy.requests[:4]]
    assert all(times[at + 1] - times[at] >= 0.024 * 2**at for at in range(3))


def test_retry_after_is_heeded(bucket: Bucket) -> None:
    bucket.proxy.rule = at_first(1, s3_error(503, "SlowDown", "", ("Retry-After", "1")))
    assert get(bucket.put_log("app-1"), "jobs")
    assert bucket.proxy.requests[1].time - bucket.proxy.requests[0].time >= 0.99


def test_a_silent_connection_is_given_up(bucket: Bucket) -> None:
    bucket.proxy.rule = at_first(1, Silence())
    assert get(bucket.put_log("app-1"), "jobs", "--conf", "fs.s3a.connection.timeout=1s")


@pytest.mark.concurrent
def test_a_broken_read_resumes_where_it_stopped(bucket: Bucket, wide_logs: Path) -> None:
    """Each block breaks more often than a request is retried, but always after some progress."""
    content = (wide_logs / "app-wide").read_bytes()
    bucket.proxy.rule = lambda request: Cut(300_001)
    assert get(bucket.put("app-wide", content), "stages", *FEW_RETRIES) == get(wide_logs / "app-wide", "stages")
    reads = [request for request in bucket.reads() if "if-match" in request.headers]
    assert sum(min(len(range_of(request)), 300_001) for request in reads) == len(content)


def test_a_flaky_service_gives_the_same_answers(bucket: Bucket, serve: Serve, samples: Server) -> None:
    bucket.minio.put_tree(f"{bucket.name}/logs", SAMPLES)
    tries: collections.Counter[tuple[str, str]] = collections.Counter()

    def spoil(request: Request) -> Answer | Cut | None:
        """Every request meets each fault once. A range is known by its end, since its start moves on."""
        key = request.target, request.headers.get("range", "").partition("-")[2]
        tries[key] += 1
        return {1: SLOW_DOWN, 2: Cut(), 3: Cut(100)}.get(tries[key])

    bucket.proxy.rule = spoil
    server = serve(bucket.url()).wait_until_listed(*samples.listed())
    for app_id in samples.listed():
        assert server.json(f"applications/{app_id}/stages") == samples.json(f"applications/{app_id}/stages")


@pytest.mark.parametrize("heeds_condition", [True, False])
def test_two_versions_are_never_mixed(bucket: Bucket, wide_logs: Path, logs: Path, heeds_condition: bool) -> None:
    old = (wide_logs / "app-wide").read_bytes()
    new = old.replace(b'"Reason":"Success"', b'"Reason":"Unknown"')
    (logs / "app-wide").write_bytes(new)
    numbers = itertools.count()

    def replace_once(request: Request) -> None:
        if not heeds_condition:
            request.headers.pop("if-match", None)
        if is_in_the_middle(request) and not next(numbers):
            bucket.put("app-wide", new)

    bucket.proxy.rule = replace_once
    answer = get(bucket.put("app-wide", old), "stages")
    assert answer == get(logs / "app-wide", "stages") != get(wide_logs / "app-wide", "stages")


def test_a_server_that_ignores_ranges_is_not_misread(bucket: Bucket, wide_logs: Path) -> None:
    def drop_range(request: Request) -> None:
        del request.headers["range"]

    bucket.proxy.rule = drop_range
    assert "does not send the range" in refusal(bucket.put("app-wide", (wide_logs / "app-wide").read_bytes()))


def test_a_failed_read_leaves_no_partial_store(bucket: Bucket, serve: Serve, wide_logs: Path) -> None:
    bucket.put("logs/app-wide", (wide_logs / "app-wide").read_bytes())
    server = serve(bucket.url(), *FEW_RETRIES).wait_until_listed("app-wide")
    bucket.proxy.rule = lambda request: SLOW_DOWN if is_in_the_middle(request) else None
    reply = server.get("applications/app-wide/stages")
    assert (reply.status, "SlowDown" in reply.text) == (503, True)
    bucket.proxy.rule = lambda request: None
    assert server.json("applications/app-wide/stages") == get(wide_logs / "app-wide", "stages")


OUTAGES = {
    "dropped": Cut(),
    "503": SLOW_DOWN,
    "gateway": Answer(404, b"no route"),
    "portal": Answer(200, b"<html>Sign in</html>"),
    "no bucket": s3_error(404, "NoSuchBucket"),
    "denied": s3_error(403, "AccessDenied"),
}


@pytest.mark.parametrize("outage", OUTAGES)
def test_an_outage_loses_nothing_even_across_a_restart(bucket: Bucket, serve: Serve, store: Path, outage: str) -> None:
    bucket.put_log("app-stored")
    bucket.put_log("app-cold", "logs/eventlog_v2_app-cold/events_1_app-cold")
    words = (bucket.url(), *QUICK_SCANS, *FEW_RETRIES)
    server = serve(*words).wait_until_listed("app-stored", "app-cold")
    listing, jobs = server.json("applications"), server.json("applications/app-stored/jobs")
    bucket.proxy.rule = lambda request: OUTAGES[outage]
    for is_restarted in False, True:
        if is_restarted:
            server.stop()
            assert run("store", "gc", "--store", store, *FEW_RETRIES).returncode == 0
            server = serve(*words)
        bucket.wait_for_requests(6)
        assert server.json("applications") == listing
        assert server.json("applications/app-stored/jobs") == jobs
        cold = server.get("applications/app-cold/jobs")
        assert (cold.status, bucket.url() in cold.text) == (503, True)
        assert server.log().count(f" {bucket.url()}: ") == 1
        health = server.json("/healthz")
        assert (health["status"], health["ready"], health) == ("degraded", True, server.json("/readyz"))
        (directory,) = health["logDirectories"]
        assert (directory["up"], "lastGoodScan" in directory) == (False, not is_restarted)
        assert f" {bucket.url()}: " in directory["problem"]
        assert 'afterglow_log_directory_up{directory="0"} 0\n' in server.get("/metrics").text

    bucket.proxy.rule = lambda request: None
    bucket.put_log("app-new")
    assert server.wait_until_listed("app-new").json("applications/app-cold/jobs") == jobs
    wait_until(lambda: server.json("/healthz")["status"] == "ok", "health")
    assert f"{bucket.url()} can be listed again" in server.log()
    assert f" {bucket.url()}: " not in server.get("/readyz").text
    assert f"replayed {bucket.url('logs/app-stored')}" not in server.log()


def test_stored_applications_answer_while_others_wait_for_a_silent_service(
    bucket: Bucket, serve: Serve, store: Path
) -> None:
    cold = [f"app-{number}" for number in range(12)]
    bucket.put_log("app-stored")
    assert run("reindex", bucket.url(), "--store", store).returncode == 0
    for app_id in cold:
        bucket.put_log(app_id)
    server = serve(bucket.url(), *NO_TIMEOUT).wait_until_listed(*cold)
    bucket.proxy.requests.clear()
    bucket.proxy.rule = lambda request: Silence()
    waiting = {
        f"/api/v1/applications/{app_id}/{route}": server.connect() for app_id in cold for route in ("jobs", "logs")
    }
    for route, connection in waiting.items():
        connection.request("GET", route)
    wait_until(lambda: len(bucket.reads()) >= len(waiting))
    assert server.json("applications/app-stored/jobs")
    server.stop()
    assert len(bucket.reads()) == len(waiting)


def test_a_running_application_answers_with_what_has_been_read(bucket: Bucket, serve: Serve) -> None:
    events = tiny_events("app-1")
    middle = next(at for at, event in enumerate(events) if event["Event"].endswith("JobEnd"))
    bucket.put("logs/app-1.inprogress", log_bytes(events[:middle]))
    server = serve(bucket.url(), *QUICK_SCANS, *FEW_RETRIES).wait_until_listed("app-1")
    assert server.json("applications/app-1/jobs/0")["status"] == "RUNNING"
    before = server.json("applications/app-1")["attempts"][0]["lastUpdatedEpoch"]
    bucket.put("logs/app-1.inprogress", log_bytes(events[:-1]))
    wait_until(lambda: server.json("applications/app-1")["attempts"][0]["lastUpdatedEpoch"] != before)
    bucket.proxy.rule = lambda request: Cut()
    assert server.json("applications/app-1/jobs/0")["status"] == "RUNNING"
    bucket.proxy.rule = lambda request: None
    assert server.json("applications/app-1/jobs/0")["status"] == "SUCCEEDED"
    assert replays(server) == 1


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzip"])
@pytest.mark.parametrize("fault", ["old bytes", "new bytes", "next file"])
def test_a_failed_read_keeps_a_running_applications_replay(
    bucket: Bucket, serve: Serve, fault: str, pack: Callable[[bytes], bytes]
) -> None:
    chance = random.Random(1)

    def jobs(numbers: range) -> bytes:
        events = [event for number in numbers for event in job_events(number, number)]
        return pack(log_bytes({**event, "Padding": chance.randbytes(4000).hex()} for event in events))

    folder = "logs/eventlog_v2_app-1"
    begun = pack(log_bytes(run_events("app-1", jobs=[], duration=None))) + jobs(range(100))
    grown, second = begun + jobs(range(100, 800)), jobs(range(800, 1500))
    bucket.put(f"{folder}/appstatus_app-1.inprogress", b"")
    bucket.put(f"{folder}/events_1_app-1", begun)
    server = serve(bucket.url(), *QUICK_SCANS, *FEW_RETRIES).wait_until_listed("app-1")
    assert job_count(server, "app-1") == 100
    bucket.put(f"{folder}/events_1_app-1", grown)
    bucket.put(f"{folder}/events_2_app-1", second)
    wait_until(lambda: found(server)["app-1"]["logBytes"] == len(grown) + len(second))

    name, offset = {
        "old bytes": (1, len(begun) - 1),
        "new bytes": (1, len(grown) * 3 // 4),
        "next file": (2, len(second) // 2),
    }[fault]

    def fails(request: Request) -> bool:
        return request.method == "GET" and f"/events_{name}_" in request.target and offset in range_of(request)

    bucket.proxy.rule = lambda request: SLOW_DOWN if fails(request) else None
    assert job_count(server, "app-1") == 100
    bucket.proxy.rule = lambda request: None
    assert [job["status"] for job in server.json("applications/app-1/jobs")] == ["SUCCEEDED"] * 1500
    report = server.json("applications/app-1/replay")["report"]
    assert (report["eventsRead"], report["problems"], replays(server)) == (3002, [], 1)


def test_a_changed_log_that_cannot_be_read_stays_listed(bucket: Bucket, serve: Serve) -> None:
    bucket.put("logs/app-1", log_bytes(tiny_events("app-1")[:-1]))
    server = serve(bucket.url(), *QUICK_SCANS, *FEW_RETRIES).wait_until_listed("app-1")
    bucket.proxy.requests.clear()
    bucket.proxy.rule = lambda request: None if is_listing(request) else SLOW_DOWN
    bucket.put_log("app-1")
    wait_until(lambda: len(bucket.reads()) > 4)
    assert server.listed() == ["app-1"]
    bucket.proxy.rule = lambda request: None
    wait_until(lambda: server.json("applications/app-1")["attempts"][0]["completed"])


def test_a_listing_that_breaks_off_removes_nothing(bucket: Bucket, serve: Serve) -> None:
    bucket.put_log("app-1", "logs/eventlog_v2_app-1/events_1_app-1")
    server = serve(bucket.url(), *QUICK_SCANS, *FEW_RETRIES).wait_until_listed("app-1")
    bucket.proxy.rule = lambda request: None if "delimiter" in request.target else SLOW_DOWN
    bucket.wait_for_requests(12)
    assert server.listed() == ["app-1"]


def test_pages_that_lead_in_circles_end_the_scan(bucket: Bucket, serve: Serve) -> None:
    page = b"<ListBucketResult><IsTruncated>true</IsTruncated><NextContinuationToken>t</NextContinuationToken>"
    bucket.proxy.rule = lambda request: Answer(200, page + b"</ListBucketResult>") if is_listing(request) else None
    server = serve(bucket.url())
    wait_until(lambda: "the server repeats a page" in server.log())


def test_an_unreadable_log_is_tried_ever_more_seldom(bucket: Bucket, serve: Serve) -> None:
    def scans_between_tries() -> list[int]:
        tries = [at for at, request in enumerate(list(bucket.proxy.requests)) if "app-1" in request.target]
        return [later - earlier - 1 for earlier, later in itertools.pairwise(tries)]

    bucket.put_log("app-1")
    archived = s3_error(403, "InvalidObjectState", "The operation is not valid for the object's storage class")
    bucket.proxy.rule = lambda request: archived if "app-1" in request.target else None
    server = serve(bucket.url(), "--scan-interval", "10ms")
    wait_until(lambda: "storage class" in server.log())
    wait_until(lambda: any(scans >= 30 for scans in scans_between_tries()), "a long pause")
    assert len(bucket.reads()) < len(bucket.proxy.requests) // 2
    bucket.proxy.rule = lambda request: None
    server.wait_until_listed("app-1")


def test_a_stop_does_not_wait_for_retries(bucket: Bucket, serve: Serve) -> None:
    bucket.proxy.rule = lambda request: s3_error(503, "SlowDown", "", ("Retry-After", "10"))
    server = serve(bucket.url(), "--conf", "fs.s3a.retry.limit=100")
    wait_until(lambda: bucket.proxy.requests)
    assert server.listed() == []
    server.stop()
    assert len(bucket.proxy.requests) == 1


def test_nor_does_that_of_reindex(bucket: Bucket, store: Path) -> None:
    bucket.proxy.rule = lambda request: s3_error(503, "SlowDown", "", ("Retry-After", "10"))
    with subprocess.Popen([AFTERGLOW, "reindex", bucket.url(), "--store", store], stdout=subprocess.DEVNULL) as process:
        wait_until(lambda: bucket.proxy.requests)
        process.terminate()
    assert len(bucket.proxy.requests) == 1


def test_reindex_fails_if_the_bucket_cannot_be_listed(bucket: Bucket, store: Path) -> None:
    done = run("reindex", "s3://no-such-bucket/logs", "--store", store, "--json")
    assert done.returncode == 1
    assert 'there is no bucket "no-such-bucket"' in json.loads(done.stdout.splitlines()[0])["cause"]


@pytest.mark.parametrize(
    ("variable", "complaint"),
    [
        ("AWS_ACCESS_KEY_ID", "does not know the access key from the environment (AWS_ACCESS_KEY_ID"),
        ("AWS_SECRET_ACCESS_KEY", "the secret key from the environment (AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY) is"),
        ("AWS_SESSION_TOKEN", "the session token from the environment"),
    ],
)
def test_a_wrong_key_is_named_and_not_shown(
    bucket: Bucket, serve: Serve, monkeypatch: pytest.MonkeyPatch, variable: str, complaint: str
) -> None:
    monkeypatch.setenv(variable, "WRONGWRONGWRONG")
    server = serve(bucket.url())
    wait_until(lambda: complaint in server.log())
    for said in server.log(), refusal(bucket.put_log("app-1")):
        assert complaint in said
        assert not any(secret in said for secret in ("WRONGWRONG", bucket.minio.secret_key, bucket.minio.access_key))


def test_a_large_object_is_written_in_parts_or_not_at_all(
    bucket: Bucket, serve: Serve, logs: Path, tmp_path: Path
) -> None:
    events = tiny_events("app-1")
    noise = {f"spark.noise.{n}": random.Random(n).randbytes(100_000).hex() for n in range(60)}
    job = first_event(events, "JobStart")
    at = events.index(job)
    events[at:at] = [first_event(events, "EnvironmentUpdate") | {"Spark Properties": noise}]
    write_log(logs / "app-1", events)
    sharing = ("--shared-store", bucket.url("shared"), "--conf", "fs.s3a.multipart.size=5M")

    bucket.proxy.rule = lambda request: s3_error(400, "Odd") if "partNumber=2" in request.target else None
    assert run("reindex", logs, "--store", tmp_path / "first", *sharing).returncode == 1
    assert b"<Key>" not in bucket.minio.request("GET", bucket.name, query="list-type=2")
    assert b"<Upload>" not in bucket.minio.request("GET", bucket.name, query="uploads=")

    late_failure = s3_error(200, "InternalError")
    bucket.proxy.rule = at_first(1, late_failure, lambda request: request.body.startswith(b"<CompleteMultipart"))
    assert run("reindex", logs, "--store", tmp_path / "first", *sharing).returncode == 0
    server = serve(logs, *sharing).wait_until_listed("app-1")
    assert dict(server.json("applications/app-1/environment")["sparkProperties"]) == noise
    assert "replayed" not in server.log()


def test_a_wrong_bucket_is_named(bucket: Bucket) -> None:
    assert f'there is no bucket "nowhere" at 127.0.0.1:{bucket.proxy.port}' in refusal("s3://nowhere/app-1")


def test_a_wrong_clock_is_named(bucket: Bucket) -> None:
    def date_back(request: Request) -> None:
        request.headers["x-amz-date"] = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime(time.time() - 3600))

    bucket.proxy.rule = date_back
    assert "this machine's clock is" in refusal(bucket.put_log("app-1"))
    theirs = int(time.time()) + 7200
    bucket.proxy.rule = lambda request: s3_error(
        403, "RequestTimeTooSkewed", "", ("Date", formatdate(theirs, usegmt=True))
    )
    (lag,) = re.findall(r"this machine's clock is (\d+) s behind the service's", refusal(bucket.url("logs/app-1")))
    assert theirs - time.time() - 1 <= int(lag) <= 7200


def test_a_service_that_repeats_a_secret_is_not_quoted(bucket: Bucket, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("AWS_SESSION_TOKEN", "FwoGZXIvYXdzEBYaDtokentokentoken")
    bucket.proxy.rule = lambda request: s3_error(400, "Odd", f"bad {request.headers['x-amz-security-token'][:20]}...")
    said = refusal(bucket.url("app-1"))
    assert "HTTP 400 Odd" in said
    assert "FwoGZXIv" not in said


def test_an_endpoint_without_its_scheme_is_named(bucket: Bucket) -> None:
    address = f"127.0.0.1:{bucket.minio.port}"
    complaint = refusal(bucket.put_log("app-1"), "--conf", f"fs.s3a.endpoint={address}")
    assert f"{address} does not speak TLS" in complaint
