"""Runs one Spark application in a scratch directory, and hands back its event logs."""

from __future__ import annotations

import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tests.harness.services import reserve_port
from tests.harness.spark_install import Spark
from tools.samples.scrub import KEPT_PROPERTIES, scrub

PATIENCE_SECONDS = 600
BEELINE_SESSIONS = {
    "alice": [
        "CREATE TEMPORARY VIEW sales AS SELECT id % 3 AS shop, id AS amount FROM range(0, 30, 1, 2)",
        "SELECT shop, sum(amount) FROM sales GROUP BY shop",
    ],
    "bob": ["SELECT 42", "SELECT * FROM missing_table", "SELECT 1 / id FROM range(0, 2, 1, 1)"],
}


@dataclass(frozen=True)
class Run:
    spark: Spark
    scratch: Path
    options: list[str]

    def start(self, script: str, *arguments: str) -> subprocess.Popen[bytes]:
        environment = {
            **self.spark.environment(),
            "SPARK_USER": "demo",
            "SPARK_LOCAL_HOSTNAME": "localhost",
            "SPARK_LOCAL_DIRS": str(self.scratch / "local"),
            "TZ": "UTC",
        }
        with (self.scratch / "output.txt").open("ab") as output:
            return subprocess.Popen(
                ["nice", str(self.spark.home / "bin" / script), *arguments],
                cwd=self.scratch,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )

    def finish(self, script: str, *arguments: str, check: bool = True) -> None:
        with self.start(script, *arguments) as process:
            try:
                status = process.wait(PATIENCE_SECONDS)
            finally:
                process.terminate()
        if check and status:
            raise self.failure(f"{script} ended with status {status}")

    def failure(self, cause: str) -> RuntimeError:
        output = (self.scratch / "output.txt").read_text(errors="replace")
        telling = re.sub(r"(?m)^(\s+at |\S+ \S+ INFO ).*\n", "", output)
        return RuntimeError(f"{cause}:\n{telling[-4000:]}")


Driver = Callable[[Run], None]


@dataclass(frozen=True)
class Application:
    id: str
    name: str
    master: str
    driver: Driver
    settings: Mapping[str, str] = field(default_factory=dict)


def python_job(script: Path, *arguments: str) -> Driver:
    return lambda run: run.finish("spark-submit", *run.options, str(script), *arguments)


def scala_job(script: Path) -> Driver:
    return lambda run: run.finish("spark-shell", *run.options, "-I", str(script))


def compiled_job(sources: list[Path], main_class: str, *arguments: str) -> Driver:
    """Unlike the shell, a jar can start one Spark context after another."""

    def drive(run: Run) -> None:
        run.finish("spark-class", "scala.tools.nsc.Main", "-usejavacp", "-d", "job.jar", *map(str, sources))
        run.finish("spark-submit", *run.options, "--class", main_class, "job.jar", *arguments)

    return drive


def thrift_server(run: Run) -> None:
    port = reserve_port()
    hive = {
        "hive.server2.thrift.bind.host": "127.0.0.1",
        "hive.server2.thrift.port": str(port),
        "hive.server2.enable.doAs": "false",
        "hive.exec.scratchdir": str(run.scratch / "hive"),
    }
    hive_options = [part for key, value in hive.items() for part in ("--hiveconf", f"{key}={value}")]
    main_class = "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2"
    with run.start("spark-submit", *run.options, "--class", main_class, "spark-internal", *hive_options) as server:
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not _listens(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise run.failure("the Thrift server did not start")
                time.sleep(0.5)
            for user, statements in BEELINE_SESSIONS.items():
                script = run.scratch / f"{user}.sql"
                script.write_text("".join(f"{statement};\n" for statement in statements))
                address = f"jdbc:hive2://127.0.0.1:{port}"
                run.finish("beeline", "-u", address, "-n", user, "--force=true", "-f", str(script), check=False)
        finally:
            server.terminate()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def event_log(
    spark: Spark, application: Application, kept_properties: Mapping[str, str] = KEPT_PROPERTIES
) -> list[str]:
    """The application's events, one a line, with nothing left in them of this machine."""
    (lines,) = event_logs(spark, application, lambda _: application.id, kept_properties).values()
    return lines


def event_logs(
    spark: Spark,
    application: Application,
    id_for: Callable[[str], str],
    kept_properties: Mapping[str, str] = KEPT_PROPERTIES,
) -> dict[str, list[str]]:
    """The same for each Spark context that the driver starts, by the id that `id_for` makes of its name."""
    with tempfile.TemporaryDirectory() as directory:
        scratch = Path(directory).resolve()
        (scratch / "events").mkdir()
        settings = {
            "spark.eventLog.enabled": "true",
            "spark.eventLog.dir": (scratch / "events").as_uri(),
            "spark.eventLog.compress": "false",
            "spark.eventLog.rolling.enabled": "false",
            "spark.ui.enabled": "false",
            **application.settings,
        }
        options = ["--master", application.master, "--name", application.name]
        options += [part for key, value in settings.items() for part in ("--conf", f"{key}={value}")]
        run = Run(spark, scratch, options)
        application.driver(run)
        logs = [path for path in (scratch / "events").iterdir() if not path.name.startswith(".")]
        if not logs or any(log.suffix == ".inprogress" for log in logs):
            raise run.failure(f"{application.id} left no finished log")
        places = {
            str(scratch): "/data",
            str(spark.home): "/opt/spark",
            str(spark.python.parents[1] / "lib"): "/opt/python/lib",
            str(spark.python): "/opt/python/bin/python",
            str(Path(__file__).resolve().parents[2]): "/opt/afterglow",
        }
        scrubbed = {}
        for log in logs:
            text = log.read_text(encoding="utf-8")
            app_id = id_for(re.findall(r'"App Name":"([^"]*)"', text)[0])
            scrubbed[app_id] = scrub(text, {**places, log.name: app_id}, kept_properties)
        return scrubbed
