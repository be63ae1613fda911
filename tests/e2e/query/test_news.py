"""The fleet's news: each kind is found with its first run, and its innocent twin is not."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from tests.harness.asking import put_fleet, summarise
from tests.harness.events import REDACTED, pick
from tests.harness.fleet import DAY, MINUTE, Run
from tests.harness.guarded import WITH_ACLS, ask
from tests.harness.runs import HOUR, JUNE_FIRST
from tests.harness.support import Serve, Server, wait_until

DAYS, GIB = 21, 1 << 30  # June 1st is a Saturday. The last week begins on day 14.
LAST_WEEK = "from=2024-06-15&to=2024-06-22"
LOCKED, OLD = "java.lang.IllegalStateException: batch {} is locked", "java.io.IOException: timeout after 30 s"
HOSTS = ("host-a", "host-b", "host-c")


def stories(day: int) -> dict[str, tuple[bool, dict[str, Any] | None]]:
    """For each job, whether its run of that day is unusual, and how: with these changes, or by not taking place."""
    slow: dict[str, Any] = {"stage_time": 20 * MINUTE}
    tuned = {"settings": {"spark.sql.x": "1", "spark.token": "t0p"}, "task_spill": GIB, "udf": "f"}
    unlucky = {"hosts": ("host-x", *HOSTS[1:]), "failing_host": "host-x"}
    return {
        "steady": (False, {}),
        "breaks": (day >= 18, {"error": LOCKED.format(day), "version": "4.2.0"}),
        "mended": (day in {15, 16}, {"error": LOCKED.format(day)}),
        "flaky": (day % 3 == 2, {"error": OLD}),
        "worsens": (day % 3 == 1 or day >= 13, {"error": OLD}),
        "broken": (day >= 10, {"error": OLD}),
        "slows": (day >= 17, {**slow, **tuned}),
        "grows": (day >= 17, {**slow, "task_input": 2 * GIB}),
        "outgrows": (day >= 17, {"stage_time": 50 * MINUTE, "task_input": 2 * GIB}),
        "creeps": (day >= 14, {"stage_time": round(10 * MINUTE * 1.08 ** (day - 13))}),
        "weekly-peak": (day % 7 == 6, slow),
        "blip": (day == 16, slow),
        "was-slowed": (day >= 9, slow),
        "widens": (day >= 16, {"cores": 3}),
        "stops": (day >= 17, None),
        "stopped-before": (day >= 9, None),
        "weekdays": (day % 7 < 2, None),
        "ad-hoc": (day not in {0, 1, 4, 9, 11, 12}, None),
        "unlucky": (day >= 17, unlucky),
        "unlucky-too": (day >= 19, unlucky),
        "bad-records": (day >= 12, {"failing_host": HOSTS[day % 3]}),
    }


def runs() -> Iterator[Run]:
    noise = random.Random(1)
    for day in range(DAYS):
        for number, (job, (is_unusual, how)) in enumerate(stories(day).items()):
            if (changes := how if is_unusual else {}) is not None:
                run = Run(f"{job}-{day}", JUNE_FIRST + day * DAY + number * MINUTE, job, hosts=HOSTS)
                run = replace(run, **changes)
                own = {"spark.report.date": f"2024-06-{day + 1:02}", "spark.yarn.queue": f"team-{job[0]}"}
                varied = round(run.stage_time * noise.uniform(0.96, 1.04))
                yield replace(run, stage_time=varied, settings={**own, **run.settings})


@pytest.fixture(scope="module")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    home = tmp_path_factory.mktemp("news")
    put_fleet(home / "logs", runs())
    summarise(home / "logs", home / "store")
    words = [
        home / "logs",
        "--store",
        home / "store",
        "--data",
        home / "data",
        "--price",
        "core=1",
        "--currency",
        "EUR",
    ]
    with Server(words, home / "server.log") as started:
        yield started


def headlines(news: Any) -> list[tuple[Any, ...]]:
    return [(item["kind"], item["first"]["id"], item["runs"], item["ongoing"]) for item in news["items"]]


def test_the_week_has_each_change_and_nothing_else(server: Server) -> None:
    news = server.json(f"news?{LAST_WEEK}")
    assert headlines(news) == [
        ("failing", "worsens-13", 8, True),
        ("failing", "breaks-18", 3, True),
        ("stopped", "stops-16", 1, True),
        ("badHost", "unlucky-17", 6, True),
        ("slower", "outgrows-17", 4, True),
        ("slower", "slows-17", 4, True),
        ("slower", "creeps-17", 4, True),
        ("dearer", "widens-16", 5, True),
        ("newError", "mended-15", 5, True),
        ("failing", "mended-15", 2, False),
    ]
    assert news["runs"] == news["summarised"] == sum(run.start >= JUNE_FIRST + 14 * DAY for run in runs())
    assert " replayed " not in server.log()


def test_an_item_says_what_differed_in_its_first_run(server: Server) -> None:
    items = {(item["kind"], item["first"]["id"]): item for item in server.json(f"news?{LAST_WEEK}")["items"]}
    broke = items["failing", "breaks-18"]
    assert pick(broke, "job team error") == ("ann/breaks", "team-b", LOCKED.format(18))
    assert (broke["differences"]["before"]["id"], broke["latest"]["id"]) == ("breaks-17", "breaks-20")
    assert broke["differences"]["settings"] == [
        {"name": "Spark", "section": "runtime", "before": "4.1.2", "after": "4.2.0"}
    ]
    assert broke["extraCost"] == pytest.approx(3 * 4, rel=0.05)

    slowed = items["slower", "slows-17"]
    differences = slowed["differences"]
    assert [pick(each, "name before after") for each in differences["settings"]] == [
        ("spark.sql.x", None, "1"),
        ("spark.token", None, REDACTED),
    ]
    assert [each["quantity"] for each in differences["changes"]] == ["diskBytesSpilled", "taskTime", "coreTime"]
    assert differences["operators"] == [{"name": "BatchEvalPython", "before": 0, "after": 1}]
    assert pick(slowed["rise"], "value usual expected") == pytest.approx((2 * HOUR, HOUR, HOUR), rel=0.05)
    assert slowed["extraCoreHours"] == pytest.approx(4 * 4, rel=0.1)

    outgrown = items["slower", "outgrows-17"]
    assert pick(outgrown["rise"], "value usual expected") == pytest.approx((5 * HOUR, HOUR, 2 * HOUR), rel=0.05)
    assert "Its input explains at most 2" in outgrown["text"]
    assert pick(items["dearer", "widens-16"]["rise"], "value usual priced") == pytest.approx((10, 4, True), rel=0.05)
    assert pick(items["badHost", "unlucky-17"], "host jobs") == ("host-x", 2)
    assert pick(items["stopped", "stops-16"], "since") == ("2024-06-18T00:14:00.000GMT",)
    assert pick(items["newError", "mended-15"], "error jobs") == (LOCKED.format(15), 2)


def test_an_earlier_span_has_its_own_news(server: Server) -> None:
    assert headlines(server.json("news?from=2024-06-09&to=2024-06-13")) == [
        ("failing", "broken-10", 2, True),
        ("stopped", "stopped-before-8", 1, True),
        ("slower", "was-slowed-9", 3, True),
    ]
    assert server.json("news")["items"] == []
    assert server.json("news?to=2024-06-22") == server.json(f"news?{LAST_WEEK}")
    assert server.get("news?from=2024-06-22&to=2024-06-15").status == 400


def test_filters_and_exports(server: Server) -> None:
    def firsts(query: str) -> list[str]:
        return [item["first"]["id"] for item in server.json(f"news?{LAST_WEEK}&{query}")["items"]]

    assert firsts("kind=stopped&kind=badHost") == ["stops-16", "unlucky-17"]
    assert firsts("job=ann/breaks") == ["breaks-18", "mended-15"]
    assert firsts("team=team-s") == ["stops-16", "slows-17"]
    assert "slows-17" in firsts("kind=dearer")
    assert pick(server.json(f"news?{LAST_WEEK}&limit=0"), "total items") == (10, [])
    assert len(server.get_ok(f"news?{LAST_WEEK}&format=ndjson").text.splitlines()) == 10


def test_an_error_that_failed_a_run_comes_before_one_that_only_struck_more(serve: Serve, logs: Path) -> None:
    harmed = [Run(f"app-{name}", JUNE_FIRST + DAY, name=name, failing_host="host-a") for name in ("one", "other")]
    put_fleet(logs, [Run("app-before", JUNE_FIRST - DAY), Run("app-failed", name="third", error=OLD), *harmed])
    server = serve(logs, "--prewarm")
    route = "news?from=2024-06-01&to=2024-06-03&kind=newError"
    wait_until(lambda: server.json(route)["summarised"] == 3, "the summaries")
    assert [item["jobs"] for item in server.json(route)["items"]] == [1, 2]


def test_news_is_made_only_of_what_the_caller_may_view(serve: Serve, logs: Path, store: Path) -> None:
    public = {"spark.ui.view.acls": "stan"}
    hidden = Run("app-hidden", settings={"spark.plan": "hidden"})
    put_fleet(logs, [hidden, Run("app-seen", JUNE_FIRST + DAY, settings=public, error=OLD)])
    summarise(logs, store)
    server = serve(logs, *WITH_ACLS)
    route = "news?from=2024-06-01&to=2024-06-03"
    assert [item["kind"] for item in ask(server, "ann", route).json()["items"]] == ["failing", "newError"]
    seen = ask(server, "stan", route)
    assert (headlines(seen.json()), "hidden" in seen.text) == ([("newError", "app-seen", 1, True)], False)
    assert "no summarised good run" in seen.json()["items"][0]["note"]
