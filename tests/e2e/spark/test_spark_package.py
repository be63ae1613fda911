"""The parts of the Python package that need no Spark. The tests call the stream's offsets as PySpark's engine does."""

from __future__ import annotations

import contextlib
import http.server
import itertools
import threading
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace

import jwt
import pytest

from afterglow_spark import AfterglowError, client, feed
from afterglow_spark.feed import Checkpoint, FeedOffsets, Offset
from afterglow_spark.limits import ReadAllAvailable, ReadLimit, ReadMaxBytes, ReadMaxFiles, ReadMaxRows, ReadMinRows
from afterglow_spark.options import Options
from tests.harness.certificates import CHAIN, HOST, ROOT
from tests.harness.feed import Feed
from tests.harness.proxy import Answer, Proxy
from tests.harness.runs import QUICK_SCANS, put, put_run
from tests.harness.services import reserve_port
from tests.harness.support import Serve, wait_until


@pytest.fixture
def seven(serve: Serve, logs: Path, monkeypatch: pytest.MonkeyPatch) -> Feed:
    monkeypatch.setattr(feed, "PAGE_LENGTH", 2)
    growing = Feed(serve(logs, *QUICK_SCANS), logs)
    growing.grow(7)
    return growing


def position(checkpoint: Checkpoint | None) -> int:
    assert checkpoint
    return Offset.load(checkpoint).position


def batch_ends(offsets: FeedOffsets, limit: ReadLimit | None = None) -> list[int]:
    """Runs as the engine of 4.2 does, until there is nothing new."""
    ends, start = [], offsets.initialOffset()
    while (end := offsets.latestOffset(start, limit or offsets.getDefaultReadLimit())) != start:
        offsets.plan(start, end)
        offsets.commit(end)
        ends.append(position(end))
        start = end
    return ends


def test_each_limit_is_obeyed_whatever_the_options_say(seven: Feed) -> None:
    size = (seven.logs / "app-0000").stat().st_size
    for limit, ends in [
        (ReadAllAvailable(), [7]),
        (ReadMaxFiles(3), [3, 6, 7]),
        (ReadMaxRows(5), [5, 7]),
        (ReadMaxRows(7), [7]),
        (ReadMaxBytes(3 * size - 1), [2, 4, 6, 7]),
        (ReadMaxBytes(1), [1, 2, 3, 4, 5, 6, 7]),
        (ReadMinRows(7), [7]),
        (ReadMinRows(8), []),
    ]:
        assert batch_ends(seven.offsets(maxApplicationsPerTrigger="1"), limit) == ends, limit
    with pytest.raises(AfterglowError, match="cannot obey"):
        batch_ends(seven.offsets(), ReadLimit())


def test_the_default_limit_comes_from_the_options(seven: Feed) -> None:
    assert seven.offsets().getDefaultReadLimit() == ReadAllAvailable()
    assert seven.offsets(MAXAPPLICATIONSPERTRIGGER="4").getDefaultReadLimit() == ReadMaxFiles(4)
    assert seven.offsets(maxBytesPerTrigger="2G").getDefaultReadLimit() == ReadMaxBytes(2 << 30)
    assert seven.offsets(minApplicationsPerTrigger="9").getDefaultReadLimit() == ReadMinRows(9)
    assert batch_ends(seven.offsets(minApplicationsPerTrigger="9", maxTriggerDelay="0")) == [7]


@pytest.mark.parametrize(
    ("limit", "ends"), [(ReadMaxFiles(4), [4, 7]), (ReadAllAvailable(), [7]), (ReadMinRows(100), [7])]
)
def test_available_now_stops_at_what_was_there(seven: Feed, limit: ReadLimit, ends: list[int]) -> None:
    offsets = seven.offsets()
    offsets.prepareForTriggerAvailableNow()
    assert offsets.reportLatestOffset() is None
    seven.grow(2)
    assert batch_ends(offsets, limit) == ends
    assert position(offsets.reportLatestOffset()) == 9


def test_without_arguments_a_restart_goes_on_from_the_checkpoint(seven: Feed) -> None:
    before = seven.offsets(maxApplicationsPerTrigger="2")
    *_, checkpoint = ends = [before.latestOffset() for _ in range(2)]
    after = seven.offsets(maxApplicationsPerTrigger="2")
    after.plan(checkpoint, checkpoint)
    after.commit(ends[0])
    assert [position(each) for each in (*ends, *(after.latestOffset() for _ in range(3)))] == [2, 4, 6, 7, 7]


def test_starting_at_the_latest_loses_nothing_if_the_first_batch_runs_again(seven: Feed) -> None:
    before = seven.offsets(startingOffset="latest")
    start = before.initialOffset()
    seven.grow(1)
    checkpoint = before.latestOffset(start, ReadAllAvailable())
    assert position(checkpoint) == 7
    after = seven.offsets(startingOffset="latest")
    after.plan(checkpoint, checkpoint)
    assert list(feed.pages(*after.plan(after.initialOffset(), checkpoint))) == []
    assert position(after.latestOffset(checkpoint, ReadAllAvailable())) == 8


def test_a_stream_starts_at_a_given_offset_and_refuses_a_foreign_one(seven: Feed) -> None:
    fifth = seven.server.json("feed?limit=5")["endOffset"]
    assert batch_ends(seven.offsets(startingOffset=fifth), ReadMaxFiles(1)) == [6, 7]
    for offset, words in (f"{fifth}0", "past the end"), ("0123456789abcdef-1", "another feed"), ("5", "not an offset"):
        with pytest.raises(AfterglowError, match=words):
            seven.offsets().latestOffset({"offset": offset}, ReadAllAvailable())


def test_over_tls_a_stream_has_only_what_its_token_may_view(
    serve: Serve, logs: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(feed, "PAGE_LENGTH", 2)
    for number, user in enumerate(["ann", "bob", "bob", "bob", "bob", "ann", "ann", "bob"]):
        put_run(logs, f"app-{number}", user=user, age=1000 - number)
    secret = b"a shared secret of at least thirty-two bytes"
    files = {"secret": secret, "host": CHAIN + HOST.key_pem(), "root": "# é\n".encode() + ROOT.certificate_pem()}
    paths = {name: put(tmp_path / name, content) for name, content in files.items()}
    server = serve(logs, "--tls-cert", paths["host"], "--jwt-secret-file", paths["secret"], "--acls")
    url, token = f"https://127.0.0.1:{server.port}", jwt.encode({"sub": "ann", "exp": 2**40}, secret)
    options = Options({"url": url, "token": token, "caFile": str(paths["root"])})
    wait_until(lambda: feed.latest_offset(options.client).position == 8)

    assert batch_ends(FeedOffsets(options), ReadMaxFiles(1)) == [1, 6, 8]
    assert batch_ends(FeedOffsets(options), ReadMinRows(4)) == []
    end = feed.latest_offset(options.client)
    assert [entry.app_id for entry in feed.entries(options.client, Offset(end.feed, 0), end)] == [
        "app-0",
        "app-5",
        "app-6",
    ]
    for given, words in ({"token": token}, 'cannot trust.*"caFile"'), ({"caFile": str(paths["root"])}, '401.*"token"'):
        with pytest.raises(AfterglowError, match=words):
            Options({"url": url, **given}).client.json("feed")


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"url": ""}, '"url" must be an address'),
        ({"url": "file:///etc"}, '"url" must be an address'),
        ({"url": "http://ann:hush@127.0.0.1"}, "without credentials"),
        ({"token": "hush\r\nHost: x"}, "the token holds"),
        ({"resources": "jobs"}, 'unknown option "resources"'),
        ({"timeout": "0"}, '"timeout" must be an integer from 1, perhaps followed by one of s, m'),
        ({"ignoreMissing": "yes"}, "must be true or false"),
        ({"caFile": __file__}, "no certificates in"),
        ({"maxApplicationsPerTrigger": "1.5"}, 'an integer from 1, not "1.5"'),
        ({"maxApplicationsPerTrigger": "1", "maxBytesPerTrigger": "1"}, "one limit"),
        ({"status": "completed"}, '"status" does not apply to a stream'),
    ],
)
def test_a_bad_option_is_named(given: dict[str, str], words: str) -> None:
    with pytest.raises(AfterglowError, match=words) as raised:
        FeedOffsets(Options({"url": "http://127.0.0.1", **given}))
    assert "hush" not in str(raised.value)


class Flaky(http.server.BaseHTTPRequestHandler):
    """Answers with the statuses of its script, and notes who asked."""

    script: list[int]
    tokens: list[str | None]

    def do_GET(self) -> None:
        self.tokens.append(self.headers["Authorization"])
        self.send_response(self.script.pop(0))
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(b"[]")


@pytest.fixture
def flaky(monkeypatch: pytest.MonkeyPatch) -> Iterator[client.Client]:
    monkeypatch.setattr(client, "FIRST_PAUSE_SECONDS", 0)
    monkeypatch.setenv("AFTERGLOW_TOKEN", "hush\n")
    Flaky.tokens = []
    with http.server.HTTPServer(("127.0.0.1", 0), Flaky) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield Options({"url": f"http://127.0.0.1:{server.server_port}/", "retries": "2"}).client
        server.shutdown()


def test_only_what_may_pass_is_retried(flaky: client.Client) -> None:
    Flaky.script = [503, 429, 200, 503, 503, 503, 401]
    assert flaky.json("jobs") == []
    for words in "/api/v1/jobs answered 503", 'answered 401.*option "token"':
        with pytest.raises(AfterglowError, match=words):
            flaky.json("jobs")
    assert Flaky.script == []


def test_the_token_does_not_follow_a_redirect(flaky: client.Client) -> None:
    Flaky.script = [302, 200]
    flaky.json("jobs")
    assert Flaky.tokens == ["Bearer hush", None]
    assert "hush" not in repr(flaky)


def test_logs_that_a_server_has_never_reached_are_not_taken_for_deleted(
    serve: Serve, monkeypatch: pytest.MonkeyPatch
) -> None:
    clock = itertools.count(step=100)
    monkeypatch.setattr(client, "time", SimpleNamespace(monotonic=lambda: next(clock), sleep=lambda _: None))
    with contextlib.closing(Proxy(None)) as name_node:
        name_node.rule = lambda request: Answer(403)
        server = serve(f"webhdfs://127.0.0.1:{name_node.port}/logs").wait_until_ready()
        asking = client.Client(f"http://127.0.0.1:{server.port}")
        with pytest.raises(AfterglowError, match="has not listed all its logs"):
            next(feed.entries(asking, Offset("0" * 16, 0), Offset("0" * 16, 1)))


def test_a_server_that_is_down_is_named() -> None:
    url = f"http://127.0.0.1:{reserve_port()}"
    with pytest.raises(AfterglowError, match=f"no answer from {url}/api/v1/feed.*refused"):
        client.Client(url, retries=0).json("feed")
