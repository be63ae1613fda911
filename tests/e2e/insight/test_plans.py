"""What each operator of a plan is said to be and to have done, and the tables that follow from it."""

from __future__ import annotations

import re
import uuid
from datetime import datetime
from html.parser import HTMLParser
from typing import Any

import pytest

from tests.harness.events import SQL, App, Log, Replay, column, node, pick, stage_info
from tests.harness.support import ROOT, SAMPLE_IDS, SAMPLES, Event, Serve, Server, run

FAULTS = ROOT / "tests/fixtures/faults"
ROWS = "number of output rows"
SCAN = (
    "FileScan parquet spark_catalog.shop.sales[id#1L,note#2,dt#3] Batched: true, DataFilters: [isnotnull(id#1L), "
    "(id#1L > 5), (upper(note#2) = A, B)], Format: Parquet, Location: CatalogFileIndex(1 paths)[s3a://b/sales], "
    "PartitionFilters: [(dt#3 = 7)], PushedFilters: [IsNotNull(id), GreaterThan(id,5)], "
    "ReadSchema: struct<id:bigint,note:string>"
)

# An operator's name, its description, and what must be said of it. None means that nothing may be.
TEXTS: list[tuple[str, str, dict[str, Any]]] = [
    (
        "Scan parquet spark_catalog.shop.sales",
        SCAN,
        {
            "kind": "scan",
            "table": "shop.sales",
            "path": "s3a://b/sales",
            "format": "parquet",
            "partitionColumns": ["dt"],
            "partitionFilters": ["(dt = 7)"],
            "pushedFilters": ["IsNotNull(id)", "GreaterThan(id,5)"],
            "unpushedFilters": ["(upper(note) = A, B)"],
        },
    ),
    (
        "Scan csv ",
        "FileScan csv [a#1] Format: CSV, Location: InMemoryFileIndex(1 paths)[s3a://b/very/lo..., "
        "PartitionFilters: [], PushedFilters: [EqualTo(a,1), Gre..., ReadSchema: struct<a:int>",
        {"format": "csv", "path": None, "pushedFilters": None, "partitionFilters": [], "isCut": True},
    ),
    (
        "Scan json ",
        "FileScan json [a#1] Location: InMemoryFileIndex(3 paths)[/d/1, /d/2, ...], PushedFilters: []",
        {"path": "/d/1", "pathCount": 3},
    ),
    (
        "Scan text ",
        "FileScan text [a#1] DataFilters: [(a#1 = x, Location: Index[/fake])], Location: Index[/real]",
        {"path": None},
    ),
    (
        "Scan parquet ",
        "FileScan parquet [a#1] Format: Parquet, Location: PreparedDeltaFileIndex(1 paths)[/t]",
        {"format": "delta", "path": "/t"},
    ),
    (
        "Scan JDBCRelation(public.orders) [numPartitions=1] ",
        "Scan JDBCRelation(public.orders) [numPartitions=1] [a#1] "
        "PushedFilters: [*EqualTo(a,1)], ReadSchema: struct<a:int>",
        {"table": "public.orders", "format": "jdbc", "pushedFilters": ["*EqualTo(a,1)"]},
    ),
    ("Scan JDBCRelation((select 1 from t) q) [numPartitions=1] ", "", {"table": None, "format": "jdbc"}),
    (
        "Scan hive shop.old",
        "Scan hive shop.old [a#1], HiveTableRelation [`shop`.`old`]",
        {"table": "shop.old", "format": "hive"},
    ),
    (
        "BatchScan lake.db.t",
        "BatchScan lake.db.t[a#1] lake.db.t (branch=null) [filters=a IS NOT NULL, a > 3, groupedBy=] "
        "RuntimeFilters: []",
        {"table": "lake.db.t", "format": "iceberg", "pushedFilters": ["a IS NOT NULL", "a > 3"]},
    ),
    ("Scan ExistingRDD Delta Table State #9 - /t/_delta_log", "", {"kind": "source", "table": None}),
    ("Scan com.vendor.Relation@1f ", "", {"kind": "scan", "table": None, "format": None}),
    ("Scan In-memory table sales", "", {"kind": "cacheScan", "table": None}),
    (
        "PhotonScan parquet db.t",
        "PhotonScan parquet db.t[a#1] Location: InMemoryFileIndex(1 paths)[s3://b/t]",
        {"engine": "photon", "table": "db.t", "path": "s3://b/t", "unpushedFilters": None},
    ),
    (
        "GpuScan orc ",
        "GpuFileGpuScan orc [a#1] Location: InMemoryFileIndex[/t]",
        {"engine": "rapids", "format": "orc", "path": "/t"},
    ),
    ("ScanTransformer parquet db.t", "", {"engine": "gluten", "kind": "scan", "table": "db.t"}),
    ("CometScan [native_datafusion] parquet db.t", "", {"engine": "comet", "table": "db.t"}),
    ("CometFilter", "CometFilter [a#1], (a#1 > 3)", {"kind": "filter", "condition": "(a > 3)"}),
    ("Filter", "Filter (brand#4 = Brand #12)", {"condition": "(brand = Brand #12)"}),
    (
        "SortMergeJoin(skew=true)",
        "SortMergeJoin(skew=true) [a#1L, b#2], [c#3L, d#4], LeftOuter, (x#5 < y#6)",
        {
            "joinMethod": "sortMerge",
            "joinType": "LeftOuter",
            "keys": ["a", "b"],
            "rightKeys": ["c", "d"],
            "condition": "(x < y)",
        },
    ),
    (
        "GpuBroadcastHashJoin",
        "GpuBroadcastHashJoin [a#1], [b#2], Inner, GpuBuildLeft, false",
        {"joinMethod": "broadcastHash", "buildSide": "left", "condition": None},
    ),
    (
        "BroadcastNestedLoopJoin",
        "BroadcastNestedLoopJoin BuildRight, Cross",
        {"joinMethod": "nestedLoop", "joinType": "Cross", "keys": None},
    ),
    (
        "Exchange",
        "Exchange hashpartitioning(a#1, pmod(b#2, 3), 200), ENSURE_REQUIREMENTS, [plan_id=7]",
        {"partitioning": "hash", "keys": ["a", "pmod(b, 3)"], "partitions": 200, "requestedBy": "planner"},
    ),
    (
        "Exchange",
        "Exchange RoundRobinPartitioning(2)",
        {"partitioning": "roundRobin", "partitions": 2, "requestedBy": "program"},
    ),
    ("Exchange", "Exchange hashpartitioning(a#1, 200)", {"requestedBy": None}),
    (
        "ColumnarExchange",
        "ColumnarExchange SinglePartition, REPARTITION_BY_NUM",
        {"engine": "gluten", "partitions": 1, "requestedBy": "program"},
    ),
    ("Coalesce", "Coalesce 3", {"kind": "coalesce", "partitions": 3}),
    ("GpuCoalesceBatches", "GpuCoalesceBatches targetsize(5)", {"kind": "conversion", "partitions": None}),
    (
        "BatchEvalPython",
        "BatchEvalPython [clean(a#1, b#2)#3, <lambda>(a#1)#4], [pythonUDF0#5]",
        {"udfs": ["clean", "<lambda>"]},
    ),
    (
        "Execute InsertIntoHadoopFsRelationCommand",
        "Execute InsertIntoHadoopFsRelationCommand s3a://b/out, [dt=1], false, "
        "[dt#3], Parquet, [path=s3a://b/out], Overwrite, `spark_catalog`.`shop`.`out`, [a, dt]",
        {"kind": "write", "path": "s3a://b/out", "table": "shop.out", "format": "parquet", "partitionColumns": ["dt"]},
    ),
    (
        "Execute InsertIntoHadoopFsRelationCommand",
        "Execute InsertIntoHadoopFsRelationCommand /a, b, c/d, false, CSV",
        {"path": None},
    ),
    (
        "AppendData",
        "AppendData a.Strategy$$Lambda@1, IcebergWrite(table=lake.db.t, format=PARQUET)",
        {"table": "lake.db.t", "format": "iceberg"},
    ),
    ("VendorMagic", "VendorMagic [[(( Location: x[/y]", {"kind": "other", "engine": "spark", "path": None}),
]


def operator(name: str, text: str = "", *children: Event, **metrics: tuple[int, str]) -> Event:
    return {**node(name, *children, **metrics), "simpleString": text or name}


def nodes_of(replay: Replay, log: Log) -> list[Any]:
    nodes: list[Any] = replay(log)("sql/0/detail")["nodes"]
    return nodes


def test_an_operators_text_gives_its_facts_and_never_a_wrong_one(replay: Replay) -> None:
    log = Log()
    log.query(0, node("Union", *(operator(name, text) for name, text, _ in TEXTS)))
    for shown, (name, _, expected) in zip(nodes_of(replay, log)[1:], TEXTS, strict=True):
        assert {key: shown.get(key) for key in expected} == expected, name


def test_a_text_cut_anywhere_gives_less_and_nothing_else(replay: Replay) -> None:
    log = Log()
    cuts = [SCAN[:length] + "..." for length in range(len(SCAN))]
    log.query(0, node("Union", *(operator("Scan parquet spark_catalog.shop.sales", text) for text in [SCAN, *cuts])))
    whole, *parts = nodes_of(replay, log)[1:]
    for part in parts:
        for key in "path", "pushedFilters", "unpushedFilters", "partitionFilters", "partitionColumns":
            assert part.get(key) in (None, whole[key]), part["description"]


def test_the_metadata_has_what_the_description_cuts(replay: Replay) -> None:
    path = "s3a://bucket/" + "deep/" * 30 + "table"
    location = f"InMemoryFileIndex(1 paths)[{path}]"
    log = Log()
    scan = operator("Scan orc ", f"FileScan orc [] Location: {location[:97]}..., PushedFilters: []")
    log.query(0, {**scan, "metadata": {"Location": location}})
    assert nodes_of(replay, log)[0]["path"] == path


def one_task(plan: Event, millis: int, updates: dict[int, int]) -> Log:
    log = Log()
    log.query(0, plan)
    stage = log.begin(1, sql=0)
    task = log.start_task(stage, 0)
    log.now += millis
    log.end_task(task, run_time=millis, updates=updates)
    log.finish(stage)
    log.end_query(0)
    return log


def test_photons_own_time_is_its_exclusive_time(replay: Replay) -> None:
    spill = "num bytes spilled to disk due to memory pressure"
    scan = node("PhotonScan parquet ", **{"cumulative time": (1, "nsTiming")})
    timers = {"cumulative time": (2, "nsTiming"), "exclusive time": (3, "nsTiming"), spill: (4, "size")}
    plan = node("PhotonResultStage", node("PhotonProject", scan, **timers))
    log = one_task(plan, 10_000, {1: 9_000_000_000, 2: 9_385_000_000, 3: 385_000_000, 4: 77})
    shown = [pick(each, "ownTime isMeasured spilledBytes") for each in nodes_of(replay, log)]
    assert shown == [(615, False, None), (385, True, 77), (9000, True, None)]


def test_a_timer_that_includes_its_input_is_shared_with_it(replay: Replay) -> None:
    scan = node("Scan parquet ", **{"scan time": (1, "timing"), ROWS: (2, "sum")})
    python = node("BatchEvalPython", scan, **{"time to run Python workers": (3, "timing")})
    log = one_task(node("Project", python), 1000, {1: 100, 2: 50, 3: 900})
    assert [pick(each, "ownTime isMeasured rowsOut") for each in nodes_of(replay, log)] == [
        (100, False, 50),
        (800, True, 50),
        (100, True, 50),
    ]


def test_a_maximum_is_not_summed(replay: Replay) -> None:
    log = Log()
    log.query(0, node("PhotonShuffleExchangeSink", **{"number of partitions": (1, "maximum")}))
    stage = log.begin(3, sql=0)
    for index in range(3):
        log.task(stage, index, updates={1: 1})
    log.end_query(0)
    assert nodes_of(replay, log)[0]["metrics"][0]["total"] == 1


@pytest.mark.parametrize(
    ("first", "again", "is_estimated"), [(4, 2, False), (6, 2, False), (4, 6, False), (4, 3, True)]
)
def test_a_retried_stage_counts_each_partition_once(replay: Replay, first: int, again: int, is_estimated: bool) -> None:
    log = Log()
    log.query(0, node("Range", **{ROWS: (1, "sum")}))
    stage = log.begin(6, sql=0)
    for index in range(first):
        log.task(stage, index, updates={1: 10_000})
    log.complete(stage, "a fetch failed")
    retry = log.submit(stage_info(0, again, attempt=1))
    for index in range(again):
        log.task(retry, index, updates={1: 10_000})
    log.finish(retry)
    log.end_query(0)
    app = replay(log)
    assert pick(app("sql/0/detail")["nodes"][0], "rowsOut areRowsEstimated") == (60_000, is_estimated)
    assert app("sql/0")["nodes"][0]["metrics"][0]["value"] == f"{again}0,000"  # Spark counts the last attempt.


def test_the_first_plan_is_kept_beside_the_last(replay: Replay) -> None:
    shuffle = operator("Exchange", "Exchange hashpartitioning(a#1, 200), ENSURE_REQUIREMENTS", node("Range"))
    reader = operator("AQEShuffleRead", "AQEShuffleRead coalesced", shuffle, **{"number of partitions": (1, "sum")})
    log = Log()
    log.query(0, node("SortMergeJoin", shuffle))
    for name in "ShuffledHashJoin", "BroadcastHashJoin":
        log.add(
            f"{SQL}SQLAdaptiveExecutionUpdate",
            {"executionId": 0, "physicalPlanDescription": "", "sparkPlanInfo": node(name, reader)},
        )
    log.add(f"{SQL}DriverAccumUpdates", {"executionId": 0, "accumUpdates": [[1, 3]]})
    log.end_query(0)
    log.query(1)
    app = replay(log)
    first = app("sql/0/detail")["firstPlan"]
    assert column(first["nodes"], "nodeName") == ["SortMergeJoin", "Exchange", "Range"]
    assert first["changes"] == [
        "Operators: SortMergeJoin became BroadcastHashJoin.",
        "It merged the 200 partitions of node 2 into 3.",
    ]
    assert "firstPlan" not in app("sql/1/detail")


@pytest.mark.heavy
def test_operators_add_up_to_their_stages_on_real_logs(serve: Serve) -> None:
    server = serve(FAULTS, SAMPLES)
    names = [*SAMPLE_IDS, *(path.stem for path in FAULTS.glob("*.zstd"))]
    server.wait_until_listed(*names)
    checked = 0
    for app in (App(server, name) for name in names):
        stages = app("stages/summaries?length=1000")["items"]
        for query in app("sql/summaries?length=20")["items"]:
            nodes = app(f"sql/{query['id']}/detail")["nodes"]
            placed = {stage for each in nodes for stage in each["stageIds"]}
            whole = sum(stage["taskTime"] for stage in stages if stage["stageId"] in placed)
            assert sum(column(nodes, "ownTime")) == pytest.approx(whole, rel=0.01), (app.path, query["id"])
            assert all(0 <= each["measuredTime"] <= each["ownTime"] for each in nodes)
            checked += whole > 0
        profile = app("diagnosis")["profile"]
        assert profile["operatorTime"] <= profile["taskTime"] == sum(column(stages, "taskTime"))
    assert checked > 100


def table_log() -> Log:
    log = Log()
    target = "Execute InsertIntoHadoopFsRelationCommand hdfs://nn:8020/out, false, CSV"
    scan = operator(
        "Scan parquet spark_catalog.shop.sales", SCAN, **{ROWS: (1, "sum"), "size of files read": (2, "size")}
    )
    for number, error in enumerate(["", "it broke"]):
        log.query(number, operator("Execute InsertIntoHadoopFsRelationCommand", target, scan, **{ROWS: (3, "sum")}))
        log.add(f"{SQL}DriverAccumUpdates", {"executionId": number, "accumUpdates": [[1, 50], [2, 999], [3, 7]]})
        log.end_query(number, error)
    return log


def test_a_runs_tables_are_summed_and_a_failed_write_is_none(replay: Replay) -> None:
    app = replay(table_log())
    assert [pick(use, "name access rows bytes sqlExecutionIds") for use in app("tables")] == [
        ("hdfs://nn:8020/out", "write", 7, None, [0]),
        ("shop.sales", "read", 100, 1998, [0, 1]),
    ]
    assert app("diagnosis")["tables"] == app("tables")


def test_lineage_follows_openlineages_naming(replay: Replay) -> None:
    events = replay(table_log())("lineage?namespace=prod")
    assert column(events, "eventType") == ["START", "COMPLETE", "START", "FAIL"]
    ids = [uuid.UUID(event["run"]["runId"]) for event in events]
    assert ids[0] == ids[1] != ids[2] == ids[3]
    done = events[1]
    assert datetime.fromisoformat(done["eventTime"]).timestamp() == 1_700_000_000
    assert done["job"] == {"namespace": "prod", "name": "made.write.hdfs://nn:8020/out"}
    assert [pick(each, "namespace name") for each in done["inputs"] + done["outputs"]] == [
        ("s3://b", "sales"),
        ("hdfs://nn:8020", "/out"),
    ]
    assert pick(done["inputs"][0]["inputFacets"]["inputStatistics"], "rowCount size") == (50, 999)


class Tags(HTMLParser):
    def __init__(self, page: str) -> None:
        super().__init__()
        self.names: set[str] = set()
        self.text = ""
        self.feed(page)

    def handle_starttag(self, tag: str, attrs: Any) -> None:
        self.names |= {tag, *(name for name, _ in attrs)}

    def handle_data(self, data: str) -> None:
        self.text += data


def test_a_report_keeps_a_logs_text_as_text(replay: Replay) -> None:
    markup = '<script src="x">\'&amp;'
    app = replay(one_task(operator(markup, f"{markup} password=hunter2hunter2"), 5, {}))
    page = Tags(app.server.get_ok("applications/app-made/report").text)
    assert not page.names & {"script", "src", "href"}
    assert markup in page.text
    assert "hunter2" not in page.text


def test_the_report_command_prints_the_routes_page(samples: Server) -> None:
    done = run("report", SAMPLES / "eventlog_v2_app-etl")
    assert done.stdout == samples.get_ok("applications/app-etl/report").text
    assert re.search(r"Costliest stages.*Longest queries.*SortMergeJoin", Tags(done.stdout).text, re.DOTALL)
