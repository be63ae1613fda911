"""How each job is run. What is true of each run stands in the manifest."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from signal import SIGKILL, SIGTERM, Signals

JOBS = Path(__file__).resolve().with_name("jobs")
RETRYING = "local[2,4]"
CLUSTER = "local-cluster[2,1,512]"
KILLABLE = {"spark.python.use.daemon": "false"}
TWO_ATTEMPTS = {"spark.task.maxFailures": "2"}
# Adaptive execution waits for a broadcast however long it takes.
BROADCAST_TIMEOUT = {"spark.sql.broadcastTimeout": "2", "spark.sql.adaptive.enabled": "false"}
SPECULATION = {
    "spark.speculation": "true",
    "spark.speculation.quantile": "0.75",
    "spark.executorEnv.JAVA_HOME": str(JOBS / "two_hosts"),
}


@dataclass(frozen=True)
class Case:
    """`signal` is sent to the driver once the job has made the file `ready`."""

    script: str
    master: str = "local[2]"
    arguments: tuple[str, ...] = ()
    settings: Mapping[str, str] = field(default_factory=dict)
    signal: Signals | None = None
    app_name: str | None = None
    main_class: str | None = None


def _nightly(day: str) -> Case:
    return Case("nightly.py", arguments=(day,), app_name=f"NightlySales_{day.replace('-', '_')}")


CASES = {
    "clean-rdd": Case("clean_rdd.py", CLUSTER),
    "clean-sql": Case("clean_sql.py"),
    "clean-write": Case("clean_write.py"),
    "exception-before-jobs": Case("exception_before_jobs.py"),
    "exception-between-jobs": Case("exception_between_jobs.py"),
    "exception-after-jobs": Case("exception_after_jobs.py"),
    "exit-one": Case("exit_one.py"),
    "sigterm-in-job": Case("long_job.py", signal=SIGTERM),
    "sigkill-in-job": Case("long_job.py", signal=SIGKILL),
    "sigterm-between-jobs": Case("waits_between_jobs.py", signal=SIGTERM),
    "hung-task": Case("hung_task.py", signal=SIGTERM),
    "analysis-error": Case("analysis_error.py"),
    "udf-error": Case("udf_error.py", CLUSTER),
    "scala-error": Case("Orders.scala", main_class="com.example.shop.Orders"),
    "ansi-cast": Case("ansi_cast.py"),
    "ansi-overflow": Case("ansi_overflow.py"),
    "ansi-division": Case("ansi_division.py"),
    "missing-path": Case("missing_path.py"),
    "vanished-file": Case("vanished_file.py"),
    "corrupt-parquet": Case("corrupt_parquet.py"),
    "path-exists": Case("path_exists.py"),
    "permission-denied": Case("permission_denied.py"),
    "retries-succeed": Case("retries_succeed.py", RETRYING),
    "retries-differ": Case("retries_differ.py", RETRYING),
    "write-fails-then-audit": Case("write_fails_then_audit.py"),
    "write-fails-then-fallback": Case("write_fails_then_fallback.py"),
    "caught-after-work": Case("caught_after_work.py"),
    "check-fails-after-work": Case("check_fails_after_work.py"),
    "caught-probe": Case("caught_probe.py"),
    "cancel-fatal": Case("cancelled_job.py", arguments=("required",)),
    "cancel-survived": Case("cancelled_job.py", arguments=("optional",)),
    "result-too-large": Case("large_result.py", settings={"spark.driver.maxResultSize": "1m"}),
    "broadcast-timeout": Case("slow_broadcast.py", settings=BROADCAST_TIMEOUT),
    "executor-heap": Case("large_group.py", CLUSTER, settings=TWO_ATTEMPTS),
    "executor-kill-survived": Case("killed_executor.py", CLUSTER, arguments=("1",), settings=KILLABLE),
    "executor-kill-fatal": Case("killed_executor.py", CLUSTER, arguments=("2",), settings=KILLABLE | TWO_ATTEMPTS),
    "fetch-failure-survived": Case("lost_shuffle_file.py", CLUSTER, settings={"spark.shuffle.io.maxRetries": "0"}),
    "python-crash": Case("python_crash.py"),
    "missing-module": Case("missing_module.py"),
    "speculation": Case("slow_attempt.py", CLUSTER, settings=SPECULATION),
    "stream-fails": Case("stream_fails.py"),
    "stream-stopped": Case("stream_stopped_in_batch.py"),
    "nightly-1": _nightly("2026-03-01"),
    "nightly-2": _nightly("2026-03-02"),
    "nightly-3": _nightly("2026-03-03"),
}
