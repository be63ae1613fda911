"""Real runs with known endings: their labels, the scorer, and how afterglow fares on them."""

import json
import re
import subprocess

import pytest

from tests.harness.launcher import AFTERGLOW
from tools.samples.endings import manifest
from tools.samples.endings.cases import CASES
from tools.samples.endings.score import Score, counts, score_all

pytestmark = pytest.mark.heavy

RUNS = manifest.read()["runs"]
ERROR_FIELDS = ("Task End Reason", "Job Result", "Removed Reason", "errorMessage", "exception")


def test_each_case_has_a_log_and_labels():
    assert RUNS.keys() == CASES.keys()
    assert {run["log"] for run in RUNS.values()} == {log.name for log in manifest.FIXTURES.glob("*.zstd*")}


@pytest.mark.parametrize("name", RUNS)
def test_labels_agree_with_the_log(name):
    run = RUNS[name]
    assert run["succeeded"] == (run["exitStatus"] == 0)
    if cause := run["cause"]:
        lines = subprocess.check_output(["zstd", "-dc"], input=(manifest.FIXTURES / run["log"]).read_bytes())
        events = map(json.loads, lines.splitlines())
        errors = [json.dumps(event[field]) for event in events for field in ERROR_FIELDS if field in event]
        matching = [error for error in errors if re.search(cause["message"], error)]
        assert bool(matching) == cause["inLog"]
        if cause["frame"]:
            assert any(cause["frame"] in error.replace('\\", line ', ":") for error in matching)


# Their logs are those of runs that succeed: the driver dies between jobs, and Spark logs exit code 0.
LEAVE_NO_TRACE = {"exception-between-jobs", "exception-after-jobs", "exit-one", "sigterm-between-jobs"}
# Each log fits both a driver that caught its error and one that died of it.
FIT_BOTH = {"exception-before-jobs", "caught-after-work", "check-fails-after-work", "cancel-fatal", "corrupt-parquet"}


def test_no_answer_is_wrong_unless_the_log_hides_the_truth_and_the_answer_says_so():
    scores = score_all(AFTERGLOW)
    assert {score.name for score in scores if score.outcome == "wrong"} == LEAVE_NO_TRACE
    assert {score.name for score in scores if score.outcome == "unsure"} == FIT_BOTH
    for score in scores:
        assert score.cause != "wrong", score.name
        assert score.confidence != "certain", score.name
        if score.name in LEAVE_NO_TRACE:
            assert "crash in the driver's own code" in score.diagnosis["summary"]
        elif score.cause == "unsure":
            assert not score.truth["cause"]["inLog"] or score.name == "cancel-fatal"


def test_only_a_certain_answer_is_wrong_and_sure():
    answers = [
        {"outcome": "failed", "confidence": "certain"},
        {"outcome": "succeeded", "confidence": "certain"},
        {"outcome": "succeeded", "confidence": "likely"},
        {"outcome": "succeeded", "confidence": "unsure"},
    ]
    scores = [Score("exit-one", RUNS["exit-one"], answer) for answer in answers]
    assert counts(scores, "outcome") == {"right": 1, "unsure": 1, "wrong": 2, "wrong and sure": 1}


@pytest.mark.parametrize(
    ("name", "cause", "grade"),
    [
        ("udf-error", {"kind": "pythonException", "message": "KeyError: 'CHF'"}, "right"),
        ("udf-error", {"kind": "heapMemory", "message": "KeyError: 'CHF'"}, "wrong"),
        ("udf-error", {"kind": "pythonException", "message": "Job aborted"}, "wrong"),
        ("udf-error", None, "unsure"),
        ("clean-rdd", {"kind": "executorLost", "message": "Worker shutting down"}, "wrong"),
        ("clean-rdd", None, None),
    ],
)
def test_a_cause_needs_both_its_kind_and_its_message(name, cause, grade):
    assert Score(name, RUNS[name], {"rootCause": cause} if cause else {}).cause == grade
