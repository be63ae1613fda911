"""Either server, with a clock that starts when its process does."""

from __future__ import annotations

import contextlib
import http.client
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from tests.harness.launcher import DEFAULT_FLAGS, HttpServer, clean_environment, serve_command, wait_until
from tests.harness.services import reserve_port
from tests.harness.spark_install import Spark

PATIENCE_SECONDS = 3600
RETENTION_SETTINGS = (
    "spark.ui.retainedJobs",
    "spark.ui.retainedStages",
    "spark.ui.retainedTasks",
    "spark.ui.retainedDeadExecutors",
    "spark.sql.ui.retainedExecutions",
)


class Server(HttpServer):
    patience = PATIENCE_SECONDS

    def start(self) -> None:
        self._born = time.perf_counter()
        super().start()

    def url(self, route: str) -> str:
        return f"http://{self.host}:{self.port}/api/v1/{route}"

    def timed(self, route: str) -> tuple[float, Any]:
        """Seconds to the last byte, and the parsed answer."""
        start = time.perf_counter()
        reply = self.get_ok(route)
        return time.perf_counter() - start, reply.json()

    def wait_for(self, route: str, is_whole: Callable[[bytes], bool] = lambda _: True) -> float:
        """The server's age when the route first answered."""

        def age() -> float | None:
            self.check_alive()
            try:
                reply = self.get(route)
            except (OSError, http.client.HTTPException):
                return None
            seconds = time.perf_counter() - self._born
            return seconds if reply.status == 200 and is_whole(reply.body) else None

        return wait_until(age, route, PATIENCE_SECONDS)

    def wait_for_listing(self, count: int) -> float:
        """The server's age when it first listed this many applications."""
        # Counted, not parsed: parsing 100,000 entries would take a core from the server.
        return self.wait_for(f"applications?limit={count}", lambda body: body.count(b'"attempts"') >= count)

    def peak_megabytes(self) -> float:
        return self.memory("VmHWM") / 1e6


@contextlib.contextmanager
def _serving(command: Sequence[object], port: int, env: Mapping[str, str]) -> Iterator[Server]:
    with tempfile.NamedTemporaryFile() as output, Server(command, Path(output.name), port, env=env) as server:
        yield server
        # It may still have to write what its next start reads. The JVM ends with the signal's status, so none is asked.
        server.process.terminate()
        server.process.wait(PATIENCE_SECONDS)


def afterglow(
    logs: Path | str,
    store: Path,
    options: Sequence[str] = (),
    env: Mapping[str, str] | None = None,
    defaults: Sequence[str] = DEFAULT_FLAGS,
) -> contextlib.AbstractContextManager[Server]:
    """Its data goes with the store, so that an empty store is a first start and nothing is left behind."""
    port = reserve_port()
    command = serve_command([logs, "--store", store, "--data", store, *options], port, defaults)
    return _serving(command, port, env or clean_environment())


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
