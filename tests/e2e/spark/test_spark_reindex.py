"""The Spark job that re-indexes, on a local cluster with MinIO."""

from __future__ import annotations

import subprocess
from pathlib import Path

import pytest

from tests.harness.object_store import Bucket
from tests.harness.runs import job_count, json_lines, put, replays, run_events
from tests.harness.spark_install import Spark
from tests.harness.support import AFTERGLOW, ROOT, SAMPLE_IDS, SAMPLES, Serve, Server, log_bytes

pytestmark = pytest.mark.spark

JOB = ROOT / "tools/python/afterglow_spark/reindex.py"
TASKS = 4

# Stands for afterglow. It runs every share twice at once, and the first task to come dies after one of its logs.
UNRELIABLE = """#!/bin/sh
echo "$*" >>{notes}/commands
case "$*" in *--list*) exec {afterglow} "$@" ;; esac
share=$(cat)
if mkdir {notes}/died 2>/dev/null; then
    echo "$share" | head -n 1 | {afterglow} "$@" >/dev/null
    kill -KILL $$
fi
echo "$share" | {afterglow} "$@" --store {notes}/twin-$$ >/dev/null &
echo "$share" | {afterglow} "$@"
status=$?
wait
exit $status
"""


def test_retried_and_duplicate_tasks_leave_stores_from_which_two_replicas_serve(
    spark: Spark, bucket: Bucket, serve: Serve, samples: Server, tmp_path: Path
) -> None:
    apps = [f"app-{number}" for number in range(12)]
    bucket.minio.put_tree(f"{bucket.name}/logs", SAMPLES)
    for app in apps:
        bucket.put(f"logs/{app} 100%+é", log_bytes(run_events(app)))
    bucket.put("logs/app-running.inprogress", log_bytes(run_events("app-running", duration=None)))
    bucket.put("logs/app-broken.zstd", b"no log at all")
    program = put(tmp_path / "unreliable", UNRELIABLE.format(notes=tmp_path, afterglow=AFTERGLOW).encode())
    program.chmod(0o755)
    settings = {
        "spark.hadoop.fs.s3a.access.key": bucket.minio.access_key,
        "spark.hadoop.fs.s3a.secret.key": bucket.minio.secret_key,
        "spark.executor.memory": "512m",
        "spark.ui.enabled": "false",
        "spark.local.dir": tmp_path / "spark",
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    }
    command = [spark.home / "bin/spark-submit", "--master", "local-cluster[2,1,512]", "--files", program]
    command += [word for name, value in settings.items() for word in ("--conf", f"{name}={value}")]
    command += [JOB, f"s3a://{bucket.name}/logs", "--shared-store", f"s3a://{bucket.name}/stores"]
    command += ["--afterglow", program.name, "--tasks", TASKS]
    environment = {name: value for name, value in spark.environment().items() if "ACCESS_KEY" not in name}
    done = subprocess.run(
        list(map(str, command)), env=environment, cwd=tmp_path, capture_output=True, text=True, timeout=230
    )

    assert (done.returncode, "afterglow ended with status -9" in done.stderr) == (1, True), done.stderr[-6000:]
    failure, summary = json_lines(done.stdout)
    assert (failure["result"], failure["log"][-15:]) == ("failed", "app-broken.zstd")
    assert (summary["failed"], summary["skipped"]) == (1, 1)
    assert summary["published"] + summary["current"] == len(apps) + len(SAMPLE_IDS)
    commands = (tmp_path / "commands").read_text()
    assert commands.count("--logs-from") == TASKS + 1
    assert bucket.minio.secret_key not in commands + done.stderr

    for name in "first", "second":
        replica = serve(bucket.url(), "--shared-store", bucket.url("stores"), "--store", tmp_path / name)
        assert [job_count(replica, app) for app in apps] == [1] * len(apps)
        for route in (f"applications/{app}/stages?details=true" for app in SAMPLE_IDS):
            assert replica.json(route) == samples.json(route)
        assert (replays(replica), replica.log().count("fetched the store")) == (0, len(apps) + len(SAMPLE_IDS))
