"""The texts of a diagnosis: what an error is taken for, what is masked, and the form for a ticket."""

from __future__ import annotations

import json
import re
import unicodedata
from pathlib import Path
from typing import Any

import pytest

from tests.harness.events import REDACTED, App, Replay, column, pick
from tests.harness.failing import FRAMES, HEAP, Failing, chain, diagnosis_of, lost, thrown, traceback
from tests.harness.runs import summarised
from tests.harness.support import ROOT, SAMPLES, Event, Server, run, wait_until, write_log

PYTHON = "org.apache.spark.api.python.PythonException: "
SPARK = "org.apache.spark.SparkException: "
CRASH = f"{SPARK}Python worker exited unexpectedly (crashed)"
POD = "\nThe executor with id 2 exited with exit code {}.\n\nThe API gave the following container statuses:\n\t {}"
YARN = "Container from a bad node: container_17_01 on host: far. Exit status: {}. Diagnostics: {}"
STDERR = "Error file: prelaunch.err.\nLast 4096 bytes of prelaunch.err :\nLast 4096 bytes of stderr :\n{}\n"

OFF_HEAP = "a.OutOfMemoryException: Not enough spark off-heap execution memory. Acquired: 8 MiB"
UNREAD = f"{SPARK}[FAILED_READ_FILE.NO_HINT] Encountered error while reading file /in/a. SQLSTATE: KD001"

# The kind, and the exceptions from the outermost inwards.
WRAPPED = [
    ("diskFull", "a.SparkOutOfMemoryError: error while calling spill() on a.Sorter@1f : No space left on device"),
    ("openFiles", "a.SparkOutOfMemoryError: spill", "java.io.FileNotFoundException: /tmp/a (Too many open files)"),
    ("throttled", UNREAD, "a.S3Exception: Please reduce your request rate. (Service: S3, Status Code: 503)"),
    ("throttled", UNREAD, 'a.GoogleJsonResponseException: 403 Forbidden {"reason": "rateLimitExceeded"}'),
    ("unavailable", UNREAD, "a.S3Exception: We encountered an internal error. (Service: S3, Status Code: 500)"),
    ("network", UNREAD, "java.net.SocketException: Connection reset"),
    ("connectionPool", UNREAD, "a.ConnectionPoolTimeoutException: Timeout waiting for connection from pool"),
    ("exception", UNREAD, "a.B: nobody has seen this before"),
    ("accessDenied", 'a.AbfsRestOperationException: Operation failed: "Forbidden", 403, HEAD, https://lake.test/a'),
    ("accessDenied", "a.TopicAuthorizationException: Not authorized to access topics: [clicks]"),
    ("badData", 'java.lang.NumberFormatException: For input string: "Access Denied"'),
    ("offHeapMemory", "a.CometNativeException: Resources exhausted: Additional allocation failed for a sort"),
    ("pythonVersion", f"{PYTHON}[PYTHON_VERSION_MISMATCH] Python in worker has different version: 3.10"),
    ("writeConflict", "io.delta.exceptions.ConcurrentAppendException: Files were added by a concurrent update."),
    ("writeConflict", "a.HoodieWriteConflictException: no", "a.B: Cannot resolve conflicts for overlapping writes"),
    ("constraint", "java.sql.BatchUpdateException: aborted", "a.PSQLException: ERROR: duplicate key value"),
    ("streamDataLoss", "a.OffsetOutOfRangeException: Fetch position is out of range for partition clicks-0"),
    ("schemaMismatch", UNREAD, "a.SchemaColumnConvertNotSupportedException: column: [a], physicalType: INT64"),
    ("stackOverflow", "java.lang.StackOverflowError"),
]

# The kind, the message if that is not all of the text, and the text.
ERRORS: list[tuple[str, str | None, str]] = [
    ("heapMemory", HEAP, chain(f"{SPARK}Task failed while writing rows.", "java.io.IOException: closed", HEAP)),
    ("heapMemory", None, "org.apache.spark.memory.SparkOutOfMemoryError: Unable to acquire 65536 bytes of memory"),
    ("nativeMemory", None, "java.lang.OutOfMemoryError: Cannot reserve 4 bytes of direct buffer memory"),
    ("sizeLimit", None, "java.lang.OutOfMemoryError: Requested array size exceeds VM limit"),
    ("driverMemory", None, f"{SPARK}Not enough memory to build and broadcast the table to all worker nodes."),
    ("gpuMemory", None, "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB"),
    ("diskFull", None, "java.io.IOException: No space left on device"),
    ("broadcastSize", None, f"{SPARK}Cannot broadcast the table that is larger than 8.0 GiB: 9.0 GiB"),
    ("serialization", None, "java.io.NotSerializableException: org.example.Client"),
    ("missingCode", None, "java.lang.NoSuchMethodError: 'void org.example.Client.open()'"),
    ("accessDenied", None, "com.amazonaws.AmazonS3Exception: Forbidden (Service: Amazon S3; Status Code: 403)"),
    ("missingFile", None, "[PATH_NOT_FOUND] Path does not exist: file:/in. SQLSTATE: 42K03"),
    ("badData", None, "[CAST_INVALID_INPUT] The value 'x' cannot be cast. SQLSTATE: 22018"),
    ("unreadableFile", None, "java.lang.RuntimeException: file:/in/a.parquet is not a Parquet file."),
    ("analysis", "mismatched input 'x'", "org.apache.spark.sql.catalyst.parser.ParseException: \nmismatched input 'x'"),
    *((kind, lines[-1], chain(*lines)) for kind, *lines in WRAPPED),
    (
        "offHeapMemory",
        OFF_HEAP,
        f"a.GlutenException: Exception: VeloxRuntimeError\nError Code: X\nReason: {OFF_HEAP}\n",
    ),
    (
        "accessDenied",
        "a.SocketTimeoutException: late",
        chain("a.NoAuthWithAWSException: none", "a.SocketTimeoutException: late"),
    ),
    ("exception", "a.B: own", f"a.B: own{FRAMES}\tSuppressed: a.C: on closing\n\tCaused by: {HEAP}"),
    ("exception", "a.K: last", chain(*(f"a.E{depth}: wraps" for depth in range(20)), "a.K: last")),
    ("pythonCrash", CRASH, chain(CRASH, "java.io.EOFException")),
    ("pythonException", "KeyError: 'id'", PYTHON + traceback("KeyError: 'id'\nits second line") + FRAMES),
    ("pythonMemory", "MemoryError", PYTHON + traceback("MemoryError")),
    ("missingCode", "ModuleNotFoundError: No module", PYTHON + traceback("ModuleNotFoundError: No module")),
    (
        "pythonException",
        "RuntimeError: last",
        f"{PYTHON}{traceback('OSError: first')}\nDuring handling of the above, another exception occurred:\n\n"
        f"{traceback('RuntimeError: last')}{FRAMES}Caused by: java.net.SocketException: Connection reset",
    ),
    (
        "exception",
        "a.B: in the JVM",
        "py4j.Py4JException: An exception was raised by the Python Proxy. Return Message: "
        + traceback("py4j.protocol.Py4JJavaError: An error occurred while calling o1.save.")
        + chain(f": {SPARK}Job aborted.", "a.B: in the JVM"),
    ),
]

LOSSES = [
    ("containerMemory", "Container killed by YARN for exceeding memory limits. 5.5 GB of 5.5 GB physical memory used."),
    ("containerMemory", YARN.format(-104, "Container is running beyond its limits")),
    ("containerMemory", POD.format("137(SIGKILL, possible container OOM)", "termination reason: OOMKilled")),
    ("executorKilled", POD.format("137(SIGKILL, possible container OOM)", "termination reason: Error")),
    ("executorKilled", YARN.format(137, "Container killed on request. Exit code is 137")),
    ("executorTerminated", YARN.format(143, "Container killed on request. Exit code is 143")),
    ("heapMemory", POD.format("52(JVM OOM)", "termination reason: Error")),
    ("heapMemory", "Command exited with code 52"),
    ("executorCrashed", "Unknown executor exit code (134) (died from signal 6?)"),
    ("heartbeatTimeout", "Executor heartbeat timed out after 130000 ms"),
    ("heartbeatTimeout", YARN.format(56, "Exception from container-launch.")),
    ("preempted", "Container container_17_01 on host: far was preempted."),
    ("preempted", YARN.format(-100, "Container released on a *lost* node")),
    ("preempted", "Executor decommission: worker decommissioned because of kill request"),
    ("preempted", "The executor with id 2 was deleted by a user or the framework."),
    ("executorReleased", "Executor decommission: spark scale down"),
    ("diskFull", POD.format(-1, "Evicted: The node was low on resource: ephemeral-storage.")),
    ("executorLost", "Remote RPC client disassociated. Likely due to containers exceeding thresholds."),
]


def pod(stated: int, **containers: str) -> str:
    statuses = (f"container name: {name}\n\t container state: {state}\n" for name, state in containers.items())
    return POD.format(stated, "\n\t ".join(statuses))


def ended(code: int, reason: str = "Error") -> str:
    return f"terminated\n\t exit code: {code}\n\t termination reason: {reason}"


LOSSES_IN_PODS = [
    ("heapMemory", pod(0, shipper=ended(0, "Completed"), executor=ended(52))),
    ("executorTerminated", pod(137, proxy=ended(137, "OOMKilled"), spark=ended(143))),
    ("containerMemory", pod(1, executor=ended(137, "OOMKilled"), proxy=ended(1))),
    ("sidecar", pod(137, executor="running", proxy=ended(137, "OOMKilled"))),
]

LOSSES_WITH_STDERR = [
    ("executorKilled", YARN.format(137, STDERR.format("INFO MemoryStore: Will not evict block rdd_3_1"))),
    ("executorTerminated", YARN.format(143, STDERR.format("INFO Pool: Closing idle connections"))),
    ("executorCrashed", YARN.format(134, STDERR.format("INFO Consumer: Heartbeat thread started"))),
    ("heapMemory", YARN.format(143, STDERR.format(HEAP))),
]


def groups_of(logs: Path, *reasons: Event) -> Any:
    log = Failing()
    stage = log.begin(1)
    for index, reason in enumerate(reasons):
        log.attempt(stage, index, reason)
    return diagnosis_of(write_log(logs / "app-made", log.events))["errorGroups"]


@pytest.mark.parametrize(("kind", "message", "text"), ERRORS, ids=[kind for kind, _, _ in ERRORS])
def test_an_error_is_known_by_its_telling_line(logs: Path, kind: str, message: str | None, text: str) -> None:
    (group,) = groups_of(logs, thrown(text))
    assert pick(group, "kind message") == (kind, message or text)


@pytest.mark.parametrize("losses", [LOSSES, LOSSES_IN_PODS, LOSSES_WITH_STDERR])
def test_a_loss_is_known_by_its_reason(logs: Path, losses: list[tuple[str, str]]) -> None:
    groups = groups_of(logs, *(lost(str(number), reason) for number, (_, reason) in enumerate(losses)))
    kinds = {int(executor["executorId"]): group["kind"] for group in groups for executor in group["executors"]}
    assert kinds == {number: kind for number, (kind, _) in enumerate(losses)}


def test_errors_are_grouped_with_what_varies_masked(logs: Path) -> None:
    errors = {
        "a.S3Exception: read * of * (id *) on host: *": [
            "a.S3Exception: read 5.5 GB of s3://lake/a.orc (id 0x7f3a) on host: far",
            "a.S3Exception: read 900 KiB of /data/b.orc (id 4e1d-9c) on host: near",
        ],
        "[NOT_A_DATE_2] * can't be read": [
            "a.B: [NOT_A_DATE_2] 'x' can't be read",
            '[NOT_A_DATE_2] "y z" can\'t be read',
        ],
        "a.B: Status Code: 500, from *": [f"a.B: Status Code: 500, from 10.0.0.{host}:80" for host in (1, 2)],
        "a.B: Status Code: 503, from 10.0.0.1:80": ["a.B: Status Code: 503, from 10.0.0.1:80"],
    }
    groups = groups_of(logs, *(thrown(text) for texts in errors.values() for text in texts))
    assert {group["pattern"]: group["tasks"]["count"] for group in groups} == {k: len(v) for k, v in errors.items()}


def test_errors_that_end_in_one_pattern_keep_their_own_kinds(logs: Path) -> None:
    refusal = 'a.RestException: Operation failed: "{}", {}, GET, https://lake.test/a'
    groups = groups_of(
        logs,
        thrown(chain("java.io.FileNotFoundException: /a", refusal.format("No such path.", 404))),
        thrown(chain("java.nio.file.AccessDeniedException: /a", refusal.format("Not authorized.", 403))),
        thrown(refusal.format("The server is busy.", 503)),
    )
    assert sorted(column(groups, "kind")) == ["accessDenied", "missingFile", "throttled"]


def test_a_heap_that_runs_out_in_local_mode_is_the_drivers(replay: Replay) -> None:
    log = Failing({"spark.master": "local[2]", "spark.driver.memory": "1g", "spark.executor.memory": "9g"})
    log.bad_job(0, chain(HEAP))
    log.end()
    diagnosis = replay(log)("diagnosis")
    assert column(diagnosis["errorGroups"], "kind") == ["driverMemory"]
    assert "spark.executor.memory" not in diagnosis["rootCause"]["settings"]


def test_a_huge_trace_keeps_both_ends(replay: Replay) -> None:
    log = Failing()
    log.bad_job(0, f"a.B: outer{FRAMES * 3000}Caused by: a.C: inner")
    log.end()
    cause = replay(log)("diagnosis")["rootCause"]
    assert cause["message"] == "a.C: inner"
    assert re.fullmatch(r"a\.B: outer.{30000,33000}\[\d+ bytes are left out\].{30000,33000}inner", cause["trace"], re.S)


def both_forms(app: App) -> str:
    return json.dumps(app("diagnosis")) + app.refusal("diagnosis/text")[1]


def test_secrets_are_masked_wherever_they_show(replay: Replay) -> None:
    log = Failing(
        {
            "spark.hadoop.fs.s3a.secret.key": "hush1/from+settings",
            "spark.executor.extraJavaOptions": "-Dx=1 -Ddb.password=hush2",
            "spark.jars.token.file": "hush3",
            "spark.jars.repositories": "https://ann:hush4@mirror.test/",
            "spark.security.token.enabled": "true",
        }
    )
    log.query(0, modifiedConfigs={"spark.db.password": "hush5"})
    quoted = "hush1/from+settings, hush2 and hush5 is true"
    marked = "url?user=ann&password=hush6&sig=hush7 {'token': 'hush8 too'} Map(secret -> hush9, a -> b)"
    failure = log.bad_job(0, chain(f"a.B: {marked}", f"java.lang.ClassNotFoundException: {quoted}"), 0)
    log.end_query(0, failure)
    log.end()
    app = replay(log)
    cause = app("diagnosis")["rootCause"]
    assert "hush" not in both_forms(app)
    assert cause["message"] == f"java.lang.ClassNotFoundException: {REDACTED}, {REDACTED} and {REDACTED} is true"
    assert cause["wrappedIn"] == [re.sub(r"hush\d( too)?", REDACTED, f"a.B: {marked}")]
    assert cause["settings"] == {
        "spark.jars.repositories": f"https://ann:{REDACTED}@mirror.test/",
        "spark.jars.token.file": REDACTED,
    }


def test_a_short_secret_is_masked_only_where_it_stands_alone(replay: Replay) -> None:
    log = Failing({"spark.db.password": "spark"})
    log.bad_job(0, "org.apache.spark.B: spark.x refused spark.")
    log.end()
    assert replay(log)("diagnosis")["rootCause"]["message"] == f"org.apache.spark.B: spark.x refused {REDACTED}."


def test_a_secret_is_masked_before_its_line_is_cut(replay: Replay) -> None:
    log = Failing({"spark.db.password": "hush" * 100})
    log.bad_job(0, f"a.B: {'x ' * 400}{'hush' * 100}")
    log.end()
    assert "hush" not in both_forms(replay(log))


def test_a_secret_of_a_statement_is_masked_in_its_error(replay: Replay) -> None:
    log = Failing()
    tags = log.operation("op", "Started", statementText="sql {\n query: \"select f('hush') as password\"\n}")
    failure = log.bad_job(0, chain("java.lang.NumberFormatException: hush"), properties=tags)
    log.operation("op", "Failed", errorMessage=failure)
    log.end()
    app = replay(log)
    assert pick(app("diagnosis")["rootCause"], "kind message sqlText") == (
        "badData",
        f"java.lang.NumberFormatException: {REDACTED}",
        f"select f('{REDACTED}') as password",
    )
    assert "hush" not in both_forms(app)


def test_the_listings_cause_neither_shows_nor_gives_away_a_marked_secret(replay: Replay) -> None:
    log = Failing()
    log.bad_job(0, "java.sql.SQLException: no driver for jdbc:x://db?password=hush")
    log.end()
    app = replay(log)
    overview, server = app("overview"), app.server
    (found,) = summarised(server, 1).json("search?text=SQLException")["runs"]
    (fed,) = wait_until(lambda: server.json("feed")["items"])
    assert all(shown["cause"].endswith(f"password={REDACTED}") for shown in (overview, found, fed["run"]))
    assert server.json("search?text=hush")["runs"] == []


def test_the_text_cannot_steer_a_terminal(logs: Path) -> None:
    hostile = "\x1b[2J\x07\r\x9b31m\u202e\x7f\x00é"
    log = Failing({"spark.task.maxFailures": hostile})
    log.events[1].update({"App Name": f"{hostile}\nRoot cause: forged", "User": hostile})
    log.executor("1", hostile)
    log.bad_job(0, f"a.B: {hostile}\n\tat {hostile}")
    log.end()
    path = write_log(logs / "app-made", log.events)
    path.write_bytes(path.read_bytes().replace("é".encode(), b"\xff\xc3\xa9"))
    text = run("diagnose", path).stdout
    assert {letter for letter in text if unicodedata.category(letter) in {"Cc", "Cf"}} == {"\n"}
    assert "\n  a.B: \\x1B[2J\\x07\\x0D\\u009B31m\\u202E\\x7F\\x00" in text
    assert re.findall(r"^Root cause: .*", text, re.M) == ["Root cause: Exception"]


def test_the_command_prints_what_the_routes_answer(samples: Server) -> None:
    log, reply = SAMPLES / "app-failures.lz4", samples.get("applications/app-failures/diagnosis/text")
    assert reply.headers["Content-Type"] == "text/plain;charset=utf-8"
    assert pick(vars(run("diagnose", log)), "returncode stdout stderr") == (0, reply.text, "")
    assert json.loads(run("diagnose", log, "--json").stdout) == samples.json("applications/app-failures/diagnosis")


def test_the_text_has_each_part_of_the_answer(samples: Server) -> None:
    app = App(samples, "app-failures")
    diagnosis, text = app("diagnosis"), " ".join(app.refusal("diagnosis/text")[1].split())
    cause = diagnosis["rootCause"]
    parts = [diagnosis["summary"], *diagnosis["notes"], *cause["explanation"], cause["nextStep"], cause["trace"]]
    parts += [*cause["executors"][0]["executorLogs"].values(), *column(diagnosis["timeline"], "text")]
    parts += [*column(diagnosis["errorGroups"], "title"), *column(diagnosis["findings"], "statement")]
    parts += ["Critical path: ", f"{diagnosis['coreTime']['held'] / 3600_000:.4f} 100% held"]
    assert diagnosis["findings"]
    assert [part for part in parts if " ".join(part.split()) not in text] == []


def test_the_command_refuses_what_is_no_log(tmp_path: Path) -> None:
    (tmp_path / "notes").write_text("no events\n")
    for name in "notes", "absent":
        done = run("diagnose", tmp_path / name)
        assert (done.returncode, done.stdout) == (1, "")
        assert name in done.stderr


def test_the_manual_has_every_kind_verdict_and_role() -> None:
    names = re.findall(r'X\(AG_(?:ERROR|VERDICT|ROLE)_\w+, "(\w+)"\)', (ROOT / "schemas/diagnosis.h").read_text())
    manual = "".join((ROOT / f"docs/reference/{page}.md").read_text() for page in ("diagnosis", "errors"))
    assert names
    assert [name for name in names if f"`{name}`" not in manual] == []
