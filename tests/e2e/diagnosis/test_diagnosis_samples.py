"""The root cause in logs of real Spark jobs."""

from __future__ import annotations

import pytest

from tests.harness.events import App, column, pick
from tests.harness.failing import diagnosis_of, roles, told
from tests.harness.support import ROOT, SAMPLE_IDS, Server, wait_until


@pytest.mark.parametrize(
    ("app_id", "verdict", "message"),
    [
        ("app-tiny", "succeeded", None),
        ("app-failures", "failed", "java.lang.IllegalArgumentException: record 13 has no customer"),
        ("app-streaming", "failed", "[USER_RAISED_EXCEPTION] payment without an account"),
        ("app-etl", "survived", "[DIVIDE_BY_ZERO]"),
        ("app-connect", "survived", "[DIVIDE_BY_ZERO]"),
        ("app-thrift", "survived", "[DIVIDE_BY_ZERO]"),
    ],
)
def test_the_samples_verdicts(samples: Server, app_id: str, verdict: str, message: str | None) -> None:
    diagnosis = App(samples, app_id)("diagnosis")
    (listed,) = wait_until(
        lambda: [one for one in samples.json(f"search?text={app_id}")["runs"] if one["allEventsSeen"]]
    )
    assert pick(diagnosis, "id verdict outcome") == (app_id, verdict, listed["outcome"])
    assert message in diagnosis["rootCause"]["message"] if message else diagnosis["errorGroups"] == []


def test_a_samples_errors_have_their_roles(samples: Server) -> None:
    assert roles(App(samples, "app-failures")("diagnosis")) == [
        ("exception", "cause"),
        ("exception", "tolerated"),
        ("executorKilled", "tolerated"),
        ("fetchFailure", "symptom"),
        ("cancelled", "harmless"),
    ]
    connect = App(samples, "app-connect")("diagnosis")
    assert roles(connect) == [("badData", "cause"), ("analysis", "failure"), ("cancelled", "harmless")]
    assert column(connect["errorGroups"], "operations") == [1, 1, 1]
    stream = App(samples, "app-streaming")("diagnosis")
    assert stream["rootCause"]["place"]["streamingBatch"]["batchId"] == 1
    assert "SQL execution 11 (under 10)" in told(stream)


@pytest.mark.parametrize("app_id", SAMPLE_IDS)
def test_groups_account_for_every_failed_task(samples: Server, app_id: str) -> None:
    app = App(samples, app_id)
    diagnosis = app("diagnosis")
    assert diagnosis["tasks"] == app("overview")["tasks"]
    assert sum(group["tasks"]["count"] for group in diagnosis["errorGroups"]) == diagnosis["tasks"]["failed"]


def test_an_executor_that_runs_out_of_heap_and_dies_of_it() -> None:
    diagnosis = diagnosis_of(ROOT / "tests/fixtures/faults/outOfMemory.zstd")
    assert pick(diagnosis["rootCause"], "kind message") == ("heapMemory", "java.lang.OutOfMemoryError: Java heap space")
    assert [group["role"] for group in diagnosis["errorGroups"] if group["lostExecutors"]] == ["symptom"]
