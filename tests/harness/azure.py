"""Microsoft's Azurite, with an account and a key of the test's own."""

from __future__ import annotations

import base64
import contextlib
import hmac
import http.client
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlencode

from tests.harness.daemons import call
from tests.harness.launcher import Process
from tests.harness.services import find_azurite, reserve_port
from tests.harness.support import PATIENCE_SECONDS

ACCOUNT = "history"
KEY = base64.b64encode(b"a key that only this test's Azurite knows".ljust(64, b".")).decode()
VERSION = "2020-12-06"


def sas_token(permissions: str = "racwdl", expiry: str = "2999-01-01T00:00:00Z") -> str:
    """An account's shared access signature."""
    signed = "\n".join([ACCOUNT, permissions, "b", "sco", "", expiry, "", "", VERSION, "", ""])
    signature = base64.b64encode(hmac.digest(base64.b64decode(KEY), signed.encode(), "sha256"))
    return urlencode({"sv": VERSION, "ss": "b", "srt": "sco", "sp": permissions, "se": expiry, "sig": signature})


@dataclass
class Container:
    port: int
    name: str

    def url(self, key: str = "logs", scheme: str = "abfss") -> str:
        return (
            f"{scheme}://{self.name}@{ACCOUNT}.{'dfs' if scheme.startswith('abfs') else 'blob'}.core.windows.net/{key}"
        )

    def ask(
        self, method: str, key: str, query: str = "", body: bytes = b"", headers: Mapping[str, str] | None = None
    ) -> None:
        target = f"/{ACCOUNT}/{self.name}{'/' if key else ''}{quote(key)}?{query}&{sas_token()}"
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)
        call(connection, method, target, body, {"x-ms-version": VERSION, **(headers or {})})

    def put(self, key: str, content: bytes, kind: str = "BlockBlob") -> None:
        self.ask("PUT", key, body=content, headers={"x-ms-blob-type": kind})

    def put_directory(self, key: str) -> None:
        """As ADLS shows one to the Blob service, and as Hadoop writes one."""
        self.ask("PUT", key, headers={"x-ms-blob-type": "BlockBlob", "x-ms-meta-hdi_isfolder": "true"})

    def append(self, key: str, content: bytes) -> None:
        self.ask("PUT", key, "comp=appendblock", content)

    def copy(self, source: Path, key: str) -> None:
        self.put_directory(key)
        for path in source.rglob("*"):
            if path.is_dir():
                self.put_directory(f"{key}/{path.relative_to(source)}")
            else:
                self.put(f"{key}/{path.relative_to(source)}", path.read_bytes())


@contextlib.contextmanager
def azurite(home: Path) -> Iterator[int]:
    port = reserve_port()
    command = ["node", find_azurite(), "--blobHost", "127.0.0.1", "--blobPort", port]
    command += ["--inMemoryPersistence", "--disableTelemetry", "--silent"]
    with Process(
        command, home / "azurite.log", cwd=home, env={**os.environ, "AZURITE_ACCOUNTS": f"{ACCOUNT}:{KEY}"}
    ) as started:
        started.wait_for_output("successfully listens")
        yield port
