"""Resource hours, prices, teams, and how a cost is divided."""

from __future__ import annotations

import csv
import json
from pathlib import Path
from typing import Any

import pytest

from tests.harness.events import column
from tests.harness.programs import Run, Stage, scan
from tests.harness.runs import HOUR, found, summarised
from tests.harness.support import SAMPLES, Serve, run

DAY = 24 * HOUR
PRICES = ("--price", "core=0.04", "--price", "gib=0.005", "--currency", "USD")
HOURS = ("coreHours", "memoryGibHours", "gpuHours")


def cost_of(log: Path, *options: str, limit: int = 100) -> Any:
    done = run("get", *options, log, f"cost?limit={limit}")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def two_hours(app_id: str = "app-1", **more: Any) -> Run:
    """One of four cores works on a query for 90 minutes, and on a job outside any for 30."""
    log = Run(app_id, **more).sql("load", scan("sales"), Stage(duration=HOUR * 3 // 2))
    return log.action("save", Stage(duration=HOUR // 2))


@pytest.mark.parametrize(
    ("settings", "executor", "driver"),
    [
        ({}, (8, 2.75, 0), (2, 2.75, 0)),
        ({"executor.memory": "10g", "driver.memory": "2g", "driver.cores": "3"}, (8, 22, 0), (6, 4.75, 0)),
        ({"executor.memory": "10G", "executor.memoryOverheadFactor": "0.4"}, (8, 28, 0), (2, 2.75, 0)),
        ({"executor.memoryOverhead": "2048", "executor.pyspark.memory": "3g"}, (8, 12, 0), (2, 2.75, 0)),
        ({"memory.offHeap.enabled": "true", "memory.offHeap.size": str(2**32)}, (8, 10.75, 0), (2, 2.75, 0)),
        ({"memory.offHeap.size": "4g", "executor.resource.gpu.amount": "2"}, (8, 2.75, 4), (2, 2.75, 0)),
    ],
)
def test_executors_and_the_driver_hold_what_they_asked_for(
    tmp_path: Path, settings: dict[str, str], executor: tuple[float, ...], driver: tuple[float, ...]
) -> None:
    cost = cost_of(two_hours(settings={f"spark.{key}": value for key, value in settings.items()}).write(tmp_path))
    assert [cost["tasks"][name] + cost["idle"][name] for name in HOURS] == pytest.approx(executor)
    assert [cost["driver"][name] for name in HOURS] == pytest.approx(driver)
    assert "cost" not in cost["total"]


def test_a_run_is_priced_and_divided_among_its_queries(tmp_path: Path) -> None:
    cost = cost_of(two_hours(settings={"spark.executor.resource.gpu.amount": "1"}).write(tmp_path), *PRICES)
    total = 10 * 0.04 + 5.5 * 0.005
    assert cost["total"]["cost"] == pytest.approx(total)
    assert (cost["prices"], cost["unpriced"]) == ({"core": 0.04, "gib": 0.005, "currency": "USD"}, ["gpu"])
    assert [(part.get("id"), part["name"], part["cost"]) for part in cost["queries"]] == [
        (0, "load", pytest.approx(0.75 * total)),
        (None, "all other work", pytest.approx(0.25 * total)),
    ]


@pytest.mark.parametrize("limit", [0, 2, 100])
@pytest.mark.parametrize("log", sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
def test_the_parts_sum_to_the_whole(log: Path, limit: int) -> None:
    cost = cost_of(log, *PRICES, limit=limit)
    for parts in ([cost["tasks"], cost["idle"], cost["driver"]], cost["queries"], cost["jobs"], cost["users"]):
        for name in (*HOURS, "cost"):
            assert sum(column(parts, name)) == pytest.approx(cost["total"][name])


def test_a_shared_server_is_divided_among_its_users(store: Path) -> None:
    users = {
        part["user"]: part["cost"] for part in cost_of(SAMPLES / "app-thrift.zstd", *PRICES)["users"] if "user" in part
    }
    assert set(users) == {"alice", "bob"}
    name = json.loads(run("get", SAMPLES / "app-thrift.zstd", "diagnosis").stdout)["name"]
    rows = json.loads(run("fleet", SAMPLES, "--store", store, "--name", name, "--chargeback", "--json", *PRICES).stdout)
    assert {row["user"]: row["cost"] for row in rows if row["user"] in users} == pytest.approx(users)


@pytest.mark.parametrize(
    ("settings", "labels", "team"),
    [
        ({"spark.yarn.queue": "ads", "spark.afterglow.team": "growth"}, [], "growth"),
        ({"spark.kubernetes.namespace": "risk"}, [], "risk"),
        ({"spark.yarn.tags": "nightly, unit:ads", "spark.yarn.queue": "q"}, ["tag.unit"], "ads"),
        ({"spark.kubernetes.driver.label.unit": "ads"}, ["queue", "tag.unit"], "ads"),
        ({"spark.databricks.clusterUsageTags.clusterAllTags": '[{"key":"team","value":"ml"}]'}, [], "ml"),
        ({"spark.owner": "eve"}, ["spark.owner"], "eve"),
        ({"spark.my.password": "hunter2hunter2"}, ["spark.my.password"], "*********(redacted)"),
        ({"spark.yarn.queue": "ads"}, ["namespace"], None),
    ],
)
def test_the_operator_names_what_makes_a_team(tmp_path: Path, settings: Any, labels: list[str], team: Any) -> None:
    options = [word for label in labels for word in ("--team-label", label)]
    assert cost_of(two_hours(settings=settings).write(tmp_path), *options).get("team") == team


def test_the_fleet_groups_by_team_at_each_queues_price(serve: Serve, logs: Path) -> None:
    for number, (queue, day) in enumerate([("ads", 0), ("ads", 20), ("=spot", 0)]):
        two_hours(f"app-{number}", start=day * DAY, settings={"spark.yarn.queue": queue}).write(logs)
    server = summarised(serve(logs, "--prewarm", "--price", "queue==spot:core=0.01", "--price", "core=0.04"), 3)
    fleet = server.json("fleet?sortBy=cost")
    costs = [(team["key"], team["charge"]["cost"]) for team in fleet["teams"]["items"]]
    assert costs == [("ads", pytest.approx(0.8)), ("=spot", pytest.approx(0.1))]
    for groups in ("teams", "users", "jobs", "days"):
        assert sum(group["charge"]["cost"] for group in fleet[groups]["items"]) == pytest.approx(0.9)
    assert {name: hit["charge"]["cost"] for name, hit in found(server, "team=ads").items()} == pytest.approx(
        {"app-0": 0.4, "app-1": 0.4}
    )
    rows = list(csv.DictReader(server.get("/api/v1/fleet/chargeback?format=csv").body.decode().splitlines()))
    assert [(row["month"], row["team"], float(row["cost"])) for row in rows] == [
        ("2023-11", "'=spot", pytest.approx(0.1)),
        ("2023-11", "ads", pytest.approx(0.4)),
        ("2023-12", "ads", pytest.approx(0.4)),
    ]


def test_another_label_takes_effect_on_logs_that_are_already_listed(logs: Path, store: Path) -> None:
    two_hours(settings={"spark.owner": "eve", "spark.yarn.queue": "ads"}).write(logs)
    for options, team in [([], "ads"), (["--team-label", "spark.owner"], "eve")]:
        assert (
            run("fleet", logs, "--store", store, "--chargeback", *options).stdout.splitlines()[1].split(",")[1] == team
        )


def test_what_to_mend_first_goes_by_the_saving_each_month(logs: Path, store: Path) -> None:
    """One task on four cores wastes three of them. The small job does so each day, and the large one did once."""
    for day in range(5):
        Run(f"app-small-{day}", name="small", start=day * DAY).action("job", Stage(duration=HOUR)).write(logs)
        mended = Run(f"app-mended-{day}", name="mended", start=day * DAY)
        mended.action("job", Stage(duration=10 * HOUR if day < 4 else 100)).write(logs)
    Run("app-large", name="large").action("job", Stage(duration=10 * HOUR)).write(logs)
    items = json.loads(run("fleet", logs, "--store", store, "--json", "--price", "core=1").stdout)["priorities"][
        "items"
    ]
    assert [(one["id"], one["kind"], one["runsPerMonth"], one["monthlySaving"]["cost"]) for one in items] == [
        ("app-small-4", "tooFewPartitions", 30, pytest.approx(30 * 0.75 * 5)),
        ("app-large", "tooFewPartitions", 1, pytest.approx(7.5 * 5)),
    ]
    assert items[0]["change"] == "numPartitions=4"


@pytest.mark.parametrize(
    "price", ["0.04", "core=", "core=-1", "core=nan", "core=0x10", "core=1,5", "cpu=1", "ads:core=1", "pool=a:core=1"]
)
def test_a_bad_price_is_refused_by_name(price: str) -> None:
    done = run("get", "--price", price, SAMPLES / "app-tiny", "cost")
    assert (done.returncode, f'--price "{price}"' in done.stderr) == (2, True)
