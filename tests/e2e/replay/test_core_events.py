"""What Spark's core events come to: jobs, stages, tasks, executors, storage and the environment."""

from __future__ import annotations

from typing import Any

import pytest

from tests.harness.events import REDACTED, SCHEDULER, START, Log, Replay, column, pick, stage_info
from tests.harness.support import Event

TASKS = "stages/0/0/taskList?length=-1"
STAGE_COUNTS = "numActiveTasks numCompleteTasks numFailedTasks numKilledTasks"
JOB_COUNTS = "numActiveTasks numCompletedTasks numFailedTasks numKilledTasks"
FRAMES = [
    {"Declaring Class": "a.B", "Method Name": "run", "File Name": "B.scala", "Line Number": 3},
    {"Declaring Class": "a.C", "Method Name": "call", "File Name": None, "Line Number": -2},
    {"Declaring Class": "a.D", "Method Name": "next", "File Name": None, "Line Number": -1},
]
ADDRESS = {"Block Manager Address": {"Executor ID": "2", "Host": "far", "Port": 9}}
SHUFFLE = {"Reason": "FetchFailed", "Shuffle ID": 1, "Map ID": 2, "Reduce ID": 3}
DENIED = "TaskCommitDenied (Driver denied task commit) for job: 4, partition: 5, attemptNumber: -1"
END_REASONS: list[tuple[Event | None, str | None]] = [
    (None, None),
    ({"Reason": "TaskKilled", "Kill Reason": "stage cancelled"}, "stage cancelled"),
    ({"Reason": "TaskKilled"}, "unknown reason"),
    ({"Reason": "TaskCommitDenied", "Job ID": 4, "Partition ID": 5}, DENIED),
    ({"Reason": "ExceptionFailure", "Class Name": "E", "Full Stack Trace": "the trace"}, "the trace"),
    (
        {"Reason": "ExceptionFailure", "Class Name": "E", "Description": "oh", "Stack Trace": FRAMES},
        "E: oh\n        a.B.run(B.scala:3)\n        a.C.call(Native Method)\n        a.D.next(Unknown Source)",
    ),
    (
        {**SHUFFLE, **ADDRESS, "Map Index": 0, "Message": "gone"},
        "FetchFailed(BlockManagerId(2, far, 9, None), shuffleId=1, mapIndex=0, mapId=2, reduceId=3, message=\ngone\n)",
    ),
    (SHUFFLE, "FetchFailed(null, shuffleId=1, mapIndex=Unknown, mapId=2, reduceId=3, message=\nUnknown reason\n)"),
    (
        {"Reason": "ExecutorLostFailure", "Executor ID": "1", "Exit Caused By App": False, "Loss Reason": "preempted"},
        "ExecutorLostFailure (executor 1 exited unrelated to the running tasks) Reason: preempted",
    ),
    (
        {"Reason": "ExecutorLostFailure"},
        "ExecutorLostFailure (executor Unknown exited caused by one of the running tasks)",
    ),
    ({"Reason": "TaskResultLost"}, "TaskResultLost (result lost from block manager)"),
    ({"Reason": "UnknownReason"}, "UnknownReason"),
    ({"Reason": "VendorsOwnFailure"}, "VendorsOwnFailure"),
]


def test_each_end_reason_has_sparks_text_and_counter(replay: Replay) -> None:
    log = Log()
    log.executor("1")
    stage = log.begin(len(END_REASONS))
    for index, (reason, _) in enumerate(END_REASONS):
        log.task(stage, index, reason, run_time=10)
    log.finish(stage, "[MY_ERROR] it failed")
    app = replay(log)
    assert column(app(TASKS), "errorMessage") == [text for _, text in END_REASONS]
    assert column(app(f"{TASKS}&status=killed&status=success"), "taskId") == [0, 1, 2]
    kills = {"stage cancelled": 1, "unknown reason": 1, DENIED: 1}
    assert pick(app("stages/0/0"), f"{STAGE_COUNTS} killedTasksSummary executorRunTime") == (0, 1, 9, 3, kills, 130)
    assert pick(app("jobs/0"), f"{JOB_COUNTS} killedTasksSummary status") == (0, 1, 9, 3, kills, "FAILED")
    assert pick(app("executors")[0], "totalTasks completedTasks failedTasks") == (13, 1, 9)
    assert pick(app("jobs/0/detail"), "failureReason errorClass") == ("[MY_ERROR] it failed", "MY_ERROR")


def test_a_resubmitted_task_stays_a_success_and_also_counts_as_failed(replay: Replay) -> None:
    log = Log()
    stage = log.begin(1)
    task = log.start_task(stage, 0)
    log.now = 40
    log.end_task(task, run_time=30)
    log.end_task(task, {"Reason": "Resubmitted"}, run_time=30)
    app = replay(log)
    assert [pick(row, "status errorMessage duration") for row in app(TASKS)] == [("SUCCESS", None, 40)]
    attempt = app("stages/0/0")
    assert pick(attempt, f"{STAGE_COUNTS} executorRunTime") == (0, 1, 1, 0, 30)
    assert attempt["executorSummary"]["1"]["taskTime"] == 80


def test_speculative_tasks_have_their_own_summary_and_an_index_completes_once(replay: Replay) -> None:
    log = Log()
    stage = log.begin(2)
    originals = [log.start_task(stage, index) for index in (0, 1)]
    copies = [log.start_task(stage, index, "2", speculative=True) for index in (0, 1)]
    for task in *originals, copies[0]:
        log.end_task(task)
    log.end_task(copies[1], {"Reason": "TaskKilled", "Kill Reason": "another attempt succeeded"})
    log.finish(stage)
    app = replay(log)
    attempt = app("stages/0/0")
    assert pick(attempt["speculationSummary"], f"numTasks {JOB_COUNTS}") == (2, 0, 1, 0, 1)
    assert pick(attempt, "numCompleteTasks numCompletedIndices") == (3, 2)
    assert pick(app("jobs/0"), "numCompletedTasks numCompletedIndices") == (3, 2)
    assert column(app(TASKS), "speculative") == [False, False, True, True]


def test_a_task_that_ends_after_its_job_is_still_counted(replay: Replay) -> None:
    log = Log()
    stage = log.begin(1)
    task = log.start_task(stage, 0)
    log.finish(stage, "cancelled")
    log.end_task(task, {"Reason": "TaskKilled"}, run_time=5)
    log.task(stage, 0, run_time=100)  # by now the stage is gone, and only the row is added
    app = replay(log)
    assert pick(app("stages/0/0"), f"status {STAGE_COUNTS} executorRunTime") == ("FAILED", 0, 0, 0, 1, 5)
    assert pick(app("jobs/0"), JOB_COUNTS) == (0, 0, 0, 1)
    assert column(app(TASKS), "status") == ["KILLED", "SUCCESS"]


def test_events_that_spark_dropped_leave_the_rest_right_and_clocks_stop_at_the_last(replay: Replay) -> None:
    log = Log()
    log.executor("driver")
    stage = log.begin(3)
    log.now = 100
    log.start_task(stage, 0)  # its end is lost
    headless = log.start_task(stage, 1)
    log.events.pop()
    log.end_task(headless, run_time=50)
    log.end_job(7)
    log.complete(stage_info(8))
    log.remove_executor("9")
    log.now = 700
    log.task(stage, 2, run_time=3)
    app = replay(log)
    rows = [pick(row, "taskId status duration") for row in app(TASKS)]
    assert rows == [(0, "RUNNING", 600), (2, "SUCCESS", None)]
    assert [pick(one, "status numCompleteTasks executorRunTime") for one in app("stages")] == [("ACTIVE", 2, 3)]
    assert [pick(job, "jobId status completionTime") for job in app("jobs")] == [(0, "RUNNING", None)]
    assert [pick(one, "id totalDuration") for one in app("allexecutors")] == [("driver", 700)]


def test_stages_are_skipped_and_retried(replay: Replay) -> None:
    log = Log()
    log.job(0, stage_info(0, 5), stage_info(1, 2), properties={"spark.job.tags": "b,,a,b", "spark.jobGroup.id": "g"})
    log.complete(log.submit(stage_info(1, 2)), "fetch failed")
    log.complete(log.submit(stage_info(1, 1, attempt=1)))
    log.end_job(0)
    app = replay(log)
    attempts = [pick(one, "stageId attemptId status") for one in app("stages")]
    assert attempts == [(1, 1, "COMPLETE"), (1, 0, "FAILED"), (0, 0, "SKIPPED")]
    job = app("jobs/0")
    assert pick(job, "name jobTags jobGroup numTasks numSkippedTasks") == ("stage 1", ["a", "b"], "g", 7, 5)
    assert pick(job, "numCompletedStages numFailedStages numSkippedStages") == (1, 1, 1)
    assert app.refusal("stages/1/2") == (404, "unknown attempt for stage 1.  Found attempts: [0,1]")


def test_a_log_of_spark_1_gets_sparks_defaults(replay: Replay) -> None:
    log = Log()
    manager = {"Executor ID": "<driver>", "Host": "old", "Port": 1}
    log.add("BlockManagerAdded", {"Block Manager ID": manager, "Maximum Memory": 5})
    log.add("JobStart", {"Job ID": 0, "Stage IDs": [0]})
    info = {"Task ID": 0, "Index": 0, "Launch Time": START, "Executor ID": "<driver>", "Failed": False}
    log.add("TaskStart", {"Stage ID": 0, "Task Info": info})
    done = {**info, "Finish Time": START + 9, "Accumulables": [{"ID": 1, "Name": "n", "Update": "2", "Value": "3"}]}
    log.add("TaskEnd", {"Stage ID": 0, "Task End Reason": {"Reason": "Success"}, "Task Info": done})
    app = replay(log)
    assert pick(app("jobs/0"), "name stageIds numTasks submissionTime") == ("unknown", [0], 0, None)
    assert pick(app("stages/0/0"), "name details schedulingPool") == ("unknown", "unknown", "default")
    (task,) = app(TASKS)
    assert pick(task, "attempt partitionId speculative schedulerDelay") == (1, -1, False, 9)
    assert task["accumulatorUpdates"] == [{"id": 1, "name": "n", "update": "2", "value": "3"}]
    assert task["taskMetrics"]["shuffleReadMetrics"]["recordsRead"] == 0
    (driver,) = app("executors")
    assert pick(driver, "hostPort addTime memoryMetrics") == ("old:1", "1969-12-31T23:59:59.999GMT", None)
    assert set(driver["peakMemoryMetrics"].values()) == {0}


def test_a_heartbeat_shows_a_running_tasks_metrics_and_is_not_added_twice(replay: Replay) -> None:
    log = Log()
    stage = log.begin(2)
    tasks = [log.start_task(stage, index) for index in (0, 1)]
    update = [{"ID": 1, "Name": "internal.metrics.executorRunTime", "Update": 20}]
    reports = [{"Task ID": task, "Stage ID": 0, "Accumulator Updates": update} for task in (0, 1)]
    log.add("ExecutorMetricsUpdate", {"Executor ID": "1", "Metrics Updated": reports})
    log.end_task(tasks[0], run_time=50)
    app = replay(log)
    assert [row["taskMetrics"]["executorRunTime"] for row in app(TASKS)] == [50, 20]
    assert app("stages/0/0")["executorRunTime"] == 70


def test_exclusions_are_read_under_both_names(replay: Replay) -> None:
    log = Log()
    for name, host in ("driver", "a"), ("1", "a"), ("2", "a"), ("3", "b"), ("4", "c"):
        log.executor(name, host)
    done, _ = log.begin(1), log.begin(1, number=1)
    log.add(f"{SCHEDULER}NodeBlacklisted", {"hostId": "a"})
    log.add(f"{SCHEDULER}ExecutorUnexcluded", {"executorId": "2"})
    log.add(f"{SCHEDULER}ExecutorExcluded", {"executorId": "4"})
    log.add(f"{SCHEDULER}ExecutorBlacklistedForStage", {"executorId": "3", "stageId": 0, "stageAttemptId": 0})
    log.add(f"{SCHEDULER}NodeExcludedForStage", {"hostId": "b", "stageId": 1, "stageAttemptId": 0})
    log.finish(done)
    app = replay(log)
    executors = app("allexecutors")
    assert column(executors, "isExcluded") == column(executors, "isBlacklisted") == [True, False, False, True, False]
    assert column(executors, "excludedInStages") == column(executors, "blacklistedInStages") == [[], [], [1], [], []]
    for stage in 0, 1:
        ((name, summary),) = app(f"stages/{stage}/0")["executorSummary"].items()
        assert (name, *pick(summary, "isExcludedForStage isBlacklistedForStage")) == ("3", True, True)


def test_executors_are_ordered_as_text_and_frozen_by_removal(replay: Replay) -> None:
    log = Log()
    log.add("EnvironmentUpdate", {"Spark Properties": {"spark.task.cpus": "2"}})
    for name in "1", "10", "2", "driver", "fallback":
        log.executor(name)
    info = {"hostPort": "am:1", "cores": 1, "logUrlInfo": {"stdout": "url"}}
    log.add(f"{SCHEDULER}MiscellaneousProcessAdded", {"time": START, "processId": "yarn-am", "info": info})
    task = log.start_task(log.begin(1), 0)
    log.remove_executor("1")
    log.end_task(task)
    app = replay(log)
    assert column(app("executors"), "id") == ["driver", "2", "10"]
    assert column(app("allexecutors"), "id") == ["1", "10", "2", "driver"]
    lost = pick(app("allexecutors")[0], "isActive removeReason activeTasks completedTasks maxTasks")
    assert lost == (False, "lost", 1, 0, 2)
    assert app(TASKS)[0]["executorLogs"] == {"stdout": "host/1"}
    (process,) = app("allmiscellaneousprocess")
    assert pick(process, "id hostPort processLogs") == ("yarn-am", "am:1", {"stdout": "url"})


def test_block_updates_fill_and_empty_the_storage_routes(replay: Replay) -> None:
    def level(memory: bool = False, disk: bool = False) -> Event:
        return {"Use Memory": memory, "Use Disk": disk, "Deserialized": memory, "Replication": 1}

    def update(executor: str, block: str, where: Event, memory: int = 0, disk: int = 0) -> None:
        sizes = {"Storage Level": where, "Memory Size": memory, "Disk Size": disk}
        info = {"Block Manager ID": {"Executor ID": executor}, "Block ID": block, **sizes}
        log.add("BlockUpdated", {"Block Updated Info": info})

    log = Log()
    for name in "1", "2", "3":
        log.executor(name, f"host{name}")
    cached = {"Name": "cached", "Storage Level": level(True, True), "Number of Partitions": 4}
    log.submit({**stage_info(0), "RDD Info": [{"RDD ID": rdd, **cached} for rdd in (5, 6, 7)]})
    update("1", "rdd_5_2", level(memory=True), 100)
    update("2", "rdd_5_2", level(memory=True), 100)
    update("2", "rdd_5_0", level(disk=True), disk=30)
    update("1", "rdd_5_1", level(memory=True), 8)
    update("1", "rdd_5_1", level(), 8)  # evicted
    update("3", "rdd_5_3", level(memory=True), 50)
    update("1", "rdd_6_0", level(memory=True), 400)
    update("1", "broadcast_0_piece0", level(memory=True), 7)
    log.remove_executor("3")
    log.add("UnpersistRDD", {"RDD ID": 6})
    app = replay(log)
    (rdd,) = app("storage/rdd")
    assert pick(rdd, "id numPartitions numCachedPartitions memoryUsed diskUsed") == (5, 4, 2, 200, 30)
    assert rdd["storageLevel"] == "Disk Memory Deserialized 1x Replicated"
    assert [pick(part, "blockName storageLevel executors") for part in rdd["partitions"]] == [
        ("rdd_5_2", "Memory Deserialized 2x Replicated", ["1", "2"]),
        ("rdd_5_0", "Disk Serialized 1x Replicated", ["2"]),
    ]
    holders = [pick(holder, "address memoryUsed diskUsed") for holder in rdd["dataDistribution"]]
    assert holders == [("host1:7", 100, 0), ("host2:7", 100, 30)]
    assert [pick(one, "id rddBlocks memoryUsed") for one in app("executors")] == [("2", 2, 100), ("1", 1, 107)]
    assert app("storage/rdd/7")["numCachedPartitions"] == 0
    assert app.refusal("storage/rdd/6") == (404, "no rdd found w/ id 6")


def test_the_last_environment_is_shown_sorted_and_without_secrets(replay: Replay) -> None:
    log = Log()
    log.add("EnvironmentUpdate", {"Spark Properties": {"earlier": "1"}})
    settings = {"z": "plain", "fs.s3a.Access.Key": "AKIA", "url": "jdbc:x?password=1"}
    sections = ["Spark Properties", "Hadoop Properties", "System Properties", "Metrics Properties", "Classpath Entries"]
    log.add("EnvironmentUpdate", {"JVM Information": {"Java Version": "17"}, **dict.fromkeys(sections, settings)})
    requests = {"gpu": {"Resource Name": "gpu", "Amount": 0.25}}
    log.add("ResourceProfileAdded", {"Resource Profile Id": 1, "Task Resource Requests": requests})
    environment = replay(log)("environment")
    hidden = [["fs.s3a.Access.Key", REDACTED], ["url", REDACTED], ["z", "plain"]]
    assert pick(environment, "sparkProperties hadoopProperties systemProperties metricsProperties") == (hidden,) * 4
    assert dict(environment["classpathEntries"]) == {**dict(hidden), "url": f"jdbc:x?password={REDACTED}"}
    assert environment["runtime"] == {"javaVersion": "17"}
    assert environment["resourceProfiles"][0]["taskResources"] == {"gpu": {"resourceName": "gpu", "amount": 0.25}}


@pytest.mark.heavy
def test_nothing_is_dropped_past_sparks_retention_limits(replay: Replay) -> None:
    tasks, others = 100_500, 1200
    log = Log()
    stage = log.begin(tasks)
    for index in range(tasks):
        log.task(stage, index, run_time=(index * 7919) % tasks)  # each time from 0 up occurs once
    log.finish(stage)
    for number in range(1, others):
        log.executor(str(number))
        log.query(number)
        log.finish(log.begin(1, sql=number, number=number))
        log.end_query(number)
        log.remove_executor(str(number))
    app = replay(log)

    def run_times(query: str) -> list[Any]:
        return [row["taskMetrics"]["executorRunTime"] for row in app(f"stages/0/0/taskList?{query}")]

    assert [len(app(route)) for route in ("jobs", "stages")] == [others] * 2
    assert [len(app(route)) for route in ("allexecutors", "sql?length=2147483647")] == [others - 1] * 2
    assert column(app("stages/0/0/taskList"), "taskId") == list(range(20))
    assert run_times("sortBy=-runtime&length=2") == [tasks - 1, tasks - 2]
    assert run_times(f"sortBy=runtime&offset={tasks - 3}&length=2147483647") == [tasks - 3, tasks - 2, tasks - 1]
    quantiles = app("stages/0/0/taskSummary?quantiles=0,0.25,0.2505,1")["executorRunTime"]
    assert quantiles == [0, 25125, 25175, tasks - 1]


def test_a_task_whose_late_start_says_success_but_whose_end_is_lost_is_in_no_quantile(replay: Replay) -> None:
    log = Log()
    stage = log.begin(2)
    log.task(stage, 0, run_time=7)
    log.start_task(stage, 1)["Task Info"]["Finish Time"] = log.time + 5
    app = replay(log)
    assert column(app("stages/0/0/taskList"), "status") == ["SUCCESS", "SUCCESS"]
    assert app("stages/0/0/taskSummary?quantiles=0,1")["executorRunTime"] == [7, 7]
