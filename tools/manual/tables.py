"""The reference of commands and routes, from what the program itself prints, and excerpts of its comments."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import yaml

from tests.harness import OFFLINE
from tests.harness.support import AFTERGLOW, ROOT, SAMPLES

APPLICATION = "/applications/{appId}/"
EXPORT_PARAMETERS = ("format", "list", "schemaOnly")

Option = tuple[str, str]  # How it is typed, and what it means.


def afterglow(*words: object) -> str:
    return subprocess.check_output([str(AFTERGLOW), *map(str, words)], env=OFFLINE, text=True)


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(cell.replace('|', '&#124;') for cell in row)} |" for row in (heads, *rows)]
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]])


def option_table(options: Iterable[Option]) -> str:
    return table(("Option", "Meaning"), ((f"`{typed}`", meaning) for typed, meaning in options))


def read_help(command: str) -> tuple[str, str, list[Option]]:
    """A command's usage line, its description and its options."""
    head, options = afterglow(command, "--help").split("\n\nOptions:\n")
    usage, description = head.removeprefix("Usage: ").split("\n\n", 1)
    return usage, description, re.findall(r"^  (--\S+(?: \S+)?) +(.*)", options, re.MULTILINE)


def commands() -> str:
    """Each option is explained once: for all commands, under serve, or else under its own command."""
    helps = {name: read_help(name) for name in re.findall(r"^  (\w+)  ", afterglow("--help"), re.MULTILINE)}
    of_serve = helps["serve"][2]
    common = [option for option in of_serve if all(option in options for _, _, options in helps.values())]
    parts = []
    for name, (usage, description, options) in helps.items():
        parts += [f"## {name}", f"    {usage}", description]
        if name != "serve" and options == of_serve:
            continue
        options = [option for option in options if option not in common]
        shared = [option for option in options if name != "serve" and option in of_serve]
        if own := [option for option in options if option not in shared]:
            parts.append(option_table(own))
        if shared:
            parts.append(f"As for [serve](#serve): {', '.join(f'`{typed.split()[0]}`' for typed, _ in shared)}.")
    return "\n\n".join([*parts, "## Options of every command", option_table(common)])


def openapi() -> str:
    return afterglow("get", SAMPLES / "app-tiny", "/api/v1/openapi.yaml")


def parameters(operation: Mapping[str, Any]) -> str:
    shown = []
    for parameter in operation.get("parameters", []):
        default = parameter["schema"].get("default")
        is_of_every_export = parameter["name"] in EXPORT_PARAMETERS and not default
        if parameter["in"] == "query" and not is_of_every_export:
            text = str(default).lower() if isinstance(default, bool) else default
            shown.append(f"`{parameter['name']}{'' if default is None else f'={text}'}`")
    return ", ".join(shown)


def routes() -> str:
    of_server: list[Sequence[str]] = []
    of_application: list[Sequence[str]] = []
    for path, methods in sorted(yaml.load(openapi(), yaml.CSafeLoader)["paths"].items()):
        if path.startswith(APPLICATION + "{attemptId}/"):
            continue
        is_of_application = path.startswith(APPLICATION) and path != APPLICATION + "{attemptId}"
        rows, prefix = (of_application, APPLICATION) if is_of_application else (of_server, "/")
        for method, operation in methods.items():
            verb = "" if method == "get" else f"{method.upper()} "
            rows.append((f"`{verb}{path.removeprefix(prefix)}`", operation["summary"], parameters(operation)))
    heads = ("Route", "Gives", "Parameters")
    return f"## The server\n\n{table(heads, of_server)}\n\n## One application\n\n{table(heads, of_application)}"


def comment(path: str, first_words: str) -> str:
    """A header's opening comment, from these words on. What it indents by two spaces becomes a code block."""
    text = (ROOT / path).read_text().split(" */")[0]
    text = re.sub(r"^ \* ?", "", text[text.index(first_words) :], flags=re.MULTILINE)
    return re.sub(r"^  (?=\S)", "    ", text, flags=re.MULTILINE)
