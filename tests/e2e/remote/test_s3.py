"""Everything that works on a directory works on a bucket, and costs few requests."""

from __future__ import annotations

import contextlib
import gzip
import io
import json
import threading
import zipfile
from collections.abc import Iterable
from pathlib import Path

import pytest

from tests.harness.object_store import NO_TIMEOUT, QUICK_SCANS, Bucket, get, is_listing, range_of, refusal, together
from tests.harness.proxy import Answer, Proxy, Request
from tests.harness.remote_checks import check_cleaning, large_log, members
from tests.harness.runs import job_count
from tests.harness.support import (
    PATIENCE_SECONDS,
    SAMPLE_IDS,
    SAMPLES,
    Serve,
    Server,
    log_bytes,
    run,
    tiny_events,
    wait_until,
)

pytestmark = pytest.mark.services


def bytes_asked_for(requests: Iterable[Request]) -> int:
    return sum(len(range_of(request)) for request in requests)


def rolling(bucket: Bucket, app_id: str, folder: str = "logs") -> dict[str, bytes]:
    directory = f"{bucket.name}/{folder}/eventlog_v2_{app_id}"
    return {f"{directory}/events_1_{app_id}": log_bytes(tiny_events(app_id)), f"{directory}/appstatus_{app_id}": b""}


def test_the_samples_answer_as_they_do_from_a_disk(bucket: Bucket, serve: Serve, samples: Server) -> None:
    bucket.minio.put_tree(f"{bucket.name}/logs", SAMPLES)
    server = serve(bucket.url("logs/")).wait_until_listed(*SAMPLE_IDS)
    assert server.listed() == samples.listed()
    for app_id in SAMPLE_IDS:
        for route in "jobs", "stages?details=true", "allexecutors", "environment":
            assert server.json(f"applications/{app_id}/{route}") == samples.json(f"applications/{app_id}/{route}")
        assert members(server, app_id) == members(samples, app_id)


@pytest.mark.parametrize("name", ["app-failures.lz4", "eventlog_v2_app-etl"])
@pytest.mark.parametrize("scheme", ["s3", "s3a", "gs"])
def test_get_reads_one_log(bucket: Bucket, name: str, scheme: str) -> None:
    bucket.minio.put_tree(f"{bucket.name}/logs", SAMPLES)
    assert get(f"{scheme}://{bucket.name}/logs/{name}", "jobs") == get(SAMPLES / name, "jobs")


def test_diagnose_reads_one_log(bucket: Bucket) -> None:
    remote = run("diagnose", bucket.put("app-failures.lz4", (SAMPLES / "app-failures.lz4").read_bytes()))
    local = run("diagnose", SAMPLES / "app-failures.lz4")
    assert "app-failures" in remote.stdout
    assert (remote.returncode, remote.stdout) == (local.returncode, local.stdout)


def test_doubled_slashes_count_as_one_as_in_hadoop(bucket: Bucket, serve: Serve) -> None:
    bucket.put_log("app-1", "spark/logs/app-1")
    assert get(bucket.url("/spark///logs/app-1"), "jobs")
    assert job_count(serve(bucket.url("/spark//logs//")), "app-1")


def test_a_missing_object_is_named(bucket: Bucket) -> None:
    bucket.put_log("app-12")
    assert f"cannot read {bucket.url('logs/app-1')}: No such file" in refusal(bucket.url("logs/app-1"))


def test_keys_hold_any_character(bucket: Bucket, serve: Serve) -> None:
    folder = "my logs+100%/día=1"
    names = ["a b", "a+b", "a%20b", "a%", "größe 日本", "a&b<c>\"d'", "a?b#c", "a=b,c;d:e@f$", "a*~(b)\\", "a\x01b"]
    for number, name in enumerate(names):
        bucket.put_log(f"app-{number}", f"{folder}/{name}")
        bucket.put_log(f"app-r{number}", f"{folder}/eventlog_v2_{name}/events_1_{name}")
    ids = [f"app-{kind}{number}" for kind in ("", "r") for number in range(len(names))]
    server = serve(bucket.url(folder)).wait_until_listed(*ids)
    assert all(server.json(f"applications/{app_id}/jobs") for app_id in ids)


def test_markers_and_neighbours_are_no_logs(bucket: Bucket, serve: Serve) -> None:
    bucket.minio.put_all(rolling(bucket, "app-1"))
    for marker in "logs/", "logs/empty/", "logs/eventlog_v2_app-1/", "logs/eventlog_v2_app-2/", "logs/old_$folder$":
        bucket.put(marker, b"")
    bucket.put_log("app-beside", "logs-2/app-beside")
    bucket.put_log("app-below", "logs/deeper/app-below")
    server = serve(bucket.url(), *QUICK_SCANS).wait_until_listed("app-1")
    bucket.wait_for_requests(10)
    assert server.listed() == ["app-1"]
    assert "warning" not in server.log().lower()


def test_an_unchanged_bucket_costs_only_its_pages(bucket: Bucket, serve: Serve) -> None:
    """The logs lie on both sides of a page's end, in the shallow listing and in the flat one."""
    filler = {f"{bucket.name}/logs/eventlog_v2_app-r1x{number:03}/_SUCCESS": b"" for number in range(1000)}
    for number in range(30):
        filler |= rolling(bucket, f"app-r{number}")
    bucket.minio.put_all(filler)
    bucket.put_log("app-first")
    bucket.put("logs/local-last.inprogress", log_bytes(tiny_events("local-last")[:-1]))
    server = serve(bucket.url(), *QUICK_SCANS)
    server.wait_until_listed("app-first", "local-last", *(f"app-r{number}" for number in range(30)))
    assert len(bucket.reads()) == 1 + 32, "one to ask what the root is, and one for each small log"
    server.stop()

    with contextlib.closing(Proxy(bucket.minio.port)) as proxy:  # the first may yet hear of a last request
        server = serve(bucket.url(), *QUICK_SCANS, "--conf", f"fs.s3a.endpoint={proxy.url}")
        wait_until(lambda: len(proxy.requests) >= 2 + 3 * 4, "three scans")
    scans = proxy.requests[2:14]
    assert all(map(is_listing, scans))
    pages = [("delimiter" in page.target, "continuation-token" in page.target) for page in scans]
    assert pages == [(True, False), (True, True), (False, False), (False, True)] * 3
    assert len(server.listed()) == 32


def test_listing_a_large_log_reads_only_its_ends(bucket: Bucket, serve: Serve, wide_logs: Path) -> None:
    content = (wide_logs / "app-wide").read_bytes()
    bucket.put("logs/app-wide", content)
    server = serve(bucket.url()).wait_until_listed("app-wide")
    assert server.json("applications/app-wide")["attempts"][0]["completed"]
    ranges = [range_of(request) for request in bucket.reads() if "app-wide" in request.target]
    assert ranges == [range(65536), range(len(content) - 65536, len(content))]


def test_new_logs_are_examined_at_once(bucket: Bucket, serve: Serve) -> None:
    ids = [f"app-{number}" for number in range(20)]
    bucket.minio.put_all({f"{bucket.name}/logs/{app_id}": log_bytes(tiny_events(app_id)) for app_id in ids})
    bucket.proxy.rule = together(len(ids), lambda request: "/app-" in request.target)
    serve(bucket.url(), *NO_TIMEOUT).wait_until_listed(*ids)


def test_a_zip_is_walked_by_its_headers(bucket: Bucket, serve: Serve) -> None:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for number in range(4):
            writer.writestr(f".padding-{number}", bytes(3 << 20))
        writer.writestr("app-1", log_bytes(tiny_events("app-1")))
    bucket.put("logs/logs.zip", archive.getvalue())
    assert serve(bucket.url()).wait_until_listed("app-1").json("applications/app-1/jobs")
    assert bytes_asked_for(bucket.reads()) < 1 << 20


def test_a_replay_reads_each_byte_once_in_parallel_and_pinned(bucket: Bucket, wide_logs: Path) -> None:
    content = (wide_logs / "app-wide").read_bytes()
    bucket.proxy.rule = together(4, lambda request: 3 << 20 <= range_of(request).start < len(content) - (1 << 20))
    assert get(bucket.put("app-wide", content), "stages", *NO_TIMEOUT) == get(wide_logs / "app-wide", "stages")
    reads = [request for request in bucket.reads() if len(range_of(request)) > 1]
    assert bytes_asked_for(reads) == len(content)
    assert len({request.headers["if-match"] for request in reads}) == 1
    assert bucket.proxy.most_connections >= 4


def test_the_parts_of_a_log_are_fetched_before_their_turn(bucket: Bucket, wide_logs: Path) -> None:
    lines = (wide_logs / "app-wide").read_bytes().splitlines(keepends=True)
    parts = [b"".join(lines[at : at + 2100]) for at in range(0, len(lines), 2100)]
    folder = "eventlog_v2_app-wide"
    bucket.minio.put_all({f"{bucket.name}/{folder}/events_{n}_app-wide": part for n, part in enumerate(parts, 1)})
    third_is_asked_for = threading.Event()

    def hold_first(request: Request) -> None:
        if "events_3_" in request.target:
            third_is_asked_for.set()
        elif "events_1_" in request.target and range_of(request).start > 1 << 19:
            third_is_asked_for.wait(PATIENCE_SECONDS)

    bucket.proxy.rule = hold_first
    assert get(bucket.url(folder), "stages", "--conf", "fs.s3a.retry.limit=0") == get(wide_logs / "app-wide", "stages")
    assert bytes_asked_for(request for request in bucket.reads() if "events_" in request.target) == sum(map(len, parts))


def test_zips_and_other_layouts(bucket: Bucket, serve: Serve, wide_logs: Path, samples: Server) -> None:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        writer.write(wide_logs / "app-wide", "app-wide")
        writer.writestr("app-zipped", log_bytes(tiny_events("app-zipped")))
    bucket.put("logs/both.zip", archive.getvalue())
    bucket.put("logs/eventlog_v2_app-etl.zip", samples.get("applications/app-etl/logs").body)
    events = tiny_events("app-dated")
    bucket.put("logs/cluster/eventlog-2026-01-01--00-00.gz", gzip.compress(log_bytes(events[:8])))
    bucket.put("logs/cluster/eventlog", log_bytes(events[8:]))
    server = serve(bucket.url()).wait_until_listed("app-wide", "app-zipped", "app-etl", "app-dated")
    assert server.json("applications/app-wide/stages") == get(wide_logs / "app-wide", "stages")
    assert server.json("applications/app-etl/jobs") == samples.json("applications/app-etl/jobs")
    for app_id in "app-zipped", "app-dated":
        assert server.json(f"applications/{app_id}/jobs") == samples.json("applications/app-tiny/jobs")


def test_an_object_that_google_would_unpack_is_read_as_it_is_stored(bucket: Bucket, serve: Serve) -> None:
    def unpacking(request: Request) -> Answer | None:
        if "app-1" in request.target and request.headers.get("accept-encoding") != "gzip":
            return Answer(200, content, (("x-goog-stored-content-encoding", "gzip"),))
        return None

    content = large_log("app-1")
    bucket.put("logs/app-1", gzip.compress(content, 1))
    bucket.proxy.rule = unpacking
    assert len(get(f"gs://{bucket.name}/logs/app-1", "jobs")) == 3
    assert job_count(serve(f"gs://{bucket.name}/logs"), "app-1") == 3


@pytest.mark.parametrize("root", ["logs/app-1", "logs/eventlog_v2_app-2"])
def test_a_log_may_be_served_by_its_own_name(bucket: Bucket, serve: Serve, root: str) -> None:
    bucket.put_log("app-1")
    bucket.minio.put_all(rolling(bucket, "app-2"))
    server = serve(bucket.url(root), *QUICK_SCANS).wait_until_listed(root[-5:])
    bucket.wait_for_requests(4)
    assert server.listed() == [root[-5:]]
    assert server.json(f"applications/{root[-5:]}/jobs")


def test_a_recursive_scan_is_one_flat_listing(bucket: Bucket, serve: Serve, logs: Path) -> None:
    bucket.put_log("app-1", "app-1")
    bucket.put_log("app-2", "2026/01/app-2")
    bucket.minio.put_all(rolling(bucket, "app-3", "2026/02"))
    bucket.put_log("app-4", "cluster/eventlog/driver/123/eventlog")
    bucket.put_log("app-hidden", ".trash/app-hidden")
    (logs / "app-5").write_bytes(log_bytes(tiny_events("app-5")))
    ids = [f"app-{number}" for number in range(1, 6)]
    server = serve(f"s3://{bucket.name}", logs, "--recursive", *QUICK_SCANS).wait_until_listed(*ids)
    bucket.proxy.requests.clear()
    bucket.wait_for_requests(4)
    assert {request.target for request in bucket.proxy.requests} == {
        f"/{bucket.name}?encoding-type=url&list-type=2&prefix="
    }
    assert sorted(server.listed()) == ids


@pytest.mark.parametrize("is_rolling", [False, True])
def test_a_running_application_is_followed_to_its_end(bucket: Bucket, serve: Serve, is_rolling: bool) -> None:
    events = tiny_events("app-1")
    middle = next(at for at, event in enumerate(events) if event["Event"].endswith("JobEnd"))
    folder = "logs/eventlog_v2_app-1"
    running = f"{folder}/appstatus_app-1.inprogress" if is_rolling else "logs/app-1.inprogress"
    bucket.put(running, b"" if is_rolling else log_bytes(events[:middle]))
    if is_rolling:
        bucket.put(f"{folder}/events_1_app-1", log_bytes(events[:middle]))
    server = serve(bucket.url(), *QUICK_SCANS).wait_until_listed("app-1")
    assert server.json("applications/app-1/jobs/0")["status"] == "RUNNING"

    if is_rolling:
        bucket.put(f"{folder}/events_2_app-1", log_bytes(events[middle:-1]))
    else:
        bucket.put(running, log_bytes(events[:-1]))
    wait_until(lambda: server.json("applications/app-1/jobs/0")["status"] == "SUCCEEDED")

    if is_rolling:
        bucket.put(f"{folder}/events_3_app-1", log_bytes(events[-1:]))
        bucket.put(f"{folder}/appstatus_app-1", b"")
    else:
        bucket.put_log("app-1")
    bucket.delete(running)
    wait_until(lambda: server.json("applications/app-1")["attempts"][0]["completed"])
    assert server.json("applications/app-1/jobs") == get(SAMPLES / "app-tiny", "jobs")
    assert server.log().count("replayed ") == 1


def test_logs_come_change_and_go(bucket: Bucket, serve: Serve) -> None:
    server = serve(bucket.url(), *QUICK_SCANS)
    wait_until(lambda: f"there is nothing in {bucket.url()}" in server.log())
    content = log_bytes(tiny_events("app-1"))
    bucket.put("logs/app-1", content)
    assert server.wait_until_listed("app-1").json("applications/app-1/jobs/0")["status"] == "SUCCEEDED"
    bucket.put("logs/app-1", content.replace(b'"JobSucceeded"', b'"JobFailed"   '))  # the same size, and second
    wait_until(lambda: server.json("applications/app-1/jobs/0")["status"] != "SUCCEEDED")
    bucket.delete("logs/app-1")
    wait_until(lambda: not server.listed())


def test_a_request_finds_a_new_log_but_cannot_drive_the_scans(bucket: Bucket, serve: Serve) -> None:
    bucket.put_log("app-1")
    server = serve(bucket.url(), "--scan-interval", "1h").wait_until_listed("app-1")
    bucket.put_log("app-2")
    assert server.json("applications/app-2/jobs")
    assert server.get("applications/app-3/jobs").status == 404
    scans = [request.time for request in bucket.proxy.requests if "delimiter" in request.target]
    assert len(scans) == 3
    assert scans[2] - scans[1] >= 0.99


def test_reindex_builds_stores_that_are_served_without_a_read(bucket: Bucket, serve: Serve, store: Path) -> None:
    bucket.minio.put_tree(f"{bucket.name}/logs", SAMPLES)
    for wanted in {"built": len(SAMPLE_IDS), "current": 0}, {"built": 0, "current": len(SAMPLE_IDS)}:
        done = run("reindex", bucket.url(), "--store", store, "--json")
        assert done.returncode == 0, done.stderr
        assert json.loads(done.stdout.splitlines()[-1]).items() >= wanted.items()
    bucket.proxy.requests.clear()
    server = serve(bucket.url()).wait_until_listed(*SAMPLE_IDS)
    assert all(server.json(f"applications/{app_id}/jobs") for app_id in SAMPLE_IDS)
    assert [request.target for request in bucket.reads() if "app-" in request.target] == []
    server.stop()

    bucket.delete("logs/app-tiny")
    lines = map(json.loads, run("store", "ls", "--store", store, "--json").stdout.splitlines())
    states = {line["id"]: line["state"] for line in lines if "id" in line}
    assert states == dict.fromkeys(SAMPLE_IDS, "current") | {"app-tiny": "orphaned"}


def test_the_cleaner_deletes_logs(serve: Serve, bucket: Bucket, tmp_path: Path) -> None:
    check_cleaning(serve, bucket.url(), lambda name, content: bucket.put(f"logs/{name}", content), tmp_path / "kept")
