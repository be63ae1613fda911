"""Our answers on samples/ against those that Spark's History Server gave."""

from __future__ import annotations

import json
import lzma
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pytest

from tests.harness.events import masked_sample_text
from tests.harness.support import ROOT, Server

FILE_TIMES = {"lastUpdated", "lastUpdatedEpoch"}  # a checkout gives the samples new ones
IN_SCALAS_HASH_ORDER = {"accumulatorUpdates", "dataDistribution", "runningJobIds", "successJobIds", "failedJobIds"}


def recorded() -> dict[str, list[Any]]:
    """By the kind of resource."""
    groups = defaultdict(list)
    with lzma.open(ROOT / "tests/fixtures/spark/answers.jsonl.xz", "rt", encoding="utf-8") as lines:
        for answer in map(json.loads, map(masked_sample_text, lines)):
            path = re.sub(r"^applications/[^/]+/", "", answer["route"].partition("?")[0])
            groups[re.sub(r"/\d+|/app-.*", "", path)].append(answer)
    return groups


RECORDED = recorded()


def differences(ours: Any, sparks: Any, where: str) -> Iterator[str]:
    if isinstance(ours, dict) and isinstance(sparks, dict):
        yield from (f"{where}.{key} is in only one answer" for key in ours.keys() ^ sparks.keys())
        for key in (ours.keys() & sparks.keys()) - FILE_TIMES:
            pair = ours[key], sparks[key]
            if key in IN_SCALAS_HASH_ORDER:
                pair = in_any_fixed_order(ours[key]), in_any_fixed_order(sparks[key])
            yield from differences(*pair, f"{where}.{key}")
    elif isinstance(ours, list) and isinstance(sparks, list) and len(ours) == len(sparks):
        for index, (our_item, sparks_item) in enumerate(zip(ours, sparks, strict=True)):
            yield from differences(our_item, sparks_item, f"{where}[{index}]")
    elif type(ours) is not type(sparks) or not (
        math.isclose(ours, sparks, rel_tol=1e-12) if isinstance(ours, float) else ours == sparks
    ):
        yield f"{where} is {ours!r:.200}, but Spark has {sparks!r:.200}"


def in_any_fixed_order(items: list[Any]) -> list[Any]:
    return sorted(items, key=lambda item: json.dumps(item, sort_keys=True))


@pytest.mark.parametrize("resource", RECORDED)
def test_we_answer_as_spark_does(samples: Server, resource: str) -> None:
    found: list[str] = []
    for sparks in RECORDED[resource]:
        reply = samples.get(sparks["route"])
        body = reply.json() if reply.headers.get_content_type() == "application/json" else reply.text
        ours = {"route": sparks["route"], "status": reply.status, "body": body}
        found += differences(ours, sparks, f"{sparks['route']} ")
    assert not found, "\n".join(found[:20])
