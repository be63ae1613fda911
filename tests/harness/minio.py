"""A MinIO on loopback, and enough of a client to fill it."""

from __future__ import annotations

import contextlib
import hashlib
import hmac
import http.client
import os
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from tests.harness.launcher import PATIENCE_SECONDS, Process, clean_environment, wait_until
from tests.harness.services import reserve_port

REGION = "us-east-1"


@dataclass(frozen=True)
class Minio:
    port: int
    pid: int = 0
    access_key: str = "AFTERGLOWTESTKEY"
    secret_key: str = "a/Secret+Of=TheTests0123456789"

    def environment(self, port: int | None = None) -> dict[str, str]:
        """What leads afterglow here, or to a proxy's port in front of it."""
        return {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port or self.port}",
            "AWS_ACCESS_KEY_ID": self.access_key,
            "AWS_SECRET_ACCESS_KEY": self.secret_key,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "AWS_CONFIG_FILE": os.devnull,
            "GS_ENDPOINT_URL": f"http://127.0.0.1:{port or self.port}",
            "GS_ACCESS_KEY_ID": self.access_key,
            "GS_SECRET_ACCESS_KEY": self.secret_key,
        }

    def request(self, method: str, path: str, body: bytes = b"", query: str = "", service: str = "s3") -> bytes:
        """The path is plain text, and the query is in its canonical form."""
        target = quote(f"/{path}")
        headers = self._sign(method, target, query, hashlib.sha256(body).hexdigest(), service)
        if service == "sts":
            headers["content-type"] = "application/x-www-form-urlencoded"
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, PATIENCE_SECONDS)) as connection:
            connection.request(method, f"{target}?{query}" if query else target, body, headers)
            response = connection.getresponse()
            answer = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{method} {path} answered {response.status}: {answer[:500]!r}")
        return answer

    def put_all(self, objects: Mapping[str, bytes | Path]) -> None:
        def put(path: str, content: bytes | Path) -> None:
            self.request("PUT", path, content.read_bytes() if isinstance(content, Path) else content)

        with ThreadPoolExecutor(8) as pool:
            list(pool.map(put, objects, objects.values()))

    def put_tree(self, path: str, directory: Path) -> None:
        files = (file for file in directory.rglob("*") if file.is_file())
        self.put_all({f"{path}/{file.relative_to(directory)}": file for file in files})

    def _sign(self, method: str, target: str, query: str, payload_hash: str, service: str) -> dict[str, str]:
        date = time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())
        headers = {"host": f"127.0.0.1:{self.port}", "x-amz-content-sha256": payload_hash, "x-amz-date": date}
        names, scope = ";".join(headers), f"{date[:8]}/{REGION}/{service}/aws4_request"
        lines = [
            method,
            target,
            query,
            *(f"{name}:{value}" for name, value in headers.items()),
            "",
            names,
            payload_hash,
        ]
        text = "\n".join(["AWS4-HMAC-SHA256", date, scope, hashlib.sha256("\n".join(lines).encode()).hexdigest()])
        key = f"AWS4{self.secret_key}".encode()
        for part in *scope.split("/"), text:
            key = hmac.digest(key, part.encode(), "sha256")
        signature = f"Credential={self.access_key}/{scope}, SignedHeaders={names}, Signature={key.hex()}"
        return {**headers, "authorization": f"AWS4-HMAC-SHA256 {signature}"}


def _is_ready(minio: Minio, process: Process) -> bool:
    process.check_alive()
    try:
        minio.request("GET", "")
    except (OSError, RuntimeError, http.client.HTTPException):
        return False
    return True


@contextlib.contextmanager
def running_minio(program: Path, home: Path) -> Iterator[Minio]:
    """It has no console, and calls nobody. BUCKET.localhost names a bucket too."""
    minio = Minio(reserve_port())
    environment = clean_environment() | {
        "MINIO_ROOT_USER": minio.access_key,
        "MINIO_ROOT_PASSWORD": minio.secret_key,
        "MINIO_SITE_REGION": REGION,
        "MINIO_DOMAIN": "localhost",
        "MINIO_BROWSER": "off",
        "MINIO_UPDATE": "off",
        "MINIO_CALLHOME_ENABLE": "off",
        "MINIO_SCANNER_SPEED": "slowest",
        "MINIO_API_REQUESTS_MAX": "1000",
        "MINIO_API_ODIRECT": "off",
        "HOME": str(home),
    }
    (home / "data").mkdir(parents=True)
    command = [program, "server", "--quiet", "--address", f"127.0.0.1:{minio.port}", home / "data"]
    with Process(command, home / "minio.log", env=environment) as process:
        wait_until(lambda: _is_ready(minio, process), f"MinIO to start, which writes to {process.output}")
        yield Minio(minio.port, process.process.pid)
