"""What some tests need of the machine. Without it they are skipped by name, and in CI they fail."""

from __future__ import annotations

import contextlib
import ctypes
import os
import socket
import subprocess
from pathlib import Path

import pytest

from tests.harness.runs import QUICK_SCANS, scanned
from tests.harness.support import AFTERGLOW, Serve, Server

HAS_SANITIZER = AFTERGLOW.exists() and b"san_init" in AFTERGLOW.read_bytes()


def require_ipv6() -> None:
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")


def serve_on_small_disk(serve: Serve, logs: Path, store: Path) -> tuple[Server, Path]:
    """The store directory is a file system of 2 MB that only the server has. Returns our way into it."""
    user, group, libc = os.getuid(), os.getgid(), ctypes.CDLL(None)

    def mount() -> None:
        assert libc.unshare(0x10000000 | 0x00020000) == 0  # new user and mount namespaces
        for name, text in ("setgroups", "deny"), ("uid_map", f"0 {user} 1"), ("gid_map", f"0 {group} 1"):
            Path("/proc/self", name).write_text(text)
        assert libc.mount(b"none", bytes(store), b"tmpfs", 0, b"size=2m") == 0

    store.mkdir()
    try:
        server = serve(logs, *QUICK_SCANS, preexec_fn=mount)
    except subprocess.SubprocessError:
        pytest.skip("this machine does not let a user mount a file system in a user namespace")
    return scanned(server), Path(f"/proc/{server.process.pid}/root{store}")


def fill(path: Path) -> None:
    with contextlib.suppress(OSError), path.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(4096))
