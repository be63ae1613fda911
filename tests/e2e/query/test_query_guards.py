"""What a statement may not see or do, and what happens when its data is lost."""

from __future__ import annotations

import contextlib
import shutil
from pathlib import Path
from urllib.parse import urlencode

import pytest

from tests.harness.asking import put_fleet, refusal, reply_to, rows, summarise
from tests.harness.events import REDACTED
from tests.harness.fleet import Run
from tests.harness.guarded import WITH_ACLS, named
from tests.harness.runs import HOUR, QUICK_SCANS, flip_byte, put_runs, replays, summarised
from tests.harness.support import Serve, Server, wait_until

COUNTING = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
SECRET = "hunter2-s3cr3t-Zq9"


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("SELEC 1", 'line 1, column 1: near "SELEC": syntax error'),
        ("SELECT 'é',\n  'é', nme FROM runs", "line 2, column 8: no such column: nme; did you mean name?"),
        ('SELECT id FROM runs WHERE outcome = "failed"', "line 1, column 37: no such column: failed"),
        ("SELECT run_id FROM run", "line 1, column 20: no such table: run; did you mean runs?"),
        ("SELECT 1 FROM zebra", "line 1, column 15: no such table: zebra; the tables are runs, attempts, findings"),
        ("SELECT id FROM runs WHERE ", "line 1, column 26: incomplete input"),
        ("SELECT 1; -- one\n SELECT 2", "line 2, column 2: only one statement can be run at a time"),
        ("SELECT 1\0 FROM runs", "line 1, column 9: only one statement"),
        (" /* none */ ", "there is no statement"),
        ("SELECT * FROM tasks", "line 1, column 15: this table is read from the runs' stores, so pick the runs"),
        ("SELECT median(name) FROM runs", "median() takes numbers"),
        ("SELECT percentile(duration, 101) FROM runs", "percentile() takes a second argument from 0 to 100"),
        ("SELECT json('{')", "malformed JSON"),
    ],
)
def test_a_wrong_statement_is_told_where(samples: Server, sql: str, message: str) -> None:
    assert message in refusal(samples, sql)


def test_nothing_can_be_changed_or_reached(samples: Server, tmp_path: Path) -> None:
    target = tmp_path / "made.db"
    for sql in (
        "DELETE FROM runs",
        "UPDATE runs SET name = 1 RETURNING id",
        "UPDATE sqlite_schema SET name = 1",
        "INSERT INTO runs (id) VALUES (1)",
        "CREATE TEMP TABLE t AS SELECT 1",
        "CREATE VIRTUAL TABLE t USING fts5(a)",
        "DROP TABLE runs",
        "BEGIN",
        "REINDEX",
        f"ATTACH '{target}' AS other",
        f"VACUUM INTO '{target}'",
        "PRAGMA database_list",
        "PRAGMA temp_store = FILE",
        "SELECT * FROM pragma_database_list",
        "SELECT count(*) FROM pragma_compile_options",
        "SELECT * FROM dbstat",
        "SELECT * FROM sqlite_stmt",
        f"SELECT load_extension('{target}')",
        f"SELECT readfile('{target}')",
        "SELECT fts3_tokenizer('simple')",
        "EXPLAIN SELECT * FROM runs",
    ):
        assert refusal(samples, sql), sql
    assert "only a SELECT can be run" in refusal(samples, "PRAGMA database_list")
    assert not target.exists()
    assert rows(samples, "SELECT count(*), sum(value) FROM json_each('[1, 2]');") == [(2, 3)]
    assert rows(samples, "EXPLAIN QUERY PLAN SELECT * FROM runs")


@pytest.mark.heavy
def test_each_limit_has_its_refusal(samples: Server) -> None:
    wide = "replace(hex(zeroblob(450000)), '00', 'aa')"
    assert "time limit of 50 ms" in refusal(samples, f"{COUNTING} SELECT max(i) FROM n", timeout=50)
    # SQLite itself looks at the clock only between rows.
    searches = " + ".join([f"(t LIKE '%{'a' * 200}b')"] * 100)
    assert "time limit" in refusal(samples, f"SELECT {searches} FROM (SELECT {wide} AS t)", timeout=50)
    assert "limit of 1000000 rows" in refusal(samples, f"{COUNTING} SELECT i FROM n", timeout=60_000)
    for hoarding in f"SELECT i, {wide} FROM n ORDER BY -i", f"SELECT {wide} FROM n":
        assert "limit of 128 MiB" in refusal(samples, COUNTING + hoarding, timeout=60_000)
    assert "limit of 1 MiB" in refusal(samples, f"SELECT {wide} || {wide}")
    assert "limit of 32 KiB" in refusal(samples, f"SELECT '{'a' * 33_000}'")
    assert "limit of 250 bytes" in refusal(samples, f"SELECT {wide} LIKE {wide}")
    assert "no precision" in refusal(samples, "SELECT format('%d%-.*c', 1, 2000000000, 'a')")
    assert "json_patch" in refusal(samples, "SELECT json_patch('{}', '{}')")
    assert "Expression tree is too large" in refusal(samples, "SELECT 1" + "+1" * 300)
    assert "timeout" in refusal(samples, "SELECT 1", timeout=60_001)
    assert rows(samples, "SELECT 1") == [(1,)]


def test_a_statement_that_grows_while_it_is_compiled_is_refused(samples: Server) -> None:
    doubling = ", ".join(f"t{n + 1} AS (SELECT * FROM t{n} UNION ALL SELECT * FROM t{n})" for n in range(40))
    assert "limit" in refusal(samples, f"WITH t0 AS (SELECT 1), {doubling} SELECT count(*) FROM t40", timeout=100)
    chain = ",".join(f"t{n + 1} AS(SELECT*FROM t{n})" for n in range(1200))
    assert reply_to(samples, f"WITH t0 AS (SELECT 1),{chain} SELECT * FROM t1200", timeout=200).status in {200, 400}


def test_too_many_stores_are_refused_before_any_replay(serve: Serve, logs: Path) -> None:
    put_runs(logs, 33)
    server = serve(logs)
    assert "more than 32 runs" in refusal(server, "SELECT count(*) FROM runs r JOIN jobs j ON j.run_id = r.id")
    assert replays(server) == 0
    assert rows(server, "SELECT count(*) FROM runs r JOIN jobs j ON j.run_id = r.id WHERE id < 'app-0003'") == [(3,)]
    assert replays(server) == 3


def test_a_statement_ends_when_its_client_leaves(serve: Serve, logs: Path) -> None:
    server = serve(logs).wait_until_ready()

    def metric(name: str) -> str:
        return next(line for line in server.get("/metrics").text.splitlines() if line.startswith(name)).split()[1]

    with contextlib.closing(server.connect()) as connection:
        endless = {"sql": f"{COUNTING} SELECT max(i) FROM n", "timeout": 60_000}
        connection.request("GET", f"/api/v1/query?{urlencode(endless)}")
        wait_until(lambda: metric("afterglow_http_slow_requests ") == "1")
    wait_until(lambda: metric("afterglow_http_requests_cancelled_total ") == "1", patience=30)
    assert metric("afterglow_http_slow_requests ") == "0"


def test_a_caller_sees_only_what_they_may_view(serve: Serve, logs: Path, store: Path) -> None:
    hidden = Run("app-hidden", user="vera", error="java.lang.Error: no", slow_host="host-a")
    shared = Run("app-shared", user="vera", attempt="1", settings={"spark.ui.view.acls": "stan"})
    put_fleet(logs, [hidden, shared, Run("app-shared", user="vera", attempt="2", start=Run.start + HOUR)])
    summarise(logs, store)
    server = serve(logs, *WITH_ACLS)
    stan, admin = named("stan"), named("ada")
    assert rows(server, "SELECT id, attempt_id, attempts, tasks FROM runs", stan) == [("app-shared", "1", 1, 24)]
    for table in server.json("query/schema")["tables"]:
        key = table["columns"][0]["name"]
        asked = f"SELECT DISTINCT {key}, attempt_id FROM {table['name']} WHERE {key} IN ('app-hidden', 'app-shared')"
        assert set(rows(server, asked, stan)) <= {("app-shared", "1")}, table["name"]
        if not table["readsStores"]:
            # An error would tell of a row that the filter has met.
            probe = f"SELECT count(*) FROM {table['name']} WHERE json(iif({key} = 'app-hidden', '{{', '1'))"
            assert (reply_to(server, probe, stan).status, reply_to(server, probe, admin).status) == (200, 400)
    assert replays(server) == 1
    assert reply_to(server, "SELECT 1").status == 401


def test_no_filter_can_test_a_secret(serve: Serve, logs: Path) -> None:
    secretive = Run(
        "app-1",
        name=f"load {SECRET}",
        settings={"spark.db.password": SECRET, "spark.note": f"is {SECRET}", "spark.yarn.queue": SECRET},
        error=f"java.lang.Error: login with {SECRET} failed",
        udf=SECRET,
    )
    put_fleet(logs, [secretive, Run(f"password={SECRET}", user=f"password={SECRET}")])
    server = summarised(serve(logs, defaults=()), 2)
    for table in server.json("query/schema")["tables"]:
        names = [column["name"] for column in table["columns"]]
        tests = " OR ".join(f"instr({name}, '{SECRET[:10]}')" for name in names)
        asked = f"SELECT * FROM {table['name']} WHERE {names[0]} IN (SELECT id FROM runs) AND ({tests})"
        assert rows(server, asked) == [], table["name"]
    assert rows(server, f"SELECT 1 FROM settings WHERE value = '{SECRET}'") == []
    assert rows(server, f"SELECT 1 FROM stages WHERE run_id = 'password={SECRET}'") == []
    assert rows(server, f"SELECT count(*) FROM stages WHERE run_id = 'password={REDACTED}'") == [(6,)]
    assert rows(server, "SELECT value FROM settings WHERE name = 'spark.note'") == [(f"is {REDACTED}",)]


def damage(store: Path, how: str) -> None:
    (file,) = (path for path in store.glob("details/*") if "-" not in path.name)
    if how == "deleted":
        shutil.rmtree(file.parent)
    elif how == "overwritten":
        file.write_bytes(b"x" * 10_000)
    else:
        flip_byte(file, file.read_bytes().index(b"sales.shops", file.read_bytes().index(b"file:/data/sales") - 200))


@pytest.mark.parametrize("how", ["deleted", "overwritten", "one byte"])
@pytest.mark.parametrize("is_running", [False, True])
def test_lost_details_are_made_again_and_never_pass_for_none(
    serve: Serve, logs: Path, store: Path, how: str, is_running: bool
) -> None:
    put_fleet(logs, [Run("app-1")])
    summarise(logs, store)
    server = summarised(serve(logs, *QUICK_SCANS, defaults=()), 1) if is_running else None
    damage(store, how)
    server = server or serve(logs, *QUICK_SCANS, defaults=())

    def is_mended() -> bool:
        reply = reply_to(server, "SELECT summarised, (SELECT group_concat(name) FROM tables) AS names FROM runs")
        assert reply.status in {200, 503}
        if reply.status == 503 or not reply.json()[0]["summarised"]:
            return False
        assert reply.json()[0]["names"] == "sales.revenue,sales.orders,sales.shops"
        return True

    wait_until(is_mended)


def test_a_changed_log_replaces_its_rows(serve: Serve, logs: Path, store: Path) -> None:
    put_fleet(logs, [Run("app-1", writes="sales.old")])
    server = summarised(serve(logs, *QUICK_SCANS, defaults=()), 1)
    put_fleet(logs, [Run("app-1", writes="sales.newer")])
    wait_until(lambda: rows(server, "SELECT name FROM tables WHERE access = 'write'") == [("sales.newer",)])
    (logs / "app-1").unlink()
    wait_until(lambda: not any(b"sales." in file.read_bytes() for file in store.glob("details/*")), "a purge")
    assert {file.stat().st_mode & 0o077 for file in store.glob("details/*")} == {0}
