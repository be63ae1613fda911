"""A receiver of webhooks on loopback, which checks each signature as the Standard Webhooks specification has it."""

from __future__ import annotations

import base64
import hmac
import json
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self

from tests.harness.launcher import wait_until

KEY = b"a made-up key for signing alerts"
SECRET = f"whsec_{base64.b64encode(KEY).decode()}"


@dataclass
class Delivery:
    path: str
    headers: Message
    body: bytes
    time: float
    status: int = 0

    @property
    def alert(self) -> Any:
        return json.loads(self.body)

    def is_signed_with(self, key: bytes) -> bool:
        content = f"{self.headers['webhook-id']}.{self.headers['webhook-timestamp']}.".encode() + self.body
        return (
            self.headers["webhook-signature"] == f"v1,{base64.b64encode(hmac.digest(key, content, 'sha256')).decode()}"
        )


class Receiver:
    """`answer` gives the status and the headers for each delivery."""

    def __init__(self) -> None:
        self.tries: list[Delivery] = []
        self.answer: Callable[[Delivery], tuple[int, dict[str, str]]] = lambda _: (204, {})
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers["Content-Length"]))
                delivery = Delivery(self.path, self.headers, body, time.monotonic())
                delivery.status, headers = receiver.answer(delivery)
                receiver.tries.append(delivery)
                self.send_response(delivery.status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()

            def log_message(self, *_: object) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def configure(self, file: Path, **hooks: dict[str, str]) -> Path:
        """Each hook is sent to the path of its name."""
        lines = [
            f"{name}.{key} = {value}\n"
            for name, settings in hooks.items()
            for key, value in {"url": f"{self.url}/{name}", "secret": SECRET, **settings}.items()
        ]
        file.write_text("".join(lines))
        return file

    def taken(self, hook: str) -> list[Delivery]:
        return [delivery for delivery in self.tries if delivery.path == f"/{hook}" and delivery.status < 300]

    def runs(self, hook: str) -> list[str]:
        return [delivery.alert["run"]["id"] for delivery in self.taken(hook)]

    def wait_for(self, hook: str, app_id: str) -> Delivery:
        wanted = app_id.encode()
        return wait_until(
            lambda: next((each for each in self.taken(hook) if wanted in each.body), None), f"an alert about {app_id}"
        )
