"""What a comparison says of two runs: settings, matches and changes."""

from __future__ import annotations

import itertools
import json
import random
import uuid
from collections.abc import Callable, Iterator
from typing import Any

import pytest

from tests.harness.events import REDACTED, START, column, node, pick
from tests.harness.programs import MIB, Run, Stage, scan
from tests.harness.support import ROOT, SAMPLE_IDS, Event, Server, run

Compare = Callable[..., Any]
FAULTS = ROOT / "tests/fixtures/faults"
WRITE = "parquet at NativeMethodAccessorImpl.java:0"  # the call site of every write of a Python program


@pytest.fixture(scope="module")
def compare(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Compare]:
    """compare(before, after, query) has one server answer for two made runs, which get ids of their own."""
    home = tmp_path_factory.mktemp("compare")
    (home / "logs").mkdir()
    server = Server([home / "logs", "--store", home / "store", "--data", home / "data"], home / "server.log")
    numbers = itertools.count()

    def ask(before: Run, after: Run, query: str = "unchanged=true") -> Any:
        attempt = str(next(numbers))
        ids = []
        for made in before, after:
            start = next(event for event in made.events if "App ID" in event)
            start["App Attempt ID"], made.file = attempt, f"{made.file}_{attempt}"
            made.write(home / "logs")
            ids.append(start["App ID"])
        return server.json(
            f"compare?before={ids[0]}&beforeAttempt={attempt}&after={ids[1]}&afterAttempt={attempt}&{query}"
        )

    try:
        yield ask
    finally:
        server.stop()


def two_runs(**after: Any) -> tuple[Run, Run]:
    return Run("app-a"), Run("app-b", start=100_000, **after)


def pairs(parts: Any) -> dict[int, int]:
    return {pair["before"]["id"]: pair["after"]["id"] for pair in parts["pairs"]}


def unmatched(parts: Any) -> tuple[list[int], list[int]]:
    return column(parts["onlyBefore"]["items"], "id"), column(parts["onlyAfter"]["items"], "id")


def changes(records: Any) -> dict[str, tuple[int, int]]:
    return {each["quantity"]: (each["before"], each["after"]) for each in records if each["aboveNoise"]}


def differences(records: Any) -> list[tuple[Any, ...]]:
    return [pick(each, "section name before after") for each in records]


def reading(table: str) -> Event:
    return node("Project", scan(table))


@pytest.mark.parametrize("app_id", SAMPLE_IDS)
def test_a_log_compared_with_itself_shows_no_change(samples: Server, app_id: str) -> None:
    answer = samples.json(f"compare?before={app_id}&after={app_id}&unchanged=true&limit=10000")
    assert (answer["versions"], answer["settings"], answer["ignoredSettings"]) == ([], [], [])
    assert changes(answer["totals"]) == {}
    assert answer["stages"]["matched"] > 0
    for parts in answer["queries"], answer["stages"]:
        assert (parts["changed"], unmatched(parts)) == (0, ([], []))
        assert len(parts["pairs"]) == parts["matched"]
        assert all(before == after for before, after in pairs(parts).items())


def test_two_runs_of_spark_differ_in_the_settings_that_were_changed_and_in_their_effect() -> None:
    done = run("compare", FAULTS / "spill.zstd", FAULTS / "spill-healthy.zstd", "--json")
    answer = json.loads(done.stdout)
    spilled, spilled_after = changes(answer["totals"])["diskBytesSpilled"]
    assert spilled > MIB
    assert spilled_after == 0
    assert (spilled, 0) in [changes(pair["changes"]).get("diskBytesSpilled") for pair in answer["queries"]["pairs"]]
    assert unmatched(answer["queries"]) == ([], [])
    assert "spark.app.id" in answer["ignoredSettings"]


def test_settings_that_differ_on_every_run_are_left_out(compare: Compare) -> None:
    def settings(number: int, start: int) -> dict[str, str]:
        return {
            "spark.app.id": f"application_17_000{number}",
            "spark.app.name": f"report {number}",
            "spark.driver.host": f"node-{number}",
            "spark.driver.port": f"4000{number}",
            "spark.own.history": f"http://node-{number}/container_17_000{number}_01",
            "spark.own.scratch": f"/tmp/spark-{uuid.UUID(int=number)}/files",
            "spark.own.launched": f"at {START + start - 5000} or {(START + start) // 1000}",
            "spark.own.limit": str((1 << 40) * number),  # as long as a time
            "spark.own.node": f"node-{number} of {number}",
            "spark.own.master": f"hdfs://ip-10-0-{number}-1{number}.internal:8020",
            "spark.own.steady": "1",
        }

    answer = compare(
        Run("application_17_0001", settings=settings(1, 0) | {"spark.memory.fraction": "0.1"}),
        Run("application_17_0002", start=86_400_000, settings=settings(2, 86_400_000) | {"spark.new": ""}),
    )
    assert differences(answer["settings"]) == [
        ("spark", "spark.memory.fraction", "0.1", None),
        ("spark", "spark.new", None, ""),
        ("spark", "spark.own.limit", str(1 << 40), str(1 << 41)),
        ("spark", "spark.own.node", "node-1 of 1", "node-2 of 2"),
    ]
    assert len(answer["ignoredSettings"]) == 8


def test_versions_and_the_other_sections_are_compared(compare: Compare) -> None:
    def environment(java: str, size: str, *jars: str) -> Event:
        return {
            "JVM Information": {"Java Version": java, "Scala Version": "2.13"},
            "Hadoop Properties": {"fs.s3a.block.size": size},
            "System Properties": {"sun.java.command": f"submit {size}", "user.timezone": java},
            "Classpath Entries": dict.fromkeys(jars, "System Classpath"),
        }

    before = Run("app-a", environment=environment("17", "1M", "/a/log4j-1.2-api-2.0.jar", "/a/aws-3.3.jar", "/x.jar"))
    after = Run("app-b", environment=environment("21", "2M", "/b/log4j-1.2-api-2.0.jar", "aws-3.4.jar", "aws-3.3.jar"))
    after.events[0]["Spark Version"] = "4.2.0"
    answer = compare(before, after)
    assert differences(answer["versions"]) == [
        ("runtime", "Spark", "4.1.2", "4.2.0"),
        ("runtime", "Java", "17", "21"),
        ("classpath", "aws", "3.3", "3.3, 3.4"),
    ]
    assert differences(answer["settings"]) == [
        ("hadoop", "fs.s3a.block.size", "1M", "2M"),
        ("system", "user.timezone", "17", "21"),
    ]


def test_a_hadoop_setting_that_comes_from_spark_is_listed_once(compare: Compare) -> None:
    before = Run("app-a", environment={"Hadoop Properties": {"retries": "20"}})
    after = Run("app-b", settings={"spark.hadoop.retries": "6"}, environment={"Hadoop Properties": {"retries": "6"}})
    assert differences(compare(before, after)["settings"]) == [("spark", "spark.hadoop.retries", None, "6")]


def test_a_setting_that_the_program_makes_is_listed_once_against_the_value_in_force(compare: Compare) -> None:
    before, after = Run("app-a", settings={"partitions": "200", "same": "1"}), Run("app-b", settings={"same": "1"})
    for number in range(3):
        before.sql("count", reading("t"))
        after.sql("count", reading("t"), settings={"partitions": str(8 + number), "same": "1"})
    assert differences(compare(before, after)["settings"]) == [
        ("spark", "partitions", "200", None),
        ("session", "partitions", "200", "8"),
    ]


def test_secrets_stay_masked(compare: Compare) -> None:
    def made(app_id: str, secret: str, url: str) -> Run:
        settings = {"spark.db.password": secret, "spark.db.url": url}
        hadoop = {"Hadoop Properties": {"fs.s3a.access.key": secret, "fs.azure.account.key.a": secret + "="}}
        return Run(app_id, settings=settings, environment=hadoop).sql("q", reading("t"), settings={"my.token": secret})

    answer = compare(made("app-a", "hunter1", "jdbc:db"), made("app-b", "hunter2", "jdbc:db?password=hunter2"))
    assert "hunter" not in json.dumps(answer)
    assert [pick(each, "name before after") for each in answer["settings"]] == [
        ("spark.db.password", REDACTED, REDACTED),
        ("spark.db.url", "jdbc:db", REDACTED),
        ("my.token", REDACTED, REDACTED),
        ("fs.azure.account.key.a", REDACTED, REDACTED),
        ("fs.s3a.access.key", REDACTED, REDACTED),
    ]


def test_secrets_inside_errors_titles_and_addresses_are_masked(compare: Compare) -> None:
    before, after = two_runs(settings={"spark.db.password": "hunter2-long", "spark.db": "pg://ann:hunter3@db/sales"})
    before.action("load password=hunter4", Stage())
    after.action("load with hunter2-long", Stage()).action(f"{'x ' * 246}hunter2-long", Stage())
    after.action("save token=hunter5", Stage("Other", failure="cannot log in with hunter2-long"))
    answer = compare(before, after)
    assert "hunter" not in json.dumps(answer)
    assert answer["after"]["cause"] == f"cannot log in with {REDACTED}"
    assert answer["settings"][0]["after"] == f"pg://ann:{REDACTED}@db/sales"


def test_a_statement_with_a_secret_masks_the_titles_of_its_query_and_stages(compare: Compare) -> None:
    runs = two_runs()
    for made in runs:
        statement = "CREATE TABLE t OPTIONS (password 'hunter2')"
        started = {"id": "op", "sessionId": "s", "statement": statement, "groupId": "group", "startTime": made.time}
        made.add("org.apache.spark.sql.hive.thriftserver.ui.SparkListenerThriftServerOperationStart", started)
        made.sql("uses hunter2", reading("t"), Stage())
        job = next(event for event in made.events if "Stage Infos" in event)
        job["Properties"]["spark.jobGroup.id"] = "group"
    answer = compare(*runs)
    assert "hunter" not in json.dumps(answer)
    assert [answer[kind]["pairs"][0]["after"]["title"] for kind in ("queries", "stages")] == [f"uses {REDACTED}"] * 2


def test_a_new_join_changes_the_plan_and_shifts_the_stages(compare: Compare) -> None:
    small, large = scan("countries", 1), scan("sales", 2)
    sorted_sides = (node("Sort", node("AQEShuffleRead", node("Exchange", side))) for side in (small, large))
    before, after = two_runs()
    before.sql(
        "collect at job.py:86",
        node("HashAggregate", node("Exchange", node("SortMergeJoin", *sorted_sides))),
        Stage("Scan Exchange", 40, scans=[1]),
        Stage("Scan Exchange", 200, scans=[2], shuffle_bytes=7 * MIB),
        Stage("Read Sort Read Sort Join Exchange", 700, spill=4 * MIB),
        Stage("Read Aggregate", 50),
    )
    after.sql(
        "collect at job.py:86",
        node("HashAggregate", node("Exchange", node("BroadcastHashJoin", node("BroadcastExchange", small), large))),
        Stage("Scan BroadcastExchange", 30, scans=[1]),
        Stage("Scan Exchange", 230, scans=[2]),
        Stage("Read Aggregate", 60),
    )
    before.sql(WRITE, reading("sales"), Stage(duration=336))
    after.sql(WRITE, reading("sales"), Stage(duration=492))
    answer = compare(before, after)

    join, write = answer["queries"]["pairs"]
    assert join["plan"]["summary"] == "SortMergeJoin became BroadcastHashJoin"
    assert [pick(each, "name before after") for each in join["plan"]["operators"]] == [
        ("BroadcastHashJoin", 0, 1),
        ("SortMergeJoin", 1, 0),
        ("BroadcastExchange", 0, 1),
        ("Exchange", 3, 1),
        ("Sort", 2, 0),
    ]
    assert changes(join["changes"]) == {
        "duration": (990, 320),
        "taskTime": (990, 320),
        "shuffleWriteBytes": (7 * MIB, 0),
        "diskBytesSpilled": (4 * MIB, 0),
    }
    assert "plan" not in write
    assert pairs(answer["stages"]) == {0: 0, 1: 1, 3: 2, 4: 3}
    assert unmatched(answer["stages"]) == ([2], [])
    assert changes(answer["stages"]["pairs"][0]["changes"]) == {"duration": (336, 492)}
    assert changes(answer["totals"])["diskBytesSpilled"] == (4 * MIB, 0)


@pytest.mark.parametrize(
    ("plan", "summary"),
    [
        (node("Sort", node("Filter", scan("t"))), None),
        (node("WholeStageCodegen (3)", node("Sort", node("AQEShuffleRead", node("Filter", scan("u"))))), None),
        (node("Filter", node("Sort", scan("t"))), "the same operators in another order"),
        (node("Sort", scan("t")), "lost Filter"),
        (node("Sort", node("Window", node("Window", scan("t")))), "lost Filter; gained 2 Window"),
    ],
)
def test_a_change_of_plan_is_put_into_words(compare: Compare, plan: Event, summary: str | None) -> None:
    before, after = two_runs()
    answer = compare(before.sql("q", node("Sort", node("Filter", scan("t")))), after.sql("q", plan))
    assert answer["queries"]["pairs"][0].get("plan", {}).get("summary") == summary
    assert answer["queries"]["changed"] == bool(summary)


def test_queries_of_one_call_site_are_told_apart_by_what_they_read(compare: Compare) -> None:
    before, after = two_runs(first_id=10)
    for table in "orders", "users", "gone", "items":
        before.sql(WRITE, reading(f"{table}/day=2024-06-01"))
    for table in "items", "orders", "users":
        after.sql(WRITE, reading(f"{table}/day=2024-06-02"))
    queries = compare(before, after)["queries"]
    assert (pairs(queries), unmatched(queries)) == ({0: 11, 1: 12, 3: 10}, ([2], []))


def test_the_turns_of_a_loop_are_matched_in_order_though_one_plan_has_changed(compare: Compare) -> None:
    before, after = two_runs()
    for turn in range(3):
        before.sql("count at loop.py:5", reading("t"))
        after.sql("count at loop.py:5", reading("t") if turn else node("Sort", scan("t")))
    assert pairs(compare(before, after)["queries"]) == {0: 0, 1: 1, 2: 2}


def test_an_extra_turn_of_a_loop_does_not_shift_the_turns_after_the_next_query(compare: Compare) -> None:
    before, after = two_runs()
    for made, sites in (before, "load step save step"), (after, "load step step save step"):
        for site in sites.split():
            made.sql(site, reading(site))
    queries = compare(before, after)["queries"]
    assert (pairs(queries), unmatched(queries)) == ({0: 0, 1: 1, 2: 3, 3: 4}, ([], [2]))


def test_moved_and_renamed_code_is_matched_and_other_code_is_not(compare: Compare) -> None:
    before, after = two_runs()
    before.sql("show at job.py:10", reading("a")).sql("show at job.py:20", reading("b"))
    after.sql("show at job.py:20", reading("a")).sql("show at job.py:30", reading("b"))
    before.sql("the old name", node("Sort", scan("c"))).sql("q2", node("Window", scan("d")))
    after.sql("a new name", node("Sort", scan("c"))).sql("q3", node("Expand", scan("e")))
    before.sql(f"runId = {uuid.UUID(int=0xAB)}", reading("f"))
    after.sql(f"runId = {uuid.UUID(int=0xCD)}", reading("f"))
    queries = compare(before, after)["queries"]
    assert (pairs(queries), unmatched(queries)) == ({0: 0, 1: 1, 2: 2, 4: 4}, ([3], [3]))
    assert column(queries["pairs"], "matchedBy") == ["similarCallSite", "similarCallSite", "shape", "callSite"]


def test_stages_that_start_in_either_order_are_told_apart_by_their_scans(compare: Compare) -> None:
    before, after = two_runs()
    plan = node("Union", scan("a", 1), scan("b", 2))
    stages = Stage(scans=[1], duration=100), Stage(scans=[2], duration=9000)
    answer = compare(before.sql("q", plan, *stages), after.sql("q", plan, *reversed(stages)))
    assert (pairs(answer["stages"]), answer["stages"]["changed"]) == ({0: 1, 1: 0}, 0)


def test_stages_are_not_matched_across_queries(compare: Compare) -> None:
    before, after = two_runs()
    stage = Stage(name="run at FutureTask.java:264")
    answer = compare(before.sql("one", node("Sort", scan("a")), stage), after.sql("other", reading("b"), stage))
    assert unmatched(answer["stages"]) == ([0], [0])


def test_a_stage_counts_with_all_its_attempts(compare: Compare) -> None:
    before, after = two_runs(first_id=7)
    before.action("reduce", Stage(duration=1000))
    after.action("reduce", Stage(duration=800, failure="lost"), Stage(duration=1000))
    (pair,) = compare(before, after)["stages"]["pairs"]
    assert pick(pair["after"], "id attemptId status") == (7, 1, "COMPLETE")
    assert changes(pair["changes"]) == {"duration": (1000, 1800), "taskTime": (1000, 1800), "failedTasks": (0, 1)}


def test_changes_come_largest_first_and_noise_does_not_come(compare: Compare) -> None:
    stages = {
        "under 100 ms": (Stage(duration=100), Stage(duration=199)),
        "under a tenth": (Stage(duration=9100), Stage(duration=10_000)),
        "under 64 KiB": (Stage(spill=0), Stage(spill=60_000)),
        "under a thousandth of the run": (Stage(input_bytes=MIB), Stage(input_bytes=2 * MIB)),
        "some input": (Stage(input_bytes=100 * MIB), Stage(input_bytes=200 * MIB)),
        "much input": (Stage(input_bytes=1000 * MIB), Stage(input_bytes=2000 * MIB)),
        "slower": (Stage(duration=100), Stage(duration=200)),
        "much faster": (Stage(duration=5000), Stage(duration=1000)),
        "fails": (Stage(), Stage(failure="broken")),
    }
    before, after = two_runs()
    for site, (was, now) in stages.items():
        before.action(site, was)
        after.action(site, now)
    answer = compare(before, after, "limit=4")
    titles = [pair["after"]["title"] for pair in answer["stages"]["pairs"]]
    assert titles == ["fails", "much faster", "slower", "much input"]
    assert pick(answer["stages"], "matched changed") == (9, 5)
    assert pick(answer["after"], "outcome failedJobIds") == ("failed", [8])


@pytest.mark.parametrize("seed", range(5))
def test_whatever_is_added_dropped_or_reordered_the_rest_is_matched(compare: Compare, seed: int) -> None:
    choose = random.Random(seed)
    tables = ["".join(choose.choices("ghijklmnop", k=12)) for _ in range(40)]
    sites = {table: choose.choice([WRITE, "count at job.py:7", table]) for table in tables}
    operators = {table: node(f"Op{table}", scan(table)) for table in tables}
    orders = choose.sample(tables, 30), choose.sample(tables, 30)
    runs = two_runs(first_id=100)
    for made, order in zip(runs, orders, strict=True):
        for table in order:
            made.sql(sites[table], operators[table], Stage())
    answer = compare(*runs)
    expected = {orders[0].index(table): 100 + orders[1].index(table) for table in set(orders[0]) & set(orders[1])}
    for parts in answer["queries"], answer["stages"]:
        assert expected.items() <= pairs(parts).items()
        only_before, only_after = unmatched(parts)
        assert sorted([*pairs(parts), *only_before]) == list(range(30))
        assert sorted([*pairs(parts).values(), *only_after]) == list(range(100, 130))


def submitted(app_id: str, command: str) -> Run:
    return Run(app_id, environment={"System Properties": {"sun.java.command": f"org.apache.spark.deploy.{command}"}})


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("SparkSubmit --conf a=1 a.py --rows 4", "SparkSubmit --conf a=2 /v2/a.py --rows 4", []),
        ("SparkSubmit a.py --rows 4", "SparkSubmit b.py", [("program", "a.py", "b.py"), ("arguments", "--rows 4", "")]),
        (
            "yarn.ApplicationMaster --class A --arg --pwd --arg hunter1 --arg 4 --properties-file /1",
            "SparkSubmit --class A a.jar --pwd hunter2 5",
            [("arguments", f"--pwd {REDACTED} 4", f"--pwd {REDACTED} 5")],
        ),
        ("SparkSubmit a.py 4", "SparkSubmit --conf my.token=x a.py 5", [("arguments", "4", REDACTED)]),
        ("SparkSubmit a.py 4", "Unknown 5", []),
    ],
)
def test_the_program_and_its_arguments_are_compared(compare: Compare, before: str, after: str, expected: Any) -> None:
    answer = compare(submitted("app-a", before), submitted("app-b", after))
    assert [pick(each, "name before after") for each in answer["command"]] == expected


def test_a_changed_partitioning_is_shown_for_the_query_and_the_stage(compare: Compare) -> None:
    def made(app_id: str, partitioning: str, key: int, partitions: list[int]) -> Run:
        plan = reading("t")
        for each in f"hashpartitioning(k#{key}, j#{key + 1}, 200)", partitioning:
            plan = {**node("Exchange", plan), "simpleString": f"Exchange {each}, REPARTITION_BY_NUM, [plan_id={key}]"}
        made = Run(app_id).sql("save", plan, Stage("Scan"), Stage("Write"))
        for event in made.events:
            for info in [event["Stage Info"]] if "Stage Info" in event else event.get("Stage Infos", []):
                info["Number of Tasks"] = partitions[info["Stage ID"]]
        return made

    before = made("app-a", "RoundRobinPartitioning(2)", 3, [200, 2])
    answer = compare(before, made("app-b", "SinglePartition", 7, [205, 1]), "")
    assert column(answer["queries"]["pairs"], "partitioning") == [
        {"before": "RoundRobinPartitioning(2)", "after": "SinglePartition"}
    ]
    assert column(answer["stages"]["pairs"], "partitioning") == [{"before": "2 partitions", "after": "1 partition"}]
