"""Starts either server on a loopback port, asks it things, and stops it."""

from __future__ import annotations

import contextlib
import http.client
import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from tests.harness.minio import is_ambient
from tests.harness.services import reserve_port
from tools.spark_install import Spark

PATIENCE_SECONDS = 3600
RETENTION_SETTINGS = (
    "spark.ui.retainedJobs",
    "spark.ui.retainedStages",
    "spark.ui.retainedTasks",
    "spark.ui.retainedDeadExecutors",
    "spark.sql.ui.retainedExecutions",
)


class ServerError(RuntimeError):
    pass


class Server:
    def __init__(self, command: Sequence[str], port: int, output: IO[bytes], env: Mapping[str, str] | None) -> None:
        self.port = port
        self._output = output
        self._born = time.perf_counter()
        self._process = subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output)

    def age(self) -> float:
        return time.perf_counter() - self._born

    def url(self, route: str) -> str:
        return f"http://127.0.0.1:{self.port}/api/v1/{route}"

    def request(self, path: str) -> tuple[int, bytes]:
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, PATIENCE_SECONDS)) as connection:
            connection.request("GET", path)
            response = connection.getresponse()
            return response.status, response.read()

    def get(self, route: str) -> tuple[int, bytes]:
        return self.request(f"/api/v1/{route}")

    def timed(self, route: str) -> tuple[float, Any]:
        """Seconds to the last byte, and the parsed answer."""
        start = time.perf_counter()
        status, body = self.get(route)
        seconds = time.perf_counter() - start
        if status != 200:
            raise ServerError(f"{route} answered {status}: {body[:200]!r}")
        return seconds, json.loads(body)

    def json(self, route: str) -> Any:
        return self.timed(route)[1]

    def wait_for(self, route: str) -> float:
        """The server's age when the route first answered."""
        return next(age for age, _ in self._poll(route))

    def wait_for_listing(self, count: int) -> float:
        """The server's age when it first listed this many applications."""
        # Counted, not parsed: parsing 100,000 entries would take a core from the server.
        return next(
            age for age, body in self._poll(f"applications?limit={count}") if body.count(b'"attempts"') >= count
        )

    def peak_megabytes(self) -> float:
        (kibibytes,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{self._process.pid}/status").read_text())
        return int(kibibytes) * 1024 / 1e6

    def stop(self) -> None:
        self._process.terminate()
        try:
            self._process.wait(60)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _poll(self, route: str) -> Iterator[tuple[float, bytes]]:
        while self.age() < PATIENCE_SECONDS:
            if self._process.poll() is not None:
                self._output.seek(0)
                output = self._output.read()[-2000:].decode(errors="replace")
                raise ServerError(f"the server ended with status {self._process.returncode}:\n{output}")
            try:
                status, body = self.get(route)
            except (OSError, http.client.HTTPException):
                pass
            else:
                if status == 200:
                    yield self.age(), body
            # The pause grows with the wait, which bounds both the error and the load that polling adds.
            time.sleep(max(0.001, self.age() * 0.03))
        raise ServerError(f"gave up waiting for {route}")


@contextlib.contextmanager
def _serving(command: Sequence[str], port: int, env: Mapping[str, str] | None = None) -> Iterator[Server]:
    with tempfile.TemporaryFile() as output:
        server = Server(command, port, output, env)
        try:
            yield server
        finally:
            server.stop()


def afterglow_program() -> Path:
    return Path(os.environ.get("AFTERGLOW") or Path(__file__).resolve().parents[2] / "build/afterglow").resolve()


def afterglow_environment() -> dict[str, str]:
    """Without the user's Spark settings and storage accounts."""
    return {name: value for name, value in os.environ.items() if not (name.startswith("SPARK_") or is_ambient(name))}


def afterglow(
    program: Path, logs: Path | str, store: Path, options: Sequence[str] = (), env: Mapping[str, str] | None = None
) -> contextlib.AbstractContextManager[Server]:
    """Its data goes with the store, so that an empty store is a first start and nothing is left behind."""
    port = reserve_port()
    places = ["--port", str(port), "--store", str(store), "--data", str(store)]
    return _serving([str(program), "serve", str(logs), *places, *options], port, env or afterglow_environment())


def spark_history(
    spark: Spark, logs: Path, settings: Mapping[str, str] | None = None, heap: str = "1g"
) -> contextlib.AbstractContextManager[Server]:
    """With its retention limits lifted, so that it keeps everything, as afterglow does."""
    port = reserve_port()
    properties = {
        "spark.history.fs.logDirectory": logs.resolve().as_uri(),
        "spark.history.ui.port": str(port),
        "user.timezone": "UTC",
        **dict.fromkeys(RETENTION_SETTINGS, str(2**31 - 1)),
        **(settings or {}),
    }
    env = {
        **spark.environment(),
        "SPARK_DAEMON_MEMORY": heap,
        "SPARK_HISTORY_OPTS": " ".join(f'"-D{key}={value}"' for key, value in properties.items()),
    }
    return _serving([str(spark.home / "bin/spark-class"), "org.apache.spark.deploy.history.HistoryServer"], port, env)
