"""The sample applications, and the form in which each one's log is kept."""

from __future__ import annotations

import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tests.harness.services import reserve_port
from tests.harness.spark_install import Spark
from tools.samples.runs import Application, event_log, python_job, scala_job, thrift_server

ROOT = Path(__file__).resolve().parents[2]
JOBS = Path(__file__).resolve().with_name("jobs")
CLUSTER = "local-cluster[2,1,1024]"


@dataclass(frozen=True)
class Sample:
    application: Application
    codec: str | None
    parts: int = 1


def all_samples() -> list[Sample]:
    etl = {
        "spark.eventLog.logBlockUpdates.enabled": "true",
        "spark.eventLog.logStageExecutorMetrics": "true",
        "spark.executor.metrics.pollingInterval": "100ms",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.cores.max": "2",
        "spark.sql.autoBroadcastJoinThreshold": "-1",
        # Narrower than the default, so that one secret reaches the log and is left to the reader to hide.
        "spark.redaction.regex": "(?i)password",
        "spark.hadoop.fs.s3a.secret.key": "fake-secret-in-the-conf",
        "spark.shop.db.password": "fake-password-that-spark-hides",
    }
    failures = {"spark.shuffle.io.maxRetries": "0", "spark.sql.catalogImplementation": "in-memory"}
    connect = {
        "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": str(reserve_port()),
        "spark.sql.shuffle.partitions": "2",
    }
    streaming = {"spark.sql.shuffle.partitions": "2", "spark.sql.streaming.noDataMicroBatches.enabled": "false"}
    thrift = {"spark.sql.shuffle.partitions": "2"}
    return [
        Sample(Application("app-etl", "Nightly revenue", CLUSTER, python_job(JOBS / "etl.py"), etl), "zstd", 4),
        Sample(
            Application("app-failures", "Flaky ingest", CLUSTER, scala_job(JOBS / "failures.scala"), failures), "lz4"
        ),
        Sample(
            Application("app-connect", "Connect server", "local[2]", python_job(JOBS / "connect.py"), connect), "lzf"
        ),
        Sample(
            Application("app-streaming", "Page views", "local[2]", python_job(JOBS / "streaming.py"), streaming),
            "snappy",
        ),
        Sample(Application("app-thrift", "Thrift server", "local[2]", thrift_server, thrift), "zstd"),
        Sample(Application("app-tiny", "Tiny", "local[1]", python_job(JOBS / "tiny.py")), None),
    ]


def call_jvm(spark: Spark, *arguments: str) -> str:
    command = ["nice", str(spark.python), "-m", "tools.samples.jvm", *arguments]
    done = subprocess.run(command, cwd=ROOT, env=spark.environment(), capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{arguments[0]} failed:\n{done.stderr[-4000:]}")
    return done.stdout


def make(spark: Spark, sample: Sample, directory: Path) -> None:
    lines = [line + "\n" for line in event_log(spark, sample.application)]
    name = sample.application.id
    if not sample.codec:
        (directory / name).write_text("".join(lines), encoding="utf-8")
        return
    targets = [directory / f"{name}.{sample.codec}"]
    if sample.parts > 1:
        # Spark rolls at 2 MB at the least, so the parts are cut here.
        rolled = directory / f"eventlog_v2_{name}"
        shutil.rmtree(rolled, ignore_errors=True)
        rolled.mkdir()
        (rolled / f"appstatus_{name}").touch()
        targets = [rolled / f"events_{part + 1}_{name}.{sample.codec}" for part in range(sample.parts)]
    with tempfile.TemporaryDirectory() as scratch:
        pairs: list[str] = []
        for part, target in enumerate(targets):
            source = Path(scratch, str(part))
            start, end = (len(lines) * edge // len(targets) for edge in (part, part + 1))
            source.write_text("".join(lines[start:end]), encoding="utf-8")
            pairs += [str(source), str(target)]
        call_jvm(spark, "compress", sample.codec, *pairs)
