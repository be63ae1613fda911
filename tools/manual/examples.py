"""Runs the commands of a page's `console` blocks, in order, as a reader would in a fresh checkout."""

from __future__ import annotations

import contextlib
import functools
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

from tests.harness import OFFLINE
from tests.harness.support import AFTERGLOW, PATIENCE_SECONDS, ROOT, SAMPLES, Server

ADDRESS = "localhost:18080"
READERS_LOGS = "/var/log/spark-events"  # The samples stand in for these.


class Shell:
    """Works in a scratch directory, with none of the caller's settings, stores or credentials."""

    def __init__(self, cleanup: contextlib.ExitStack) -> None:
        self._cleanup = cleanup
        self._home = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        self._env = {"HOME": str(self._home), "PATH": f"{self._home}/build:/usr/bin:/bin", "LC_ALL": "C.UTF-8"}
        self._env |= OFFLINE
        (self._home / "build").mkdir()
        for name, target in ("build/afterglow", AFTERGLOW), ("samples", SAMPLES), ("tests", ROOT / "tests"):
            (self._home / name).symlink_to(target)
        (self._home / "spark-defaults.conf").write_text("spark.history.fs.logDirectory samples\n")

    def transcript(self, block: str) -> str:
        commands = re.findall(r"^\$ (.*)", block, re.MULTILINE)
        return "".join(f"$ {command}\n{self._run(command.replace(READERS_LOGS, 'samples'))}" for command in commands)

    def _serve(self, words: list[str]) -> Server:
        server = Server(words, self._home / "server.log", cwd=self._home, env=self._env)
        self._cleanup.callback(server.stop)
        return server.wait_until_ready()

    @functools.cached_property
    def _samples(self) -> Server:
        """The server that tools/run starts, but on a free port."""
        return self._serve(["samples"])

    def _run(self, command: str) -> str:
        words = shlex.split(command, comments=True)
        if words[1:2] == ["serve"]:  # It must get ready. Its output has times and a port, so it is not shown.
            self._serve(words[2:]).stop()
            return ""
        if ADDRESS in command:
            command = command.replace(ADDRESS, f"127.0.0.1:{self._samples.port}")
        # A reader such as `head` may end a pipeline early, which is status 141.
        script = f'set -o pipefail; curl() {{ command curl --fail "$@"; }}\n{command}'
        done = subprocess.run(
            ["bash", "-c", script],
            cwd=self._home,
            env=self._env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )
        if done.returncode not in (0, 141) or not done.stdout.strip():
            raise RuntimeError(f"`{command}` failed or printed nothing (status {done.returncode}):\n{done.stderr}")
        return done.stdout.rstrip() + "\n"
