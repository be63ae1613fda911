"""Writes a first corpus for each fuzz target, and a dictionary, from the samples: `python3 -m tests.fuzz.seeds DIR`."""

import gzip
import io
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.harness.events import sample_events
from tests.harness.support import ROOT, SAMPLES, log_bytes, tiny_events


def unzstd(path):
    text = subprocess.run(["zstd", "-dcq", path], capture_output=True, check=True).stdout
    return [json.loads(line) for line in text.splitlines()]


def shrink(value):
    """Short inputs are mutated to better effect."""
    if isinstance(value, dict):
        return {
            key: shrink(item) for key, item in value.items() if "." not in key or "execution.id" in key or "job" in key
        }
    if isinstance(value, list):
        return [shrink(item) for item in value[:2]]
    return value[:120] if isinstance(value, str) else value


def sample_logs():
    logs = [tiny_events(), sample_events("app-connect.lzf"), sample_events("app-streaming.snappy")]
    packed = [SAMPLES / "app-thrift.zstd", *SAMPLES.glob("eventlog_v2_*/events_*")]
    packed += (ROOT / "tests/fixtures").glob("faults/*.zst*")
    return [shrink_log(log) for log in logs + [unzstd(path) for path in packed]]


def shrink_log(events):
    return [shrink(event) for event in events if event["Event"] != "SparkListenerApplicationStart"]


def event_seeds(logs):
    events = [event for log in logs for event in log]
    return {(event["Event"], len(log_bytes([event])) // 500): log_bytes([event]) for event in events}.values()


def replay_seeds(logs):
    for log in logs:
        seen = {}
        yield log_bytes(e for e in log if seen.setdefault(e["Event"], []).append(e) or len(seen[e["Event"]]) <= 3)


def plan_seeds():
    events = [event for path in (ROOT / "tests/fixtures/faults").glob("*.zstd") for event in unzstd(path)]
    nodes = [event["sparkPlanInfo"] for event in events if "sparkPlanInfo" in event]
    for node in nodes:
        nodes += node["children"]
    return {f"{node['nodeName']}\n{node['simpleString']}".encode() for node in nodes}


def codec_seeds():
    text = log_bytes(shrink(event) for event in tiny_events()[:8])
    for name in "app-connect.lzf", "app-streaming.snappy", "app-failures.lz4", "app-thrift.zstd":
        yield (SAMPLES / name).read_bytes()[:16000]
    small = subprocess.run(["zstd", "-c"], input=text, capture_output=True, check=True).stdout
    yield from (text, small * 3, gzip.compress(text), gzip.compress(small), text.decode().encode("utf-16"))
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as members:
        members.writestr("eventlog_v2_a/events_1_a.zstd", small)
        members.writestr("b", text)
    yield archive.getvalue()


def request_seeds(document):
    for path in re.findall(r"^  ['\"]?(/[^'\":]*)", document, re.MULTILINE):
        for app in "app-etl", "app-connect", "app-streaming":
            target = re.sub(r"{\w+}", "0", path.replace("{appId}", app))
            yield f"/api/v1{target}?length=2&quantiles=.5,1&minDate=2020-01-02T03:04:05.678GMT\ntext/csv;q=0.5".encode()
    yield b'/api/v1/applications/app-etl/savepoint/trigger\n*/*\napplication/json\n{"a":["b",1]}'
    yield b"/api/v1/applications/app-etl/savepoint/trigger\n*/*\napplication/x-www-form-urlencoded\na=%20+&b"


def words(document, logs):
    names = set(re.findall(r"name: ['\"]?([\w\[\]]+)", document))
    keys = {f'\\"{key}\\":' for line in event_seeds(logs) for key in re.findall(r'"([\w ]+)":', line.decode())}
    return [*(f"&{name}=" for name in names), *keys, "9223372036854775807", "2147483647", "-1", "null"]


def main(directory):
    logs, document = sample_logs(), (ROOT / "schemas/openapi.yaml").read_text()
    corpora = {
        "event": event_seeds(logs),
        "replay": replay_seeds(logs),
        "plan": sorted(plan_seeds()),
        "codec": codec_seeds(),
        "request": request_seeds(document),
    }
    for target, seeds in corpora.items():
        (directory / target).mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(seeds):
            (directory / target / f"seed-{number}").write_bytes(seed)
    (directory / "words").write_text("".join(f'"{word}"\n' for word in sorted(words(document, logs))))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
