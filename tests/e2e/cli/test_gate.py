"""Budgets, baselines and exit statuses, on the command line and over REST."""

from __future__ import annotations

import json
import shutil
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pytest

from tests.harness.fleet import DAY, MINUTE, PRICES, Run
from tests.harness.guarded import WITH_ACLS, ask
from tests.harness.runs import HOUR, JUNE_FIRST, put_run, summarised
from tests.harness.support import ROOT, Serve, Server, run, write_log

FAULTS = ROOT / "tests/fixtures/faults"
STATUSES = {"passed": 0, "undecided": 1, "broken": 3}


def put_job(logs: Path, *minutes: int, **shape: Any) -> list[Path]:
    """A run each day, of six stages of that length."""
    first = len(list(logs.iterdir()))
    runs = [
        Run(f"app-{day}", JUNE_FIRST + day * DAY, stage_time=n * MINUTE, **shape)
        for day, n in enumerate(minutes, first)
    ]
    return [write_log(logs / each.id, each.events()) for each in runs]


def gate(*words: object) -> Any:
    done = run("compare", *words, "--json")
    answer = json.loads(done.stdout)
    assert done.returncode == STATUSES[answer["result"]], done.stderr
    return answer


def results(answer: Any) -> dict[str, str]:
    return {check["budget"]: check["result"] for check in answer["checks"]}


def ids(runs: list[Any]) -> list[str]:
    return [each["id"] for each in runs]


def test_each_measure_is_held_to_absolute_and_relative_limits(logs: Path) -> None:
    (before,) = put_job(logs, 10)
    (after,) = put_job(logs, 15, task_spill=1 << 20)
    # The later run takes 90 minutes on four cores, against 60.
    broken = [
        "duration>49%",
        "duration>+29m",
        "duration>1.49h",
        "coreTime>5.9h",
        "taskTime>49%",
        "cost>+0.05",
        "spill>0",
    ]
    passed = ["duration>50%", "duration>+30m", "duration>1.5h", "coreTime>6h", "cost>51%", "input>0%", "shuffle>0%"]
    answer = gate(before, after, *PRICES, "--fail-if", ",".join(broken), *(f"--fail-if={each}" for each in passed))
    assert results(answer) == {**dict.fromkeys(broken, "broken"), **dict.fromkeys(["outcome", *passed], "passed")}
    first = answer["checks"][1]
    assert (first["value"], first["baseline"], first["limit"]) == (1.5 * HOUR, HOUR, pytest.approx(1.49 * HOUR))
    assert first["statement"] == "The duration is 1.5 h, against 1 h in the baseline (+50%). The limit is 1.5 h."
    assert gate(after, "--baseline", before, "--fail-if", "duration > 50 %")["result"] == "passed"


def test_a_share_of_next_to_nothing_breaks_no_budget(logs: Path) -> None:
    (before,) = put_job(logs, 10)
    tiny, real = put_job(logs, 10, task_spill=100) + put_job(logs, 10, task_spill=1 << 20)
    assert [gate(before, log, "--fail-if", "spill>10%")["result"] for log in (tiny, real)] == ["passed", "broken"]


def test_findings_of_real_runs() -> None:
    healthy, skewed = FAULTS / "dataSkew-healthy.zstd", FAULTS / "dataSkew.zstd"
    budgets = ["finding:dataSkew", "finding:any", "finding:dataSkew>1ms", "new:dataSkew", "new:any"]
    words = ["--fail-if", ",".join([*budgets, "finding:spill", "finding:dataSkew>1h"])]

    def broken(before: Path, after: Path) -> list[str]:
        return [budget for budget, result in results(gate(before, after, *words)).items() if result == "broken"]

    assert broken(healthy, skewed) == budgets
    assert broken(skewed, skewed) == budgets[:3]
    assert broken(skewed, healthy) == []


def test_a_slow_run_does_not_pass_on_its_retries(logs: Path) -> None:
    *_, last = put_job(logs, 10, 11, 9, 20, 20, 20, 20, 20)
    answer = gate(last, "--fail-if", "duration>30%")
    assert answer["result"] == "broken"
    assert ids(answer["baseline"]["runs"]) == ["app-2", "app-1", "app-0"]
    assert ids(answer["baseline"]["passedOver"]) == ["app-6", "app-5", "app-4", "app-3"]
    assert (answer["checks"][1]["baseline"], answer["comparison"]["before"]["id"]) == (HOUR, "app-0")
    assert gate(last, "--fail-if", "duration>30%", "--baseline", "last")["result"] == "passed"


def test_the_median_ignores_an_odd_run_a_failed_one_and_other_jobs(logs: Path) -> None:
    put_job(logs, 10, 2, 10)
    put_job(logs, 1, error="boom")
    put_job(logs, 1, name="another")
    (last,) = put_job(logs, 12)
    answer = gate(last, "--fail-if", "duration>30%")
    assert (answer["result"], ids(answer["baseline"]["runs"])) == ("passed", ["app-2", "app-1", "app-0"])
    assert ids(gate(last, "--fail-if", "duration>1d", "--baseline-runs", 2)["baseline"]["runs"]) == ["app-2", "app-1"]


def test_a_lasting_change_becomes_the_baseline(serve: Serve, logs: Path) -> None:
    put_job(logs, *[10] * 7, *[20] * 12)
    server = summarised(serve(logs, defaults=()), 19)
    verdicts = [server.json(f"applications/app-{day}/gate?failIf=duration%3E30%25")["result"] for day in range(7, 19)]
    assert verdicts == ["broken"] * 11 + ["passed"]


def test_a_run_that_failed_or_goes_on_passes_no_gate(logs: Path) -> None:
    put_job(logs, 10)
    (failed,) = put_job(logs, 1, error="boom")
    assert results(gate(failed, "--fail-if", "duration>30%")) == {"outcome": "broken", "duration>30%": "passed"}
    running = put_run(logs, "app-on", file="app-on.inprogress", duration=None)
    assert results(gate(running, "--fail-if", "duration>1d"))["outcome"] == "undecided"


def test_what_the_logs_cannot_show_does_not_pass(logs: Path) -> None:
    (first,) = put_job(logs, 10)
    done = run("compare", first, "--fail-if", "duration>30%")
    assert (done.returncode, "no earlier run of the job succeeded" in done.stderr) == (1, True)
    allowed = gate(first, "--fail-if", "duration>30%,duration>2h", "--allow-first-run")
    assert list(results(allowed).values()) == ["passed", "skipped", "passed"]
    assert "no --price" in gate(first, "--fail-if", "cost>5")["checks"][1]["statement"]

    compacted = logs / "eventlog_v2_app-0"
    compacted.mkdir()
    (compacted / "appstatus_app-0").touch()
    shutil.move(first, compacted / "events_1_app-0.compact")
    answer = gate(compacted, "--fail-if", "duration>2h,spill>1G,finding:spill")
    assert list(results(answer).values()) == ["passed", "passed", "undecided", "undecided"]


@pytest.mark.parametrize(
    ("budget", "complaint"),
    [
        ("duration", "needs a limit such as >30%, >+5m"),
        ("duration>30", "needs a limit"),
        ("spill>1h", "needs a limit such as >30%, >+500M"),
        ("cost>-1", "needs a limit"),
        ("duraton>1h", "did you mean duration?"),
        ("finding:dataskw", "did you mean dataSkew?"),
        ("new:spill>1s", "takes no limit"),
        ("duration>1h,", "must be about duration"),
        (",".join(["spill>0"] * 65), "more than 64 budgets"),
    ],
)
def test_a_bad_budget_is_refused_before_any_log_is_read(budget: str, complaint: str) -> None:
    done = run("compare", "no-such-log", "--fail-if", budget)
    assert (done.returncode, complaint in done.stderr) == (2, True), done.stderr


def test_reports_keep_a_logs_text_as_text(logs: Path, tmp_path: Path) -> None:
    name = "</details>\n# @here [x](http://x) <b>&\x01\uffff```"
    put_job(logs, 10, name=name)
    (last,) = put_job(logs, 20, name=name)
    budgets = ["--fail-if", "duration>30%,spill>1G,cost>1"]
    done = run("compare", last, *budgets, "--markdown", "-", "--junit", tmp_path / "gate.xml")
    assert done.returncode == 3
    assert (
        done.stdout.startswith("### Gate: broken\n")
        and "\n| duration>30% | **broken** | The duration is" in done.stdout
    )
    quoting = [line for line in done.stdout.splitlines() if "@here" in line]
    assert quoting and all(line.startswith("    ") and "</details>" in line for line in quoting)

    (suite,) = ElementTree.parse(tmp_path / "gate.xml").getroot()
    assert [suite.get(count) for count in ("tests", "failures", "errors", "skipped")] == ["4", "1", "1", "0"]
    cases = {case.get("name"): case[0].tag for case in suite.iter("testcase")}
    assert cases == {"outcome": "system-out", "duration>30%": "failure", "spill>1G": "system-out", "cost>1": "error"}
    assert "<b>&" in suite.findtext("system-out", "")

    before = last.read_bytes()
    assert run("compare", last, *budgets, "--junit", logs / "app-0").returncode == 2
    assert run("compare", last, *budgets, "--markdown", last).returncode == 2
    assert last.read_bytes() == before


def test_diagnose_can_exit_with_the_runs_fate(logs: Path) -> None:
    cases = {
        0: put_run(logs, "app-good"),
        3: put_run(logs, "app-bad", jobs=["boom"], exit_code=1),
        1: put_run(logs, "app-on", file="app-on.inprogress", duration=None),
    }
    for status, log in [*cases.items(), (3, put_run(logs, "app-left", duration=None, age=86400))]:
        done = run("diagnose", log, "--exit-status")
        assert (done.returncode, done.stdout) == (status, run("diagnose", log).stdout)
    assert run("diagnose", cases[3]).returncode == 0


def test_the_route_agrees_with_the_command_and_takes_only_runs_that_the_caller_may_view(
    serve: Serve, logs: Path
) -> None:
    put_job(logs, 10, 10)
    put_job(logs, 30, 30, 30, user="bob")
    (last,) = put_job(logs, 20)
    server: Server = serve(logs, *WITH_ACLS, "--job-rule", "^=shared")
    route = "applications/app-5/gate?failIf=duration%3E300%25"
    assert ids(ask(server, "ann", route).json()["baseline"]["runs"]) == ["app-1", "app-0"]
    assert ask(server, "ann", f"{route}&before=app-2").status == 403
    served, local = ask(server, "ada", route).json(), gate(last, "--fail-if", "duration>300%", "--job-rule", "^=shared")
    assert (served["checks"], served["baseline"]) == (local["checks"], local["baseline"])
    assert len(local["baseline"]["runs"]) == 5
