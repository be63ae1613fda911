"""What `cmake --install` and the .deb install. Those marked `package` need the .deb installed, as .ci/package does."""

from __future__ import annotations

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.harness.support import AFTERGLOW, SAMPLES, Server, run

pytestmark = pytest.mark.heavy


def output(*words, **options) -> str:
    return subprocess.run(words, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory) -> Path:
    directory = tmp_path_factory.mktemp("prefix")
    output("cmake", "--install", AFTERGLOW.parent, "--prefix", directory)
    return directory


def test_the_manual_has_every_command_and_option(prefix):
    page = prefix / "share/man/man1/afterglow.1.gz"
    result = subprocess.run(
        ["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=300n"],
        capture_output=True,
        text=True,
        input=output("gzip", "-dc", page),
    )
    assert (result.returncode, result.stderr) == (0, "")
    sections = dict(re.findall(r"^   afterglow (\w+)(.*?)(?=^ {0,3}\S)", result.stdout, re.MULTILINE | re.DOTALL))
    assert {"serve", "config", "get"} <= sections.keys()
    for command, section in sections.items():
        options = re.findall(r"^  (--[\w-]+)", run(command, "--help").stdout, re.MULTILINE)
        assert re.findall(r"^ {7}(--[\w-]+)", section, re.MULTILINE) == options
    assert "(?i)secret|password|token|access[.]?key" in sections["serve"]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("se", ["serve"]),
        ("serve . --qu", ["--quota"]),
        ("store v", ["verify"]),
        ("get sam", []),
        ("nothing --", ["--help"]),
    ],
)
def test_bash_completes_commands_options_and_actions(prefix, typed, offered):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _afterglow "$1" "${@: -1}" "${@: -2:1}"'
    completion = prefix / "share/bash-completion/completions/afterglow"
    words = [prefix / "bin/afterglow", *typed.split()]
    assert output("bash", "-c", script + '; echo "${COMPREPLY[@]}"', completion, *words).split() == offered


@pytest.mark.package
def test_the_installed_package_serves_logs_with_its_ui_as_its_unit_would(tmp_path):
    unit = Path("/usr/lib/systemd/system/afterglow.service").read_text()
    start, reload = (re.findall(f"^Exec{verb}=(.*)", unit, re.MULTILINE)[0] for verb in ("Start", "Reload"))
    program, options = start.replace("/var", str(tmp_path)).removesuffix(" $AFTERGLOW_ARGUMENTS").split(" serve ")
    launcher = tmp_path / "launcher"
    launcher.write_text(f'#!/bin/sh\nPATH=/usr/bin exec {program} "$@"\n')
    launcher.chmod(0o700)
    logs = shutil.copytree(SAMPLES, tmp_path / "logs")
    with Server(
        [*shlex.split(options), logs], tmp_path / "server.log", defaults=(), program=launcher, cwd="/"
    ) as server:
        output(*shlex.split(reload), env={"MAINPID": str(server.process.pid)})
        assert server.json("applications/app-tiny/jobs")[0]["status"] == "SUCCEEDED"
        (script,) = re.findall(r'<script[^>]* src="([^"]+)"', server.get("/").text)
        assert len(server.get("/" + script.lstrip("./")).body) > 50_000


@pytest.mark.package
def test_the_package_depends_on_every_library_that_it_links():
    depends = output("dpkg-query", "--show", "--showformat=${Depends}", "afterglow")
    named = {item.split()[0] for item in depends.split(",")}
    libraries = re.findall(r"NEEDED +(\S+)", output("objdump", "-p", "/usr/bin/afterglow"))
    assert len(libraries) > 10
    for library in libraries:
        assert named & set(re.findall(r"^[^:]+", output("dpkg-query", "--search", f"*/{library}"), re.MULTILINE))


@pytest.mark.package
def test_the_unit_is_valid_and_has_its_user():
    result = subprocess.run(
        ["systemd-analyze", "verify", "--man=no", "afterglow.service"], capture_output=True, text=True
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert output("id", "-gn", "afterglow") == "afterglow\n"
