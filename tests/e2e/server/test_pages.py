"""How the web UI is built into the program and served."""

from __future__ import annotations

import gzip
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.harness.support import ROOT, Serve, Server, run

FORWARDED = "X-Forwarded-Context"
MEDIA_TYPES = {".js": "text/javascript;charset=utf-8", ".css": "text/css;charset=utf-8", ".svg": "image/svg+xml"}


@pytest.fixture
def ui(samples: Server) -> Server:
    if "built without its web UI" in samples.get("/").text:
        pytest.skip("the build left the UI out")
    return samples


def links_in(page: str) -> list[str]:
    links = re.findall(r'(?:src|href)="([^"]*/static/[^"]*)"', page)
    assert links
    return links


def prefixes_in(page: str) -> set[str]:
    return {link.rpartition("/static/")[0] for link in links_in(page)}


def test_every_path_of_sparks_ui_gets_the_page(ui: Server) -> None:
    page = ui.get("/")
    assert page.headers["Content-Type"] == "text/html;charset=utf-8"
    assert prefixes_in(page.text) == {""}
    assert "{{" not in page.text
    for path in "/?showIncomplete=true", "/history/app-tiny/jobs/", "/history/app/1/stages/stage/?id=0&attempt=0":
        assert ui.get(path).body == page.body
    assert {ui.get(path).status for path in ("/historic", "/static/", "/static/none.js", "/api/v1/none")} == {404}
    head = ui.get("/", method="HEAD")
    assert (head.body, head.headers["Content-Length"]) == (b"", str(len(page.body)))


def test_the_policy_allows_nothing_inline_or_from_elsewhere(ui: Server) -> None:
    page = ui.get("/")
    for reply in page, *map(ui.get, links_in(page.text)):
        policy = dict(rule.split(" ", 1) for rule in reply.headers["Content-Security-Policy"].split("; "))
        assert policy["default-src"] == policy["base-uri"] == "'none'"
        assert set(policy.values()) == {"'none'", "'self'"}
        assert reply.headers["X-Content-Type-Options"] == "nosniff"


def test_assets_are_typed_compressed_and_sent_once(ui: Server) -> None:
    links = links_in(ui.get("/").text)
    for link in links:
        plain, packed = ui.get(link), ui.get(link, {"Accept-Encoding": "gzip"})
        assert plain.headers["Content-Type"] == MEDIA_TYPES[Path(link).suffix]
        assert (plain.headers["Content-Encoding"], packed.headers["Content-Encoding"]) == (None, "gzip")
        assert gzip.decompress(packed.body) == plain.body
        again = ui.get(link, {"If-None-Match": f'"other", {plain.headers["ETag"]}'})
        assert (again.status, again.body) == (304, b"")
        assert ui.get(link, {"If-None-Match": '"other"'}).body == plain.body
    assert len({ui.get(link).headers["ETag"] for link in links}) == len(links)


def test_a_proxy_names_its_prefix_in_a_header(ui: Server) -> None:
    reply = ui.get("/history/app-tiny/jobs/", {FORWARDED: "/gateway/team%20a/spark/"})
    assert prefixes_in(reply.text) == {"/gateway/team%20a/spark"}
    assert reply.headers["Vary"] == FORWARDED
    assert prefixes_in(ui.get("/", {FORWARDED: "/"}).text) == {""}


@pytest.mark.parametrize(
    "prefix", ["spark", "//", "//example.test", "https://example.test//a", "/a//b", "/a/../b", "/\\b", '/"<b>', "/a?b"]
)
def test_a_prefix_that_is_not_a_plain_path_is_refused(ui: Server, logs: Path, prefix: str) -> None:
    reply = ui.get("/", {FORWARDED: prefix})
    assert (reply.status, reply.text.split()[0]) == (400, FORWARDED)
    result = run("serve", logs, "--port", 0, "--proxy-base", prefix)
    assert result.returncode == 2
    assert "--proxy-base must be a path" in result.stderr


@pytest.mark.usefixtures("ui")
def test_settings_give_the_prefix_in_sparks_order(serve: Serve, logs: Path) -> None:
    def prefixes(*words: str, **variables: str) -> set[str]:
        return prefixes_in(serve(logs, *words, env={**os.environ, **variables}).get("/", {FORWARDED: "/header"}).text)

    variables = {"APPLICATION_WEB_PROXY_BASE": "/variable"}
    assert prefixes(**variables) == {"/variable"}
    variables["SPARK_HISTORY_OPTS"] = '-Dspark.ui.proxyBase=/early -Dspark.ui.proxyBase="/property" -Xmx1g'
    assert prefixes(**variables) == {"/property"}
    assert prefixes("--proxy-base", "/option/", **variables) == {"/option"}
    assert prefixes("--conf=spark.ui.proxyBase=https://knox.example:8443/gateway/spark/") == {"/gateway/spark"}
    assert prefixes(APPLICATION_WEB_PROXY_BASE="https://history.example") == {""}


@pytest.mark.usefixtures("ui")
@pytest.mark.parametrize("prefix", ["/proxy/spark", "/history"])
def test_a_proxy_may_leave_a_configured_prefix_on(serve: Serve, logs: Path, prefix: str) -> None:
    server = serve(logs, "--proxy-base", prefix)
    page = server.get("/").text
    for path in "/", "/history/app/jobs/", "/api/v1/version", links_in(page)[0].removeprefix(prefix):
        assert (server.get(path).status, server.get(prefix + path).body) == (200, server.get(path).body)
    assert server.get(prefix).text == page


@pytest.mark.parametrize(("npm", "cause"), [(None, "npm is not installed"), ("echo offline >&2; exit 1", "offline")])
def test_the_build_goes_on_without_the_ui_and_says_why(tmp_path: Path, npm: str | None, cause: str) -> None:
    if npm:
        (tmp_path / "npm").write_text(f"#!/bin/sh\n{npm}\n")
        (tmp_path / "npm").chmod(0o755)
    settings = [f"-DSOURCE={ROOT}/server/ui", f"-DWORK={tmp_path}", "-DWANTED=ON"]
    command = [str(shutil.which("cmake")), *settings, "-P", f"{ROOT}/server/assets/embed.cmake"]
    result = subprocess.run(command, env={"PATH": str(tmp_path)}, capture_output=True, text=True, check=True)
    assert "without its web UI" in result.stderr
    assert cause in result.stderr
    assert "ag_assets[] = {\n    {0},\n}" in (tmp_path / "assets.c").read_text()
    assert not (tmp_path / "done").exists()  # so the next build tries again
