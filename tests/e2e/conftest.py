"""The fixtures of the end-to-end tests, and the rule that no test is left out in silence."""

from __future__ import annotations

import contextlib
import itertools
import os
import uuid
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from tests.harness import OFFLINE
from tests.harness.events import App, Log, Replay
from tests.harness.failing import Diagnose, diagnosis_of, grow_old
from tests.harness.faults import Faults, compile_library
from tests.harness.launcher import is_ambient, wait_until
from tests.harness.machine import HAS_SANITIZER
from tests.harness.minio import Minio, running_minio
from tests.harness.object_store import Bucket
from tests.harness.platforms import TokenIssuer
from tests.harness.proxy import Proxy
from tests.harness.services import find_minio
from tests.harness.spark_install import Spark, find_spark
from tests.harness.support import SAMPLE_IDS, SAMPLES, WIDE_TASKS, Serve, Server, log_bytes, write_log, write_wide_log
from tests.harness.webhdfs import StandIn


def _for_sanitizers(items: list[pytest.Item]) -> Iterator[pytest.Item]:
    """A test's cases mostly run the same code, so the last stands for all."""
    for _, group in itertools.groupby(items, lambda item: item.nodeid.partition("[")[0]):
        cases = [item for item in group if not item.get_closest_marker("plain_build")]
        # The plain build has not run the tests against services, so none of their cases is left out.
        yield from (item for item in cases if item is cases[-1] or item.get_closest_marker("services"))


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    if HAS_SANITIZER:
        chosen = set(_for_sanitizers(items))
        config.hook.pytest_deselected(items=[item for item in items if item not in chosen])
        items[:] = [item for item in items if item in chosen]


def pytest_terminal_summary(terminalreporter: Any) -> None:
    if HAS_SANITIZER:
        terminalreporter.line("A sanitizer runs one case of a test, and none marked plain_build. tools/test runs all.")


def _fail_a_skip_in_ci(report: pytest.TestReport | pytest.CollectReport) -> None:
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI must run every test: {report.longrepr}"


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport() -> Generator[None, Any, None]:
    _fail_a_skip_in_ci((yield).get_result())


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_make_collect_report() -> Generator[None, Any, None]:
    _fail_a_skip_in_ci((yield).get_result())


@pytest.fixture(autouse=True)
def _private_home(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """No default directory or account is the user's own."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("SPARK_CONF_DIR", str(tmp_path / "conf"))
    monkeypatch.delenv("SPARK_HISTORY_OPTS", raising=False)
    for variable in filter(is_ambient, list(os.environ)):
        monkeypatch.delenv(variable)
    for variable, value in OFFLINE.items():
        monkeypatch.setenv(variable, value)


@pytest.fixture
def logs(tmp_path: Path) -> Path:
    """An empty log directory."""
    (tmp_path / "logs").mkdir()
    return tmp_path / "logs"


@pytest.fixture
def store(tmp_path: Path) -> Path:
    """The store directory of this test's servers, unless they are given another."""
    return tmp_path / "store"


@pytest.fixture
def serve(tmp_path: Path, store: Path) -> Iterator[Serve]:
    """serve(DIR, "--option", value, ...) starts a server, which must stop cleanly when the test ends."""
    numbers = itertools.count()
    with contextlib.ExitStack() as servers:

        def start(*words: object, **popen: Any) -> Server:
            output = tmp_path / f"server-{next(numbers)}.log"
            return servers.enter_context(Server(["--store", store, *words], output, **popen))

        yield start


@pytest.fixture
def replay(serve: Serve, logs: Path) -> Replay:
    """replay(log) serves a made log, or its bytes, and gives the application's routes."""

    def start(log: Log | bytes) -> App:
        (logs / "app-made").write_bytes(log if isinstance(log, bytes) else log_bytes(log.events))
        return App(serve(logs), "app-made")

    return start


@pytest.fixture
def diagnose(logs: Path) -> Diagnose:
    """diagnose(log) gives the command's JSON for a made log that stopped growing long ago."""
    return lambda log: diagnosis_of(grow_old(write_log(logs / "app-made", log.events)))


@pytest.fixture(scope="session")
def samples(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    """One server on samples/, for all tests that only read."""
    home = tmp_path_factory.mktemp("samples")
    with Server([SAMPLES, "--store", home / "store", "--data", home / "data"], home / "server.log") as server:
        server.wait_until_listed(*SAMPLE_IDS)
        for app in SAMPLE_IDS:  # A run's first opening changes the lists.
            server.get_ok(f"applications/{app}/jobs")
        wait_until(lambda: not any(run["provisional"] for run in server.json("search")["runs"]), "the summaries")
        yield server


@pytest.fixture(scope="session")
def wide_logs(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A directory with app-wide, whose task list is far larger than any socket's buffers."""
    return write_wide_log(tmp_path_factory.mktemp("wide") / "app-wide", WIDE_TASKS).parent


@pytest.fixture(scope="session")
def fault_library(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return compile_library(tmp_path_factory.mktemp("faults"))


@pytest.fixture
def faults(fault_library: Path, tmp_path: Path) -> Faults:
    return Faults(fault_library, tmp_path / "faults")


@pytest.fixture
def cluster(logs: Path) -> Iterator[StandIn]:
    made = StandIn(logs)
    yield made
    for server in made.name_node, made.data_node, made.disk:
        server.close()


@pytest.fixture(scope="session")
def spark() -> Spark:
    """Looked for before a test's own cache directory hides the user's."""
    return find_spark()


@pytest.fixture(scope="session")
def minio(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Minio]:
    with running_minio(find_minio(), tmp_path_factory.mktemp("minio")) as running:
        yield running


@pytest.fixture
def bucket(minio: Minio, monkeypatch: pytest.MonkeyPatch) -> Iterator[Bucket]:
    with contextlib.closing(Proxy(minio.port)) as proxy:
        made = Bucket(minio, f"bucket-{uuid.uuid4().hex[:12]}", proxy)
        minio.request("PUT", made.name)
        for variable, value in minio.environment(proxy.port).items():
            monkeypatch.setenv(variable, value)
        yield made


@pytest.fixture
def tokens() -> Iterator[TokenIssuer]:
    with contextlib.closing(TokenIssuer()) as issuer:
        yield issuer
