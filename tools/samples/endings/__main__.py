"""Makes the logs in tests/fixtures/endings/ with Spark, and records each driver's exit status in their manifest.

The manifest's labels stay as they are: check them against a remade log. Remake the nightly runs together, in order.
"""

from __future__ import annotations

import argparse
import contextlib
import subprocess
import sys
import time
from dataclasses import dataclass

from tests.harness.encoders import Zstd
from tests.harness.spark_install import Spark, UnavailableError, find_spark
from tools.samples.endings import manifest
from tools.samples.endings.cases import CASES, JOBS, Case
from tools.samples.runs import PATIENCE_SECONDS, Application, Run, event_log
from tools.samples.scrub import KEPT_PROPERTIES

JAVA_OPTIONS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
SETTINGS = {
    "spark.driver.memory": "512m",
    "spark.executor.memory": "512m",
    "spark.driver.extraJavaOptions": JAVA_OPTIONS,
    "spark.executor.extraJavaOptions": JAVA_OPTIONS,
    "spark.scheduler.minRegisteredResourcesRatio": "1",
    "spark.cores.max": "2",
    "spark.sql.shuffle.partitions": "2",
    "spark.sql.catalogImplementation": "in-memory",
}
# Only the command line has a job's script and arguments.
PROPERTIES = {**KEPT_PROPERTIES, "System Properties": KEPT_PROPERTIES["System Properties"] + r"|sun\.java\.command"}


@dataclass
class Driver:
    """Runs a case, and keeps how its process ended."""

    case: Case
    exit_status: int = 0
    in_progress: bool = False
    output: str = ""

    def __call__(self, run: Run) -> None:
        program = [str(JOBS / self.case.script)]
        if self.case.main_class:
            run.finish("spark-class", "scala.tools.nsc.Main", "-usejavacp", "-d", "job.jar", *program)
            program = ["--class", self.case.main_class, "job.jar"]
        with run.start("spark-submit", *run.options, *program, *self.case.arguments) as process:
            try:
                if self.case.signal:
                    _wait_until_ready(run, process)
                    process.send_signal(self.case.signal)
                status = process.wait(PATIENCE_SECONDS)
            finally:
                process.terminate()
        # A shell, and so a scheduler, reports death by a signal in this way.
        self.exit_status = status if status >= 0 else 128 - status
        self.output = (run.scratch / "output.txt").read_text(errors="replace")
        # event_log takes only finished names, so the suffix is put back when the log is kept.
        for log in (run.scratch / "events").glob("[!.]*.inprogress"):
            log.rename(log.with_suffix(""))
            self.in_progress = True


def _wait_until_ready(run: Run, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (run.scratch / "ready").exists():
        if process.poll() is not None or time.monotonic() > deadline:
            raise run.failure("the job did not get ready for its signal")
        time.sleep(0.1)
    # Lets the listener bus write what has happened so far.
    time.sleep(1)


def make(spark: Spark, name: str) -> Driver:
    case = CASES[name]
    driver = Driver(case)
    application = Application(name, case.app_name or name, case.master, driver, {**SETTINGS, **case.settings})
    lines = event_log(spark, application, PROPERTIES)
    for old in manifest.FIXTURES.glob(f"{name}.zstd*"):
        old.unlink()
    target = manifest.FIXTURES / f"{name}.zstd{'.inprogress' if driver.in_progress else ''}"
    with contextlib.closing(Zstd(target)) as log:
        log.write("".join(f"{line}\n" for line in lines).encode())
    manifest.record(name, {"log": target.name, "mode": case.master, "exitStatus": driver.exit_status})
    return driver


def main() -> None:
    parser = argparse.ArgumentParser(
        "python3 -m tools.samples.endings", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(CASES)} (default: all)")
    parser.add_argument("--verbose", action="store_true", help="print what each driver printed")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in CASES]:
        parser.error(f"no such run: {unknown[0]}")
    try:
        spark = find_spark(install=True)
    except UnavailableError as error:
        sys.exit(str(error))
    for name in options.names or CASES:
        driver = make(spark, name)
        if options.verbose:
            print(driver.output)
        print(f"{name} exited with status {driver.exit_status}", flush=True)
        if manifest.read()["runs"][name].get("succeeded") == bool(driver.exit_status):
            sys.exit(f"{name} did not end as the manifest says:\n{driver.output[-4000:]}")


if __name__ == "__main__":
    main()
