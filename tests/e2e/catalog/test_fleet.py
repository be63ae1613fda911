"""The fleet: what it sums up, where its summaries come from, and a recurring job's trend."""

from __future__ import annotations

import json
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pytest

from tests.harness.events import column, pick
from tests.harness.programs import MIB, Run, Stage
from tests.harness.runs import HOUR, QUICK_SCANS, append, put_run, reindex, replays, stored
from tests.harness.support import ROOT, Serve, Server, log_bytes, run, wait_until, write_log

DAY = 24 * HOUR
MIDNIGHT = 6_400_000  # after the start of a made log: 2023-11-15T00:00Z


def busy(app_id: str, hours: float = 1, failure: str | None = None, **identity: Any) -> Run:
    """One of its four cores works all the time."""
    return Run(app_id, **identity).action("job", Stage(duration=int(hours * HOUR), failure=failure))


def covering(server: Server, count: int, query: str = "") -> Any:
    return wait_until(lambda: (fleet := server.json(f"fleet?{query}"))["covered"] == count and fleet, "the summaries")


def fleet_of(logs: Path, store: Path, *words: object) -> Any:
    done = run("fleet", logs, "--store", store, "--json", *words)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def held(groups: Any) -> list[tuple[str, float]]:
    return [(group["key"], group["coreHours"]["held"]) for group in groups["items"]]


@pytest.fixture(scope="module")
def home(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Five indexed applications under logs/, one that is not, and one that still runs."""
    home = tmp_path_factory.mktemp("fleet")
    logs = home / "logs"
    busy("app-1", 1, start=MIDNIGHT - 1).write(logs)
    busy("app-2", 2, "broken", start=MIDNIGHT).write(logs)
    busy("app-3", 1, "broken", name="train", user="bob", attempt="1", start=MIDNIGHT).write(logs)
    busy("app-3", 4, name="train", user="bob", attempt="2", start=MIDNIGHT + DAY).write(logs)
    busy("app-4", 0.5, "caught", name="ad hoc\x1b", start=MIDNIGHT + DAY).action("job", Stage(duration=0)).write(logs)
    put_run(logs, "app-5", file="app-5.inprogress", name="lost", user="eve", duration=None, age=10**6)
    reindex(logs, home / "store", "--data", home / "data")
    busy("app-6", 0.25).write(logs)
    put_run(logs, "app-7", file="app-7.inprogress", duration=None)
    return home


@pytest.fixture(scope="module")
def server(home: Path) -> Iterator[Server]:
    with Server([home / "logs", "--store", home / "store", "--data", home / "data"], home / "server.log") as server:
        yield server.wait_until_ready()


@pytest.fixture(scope="module")
def default_server(home: Path) -> Iterator[Server]:
    """It summarises every log, as the command does."""
    words = [home / "logs", "--store", home / "whole", "--data", home / "data"]
    with Server(words, home / "default.log", defaults=()) as server:
        covering(server, 6)
        yield server


def test_it_sums_up_what_is_indexed_and_says_how_much_that_is(server: Server) -> None:
    fleet = server.json("fleet")
    assert pick(fleet, "applications covered running partial") == (7, 5, 1, False)
    assert pick(fleet["totals"], "applications failed abandoned succeededWithFailedJobs") == (5, 1, 1, 1)
    assert fleet["totals"]["coreHours"] == {"held": 34, "used": 8.5, "idle": 25.5, "wasted": 3.5, "inFailedRuns": 12}
    assert held(fleet["users"]) == [("bob", 20), ("ann", 14), ("eve", 0)]
    assert held(fleet["names"]) == [("train", 20), ("report", 12), ("ad hoc\x1b", 2), ("lost", 0)]
    assert held(fleet["days"]) == [("2024-06-01", 0), ("2023-11-16", 22), ("2023-11-15", 8), ("2023-11-14", 4)]
    assert "trend" not in fleet
    assert replays(server) == 0


@pytest.mark.parametrize(
    ("query", "words", "counts", "names"),
    [
        ("user=ann", ("--user", "ann"), (5, 4), ["report", "ad hoc\x1b"]),
        ("name=train", ("--name", "train"), (1, 1), ["train"]),
        ("name=trai", ("--name", "trai"), (0, 0), []),
        ("from=2023-11-15&to=2023-11-16", ("--since", "2023-11-15", "--until", "2023-11-16"), (1, 1), ["report"]),
        ("sortBy=failures&limit=2", ("--sort", "failures", "--limit", 2), (7, 6), ["lost", "report"]),
        ("sortBy=applications&limit=1", ("--sort", "applications", "--limit", 1), (7, 6), ["report"]),
        ("sortBy=waste&limit=1", ("--sort", "waste", "--limit", 1), (7, 6), ["train"]),
    ],
)
def test_route_and_command_filter_alike(
    default_server: Server, home: Path, query: str, words: Sequence[object], counts: tuple[int, int], names: list[str]
) -> None:
    fleet = default_server.json(f"fleet?{query}")
    assert pick(fleet, "applications covered") == counts
    assert column(fleet["names"]["items"], "key") == names
    assert fleet_of(home / "logs", home / "whole", *words) == fleet


def test_the_text_has_the_coverage_and_the_groups(home: Path) -> None:
    done = run("fleet", home / "logs", "--store", home / "whole", "--limit", 3)
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert lines[:3] == ["Covers 6 of 7 applications.", "Still running: 1.", ""]
    for start in (
        "all 6 1 1 35.00 26.25 3.50 12.00",
        "bob 1 0 0 20.00",
        r"ann/ad hoc\x1B 1",
        "2023-11-16 2",
        "and 1 more",
    ):
        assert any(line.startswith(start) for line in lines), start


def test_bad_questions_are_refused(server: Server, home: Path) -> None:
    for query in "sortBy=size", "limit=10001", "from=yesterday":
        assert server.get(f"fleet?{query}").status == 400
    assert run("fleet", home / "logs", "--sort", "size").returncode == 2
    assert run("fleet", home / "missing").returncode == 1


def test_a_caller_counts_only_what_they_may_view(serve: Serve, home: Path) -> None:
    acls = ("--user-header", "X-User", "--trusted-proxy", "127.0.0.1", "--acls", "--admins", "root")
    guarded = serve(home / "logs", "--store", home / "store", *acls).wait_until_ready()
    fleets = {user: guarded.get("fleet?name=report", {"X-User": user}).json() for user in ("bob", "root")}
    assert pick(fleets["bob"], "applications covered running trend") == (0, 0, 0, {"drift": [], "runs": []})
    assert pick(fleets["root"], "applications covered running") == (4, 2, 1)
    own = guarded.get("fleet", {"X-User": "bob"}).json()
    assert (own["applications"], own["totals"]["coreHours"]["held"]) == (1, 20)
    assert [own[by]["total"] for by in ("users", "names", "days")] == [1, 1, 1]
    assert guarded.get("fleet").status == 401


def test_findings_are_summed_by_kind_and_ranked_by_cost(logs: Path, store: Path) -> None:
    for name in "spill", "dataSkew", "wastedWork", "idleExecutors":
        shutil.copy(ROOT / f"tests/fixtures/faults/{name}.zstd", logs)
    reindex(logs, store)
    fleet = fleet_of(logs, store)
    findings = fleet["totals"]["findings"]
    assert {"spill", "dataSkew", "wastedWork", "idleExecutors"} <= set(column(findings, "kind"))
    assert column(findings, "coreHours") == sorted(column(findings, "coreHours"), reverse=True)
    assert all(finding["coreHours"] > 0 and finding["title"] for finding in findings)
    assert sum(group["findings"][0]["applications"] for group in fleet["names"]["items"]) == 4
    assert fleet["users"]["items"][0]["findings"] == findings[:3]


def test_an_application_is_covered_once_all_its_attempts_have_been_opened(serve: Serve, logs: Path) -> None:
    busy("app-once").write(logs)
    for attempt in "1", "2":
        busy("app-twice", attempt=attempt).write(logs)
    server = serve(logs).wait_until_ready()
    assert pick(server.json("fleet"), "applications covered") == (2, 0)
    for path in "app-twice/2", "app-once":
        server.json(f"applications/{path}/jobs")
    assert covering(server, 1)["totals"]["coreHours"]["held"] == 4
    server.json("applications/app-twice/1/jobs")
    assert covering(server, 2)["totals"]["coreHours"]["held"] == 12


def test_a_followed_application_is_covered_when_it_ends(serve: Serve, logs: Path) -> None:
    made = busy("app")
    running = write_log(logs / "app.inprogress", made.events)
    server = serve(logs, *QUICK_SCANS)
    server.json("applications/app/jobs")
    assert pick(server.json("fleet"), "covered running") == (0, 1)
    made.end()
    append(running, log_bytes(made.events[-1:]))
    running.rename(logs / "app")
    assert covering(server, 1)["totals"]["coreHours"]["held"] == 4


def test_summaries_outlast_eviction_and_a_restart_but_not_their_log(serve: Serve, logs: Path, store: Path) -> None:
    paths = [busy(f"app-{number}").write(logs) for number in range(3)]
    first = serve(logs, "--prewarm", "--quota", "1")
    fleet = covering(first, 3)
    wait_until(lambda: len(stored(store)) == 1, "the eviction")
    first.stop()
    second = serve(logs, *QUICK_SCANS).wait_until_ready()
    assert second.json("fleet") == fleet
    paths[0].unlink()
    busy("app-1", 2).write(logs)
    wait_until(lambda: pick(second.json("fleet"), "applications covered") == (2, 1))
    assert replays(second) == 0


def test_a_running_server_takes_the_summaries_of_a_reindex(serve: Serve, logs: Path, store: Path) -> None:
    busy("app").write(logs)
    server = serve(logs, *QUICK_SCANS).wait_until_ready()
    reindex(logs, store)
    assert covering(server, 1)["totals"]["coreHours"]["held"] == 4


@pytest.mark.parametrize("way", ["request", "prewarm", "reindex", "command"])
def test_a_listing_of_another_release_is_rebuilt_from_the_stores(
    serve: Serve, logs: Path, store: Path, way: str
) -> None:
    busy("app").write(logs)
    reindex(logs, store)
    (journal,) = store.glob("listings/*[0-9a-f]")
    journal.write_bytes(b"afterglow listing 0123456789abcdef\n" + journal.read_bytes().split(b"\n", 1)[1])
    if way == "command":
        assert pick(fleet_of(logs, store), "applications covered") == (1, 1)
    if way == "reindex":
        assert reindex(logs, store)["summary"][0]["current"] == 1
    server = serve(logs, *(["--prewarm"] if way == "prewarm" else []))
    if way == "request":
        assert pick(server.wait_until_ready().json("fleet"), "applications covered") == (1, 0)
        server.json("applications/app/jobs")
    covering(server, 1)
    assert replays(server) == 0


def trend_of(logs: Path, store: Path, stages: Sequence[Stage], *words: object) -> Any:
    for day, stage in enumerate(stages):
        Run(f"app-{day}", start=day * DAY).action("job", stage).write(logs)
    reindex(logs, store)
    return fleet_of(logs, store, "--name", "report", *words)["trend"]


def outliers(trend: Any) -> dict[str, list[str]]:
    return {each["id"]: column(each["outliers"], "quantity") for each in trend["runs"] if each["outliers"]}


def test_a_trend_singles_out_the_runs_that_are_unlike_their_neighbours(logs: Path, store: Path) -> None:
    stages = [Stage(duration=60_000 + 1500 * (day % 4), input_bytes=100 * MIB) for day in range(10)]
    stages[2].duration = 70_000  # further off than the others, but not by a quarter
    stages[4].duration = 180_000
    stages[6].input_bytes = 0
    stages[8].failure = "broken"
    trend = trend_of(logs, store, stages)
    assert column(trend["runs"], "id") == [f"app-{day}" for day in range(10)]
    assert outliers(trend) == {"app-4": ["duration", "coreTime"], "app-6": ["inputBytes"]}
    assert pick(trend["runs"][4]["outliers"][0], "value usual") == (180_000, 63_000)
    assert trend["runs"][8]["outcome"] == "failed"
    assert not any(column(trend["drift"], "aboveNoise"))

    latest = fleet_of(logs, store, "--name", "report", "--limit", 4)["trend"]
    assert (latest["runs"], latest["drift"]) == (trend["runs"][-4:], [])
    text = run("fleet", logs, "--store", store, "--name", "report").stdout
    assert "duration 3 min, usually 1.1 min; core time held 12 min, usually 4.2 min" in text


def test_a_job_that_grows_steadily_has_drift_and_no_outliers(logs: Path, store: Path) -> None:
    trend = trend_of(logs, store, [Stage(duration=60_000 * day) for day in range(1, 19)])
    assert outliers(trend) == {}
    assert pick(trend["drift"][0], "quantity before after aboveNoise") == ("duration", 240_000, 960_000, True)
    text = run("fleet", logs, "--store", store, "--name", "report").stdout
    assert "Trend: duration has gone from 4 min to 16 min (+12 min, +300%)." in text


def test_a_few_runs_have_no_outliers(logs: Path, store: Path) -> None:
    assert outliers(trend_of(logs, store, [Stage(), Stage(), Stage(), Stage(duration=HOUR)])) == {}


def test_runs_are_grouped_by_job_and_a_changed_rule_needs_no_replay(serve: Serve, logs: Path, store: Path) -> None:
    command = {"System Properties": {"sun.java.command": "org.apache.spark.deploy.SparkSubmit /jobs/load.py"}}
    busy("app-1", 1, name="etl_2025_06_27", environment=command).write(logs)
    busy("app-2", 2, name="etl_2025_06_28", environment=command, start=DAY).write(logs)
    busy("app-3", 4, name="etl_2025_06_28", user="bob").write(logs)
    busy("app-4", 8, name="Spark shell").write(logs)
    busy("app-5", 16, name="other", settings={"spark.afterglow.job": "billing"}).write(logs)
    reindex(logs, store)
    assert held(fleet_of(logs, store)["jobs"]) == [("billing", 64), ("", 32), ("bob/etl", 16), ("ann/etl/load.py", 12)]
    for words in ("--job", "ann/etl/load.py"), ("--name", "etl_2025_06_28"):
        trend = fleet_of(logs, store, *words)["trend"]
        assert (trend["job"], column(trend["runs"], "id")) == ("ann/etl/load.py", ["app-1", "app-2"])

    server = serve(logs, "--job-rule", "^(etl)_=all $1").wait_until_ready()
    assert held(server.json("fleet")["jobs"]) == [("billing", 64), ("", 32), ("all etl", 28)]
    assert sorted(column(server.json("search?job=all%20etl")["runs"], "id")) == ["app-1", "app-2", "app-3"]
    assert {item["run"].get("job") for item in wait_until(lambda: server.json("feed")["items"])} == {
        "all etl",
        "billing",
        None,
    }
    assert replays(server) == 0


@pytest.mark.parametrize("slow_days", [1, 7, 20])
def test_a_period_does_not_hide_a_regression_that_began_with_it(logs: Path, store: Path, slow_days: int) -> None:
    stages = [Stage(duration=60_000 + 500 * (day % 3)) for day in range(10)] + [Stage(duration=180_000)] * slow_days
    Run("app-steady", name="steady", start=10 * DAY).action("job", Stage()).write(logs)
    since = ("--since", "2023-11-24")  # the day of the first slow run
    trend = trend_of(logs, store, stages, *since)
    assert column(trend["runs"], "id") == [f"app-{10 + day}" for day in range(slow_days)]
    if slow_days == 1:
        assert outliers(trend) == {"app-10": ["duration", "coreTime"]}
    else:
        assert pick(trend["drift"][0], "before after aboveNoise") == (60_500, 180_000, True)
    (regression,) = fleet_of(logs, store, *since)["regressions"]["items"]
    assert pick(regression, "job id runs") == ("ann/report", f"app-{9 + slow_days}", slow_days)
    assert regression["since"].startswith("2023-11-24")
    assert pick(regression["outliers"][0], "quantity value usual") == ("duration", 180_000, 60_500)
    assert "duration 3 min, usually 1 min" in run("fleet", logs, "--store", store, *since).stdout
    assert fleet_of(logs, store, "--until", "2023-11-24")["regressions"]["total"] == 0


def test_a_job_that_got_faster_or_has_recovered_is_no_regression(logs: Path, store: Path) -> None:
    for name, minutes in ("faster", [3] * 8 + [1]), ("recovered", [1] * 7 + [3, 1]), ("slower", [1] * 8 + [3]):
        for day, length in enumerate(minutes):
            Run(f"{name}-{day}", name=name, start=day * DAY).action("job", Stage(duration=60_000 * length)).write(logs)
    reindex(logs, store)
    assert column(fleet_of(logs, store)["regressions"]["items"], "job") == ["ann/slower"]
