"""The ways to ask for a comparison: the route, the command, and the choice of the last good run."""

from __future__ import annotations

import fcntl
import json
import os
import random
from pathlib import Path

import pytest

from tests.harness.events import node, pick
from tests.harness.programs import MIB, Run, Stage, scan
from tests.harness.runs import HOUR, flip_byte, reindex, replays, stored, table_file
from tests.harness.support import SAMPLES, Serve, Server, run, write_log

WITH_ACLS = ("--user-header", "X-User", "--trusted-proxy", "127.0.0.1", "--acls")
GOOD, BAD = Stage(), Stage(failure="broken")


def write_history(logs: Path) -> Path:
    """The last good run before app-today is app-good. Gives today's log."""
    Run("app-older").action("job", GOOD).write(logs)
    Run("app-good", start=HOUR).action("try", BAD).action("job", GOOD).write(logs)
    Run("app-failed", start=2 * HOUR).action("job", BAD).write(logs)
    Run("app-other", name="report-v2", start=3 * HOUR).action("job", GOOD).write(logs)
    write_log(logs / "app-unfinished", Run("app-unfinished", start=4 * HOUR).action("job", GOOD).events)
    quiet = Run("app-failed-long-before-its-end", start=5 * HOUR).action("job", BAD)
    for _ in range(4):
        quiet.add("org.example.Padding", {"text": "x" * MIB})
    quiet.write(logs)
    Run("app-later", start=7 * HOUR).action("job", GOOD).write(logs)
    return Run("app-today", start=6 * HOUR).action("job", Stage(duration=5000)).write(logs)


def refusal(server: Server, query: str, user: str = "") -> tuple[int, str]:
    reply = server.get(f"compare?{query}", {"X-User": user} if user else None)
    return reply.status, reply.text


def test_one_run_is_compared_with_the_last_good_one_of_its_job(serve: Serve, logs: Path) -> None:
    today = write_history(logs)
    server = serve(logs)
    (quiet,) = server.wait_until_ready().json("search?text=long-before")["runs"]
    assert quiet["outcome"] == "unknown"
    answer = server.json("compare?after=app-today")
    assert pick(answer["before"], "id outcome failedJobIds") == ("app-good", "succeededWithFailedJobs", [0])
    assert json.loads(run("compare", today, "--json").stdout) == answer
    assert refusal(server, "after=app-older") == (404, 'no run of the job "ann/report" succeeded before app-older')


def nightly(day: int, actions: int) -> Run:
    made = Run(f"app-{day}", name=f"nightly_2025_06_{day:02}", start=day * HOUR)
    for _ in range(actions):
        made.action("job", GOOD)
    return made


def test_a_run_that_stopped_short_is_no_baseline_however_much_is_summarised(
    serve: Serve, logs: Path, tmp_path: Path
) -> None:
    paths = [nightly(day, actions).write(logs) for day, actions in enumerate([6, 6, 6, 1, 2], 1)]
    answer = json.loads(run("compare", paths[-1], "--json").stdout)
    assert pick(answer["before"], "id job") == ("app-3", "ann/nightly")
    assert answer["after"]["confidence"] == "unsure"  # which only its history says
    cold = serve(logs).wait_until_ready()
    assert cold.json("compare?after=app-5") == answer
    cold.stop()
    reindex(logs, tmp_path / "summarised")
    assert serve(logs, "--store", tmp_path / "summarised").wait_until_ready().json("compare?after=app-5") == answer


def test_a_shell_has_no_baseline_unless_a_rule_gives_it_a_job(logs: Path) -> None:
    paths = [Run(f"app-{n}", name="Spark shell", start=n * HOUR).action("job", GOOD).write(logs) for n in (1, 2)]
    done = run("compare", paths[1])
    assert done.returncode == 1
    assert 'app-2 ("Spark shell") belongs to no job' in done.stderr
    answer = json.loads(run("compare", paths[1], "--json", "--job-rule", "shell=cron").stdout)
    assert pick(answer["before"], "id job") == ("app-1", "cron")


def test_the_command_looks_where_it_is_told_and_keeps_nothing(logs: Path, tmp_path: Path) -> None:
    today = Run("app-today", start=HOUR).write(logs / "today")
    Run("app-before").action("job", GOOD).write(logs / "archive" / "june")
    done = run("compare", today)
    assert (done.returncode, done.stderr) == (
        1,
        'afterglow: no run of the job "ann/report" succeeded before app-today\n',
    )
    for words in ("--in", logs / "archive/june"), ("--in", logs, "--recursive"):
        assert json.loads(run("compare", today, "--json", *words).stdout)["before"]["id"] == "app-before"
    assert [path.name for path in tmp_path.iterdir()] == ["logs"]


def test_the_text_has_what_changed_and_cannot_steer_a_terminal(logs: Path) -> None:
    site = "show \x1b[2J at job.py:3"
    before = Run("app-a", settings={"spark.executor.memory": "1g", "spark.password": "hunter1"})
    before.sql(site, node("SortMergeJoin", scan("t")), Stage(duration=2000, spill=4 * MIB)).action("gone", GOOD)
    after = Run("app-b", first_id=5, settings={"spark.executor.memory": "2g\x07"})
    after.sql(site, node("BroadcastHashJoin", scan("t")), Stage(duration=1600))
    done = run("compare", before.write(logs), after.write(logs))
    assert (done.returncode, done.stderr) == (0, "")
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert "duration 3 s 1.6 s -1.4 s, -47%" in lines
    assert lines[lines.index("Settings") :] == [
        "Settings",
        r"spark.executor.memory 1g -> 2g\x07",
        "spark.password *********(redacted) -> (none)",
        "",
        "Queries: 1 matched, 1 changed, 0 only before, 0 only after",
        r"SQL 0 -> 5 show \x1B[2J at job.py:3",
        "plan SortMergeJoin became BroadcastHashJoin",
        "duration 2 s -> 1.6 s (-400 ms, -20%)",
        "disk spill 4 MiB -> 0 B (-4 MiB, -100%)",
        "",
        "Stages: 1 matched, 1 changed, 1 only before, 0 only after",
        r"stage 0 -> 5 show \x1B[2J at job.py:3",
        "duration 2 s -> 1.6 s (-400 ms, -20%)",
        "disk spill 4 MiB -> 0 B (-4 MiB, -100%)",
        "only before: stage 1 gone (1 s)",
    ]


def test_the_text_keeps_long_options_and_lists_short(logs: Path) -> None:
    def made(app_id: str, option: str) -> Path:
        options = " ".join([*["-Dsame=1"] * 10, option, *["-Dsame=2"] * 10])
        hadoop = {"Hadoop Properties": dict.fromkeys("abc", option)}
        return Run(app_id, settings={"spark.options": options}, environment=hadoop).write(logs)

    text = run("compare", made("app-a", "-Xss1m"), made("app-b", "-Xss4m"), "--limit", 1).stdout
    assert text.partition("Settings\n")[2].splitlines() == [
        "  spark.options  ... -Xss1m ... -> ... -Xss4m ...",
        "  a (hadoop)     -Xss1m -> -Xss4m",
        "  and 2 more; --limit shows them",
    ]


def test_the_text_says_so_when_nothing_has_changed() -> None:
    done = run("compare", SAMPLES / "app-tiny", SAMPLES / "app-tiny")
    assert done.stdout.endswith("\nNo change above the noise floor.\n")


def test_the_command_tells_apart_two_logs_with_one_id(logs: Path) -> None:
    paths = [Run("app").action("job", Stage(duration=time)).write(logs / str(time)) for time in (1000, 3000)]
    total = json.loads(run("compare", *paths, "--json").stdout)["totals"][0]
    assert pick(total, "quantity before after") == ("duration", 1000, 3000)


@pytest.mark.parametrize(
    ("words", "status", "complaint"),
    [
        ((SAMPLES / "app-tiny", SAMPLES / "missing"), 1, "missing"),
        ((__file__, SAMPLES / "app-tiny"), 1, "is not a Spark event log"),
        ((SAMPLES / "app-tiny", "--in", SAMPLES / "missing"), 1, "missing"),
        ((SAMPLES / "app-tiny", SAMPLES / "app-tiny", "--in", SAMPLES), 2, "for a single log"),
        ((), 2, "AFTER"),
    ],
)
def test_the_command_refuses(words: tuple[object, ...], status: int, complaint: str) -> None:
    done = run("compare", *words)
    assert (done.returncode, done.stdout) == (status, "")
    assert complaint in done.stderr


@pytest.mark.parametrize(
    ("query", "status", "complaint"),
    [
        ("before=app-tiny", 400, "after"),
        ("after=none&before=app-tiny", 404, "no such app: none"),
        ("after=app-tiny&before=none", 404, "no such app: none"),
        ("after=app-tiny&before=app-etl&beforeAttempt=2", 404, "no such app: app-etl/2"),
        ("after=app-tiny&beforeAttempt=2", 400, '"beforeAttempt" needs "before"'),
        ("after=app-tiny&before=app-etl&limit=10001", 400, "limit"),
    ],
)
def test_the_route_refuses(samples: Server, query: str, status: int, complaint: str) -> None:
    got, text = refusal(samples, query)
    assert got == status
    assert complaint in text


def test_without_an_attempt_the_newest_is_meant(serve: Serve, logs: Path) -> None:
    for attempt in 1, 2:
        Run("app", attempt=str(attempt), start=attempt * HOUR).write(logs)
    answer = serve(logs).wait_until_ready().json("compare?after=app&before=app&beforeAttempt=1")
    assert (answer["before"]["attemptId"], answer["after"]["attemptId"]) == ("1", "2")


def test_a_caller_compares_only_what_they_may_view(serve: Serve, logs: Path, store: Path) -> None:
    Run("app-own").action("job", GOOD).write(logs)
    Run("app-foreign", user="bob", start=HOUR, settings={"spark.afterglow.job": "ann/report"}).action(
        "job", GOOD
    ).write(logs)
    Run("app-today", start=2 * HOUR).action("job", GOOD).write(logs)
    server = serve(logs, *WITH_ACLS).wait_until_ready()
    for query in "after=app-today&before=app-foreign", "after=app-foreign&before=app-own", "after=app-foreign":
        assert refusal(server, query, "ann") == (403, 'user "ann" is not authorized')
    assert stored(store) == set()
    assert server.get("compare?after=app-today", {"X-User": "ann"}).json()["before"]["id"] == "app-own"
    assert refusal(server, "after=app-foreign", "bob")[0] == 404
    assert refusal(server, "after=app-today")[0] == 401


def test_comparisons_that_wait_for_a_store_hold_no_worker(serve: Serve, logs: Path, store: Path) -> None:
    for app_id in "app-a", "app-b", "app-warm":
        Run(app_id).action("job", GOOD).write(logs)
    assert run("reindex", logs, "--store", store, "--app", "app-a").returncode == 0
    server = serve(logs).wait_until_ready()
    (directory,) = store.glob("stores/app-a.*")
    lock = os.open(directory, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)  # as a process does that is about to evict it
    count = 2 * max(os.cpu_count() or 1, 8)
    connections = [server.connect() for _ in range(count)]
    try:
        for connection in connections:
            connection.request("GET", "/api/v1/compare?before=app-a&after=app-b")
        assert len(server.json("applications/app-warm/jobs")) == 1
    finally:
        os.close(lock)
    answers = [json.load(connection.getresponse()) for connection in connections]
    for connection in connections:
        connection.close()
    assert [answer["stages"]["matched"] for answer in answers] == [1] * count
    assert replays(server) == 2


def test_a_damaged_store_is_rebuilt_for_the_comparison(serve: Serve, logs: Path, store: Path) -> None:
    for app_id in "app-a", "app-b":
        made, chance = Run(app_id), random.Random(1)
        for _ in range(200):
            made.sql(chance.randbytes(2000).hex(), scan("t"))
        made.write(logs)
    assert run("reindex", logs, "--store", store).returncode == 0
    table = table_file(store, "app-a")
    flip_byte(table, table.stat().st_size // 2)
    server = serve(logs)
    assert pick(server.json("compare?before=app-a&after=app-b")["queries"], "matched changed") == (200, 0)
    assert "the store of app-a is damaged" in server.log()
    assert replays(server) == 1
