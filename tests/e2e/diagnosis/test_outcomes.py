"""What an outcome rests on, and that every route gives the same one."""

import json
import shutil

import pytest

from tests.harness.acting import admin_of
from tests.harness.events import node, pick, stage_info
from tests.harness.failing import BAD_ROW, Failing, chain, diagnosis_of, grow_old, shut_down, told
from tests.harness.launcher import ROOT, wait_until
from tests.harness.programs import Run, Stage
from tests.harness.runs import HOUR, found, put_run
from tests.harness.support import run, write_log

STANDING = "outcome verdict confidence basis reason cause provisional"
DATABRICKS = {"spark.databricks.clusterUsageTags.clusterId": "c", "spark.databricks.clusterSource": "JOB"}
NO_TABLE = "[TABLE_OR_VIEW_NOT_FOUND] The table or view `t` cannot be found. SQLSTATE: 42P01"


def write_to(path):
    name = "Execute InsertIntoHadoopFsRelationCommand"
    return node("AdaptiveSparkPlan", {**node(name), "simpleString": f"{name} file:/{path}, false, Parquet"})


class Program(Failing):
    def __init__(self, settings=None):
        super().__init__(settings)
        self.count = 0

    def step(self, plan, rows=None, fails=False):
        """Runs a query. Without rows it has no job."""
        number, self.count = self.count, self.count + 1
        self.now += 1000
        self.query(number, plan)
        error = NO_TABLE if fails else ""
        if rows is not None and fails:
            error = self.bad_job(number, chain(BAD_ROW), sql=number)
        elif rows is not None:
            self.good_job(number, sql=number)
            side = ("Output", "Written") if plan["children"] else ("Input", "Read")
            self.events[-3]["Task Metrics"][f"{side[0]} Metrics"] = {f"Records {side[1]}": rows, f"Bytes {side[1]}": 9}
        self.now += 10
        self.end_query(number, error)


MAIN, AUDIT, COUNT, DROP = write_to("main"), write_to("audit"), node("HashAggregate"), node("DropTable")
FAILS = True


@pytest.mark.parametrize(
    ("steps", "verdict", "confidence", "basis"),
    [
        ([], "succeeded", "unsure", "noWork"),
        ([(MAIN, 5000)], "succeeded", "likely", "noFailureLogged"),
        ([(MAIN, 0, FAILS)], "failed", "likely", "lastWorkFailed"),
        ([(MAIN, 0, FAILS), (AUDIT, 1)], "failed", "likely", "writeNotRepeated"),
        ([(MAIN, 0, FAILS), (DROP,), (AUDIT, 1)], "failed", "likely", "writeNotRepeated"),
        ([(MAIN, 0, FAILS), (AUDIT, 0, FAILS)], "failed", "likely", "writeNotRepeated"),
        ([(MAIN, 0, FAILS), (AUDIT, 500)], "failed", "unsure", "littleFollowedFailure"),
        ([(MAIN, 0, FAILS), (AUDIT, 5000)], "survived", "likely", "wentOnAfterFailure"),
        ([(MAIN, 0, FAILS), (MAIN, 1)], "survived", "likely", "wentOnAfterFailure"),
        ([(MAIN, 0, FAILS), (DROP,)], "failed", "likely", "lastWorkFailed"),
        ([(MAIN, 0, FAILS), (DROP, None, FAILS)], "failed", "likely", "lastWorkFailed"),
        ([(COUNT, 0, FAILS), (AUDIT, 1)], "failed", "unsure", "littleFollowedFailure"),
        ([(COUNT, None, FAILS), (MAIN, 1)], "survived", "likely", "wentOnAfterFailure"),
        ([(MAIN, 5000), (DROP, None, FAILS)], "survived", "likely", "cleanupFailed"),
        ([(DROP, None, FAILS)], "failed", "likely", "lastWorkFailed"),
        ([(MAIN, 5000), (COUNT, 0, FAILS)], "failed", "unsure", "failedAfterOutput"),
        ([(AUDIT, 1), (MAIN, 0, FAILS)], "failed", "likely", "lastWorkFailed"),
    ],
)
def test_the_work_around_a_failure_decides(diagnose, steps, verdict, confidence, basis):
    log = Program()
    for step in steps:
        log.step(*step)
    log.end(0)
    diagnosis = diagnose(log)
    assert pick(diagnosis, "verdict confidence basis") == (verdict, confidence, basis)
    if steps[:1] == [(MAIN, 0, FAILS)] and verdict == "failed":
        assert diagnosis["rootCause"]["place"]["sqlExecutionId"] == 0


def test_success_is_never_said_flatly(diagnose):
    log = Program()
    log.step(MAIN, 5000)
    log.end(0)
    summary = diagnose(log)["summary"]
    assert summary.startswith("The application most likely succeeded.")
    assert "crash in the driver's own code" in summary


@pytest.mark.parametrize(
    ("command", "wait", "verdict", "basis"),
    [
        ("--class com.example.Job job.jar", 10, "failed", "lastWorkFailed"),
        ("--class com.example.Job job.jar", HOUR, "failed", "failedLongBeforeEnd"),
        ("--class org.apache.spark.repl.Main spark-shell", HOUR, "survived", "outlivesErrors"),
        ("--class org.apache.spark.repl.Main spark-shell -i job.scala", 10, "failed", "lastWorkFailed"),
        ("--class org.apache.kyuubi.engine.spark.SparkSQLEngine", 10, "survived", "outlivesErrors"),
        ("--class org.apache.spark.sql.hive.thriftserver.SparkSQLCLIDriver", HOUR, "survived", "outlivesErrors"),
        (
            "--class org.apache.spark.sql.hive.thriftserver.SparkSQLCLIDriver -f q",
            HOUR,
            "failed",
            "failedLongBeforeEnd",
        ),
    ],
)
def test_shells_and_servers_outlive_errors(diagnose, command, wait, verdict, basis):
    log = Failing()
    log.events[2]["System Properties"] = {"sun.java.command": f"org.apache.spark.deploy.SparkSubmit {command}"}
    log.bad_job(0, chain(BAD_ROW))
    log.now += wait
    log.end(0)
    assert pick(diagnose(log), "verdict basis") == (verdict, basis)


def test_a_killed_driver_names_the_job_that_had_only_begun(diagnose):
    log = Failing()
    log.good_job(0)
    log.job(1, {**stage_info(1), "Stage Name": "collect at report.py:7"})
    diagnosis = diagnose(log)
    assert pick(diagnosis, "outcome basis") == ("abandoned", "noEndEvent")
    assert told(diagnosis).startswith('Job 1 was running at the end. Job 1 is "collect at report.py:7".')


def test_a_killed_driver_names_the_query_that_had_no_job_yet(diagnose):
    log = Failing()
    log.query(0, description="save at report.py:9")
    assert told(diagnose(log)).startswith('SQL execution 0, "save at report.py:9", was running at the end.')


def test_a_databricks_log_is_judged_without_an_end_event(diagnose):
    log = Program(DATABRICKS)
    log.step(MAIN, 5000)
    assert pick(diagnose(log), "outcome rootCause") == ("succeeded", None)
    log.step(MAIN, 0, FAILS)
    assert diagnose(log)["outcome"] == "failed"
    log.begin(1, number=2)
    assert diagnose(log)["outcome"] == "abandoned"


def summarised(server, count):
    wait_until(lambda: pick(server.json("search?limit=0"), "total unjudged") == (count, 0), "the summaries")
    return found(server)


def test_every_route_gives_the_same_account(serve, logs):
    def put(name, log):
        log.events[1] |= {"App ID": name, "App Name": name}
        grow_old(write_log(logs / name, log.events))

    interrupted, unneeded, audited, killed = Failing(), Failing(), Program(), Failing()
    interrupted.begin(1)
    interrupted.end()
    unneeded.query(0)
    spare = unneeded.begin(1, 0)
    unneeded.good_job(1, 0)
    unneeded.end_query(0)
    unneeded.end()
    unneeded.finish(spare, shut_down(0))
    audited.step(MAIN, 0, FAILS)
    audited.step(AUDIT, 1)
    audited.end(0)
    killed.begin(1)
    for name, log in {"interrupted": interrupted, "unneeded": unneeded, "audited": audited, "killed": killed}.items():
        put(name, log)
    server = serve(logs, "--prewarm")
    runs = summarised(server, 4)
    outcomes = {"interrupted": "failed", "unneeded": "succeeded", "audited": "failed", "killed": "abandoned"}
    assert {name: each["outcome"] for name, each in runs.items()} == outcomes
    assert runs["audited"]["cause"] == BAD_ROW
    fed = {item["id"]: item["run"] for item in server.json("feed")["items"]}
    for name, listed in runs.items():
        overview = server.json(f"applications/{name}/overview")
        compared = server.json(f"compare?after={name}&before={name}")["after"]
        others = [overview, compared, server.json(f"applications/{name}/diagnosis"), diagnosis_of(logs / name)]
        assert {pick(each, STANDING) for each in [*others, fed.get(name, listed)]} == {pick(listed, STANDING)}
        assert overview["endsInFailure"] == (listed["outcome"] == "failed")
    assert pick(server.json("fleet")["totals"], "failed abandoned") == (2, 1)


def test_an_outcome_is_provisional_until_its_log_is_summarised(serve, logs):
    put_run(logs, "app-a", jobs=["broken"] + [None] * 500)
    put_run(logs, "app-b", user="bob")
    put_run(logs, "app-c", file="app-c.inprogress", duration=None)
    server = serve(logs).wait_until_ready()
    assert pick(server.json("search?outcome=succeededWithFailedJobs"), "total unjudged") == (0, 2)
    assert server.json("search?outcome=failed&user=bob")["unjudged"] == 1
    assert pick(found(server)["app-a"], "outcome confidence provisional") == ("succeeded", "unsure", True)
    assert not server.json("applications/app-a/overview")["provisional"]
    wait_until(lambda: pick(server.json("search?outcome=succeededWithFailedJobs"), "total unjudged") == (1, 1))


@pytest.mark.parametrize(
    ("actions", "outcome", "confidence", "basis"),
    [
        ([1, 0], "failed", "likely", "stoppedShort"),
        ([6, 6, 2], "failed", "likely", "stoppedShort"),
        ([6, 2], "succeeded", "unsure", "lessThanUsual"),
        ([6, 6, 2, 2], "succeeded", "unsure", "lessThanUsual"),
        ([6, 2, 2, 2], "succeeded", "likely", "noFailureLogged"),
        ([6, 6, 5], "succeeded", "likely", "noFailureLogged"),
        ([2, 2, 1], "succeeded", "likely", "noFailureLogged"),
    ],
)
def test_a_run_is_held_against_what_its_job_always_does(serve, logs, actions, outcome, confidence, basis):
    for day, count in enumerate(actions):
        log = Run(f"app-{day}", name=f"report_2024-06-0{day + 1}", start=day * HOUR)
        for _ in range(count):
            log.action("job", Stage())
        log.write(logs)
    Run("app-other", name="other", start=9 * HOUR).action("job", Stage()).write(logs)
    server = serve(logs, "--prewarm")
    runs = summarised(server, len(actions) + 1)
    last = f"app-{len(actions) - 1}"
    assert pick(runs[last], "outcome confidence basis") == (outcome, confidence, basis)
    assert pick(server.json(f"applications/{last}/diagnosis"), STANDING) == pick(runs[last], STANDING)
    assert runs["app-other"]["basis"] == "noFailureLogged"


@pytest.mark.parametrize("shape", [{}, {"file": "app_1.inprogress", "duration": None}])
def test_a_later_attempt_shows_that_the_earlier_one_failed(serve, logs, shape):
    put_run(logs, "app", attempt="1", **{"file": "app_1", "start": HOUR} | shape)
    put_run(logs, "app", attempt="2", file="app_2", start=3 * HOUR)
    server = serve(logs).wait_until_ready()
    assert pick(server.json("applications/app/1/diagnosis"), "outcome basis") == ("failed", "laterAttempt")
    assert [each["attemptId"] for each in server.json("search?outcome=failed")["runs"]] == ["1"]


def test_a_reported_exit_code_decides_and_is_kept(serve, logs, store, tmp_path):
    Run("app-crashed", settings={"spark.db.password": "s3same-street"}).action("job", Stage()).write(logs)
    Run("app-caught", name="caught").action("job", Stage(failure="broken")).write(logs)
    admin = admin_of(serve, logs)
    route = "applications/app-crashed/action/report"
    assert admin.named("ann").ask("POST", route, exitCode=1).status == 403
    assert admin.ask("POST", route, message="no code").status == 400
    assert admin.ask("POST", "applications/app-none/action/report", exitCode=1).status == 404
    assert admin.json("applications/app-crashed/diagnosis")["outcome"] == "succeeded"
    admin.json(route, "POST", exitCode=2)
    trace = "Traceback (most recent call last):\n  File \"job.py\", line 3\nKeyError: 's3same-street'"
    assert pick(admin.json(route, "POST", exitCode=1, message=trace), "exitCode reportedBy") == (1, "root")
    admin.json("applications/app-caught/action/report", "POST", exitCode=0)

    def check(admin):
        runs = {each["id"]: each for each in admin.json("search")["runs"]}
        assert pick(runs["app-crashed"], "outcome confidence basis") == ("failed", "certain", "exitReport")
        assert runs["app-crashed"]["cause"] == "KeyError: '*********(redacted)'"
        diagnosis = admin.json("applications/app-crashed/diagnosis")
        assert (diagnosis["exitCode"], diagnosis["rootCause"]["kind"]) == (1, "exitCode")
        assert diagnosis["summary"].startswith('The application failed. Its scheduler reported exit code 1: "KeyError')
        assert pick(runs["app-caught"], "outcome confidence") == ("succeededWithFailedJobs", "certain")
        assert not admin.json("applications/app-caught/diagnosis")["rootCause"]["fatal"]

    check(admin)
    admin.server.stop()
    shutil.rmtree(store)
    (tmp_path / "more").mkdir()
    check(admin_of(serve, logs, tmp_path / "more"))
    (kept,) = tmp_path.glob("data/**/reports")
    assert b"s3same" not in kept.read_bytes()


def test_reports_of_format_1_still_open(serve, logs, store, tmp_path):
    data = shutil.copytree(ROOT / "tests/fixtures/reports-1", tmp_path / "kept")
    put_run(logs, "app-a")
    put_run(logs, "app-b", attempt="1", jobs=["broken"])
    put_run(logs, "app-c", start=HOUR)  # The report is on another run with this id.
    server = serve(logs, "--data", data, "--prewarm")
    runs = summarised(server, 3)
    assert pick(runs["app-a"], "outcome cause") == ("failed", "the disk is full")
    assert [runs[name]["basis"] for name in ("app-b", "app-c")] == ["exitReport", "noFailureLogged"]
    assert json.loads(run("fleet", logs, "--store", store, "--data", data, "--json").stdout)["totals"]["failed"] == 1


def test_damaged_reports_are_named_and_left_alone(serve, logs, tmp_path):
    data = shutil.copytree(ROOT / "tests/fixtures/reports-1", tmp_path / "kept")
    damaged = (data / "reports").read_bytes().replace(b"app-a", b"app-x")
    (data / "reports").write_bytes(damaged)
    put_run(logs, "app-a")
    admin = admin_of(serve, logs, "--data", data)
    reply = admin.ask("POST", "applications/app-a/action/report", exitCode=1)
    assert reply.status >= 400
    assert "reports" in reply.text
    assert "judged without some exit reports" in admin.server.log()
    assert (data / "reports").read_bytes() == damaged
