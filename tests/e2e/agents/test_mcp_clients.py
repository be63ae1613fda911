"""The official clients of the Model Context Protocol, and its conformance suite."""

from __future__ import annotations

import json
import re
import subprocess
from pathlib import Path
from typing import Any

import pytest

from tests.harness.services import MCP_PINS, find_mcp_clients, find_node
from tests.harness.support import AFTERGLOW, PATIENCE_SECONDS, SAMPLES, Server

pytestmark = pytest.mark.services

ETL = {"application": "app-etl"}
CALLS = {
    "diagnose": {"application": "app-failures"},
    "find_runs": {"outcome": ["failed"]},
    "query_plan": ETL,
    "stage": ETL,
    "compare": {**ETL, "before": "app-tiny"},
    "what_if": {**ETL, "cores": 8},
    "tune": ETL,
    "fleet_news": {"from": "2020-01-01"},
    "sql": {"sql": "SELECT id, cause FROM runs"},
    "sql_schema": {"table": "runs"},
}

# The suite is written for its reference server, so it also asks for that server's own tools and capabilities.
LACKS_TEST_TOOLS = r"test_\w+|json_schema_2020_12_tool|InputRequiredResult|no tool with x-mcp-header"
LACKS_CAPABILITY = r"Method not found: (resources/|prompts/|completion/|logging/)"
FOR_ANY_SERVER = {
    "2025-11-25": {"server-initialize", "ping", "tools-list", "localhost-host-rebinding-rejected"},
    "2026-07-28": {"tools-list", "localhost-host-rebinding-rejected", "sep-2549-tools-list-caching-hints"},
}


@pytest.fixture(scope="session")
def npm() -> tuple[Path, Path]:
    """Node and the packages, looked for before a test's own cache directory hides the user's."""
    return find_node(), find_mcp_clients()


@pytest.mark.parametrize(
    ("client", "transport", "version"),
    [
        ("sdk", "http", None),
        ("sdk", "stdio", None),
        ("client", "http", "2025-11-25"),
        ("client", "relay", "2025-11-25"),
        ("client-auto", "http", "2026-07-28"),
        ("client-auto", "stdio", "2026-07-28"),
        ("client-auto", "relay", "2026-07-28"),
    ],
)
def test_a_client_can_use_every_tool(
    npm: tuple[Path, Path], samples: Server, client: str, transport: str, version: str | None
) -> None:
    node, packages = npm
    url = f"http://127.0.0.1:{samples.port}"
    targets: dict[str, list[Any]] = {
        "http": [f"{url}/mcp"],
        "stdio": [AFTERGLOW, "mcp", SAMPLES],
        "relay": [AFTERGLOW, "mcp", "--server", url],
    }
    calls = [{"name": name, "arguments": arguments} for name, arguments in CALLS.items()]
    printed = subprocess.check_output(
        [node, MCP_PINS / "session.mjs", packages, client, *targets[transport]],
        input=json.dumps([*calls, {"name": "diagnose", "arguments": {"application": "none"}}]).encode(),
        timeout=PATIENCE_SECONDS,
    )
    session = json.loads(printed)
    *results, refusal = session["results"]
    assert (session.get("version"), {tool["name"] for tool in session["tools"]}) == (version, set(CALLS))
    assert all(result["structuredContent"]["data"] for result in results)
    assert "record 13 has no customer" in results[0]["structuredContent"]["data"]["rootCause"]["message"]
    assert refusal["isError"]


@pytest.mark.parametrize("version", FOR_ANY_SERVER)
def test_the_conformance_suite(npm: tuple[Path, Path], samples: Server, tmp_path: Path, version: str) -> None:
    node, packages = npm
    command = [str(node), f"{packages}/@modelcontextprotocol/conformance/dist/index.js", "server", "--suite", "all"]
    command += ["--url", f"http://127.0.0.1:{samples.port}/mcp", "--spec-version", version, "-o", str(tmp_path)]
    subprocess.run(command, capture_output=True, timeout=PATIENCE_SECONDS, check=False)
    checks = [check for file in tmp_path.glob("*/checks.json") for check in json.loads(file.read_text())]
    failures = [check.get("errorMessage", check["id"]) for check in checks if check["status"] == "FAILURE"]
    assert [text for text in failures if not re.search(f"{LACKS_TEST_TOOLS}|{LACKS_CAPABILITY}", text)] == []
    assert FOR_ANY_SERVER[version] <= {check["id"] for check in checks if check["status"] == "SUCCESS"}
