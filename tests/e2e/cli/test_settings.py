"""Spark's settings, `afterglow config`, and suggestions for mistyped names."""

from __future__ import annotations

import re
import zipfile
from pathlib import Path

import pytest

from tests.harness.events import REDACTED, Replay
from tests.harness.failing import Failing
from tests.harness.support import ROOT, SAMPLES, Server, run, tiny_events, write_log

PORT = "spark.history.ui.port"
URL = "spark.history.custom.executor.log.url"
INTERVAL = "spark.history.fs.update.interval"
PLAIN = f"""\
# Größe der Ablage
spark.history.fs.logDirectory file:///données/журнал
{PORT} 19000
spark.history.store.maxDiskUsage 2g
spark.history.fs.cleaner.enabled true
"""


@pytest.fixture
def conf(tmp_path: Path) -> Path:
    """The file in $SPARK_CONF_DIR, not yet written."""
    (tmp_path / "conf").mkdir()
    return tmp_path / "conf/spark-defaults.conf"


def config(*words, env=None) -> dict[str, list[str]]:
    """Each name's value and origin."""
    result = run("config", *words, env=env)
    assert (result.returncode, result.stderr) == (0, "")
    rows = [re.split(r"  +", line.strip()) for line in result.stdout.splitlines() if line.startswith("  ")]
    return {name: rest for name, *rest in rows}


def values(*words, env=None) -> dict[str, str]:
    return {name: value for name, (value, _) in config(*words, env=env).items()}


def test_a_server_runs_from_a_settings_file_alone(conf, tmp_path):
    conf.write_text(
        f"spark.history.fs.logDirectory file://{SAMPLES}\nspark.history.store.path {tmp_path}/stores\n{INTERVAL} 10\n"
        "spark.history.fs.cleaner.enabled false\nspark.history.fs.cleaner.enabled true\n"
        "spark.history.fs.logDirectroy /x\nspark.executor.memory 4g\n"
    )
    with Server([], tmp_path / "server.log") as server:
        assert server.json("applications/app-tiny/jobs")
    assert list((tmp_path / "stores").rglob("*.sst"))
    assert re.findall(r"conf:(\d+: .*)", server.log()) == [
        "5: spark.history.fs.cleaner.enabled has no effect: only --clean or `afterglow clean --delete` deletes logs",
        "6: spark.history.fs.logDirectroy has no effect: Spark 4.2 has no such setting; "
        "did you mean spark.history.fs.logDirectory?",
    ]


def test_flags_win_over_conf_over_the_environment_over_the_file(conf, tmp_path):
    assert config()["--port"] == ["18080", "default"]
    conf.write_text(f"\n{PORT}=1\n")
    assert config()["--port"] == ["1", f"{PORT} from {conf}:2"]
    (tmp_path / "other").write_text(f"{PORT}=2")
    named = ["--properties-file", tmp_path / "other"]
    assert config(*named)["--port"] == ["2", f"{PORT} from {tmp_path}/other:1"]
    env = {"SPARK_HISTORY_OPTS": f"-Xmx4g -D{PORT}=9\t-D{PORT}=3"}
    assert config(*named, env=env)["--port"] == ["3", f"{PORT} from SPARK_HISTORY_OPTS"]
    assert config(*named, "--conf", f"{PORT}=4", env=env)["--port"] == ["4", f"{PORT} from --conf"]
    assert config("--port=5", *named, "--conf", f"{PORT}=4", env=env)["--port"] == ["5", "command line"]


def test_an_operand_wins_over_the_log_directory_setting(conf):
    assert "DIR" not in config()
    conf.write_text("")
    assert values()["DIR"] == "file:/tmp/spark-events"
    conf.write_text("spark.history.fs.logDirectory /from/file")
    assert (values()["DIR"], values("/given")["DIR"]) == ("/from/file", "/given")


def test_spark_home_has_the_file_if_there_is_no_conf_dir(conf, tmp_path):
    conf.write_text(f"{PORT} 7")
    assert values(env={"SPARK_CONF_DIR": "", "SPARK_HOME": str(tmp_path)})["--port"] == "7"


SAVED = {
    "CRLF": PLAIN.replace("\n", "\r\n").encode(),
    "CR": PLAIN.replace("\n", "\r").encode(),
    "BOM": PLAIN.encode("utf-8-sig"),
    "BOM before a key": PLAIN.split("\n", 1)[1].encode("utf-8-sig"),
    "equals": PLAIN.replace(" ", "=").encode(),
    "colon": PLAIN.replace(" ", ":").encode(),
    "spaced equals": PLAIN.replace(" ", " \t= ").encode(),
    "spaced colon": PLAIN.replace(" ", " : ").encode(),
    "tabs": PLAIN.replace(" ", "\t\t").encode(),
    "blanks around lines": PLAIN.replace("\n", " \t \n\n\t ").encode(),
    "no last newline": PLAIN.strip().encode(),
    "escapes": re.sub(r"[^ -~\n]", lambda m: f"\\u{ord(m[0]):04x}", PLAIN).replace(":", "\\:").encode(),
    "continued": PLAIN.replace("19000", "\\\r\n   19\\\n\t000").encode(),
    "comments": ("! a comment that ends in \\\n" + PLAIN.split("\n", 1)[1] + f"  #{PORT} 1").encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(conf, how):
    conf.write_text(PLAIN)
    plain = values()
    assert (plain["DIR"], plain["--port"], plain["--quota"]) == ("file:///données/журнал", "19000", "2g")
    conf.write_bytes(SAVED[how])
    assert values() == plain


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 2), ("utf-16", 1), ("utf-16-be", 1)])
def test_a_file_that_is_not_utf8_is_refused_with_its_line_and_the_remedy(conf, encoding, line):
    conf.write_bytes(f"{PORT} 7\nspark.ssl.keyStorePassword caf\u00e9\n".encode(encoding))
    result = run("config")
    assert result.returncode == 2
    assert f"conf:{line}: the line is not UTF-8 text: convert the file, as with iconv" in result.stderr


def test_surrogate_pairs_are_read(conf):
    conf.write_bytes("spark.history.fs.logDirectory /é€\\ud83d\\ude00\\\\".encode())
    assert values()["DIR"] == "/é€😀\\"


def test_options_in_the_environment_are_quoted_as_in_a_shell():
    options = (
        """-Dspark.history.fs.logDirectory="/a b" '-Dspark.redaction.regex=x\\d=' -Dspark.history.store.path=/c\\ d"""
    )
    found = values(env={"SPARK_HISTORY_OPTS": options})
    assert (found["DIR"], found["--redact"], found["--store"]) == ("/a b", "x\\d=", "/c d")


def test_references_are_filled_in(conf):
    conf.write_text("spark.history.fs.logDirectory ${spark.eventLog.dir}/${unset}\nspark.eventLog.dir ${env:WHERE}/x")
    assert values(env={"WHERE": "/logs"})["DIR"] == "/logs/x/${unset}"


@pytest.mark.parametrize("value", ["10", "10s", "500MS", "1500us", "5m", "5min", "1h", "1d"])
def test_sparks_times_are_taken(value):
    assert values("--conf", f"{INTERVAL}={value}")["--scan-interval"] == value


@pytest.mark.parametrize(
    ("size", "is_kept"), [("1p", True), ("10Gi", True), ("1mb", True), ("1k", False), ("1000", False)]
)
def test_the_quota_setting_is_in_bytes_or_sparks_units(store, size, is_kept):
    settings = ["--conf", f"spark.history.store.path={store}", "--conf", f"spark.history.fs.logDirectory={SAMPLES}"]
    assert run("reindex", *settings).returncode == 0
    assert run("store", "gc", *settings, "--conf", f"spark.history.store.maxDiskUsage={size}").returncode == 0
    assert ("app-" in run("store", "ls", *settings).stdout) == is_kept


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"\n{PORT} http", f'conf:2: {PORT} takes a whole number from 0, not "http"'),
        (f"{PORT} 80 # web", f'conf:1: {PORT} takes a whole number from 0, not "80 # web"'),
        (f"{INTERVAL} 1.5s", f"conf:1: {INTERVAL} takes a duration"),
        ("spark.history.store.maxDiskUsage -1", "conf:1: spark.history.store.maxDiskUsage takes a size"),
        (f"{URL}.applyIncompleteApplication yes", 'takes true or false, not "yes"'),
        ("\n\npath C:\\users", "conf:3: \\u needs the four hex digits"),
        ("a ${b}\nb ${a}${a}", "conf:1: the ${...} in a go round in a circle"),
        ("spark.redaction.regex (", "the redaction pattern (: missing closing parenthesis"),
        ("a\0b", "conf:1: the line is not UTF-8 text"),
        ("#" * (1 << 21), "conf is no settings file: it is larger than 1 MiB"),
    ],
    ids=range(10),
)
def test_a_bad_setting_is_refused_with_its_place(conf, content, message):
    conf.write_text(content)
    result = run("serve", SAMPLES)
    assert result.returncode == 2
    assert message in result.stderr


def test_a_missing_file_and_an_open_quote_are_refused(tmp_path):
    assert f"cannot read {tmp_path}/absent" in run("config", "--properties-file", tmp_path / "absent").stderr
    assert "SPARK_HISTORY_OPTS has a quote that" in run("config", env={"SPARK_HISTORY_OPTS": '-Da="b'}).stderr


@pytest.mark.parametrize("separator", ": ")
def test_a_conf_with_another_separator_is_refused_without_its_value(separator):
    said = run("config", "--conf", f"fs.s3a.secret.key{separator}hunter2").stderr
    assert '"fs.s3a.secret.key" has no "=" after it' in said and "hunter2" not in said


def test_config_hides_secrets_whatever_the_pattern(conf):
    keys = ["fs.s3a.secret.key", "fs.azure.account.key.a.blob.core.windows.net", "fs.azure.sas.c.a", "fs.s3a.endpoint"]
    conf.write_text("spark.redaction.regex nothing\n" + "".join(f"spark.hadoop.{key} open\n" for key in keys))
    found = values()
    assert [found[f"spark.hadoop.{key}"] for key in keys] == [REDACTED] * 3 + ["open"]


def documented() -> dict[str, str]:
    table = (ROOT / "docs/reference/settings.md").read_text().split("| `spark.history.` | Here |")[1].split("\n\n")[0]
    rows = [line.split("|")[1:3] for line in table.splitlines()[2:]]
    return {f"spark.history.{key}": here.strip() for keys, here in rows for key in re.findall("`(.+?)`", keys)}


@pytest.mark.parametrize("key", documented())
def test_the_docs_say_what_each_setting_does(key):
    here = documented()[key]
    value = "true" if key.endswith(("enable", "enabled", "Application")) else "7"
    found = {name: origin for name, (_, origin) in config("--conf", f"{key}={value}").items()}
    if here.startswith("no effect: "):
        assert here.removeprefix("no effect: ").startswith(found[key].removeprefix("--conf: "))
    else:
        (name,) = [name for name, origin in found.items() if origin == f"{key} from --conf"]
        assert here.startswith("honoured") or f"`{name}`" in here


@pytest.mark.spark
def test_the_docs_have_every_setting_of_the_real_spark(spark):
    (core,) = spark.home.glob("jars/spark-core_*.jar")
    constants = zipfile.ZipFile(core).read("org/apache/spark/internal/config/History$.class")
    keys = {key.decode() for key in re.findall(rb"(spark\.history\.[\w.]+\w)[\x00-\x12]", constants)}
    assert len(keys) > 30
    assert keys <= documented().keys()


def test_the_redaction_pattern_replaces_sparks(serve):
    server = serve(SAMPLES, "--conf", "spark.redaction.regex=(?i)APP\\.name")
    properties = dict(server.json("applications/app-tiny/environment")["sparkProperties"])
    assert [key for key, value in properties.items() if value == REDACTED] == ["spark.app.name"]


LOGGED = {"stdout": "http://node/stdout"}


@pytest.mark.parametrize(
    ("pattern", "is_complete", "expected"),
    [
        ("/{{ID}}/{{FILE_NAME}}?{{ID}}", True, {"err": "/c$1/err?c$1", "out": "/c$1/out?c$1"}),
        ("/{{{ID}}}/{{ }}", True, {"log": "/{c$1}/{{ }}"}),
        ("/{{ID}}/{{ABSENT}}", True, LOGGED),
        ("/{{LOG_FILES}}", True, LOGGED),
        ("/{{ID}}", False, LOGGED),
    ],
)
def test_executor_log_links_follow_the_pattern(serve, logs, pattern, is_complete, expected):
    events = [event for event in tiny_events() if is_complete or event["Event"] != "SparkListenerApplicationEnd"]
    for event in events:
        if event["Event"] == "SparkListenerExecutorAdded":
            event["Executor Info"] |= {"Log Urls": LOGGED, "Attributes": {"ID": "c$1", "LOG_FILES": "err,out"}}
    write_log(logs / "log", events)
    server = serve(logs, "--conf", f"{URL}={pattern}", "--conf", f"{URL}.applyIncompleteApplication=FALSE")
    assert server.json("applications/app-tiny/allexecutors")[0]["executorLogs"] == expected
    assert server.json("applications/app-tiny/stages/0/0/taskList")[0]["executorLogs"] == expected


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("serve --prot 1", "unknown option --prot; did you mean --port?"),
        ("serve . --recursiv3", "did you mean --recursive?"),
        ("serve . -port 1", "unknown option -port; did you mean --port?"),
        ("serve . --property-file=x", "unknown option --property-file; did you mean --properties-file?"),
        ("serve . --scanInterval 1s", "did you mean --scan-interval?"),
        ("serve . -Dspark.a=b", "did you mean --conf KEY=VALUE?"),
        ("serve . --zzzzzz", "unknown option --zzzzzz\n"),
        ("sevre", 'unknown command "sevre"; did you mean serve?'),
    ],
)
def test_a_mistyped_name_gets_a_suggestion(words, message):
    assert message in run(*words.split()).stderr


@pytest.mark.parametrize(
    ("words", "obstacle"),
    [
        ("hdfs:///spark-history", "names no name node, and neither does fs.defaultFS"),
        ("", "needs DIR... or the setting spark.history.fs.logDirectory"),
        ("/absent", "/absent: No such file or directory"),
        ("/ --conf spark.history.ui.acls.enable=true", "needs a way to tell who asks"),
        ("/ --conf spark.ui.filters=org.example.Filter", "cannot run org.example.Filter"),
    ],
)
def test_config_says_why_serve_would_not_start(words, obstacle):
    last = run("config", *words.split()).stdout.splitlines()[-1]
    assert last.startswith("serve would not start: ") and obstacle in last


def test_config_shows_the_directories_that_serve_would_use(tmp_path):
    assert values(SAMPLES)["--store"] == f"{tmp_path}/cache/afterglow"
    assert "would not start" not in run("config", SAMPLES).stdout
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize(
    "text",
    [
        "s3a://key:{12/hush+a}@bucket/logs",
        "https://ann:{/hush}@host/x",
        "https://ann:{1#hush@2}@host:8443/a@b",
        "wasbs://c@host/x?sv=2020&sig={hush}",
        "webhdfs://host:9870/x?delegation={hush}",
        "jdbc:sqlserver://host:1433;user=ann@corp;password={hush@hush}",
        "-Dfs.azure.account.key={hush==} -Dfs.s3a.encryption.key={hush} -Ddb.pwd={hush}",
        "https://logs.example:8042/ann@corp/stdout?start=-4096",
        "http://[::1]:8042/ann@corp file:///a:b@c spark://Scheduler@host:7077 on a.key = b.key",
    ],
)
def test_config_and_the_diagnosis_hide_the_same_parts_of_a_text(replay: Replay, text: str) -> None:
    """What is in braces, and nothing else."""
    given, expected = re.sub(r"[{}]", "", text), re.sub(r"\{.*?\}", REDACTED, text)
    assert values("--executor-log-url", given)["--executor-log-url"] == expected
    log = Failing()
    log.bad_job(0, f"a.B: {given}")
    log.end()
    assert replay(log)("diagnosis")["rootCause"]["message"] == f"a.B: {expected}"


@pytest.mark.parametrize(
    ("key", "is_secret"),
    [
        ("spark.hadoop.fs.azure.account.key", True),
        ("spark.hadoop.fs.s3a.server-side-encryption.key", True),
        ("spark.hadoop.dfs.adls.oauth2.credential", True),
        ("spark.hadoop.fs.s3a.aws.credentials.provider", False),
    ],
)
def test_config_and_the_diagnosis_hide_the_same_settings(replay: Replay, key: str, is_secret: bool) -> None:
    expected = REDACTED if is_secret else "some-value"
    assert values("--conf", f"{key}=some-value")[key] == expected
    log = Failing({key: "some-value"})
    log.bad_job(0, "a.B: some-value")
    log.end()
    assert replay(log)("diagnosis")["rootCause"]["message"] == f"a.B: {expected}"


def test_config_hides_what_a_url_gives_away():
    shown = run("config", "s3a://key:hunter/2@bucket/logs", "--shared-store", "wasbs://c@host/x?sig=hunter").stdout
    assert f"s3a://key:{REDACTED}@bucket/logs" in shown and f"wasbs://c@host/x?sig={REDACTED}" in shown
    assert "hunter" not in shown


def test_a_local_log_needs_no_keytab(conf):
    conf.write_text("spark.history.kerberos.enabled true\nspark.history.kerberos.keytab /absent")
    assert run("get", SAMPLES / "app-tiny", "jobs").returncode == 0
