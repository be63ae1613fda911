"""Events that another tool has reformatted or wrapped: the message names the form, and its command undoes it."""

from __future__ import annotations

import csv
import io
import json
import subprocess

import pytest

from tests.harness.support import run, tiny_events

TIME = "2026-01-01T00:00:00.000Z"


def compact(value):
    return json.dumps(value, separators=(",", ":"))


def each(wrap):
    return lambda events: "".join(f"{wrap(event)}\n" for event in events)


def docker(events):
    lines = (f"{compact(event)}\n" for event in events)
    pieces = (line[start : start + 100] for line in lines for start in range(0, len(line), 100))
    return each(lambda piece: compact({"log": piece, "stream": "stdout", "time": TIME}))(pieces)


def cloudwatch(events, key, **layout):
    records = [{"timestamp": 1, "message": compact(event), "ingestionTime": 2} for event in events]
    return json.dumps({key: records}, **layout)


FORMS = {
    "indented": ("indented JSON", each(lambda e: json.dumps(e, indent=2))),
    "indented and sorted": ("indented JSON", each(lambda e: json.dumps({"A": 1, **e}, indent="\t"))),
    "indented by Jackson": ("indented JSON", each(lambda e: json.dumps(e, indent=2, separators=(",", " : ")))),
    "array": ("a JSON array", compact),
    "indented array": ("a JSON array", lambda events: json.dumps(events, indent=1)),
    "docker": ("an envelope from Docker", docker),
    "filebeat": (
        "an envelope from Filebeat",
        each(lambda e: compact({"@timestamp": TIME, "@metadata": {"beat": "filebeat"}, "message": compact(e)})),
    ),
    "filebeat, decoded": ("an envelope from Filebeat", each(lambda e: compact({"@metadata": {}, "json": e}))),
    "fluentd": ("an envelope from Fluentd", each(lambda e: f"{TIME}\tspark\t{compact({'message': compact(e)})}")),
    "fluentd, decoded": ("a prefix from Fluentd", each(lambda e: f"{TIME}\tspark\t{compact(e)}")),
    "cloudwatch subscription": ("an envelope from CloudWatch", lambda events: cloudwatch(events, "logEvents")),
    "cloudwatch command": ("an envelope from CloudWatch", lambda events: cloudwatch(events, "events", indent=4)),
    "cloudwatch export": ("a prefix from a log shipper", each(lambda e: f"{TIME} {compact(e)}")),
    "bracketed time": ("a prefix from a log shipper", each(lambda e: f"[{TIME}] {compact(e)}")),
    "kubernetes": ("a prefix from Kubernetes", each(lambda e: f"{TIME} stdout F {compact(e)}")),
    "unknown": ("an envelope from a log shipper", each(lambda e: compact({"at": 1, "@body": compact(e)}))),
}


def refusal(path):
    result = run("get", path, "jobs")
    assert result.returncode != 0
    return result.stderr


@pytest.mark.parametrize("form", FORMS)
def test_the_message_names_the_form_and_its_command_gives_the_log_back(tmp_path, form):
    name, wrap = FORMS[form]
    events = tiny_events()
    (tmp_path / "FILE").write_text(wrap(events))
    message = refusal(tmp_path / "FILE")
    assert name in message
    command = message.rsplit(" with: ", 1)[1].splitlines()[0]
    lines = subprocess.check_output(command, shell=True, cwd=tmp_path, text=True).splitlines()
    assert [json.loads(line)["Event"] for line in lines] == [event["Event"] for event in events]


def test_a_csv_export_is_named(tmp_path):
    out = io.StringIO()
    csv.writer(out).writerows([("@timestamp", "@message"), *((TIME, compact(event)) for event in tiny_events())])
    (tmp_path / "export").write_text(out.getvalue())
    assert "a column of a CSV file" in refusal(tmp_path / "export")


def test_an_odd_key_does_not_get_into_the_command(tmp_path):
    (tmp_path / "export").write_text(each(lambda e: compact({"'; rm x": compact(e)}))(tiny_events()))
    assert """jq -r '.. | ."KEY"? | strings' FILE""" in refusal(tmp_path / "export")


def test_other_json_is_not_taken_for_events(tmp_path):
    (tmp_path / "notes").write_text(json.dumps({"Event": "Launch party"}, indent=2))
    assert "not a Spark event log" in refusal(tmp_path / "notes")
