"""Takes the machine out of an event log. Works on the text, so that what stays is spelled as Spark spelled it."""

from __future__ import annotations

import getpass
import json
import re
import socket
import tempfile
from collections.abc import Mapping
from pathlib import Path

KEPT_PROPERTIES = {
    "Hadoop Properties": r"fs\.defaultFS|io\.file\.buffer\.size|fs\.s3a\.(secret\.key|connection\.maximum)",
    "System Properties": r"file\.encoding|java\.version|os\.name|user\.timezone",
    "Classpath Entries": r".*/spark-(core|sql)_[^/]*\.jar",
}
# Two kilobytes of --add-opens, repeated in every job and stage.
JAVA_OPTIONS = re.compile(r'("spark\.(?:driver|executor)\.extraJavaOptions":")(?:[^"\\]|\\.)*"')


def scrub(log: str, replacements: Mapping[str, str], kept_properties: Mapping[str, str]) -> list[str]:
    for old in sorted(replacements, key=len, reverse=True):
        log = log.replace(old, replacements[old])
    log = re.sub(re.escape(tempfile.gettempdir()) + r"/(?=[\w.-])", "/data/scratch/", log)
    log = JAVA_OPTIONS.sub(r'\1-XX:+IgnoreUnrecognizedVMOptions"', log)
    lines = [_trim_environment(line, kept_properties) for line in log.split("\n") if line]
    for line in lines:
        _refuse_traces(line)
    return lines


def _trim_environment(line: str, kept_properties: Mapping[str, str]) -> str:
    if not line.startswith('{"Event":"SparkListenerEnvironmentUpdate"'):
        return line
    event = json.loads(line)
    event["JVM Information"]["Java Home"] = "/opt/java"
    for section, kept in kept_properties.items():
        event[section] = {key: value for key, value in event[section].items() if re.fullmatch(kept, key)}
    return json.dumps(event, separators=(",", ":"), ensure_ascii=False)


def _refuse_traces(line: str) -> None:
    traces = [re.escape(f"{Path.home()}/"), re.escape(f'"{getpass.getuser()}"')]
    if (host := socket.gethostname()) != "localhost":
        traces.append(rf'["/@]{re.escape(host)}[":/]')
    if found := re.search("|".join(traces), line):
        raise ValueError(f"the log still names this machine: {line[max(0, found.start() - 80) : found.end() + 80]}")
