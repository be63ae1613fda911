"""Puts a route under load with wrk."""

from __future__ import annotations

import re
import signal
import subprocess
import time
from collections.abc import Callable

from tests.harness.launcher import ServerError
from tools.benchmark.servers import PATIENCE_SECONDS

CONNECTIONS = 64
SECONDS_PER_UNIT = {"us": 1e-6, "ms": 1e-3, "s": 1.0, "m": 60.0}


def requests_per_second(url: str, seconds: int) -> float:
    # The first round is for the JVM's compiler.
    for _ in range(2):
        report = _report(_start(url, seconds))
    return float(re.findall(r"Requests/sec:\s*([\d.]+)", report)[0])


def p99_seconds_during(url: str, work: Callable[[], object]) -> float:
    wrk = _start(url, PATIENCE_SECONDS)
    try:
        time.sleep(0.05)  # wrk must have connected, and set its handler for the signal.
        work()
    finally:
        wrk.send_signal(signal.SIGINT)
    number, unit = re.findall(r"^\s*99%\s*([\d.]+)(\w+)", _report(wrk), re.MULTILINE)[0]
    return float(number) * SECONDS_PER_UNIT[unit]


def _start(url: str, seconds: int) -> subprocess.Popen[str]:
    command = ["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--timeout", "20s", "--latency", url]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def _report(wrk: subprocess.Popen[str]) -> str:
    report = wrk.communicate()[0]
    if wrk.returncode or "Non-2xx" in report or "Socket errors" in report:
        raise ServerError(f"requests failed under load:\n{report}")
    return report
