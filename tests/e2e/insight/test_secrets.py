"""No secret shows anywhere. tests/unit/test_masking.c has the forms; this has the places."""

from __future__ import annotations

import contextlib
import io
import itertools
import json
import random
import re
import zipfile
from urllib.parse import quote, urlencode

import pytest
import yaml

from tests.harness.events import REDACTED, SCHEDULER, SQL, Log, node, pick, sample_events, stage_info
from tests.harness.failing import CONNECT, STREAM, Failing, chain, fetch_failed, lost, thrown
from tests.harness.support import ROOT, SAMPLES, run, wait_until, write_log

THRIFT = "org.apache.spark.sql.hive.thriftserver.ui.SparkListenerThriftServer"
FORMS = (
    "password={}",
    "OPENAI_API_KEY={}",
    "'--pwd', '{}'",
    '{{"client_secret": "a\\"{}"}}',
    "jdbc:postgresql://etl:{}@db/sales",
    "jdbc:oracle:thin:etl/{}@db:1521:sales",
    "https://host/file?sig={}&sp=r",
    "Bearer {}",
    "(fs.azure.account.key.a.example,Some({}))",
)
# What a text of these fields says decides how its event is read, so most runs leave them alone.
DECISIVE = {"Reason", "Result", "metricType", "Metadata", "Block ID", "timestamp", "Scope"}


def events_of_every_kind():
    log = Failing({"spark.app.name": "made", "spark.jars": "a.jar"})
    sections = ("JVM Information", "Spark Properties", "Hadoop Properties", "System Properties", "Metrics Properties")
    settings = {"Java Home": "java", "spark.executor.memory": "one"}
    log.add("EnvironmentUpdate", dict.fromkeys((*sections, "Classpath Entries"), settings))
    wish = {"gpu": {"Resource Name": "gpu", "Amount": 1, "Discovery Script": "find.sh", "Vendor": "any"}}
    wishes = {"Executor Resource Requests": wish, "Task Resource Requests": wish}
    log.events.append({"Event": "DBCEventLoggingListenerMetadata", "Spark Version": "3.4.1"})
    log.add("ResourceProfileAdded", {"Resource Profile Id": 0, **wishes})
    info = {"Host": "far", "Attributes": {"a": "b"}, "Resources": {"gpu": {"name": "gpu", "addresses": ["first"]}}}
    log.add("ExecutorAdded", {"Timestamp": log.time, "Executor ID": "x", "Executor Info": info})
    process = {"hostPort": "far:1", "cores": 1, "logUrlInfo": {"stdout": "far/out"}}
    log.add(f"{SCHEDULER}MiscellaneousProcessAdded", {"time": log.time, "processId": "am", "info": process})

    client = {"sessionId": "s", "userId": "bob", "userName": "bob", "ip": "here", "eventTime": log.time}
    step = {**client, "id": "o", "jobTag": "tag", "operationId": "o", "groupId": "g", "sparkSessionTags": ["t"]}
    step |= {"statement": "select", "statementText": "select", "executionPlan": "plan"}
    step |= {"errorMsg": "a.B: no", "errorMessage": "a.B: no"}
    for name in ["SessionStarted", "OperationStarted", "OperationAnalyzed", "OperationReadyForExecution"]:
        log.add(CONNECT + name, step)
    for name in ["SessionCreated", "OperationStart", "OperationParsed"]:
        log.add(THRIFT + name, step)

    plan = node("WholeStageCodegen (1)", node("Scan parquet", node("Range"), rows=(1, "sum")))
    log.query(0, plan, details="call", modifiedConfigs={"spark.x": "y"}, jobTags=["tag"], jobGroupId="g")
    log.add(
        f"{SQL}SQLAdaptiveExecutionUpdate", {"executionId": 0, "physicalPlanDescription": "new", "sparkPlanInfo": plan}
    )
    metric = {"name": "late", "accumulatorId": 2, "metricType": "sum"}
    log.add(f"{SQL}SQLAdaptiveSQLMetricUpdates", {"executionId": 0, "sqlPlanMetrics": [metric]})
    log.add(f"{SQL}DriverAccumUpdates", {"executionId": 0, "accumUpdates": [[1, 5]]})
    level = {"Use Memory": True, "Replication": 1}
    rdd = {
        "RDD ID": 0,
        "Name": "cached",
        "Scope": '{"id":"1","name":"map"}',
        "Callsite": "here",
        "Storage Level": level,
    }
    counter = [{"ID": 9, "Name": "counter", "Update": "one", "Value": "two"}]
    stage = {**stage_info(0, 9), "RDD Info": [rdd], "Details": "stack", "Accumulables": counter}
    marks = {"spark.job.description": "about", "spark.jobGroup.id": "g", "spark.job.tags": "tag"}
    log.job(0, stage, sql=0, properties=marks)
    stage = log.submit(stage)
    log.events[-1]["Properties"] = {**marks, "spark.scheduler.pool": "pool"}
    frame = {"Declaring Class": "a.B", "Method Name": "run", "File Name": "B.scala", "Line Number": 1}
    old = {"Reason": "ExceptionFailure", "Class Name": "a.B", "Description": "old", "Stack Trace": [frame]}
    killed = {"Reason": "TaskKilled", "Kill Reason": "why"}
    for reason in (None, old, killed, lost("2", "gone"), fetch_failed("3"), thrown(chain("a.B: outer", "a.C: inner"))):
        log.attempt(stage, 0, reason)
        log.events[-1]["Task Info"] |= {"Host": "host-1", "Locality": "ANY", "Accumulables": counter}
    manager = {"Executor ID": "1", "Host": "host-1", "Port": 7}
    for block in (1, 0):
        info = {"Block Manager ID": manager, "Block ID": f"rdd_{block}_0", "Storage Level": level, "Memory Size": 1}
        log.add("BlockUpdated", {"Block Updated Info": info})
    log.add("UnpersistRDD", {"RDD ID": 1})
    log.add("ExecutorMetricsUpdate", {"Executor ID": "1"})
    log.add("StageExecutorMetrics", {"Executor ID": "1", "Stage ID": 0})
    for name in ["ExecutorExcludedForStage", "ExecutorExcluded", "NodeExcluded", "ExecutorUnexcluded"]:
        log.add(SCHEDULER + name, {"time": log.time, "executorId": "2", "hostId": "host-2", "stageId": 0})
    log.lose("2", "gone")

    stream = {"id": "q", "runId": "r", "name": "stream", "timestamp": "2023-11-14T22:13:30.000Z", "jobTags": ["t"]}
    end = {"description": "end", "startOffset": "a", "endOffset": "b", "latestOffset": "c", "metrics": {"m": "v"}}
    row = {"values": ["seen"], "schema": {"fields": [{"name": "column"}]}}
    progress = {**stream, "batchId": 0, "durationMs": {"addBatch": 1}, "eventTime": {"max": "late"}, "sink": end}
    progress |= {"sources": [end], "observedMetrics": {"o": row}}
    progress |= {"stateOperators": [{"operatorName": "dedupe", "customMetrics": {"m": 1}}]}
    log.add(f"{STREAM}QueryStartedEvent", stream)
    log.add(f"{STREAM}QueryProgressEvent", {"progress": progress})
    log.add(f"{STREAM}QueryIdleEvent", stream)
    log.add(f"{STREAM}QueryTerminatedEvent", {**stream, "exception": "a.B: no", "errorClassOnException": "NO"})

    log.finish(stage, "Job aborted: a.B: outer")
    log.end_query(0, "a.B: outer")
    for name in ["OperationFailed", "OperationCanceled", "OperationFinished", "OperationClosed", "SessionClosed"]:
        log.add(CONNECT + name, step)
    for name in ("Error", "Canceled", "Timeout", "Finish", "Closed"):
        log.add(f"{THRIFT}Operation{name}", step)
    log.add(f"{THRIFT}SessionClosed", step)
    log.end()
    return log.events


def test_the_made_log_has_every_kind_of_event():
    source = (ROOT / "replay/event/event.h").read_text()
    prefixes = dict(re.findall(r'#define (AG_\w+) "(.+)"', source))
    known = {prefixes.get(prefix, "") + name for prefix, name in re.findall(r'X\(\w+, \w+, (\w*) ?"(\w+)"\)', source)}
    assert len(known) > 40
    assert known - {event["Event"] for event in events_of_every_kind()} == set()


class Planter:
    """Adds a canary to every text and to every key of a map. Equal texts stay equal, so that ids still match."""

    MAPS = (
        r".* (Properties|Information|Entries|Urls)|Attributes|modifiedConfigs|logUrlInfo|metrics|\w+Metrics|eventTime"
    )

    def __init__(self, seed):
        self.random, self.planted, self.bare = random.Random(seed), {}, []
        self.spared = {"Event", "App ID", "spark.sql.execution.id"} | (DECISIVE if seed else set())

    def text(self, text, field):
        if text not in self.planted:
            canary = f"CANARY{len(self.planted)}x{self.random.randrange(10**6)}"
            # The listing shows a run's user before any replay, so it goes by form alone there.
            is_bare = field != "User" and self.random.random() < 0.4
            self.bare += [canary] * is_bare
            self.planted[text] = f"{text} {canary if is_bare else self.random.choice(FORMS).format(canary)}"
        return self.planted[text]

    def plant(self, value, field=""):
        if isinstance(value, dict):
            planted = {key: self.plant(item, key) for key, item in value.items()}
            if re.fullmatch(self.MAPS, field):
                planted |= {self.text(key, field): item for key, item in planted.items()}
            return planted
        if isinstance(value, list | tuple):
            return [self.plant(item, field) for item in value]
        return self.text(value, field) if isinstance(value, str) and field not in self.spared else value

    def log(self, events):
        """The bare canaries are named only at the end, long after they were first seen."""
        planted, names = self.plant(events), Log()
        names.query(1, description="; ".join(f"SET my.api.key={canary}" for canary in self.bare[::2]))
        names.query(2, modifiedConfigs={f"db{at}.password": canary for at, canary in enumerate(self.bare[1::2])})
        return [*planted[:-1], *names.events[2:], planted[-1]]


def targets(server, planter):
    """Every route in the server's own table that is asked with GET, in every format, with each of its lists."""
    document = yaml.load(server.get("openapi.yaml").text, yaml.CSafeLoader)
    ids = {"appId": "app-made", "after": "app-made", "before": "app-clean"}
    for name, plain in {"sessionId": "s", "operationId": "o", "runId": "r", "jobTag": "tag", "executorId": "1"}.items():
        ids[name] = planter.planted[plain]
    wanted = {"details": "true", "withSummaries": "true", "numTasks": "99", "length": "99", "unchanged": "true"}
    for template, item in document["paths"].items():
        if "get" not in item or "{attemptId}" in template or template.endswith("/logs"):
            continue
        rows = [
            document["components"]["parameters"][row["$ref"].split("/")[-1]] if "$ref" in row else row
            for row in item["get"].get("parameters", [])
        ]
        rows = {row["name"]: row for row in rows if row["in"] == "query"}
        query = {name: row["schema"].get("enum", ["a"])[0] for name, row in rows.items() if row.get("required")}
        query |= {name: "0" for name in query if rows[name]["schema"]["type"] == "integer"}
        query |= {name: wanted[name] for name in rows if name in wanted}
        query |= {name: ids[name] for name in rows if name in {"after", "before", "jobTag"}}
        path = re.sub(r"\{(\w+)\}", lambda found: quote(ids.get(found[1], "0"), safe=""), template)
        choices = [
            [{}, *({name: one} for one in rows.get(name, {}).get("schema", {}).get("enum", []))]
            for name in ("format", "list")
        ]
        for form, part in itertools.product(*choices):
            yield f"/api/v1{path}?{urlencode(query | form | part)}"


@pytest.mark.parametrize("seed", range(4))
def test_a_canary_in_every_text_shows_on_no_route_and_in_no_command(serve, logs, seed):
    planter, clean = Planter(seed), events_of_every_kind()
    path = write_log(logs / "app-made", planter.log(events_of_every_kind()))
    clean[1]["App ID"] = "app-clean"
    write_log(logs / "app-clean", clean)
    server = serve(logs).wait_until_ready()
    assert server.json("applications/app-made/jobs")
    wait_until(lambda: server.json("search?text=app-made")["runs"][0]["outcomeSource"] == "index")

    leaks, masked = [], 0
    with contextlib.closing(server.connect()) as connection:
        for target in targets(server, planter):
            connection.request("GET", target)
            reply = connection.getresponse()
            body = reply.read()
            assert reply.status < 500 or "threads" in target, (target, body)
            masked += reply.status == 200 and REDACTED.encode() in body
            # A refusal may repeat an id of the request.
            if b"CANARY" in body and not (reply.status == 404 and "CANARY" in target):
                leaks.append((target, re.search(rb"(?s).{0,80}CANARY.{0,20}", body)[0]))
    assert leaks == [] and masked > 100

    for route in ("search", "applications/app-made/search", "applications/app-made/stages/0/0/tasks"):
        found = server.json(f"{route}?text=CANARY")
        assert not (found.get("runs") or found.get("items") or found.get("matches"))
    for words in (("diagnose", path), ("compare", logs / "app-clean", path), ("export", path, "tasks")):
        done = run(*words)
        assert REDACTED in done.stdout and "CANARY" not in done.stdout + done.stderr, words
    assert "CANARY" not in server.log() + server.get("/metrics").text + server.get("/healthz").text


def test_the_download_is_the_log_itself(replay):
    log = Failing({"spark.db.password": "CANARY1"})
    log.end()
    app = replay(log)
    archive = zipfile.ZipFile(io.BytesIO(app.server.wait_until_ready().get("applications/app-made/logs").body))
    assert b"CANARY1" in archive.read("app-made")


def test_the_sample_shows_no_secret_on_sparks_routes(samples):
    assert "fake-" in json.dumps(sample_events("app-connect.lzf"))
    for route in ("sql?length=1000", "jobs", "stages", "connect/operations"):
        text = samples.get(f"applications/app-connect/{route}").text
        assert "fake-" not in text
    assert "fake-" not in run("get", SAMPLES / "app-connect.lzf", "sql?length=1000").stdout


def test_a_column_that_sounds_like_a_secret_hides_nothing(replay):
    log = Failing()
    sql, error = "select prompt_tokens, password from usage", "[NOT_FOUND] no column `prompt_tokens`"
    log.operation("op", "Started", statementText=f'sql {{\n query: "{sql}"\n}}')
    log.operation("op", "Failed", errorMessage=error)
    assert pick(replay(log)("connect/operations/op"), "sqlText detail") == (sql, error)


def test_the_listing_shows_no_message_before_it_knows_the_logs_secrets(serve, logs):
    log = Failing({"spark.db.password": "CANARY1x"})
    log.events[1]["App Name"] = "load CANARY1x"
    log.query(0, description="SET a.password=CANARY2x")
    log.bad_job(0, "java.sql.SQLException: refused CANARY2x")
    log.end()
    write_log(logs / "app-made", log.events)
    server = serve(logs).wait_until_ready()
    (before,) = server.json("search")["runs"]
    assert before["name"] == f"load {REDACTED}"
    assert "java.sql.SQLException" in before["cause"] and "CANARY" not in before["cause"]
    server.json("applications/app-made/jobs")
    wait_until(lambda: server.json("search")["runs"][0]["cause"].endswith(f"refused {REDACTED}"))


def test_a_new_pattern_counts_for_a_store_that_is_there(serve, logs):
    log = Failing({"spark.door.pin": "a1b2c3d4"})
    log.bad_job(0, "a.B: a1b2c3d4 is wrong for 555-0100")
    log.end()
    write_log(logs / "app-made", log.events)

    def cause(*words):
        server = serve(logs, *words)
        shown = server.json("applications/app-made/diagnosis")["rootCause"]["message"]
        wait_until(lambda: server.json("search")["runs"][0]["cause"].endswith(shown))
        server.stop()
        return shown

    assert cause() == "a.B: a1b2c3d4 is wrong for 555-0100"
    assert cause("--redact", "pin", "--redact-text", r"\d{3}-\d{4}") == f"a.B: {REDACTED} is wrong for {REDACTED}"


def test_the_servers_log_and_its_refusals_are_masked(serve, logs):
    (logs / "app-x;password=CANARY1").write_text('{"Event":"SparkListenerLogStart"}\n')
    server = serve(logs, "--access-log", "-").wait_until_ready()
    shown = server.get("unreadable").text + server.get("applications/token=CANARY2/jobs").text
    server.get("search?text=password%3DCANARY3")
    server.stop()
    assert shown.count(REDACTED) == 2 and server.log().count(REDACTED) >= 3
    assert "CANARY" not in shown + server.log()
