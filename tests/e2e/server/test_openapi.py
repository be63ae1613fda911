"""The OpenAPI document against the server that it describes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jsonschema
import pytest
import yaml

from tests.harness.routes import paths_for, query_for
from tests.harness.support import ROOT, SAMPLE_IDS, SAMPLES, Server, first_event, tiny_events, write_log

TEXT = (ROOT / "schemas/openapi.yaml").read_text()
DOCUMENT = yaml.load(TEXT, yaml.CSafeLoader)
OPERATIONS = {path: item["get"] for path, item in DOCUMENT["paths"].items() if "get" in item}


def write_as_attempt(logs: Path, app_id: str) -> None:
    """No sample has an attempt id. A rolling log lends it one, from a first part that comes before its files."""
    directory = logs / f"eventlog_v2_{app_id}_1"
    events = tiny_events(app_id, "1")
    head = events[: events.index(first_event(events, "ApplicationStart")) + 1]
    write_log(directory / f"events_1_{app_id}", head)
    parts = [*SAMPLES.glob(f"{app_id}*"), *sorted(SAMPLES.glob(f"eventlog_v2_{app_id}/events_*"))]
    for index, part in enumerate(parts, 2):
        (directory / f"events_{index}_{app_id}{part.suffix}").write_bytes(part.read_bytes())
    (directory / f"appstatus_{app_id}").touch()


@pytest.fixture(scope="module")
def attempts(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    home = tmp_path_factory.mktemp("attempts")
    for app_id in SAMPLE_IDS:
        write_as_attempt(home / "logs", app_id)
    with Server([home / "logs", "--store", home / "store", "--data", home / "data"], home / "server.log") as server:
        yield server.wait_until_listed(*SAMPLE_IDS)


def thinned(value: Any) -> Any:
    """Validation is slow, so of many items with the same keys, a list keeps two."""
    if isinstance(value, dict):
        is_by_task_id = len(value) > 4 and all(key.isdigit() for key in value)
        items = dict(enumerate(thinned(list(value.values())))) if is_by_task_id else value
        return {str(key): thinned(item) for key, item in items.items()}
    if not isinstance(value, list):
        return value
    shapes: dict[Any, list[Any]] = {}
    for item in value:
        shapes.setdefault(tuple(item) if isinstance(item, dict) else type(item), []).append(item)
    return [thinned(item) for alike in shapes.values() for item in alike[:2]]


def test_the_checked_in_document_is_current(samples: Server) -> None:
    reply = samples.get("openapi.yaml")
    assert reply.headers["Content-Type"] == "application/yaml"
    assert reply.text == TEXT, "refresh schemas/openapi.yaml with the command at its top"


def test_the_document_is_well_formed() -> None:
    for schema in DOCUMENT["components"]["schemas"].values():
        jsonschema.Draft202012Validator.check_schema(schema)
    assert set(re.findall(r"#/components/schemas/(\w+)", TEXT)) <= set(DOCUMENT["components"]["schemas"])
    operations = [(path, operation) for path, item in DOCUMENT["paths"].items() for operation in item.values()]
    assert len({operation["operationId"] for _, operation in operations}) == TEXT.count("  operationId: ")
    for path, operation in operations:
        parameters = operation.get("parameters", [])
        assert [each["name"] for each in parameters if each["in"] == "path"] == re.findall(r"\{(\w+)\}", path)
        for schema in (each["schema"] for each in parameters if "default" in each["schema"]):
            jsonschema.Draft202012Validator(schema).validate(schema["default"])


@pytest.mark.parametrize("template", OPERATIONS)
def test_real_answers_fit_the_document(samples: Server, attempts: Server, template: str) -> None:
    operation = OPERATIONS[template]
    server = attempts if "{attemptId}" in template else samples
    if "200" not in operation["responses"]:
        path = template.replace("{appId}", "app-tiny")
        reply = server.get("/api/v1" + re.sub(r"\{\w+\}", "1", path))
        assert reply.status in (400, 404, 503)
        assert "app-tiny" not in reply.text  # so the route itself has refused
        return
    media_type, content = next(iter(operation["responses"]["200"]["content"].items()))  # the others are exports
    validator = jsonschema.Draft202012Validator({**content.get("schema", {}), "components": DOCUMENT["components"]})
    answered = False
    for path in paths_for(server, template):
        reply = server.get(f"/api/v1{path}?{query_for(server, path, operation)}")
        assert reply.status in (200, 404, 409), f"{path}: {reply.text}"
        if reply.status != 200:
            continue
        answered = True
        assert reply.headers["Content-Type"] == media_type
        if "schema" in content:
            errors = validator.iter_errors(thinned(reply.json()))
            assert [f"{path}: {error.json_path}: {error.message:.200}" for error in errors] == []
        if server is attempts:  # the same resource as without an attempt
            break
    assert answered, "no sample gave a 200"
