"""An HTTP proxy on loopback, in front of one server there, which counts, delays and spoils requests."""

from __future__ import annotations

import contextlib
import fcntl
import os
import select
import socket
import ssl
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus

CHUNK = 1 << 20


@dataclass
class Request:
    method: str
    target: str
    headers: dict[str, str]  # by their names in lower case; a rule may change them
    body: bytes
    time: float
    sent: int = 0  # bytes of the answer's body


@dataclass(frozen=True)
class Answer:
    """The proxy's own, in place of the server's."""

    status: int
    body: bytes = b""
    headers: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Cut:
    """Closes the connection after so many bytes of the answer's body, or with None before any answer."""

    after: int | None = None


@dataclass(frozen=True)
class Silence:
    """Never answers."""


Rule = Callable[[Request], Answer | Cut | Silence | None]


def _read_head(connection: socket.socket) -> tuple[bytes, bytes]:
    """The head of a message, and what has come after it."""
    received = b""
    while b"\r\n\r\n" not in received:
        if not (more := connection.recv(16384)):
            raise ConnectionResetError
        received += more
    head, _, rest = received.partition(b"\r\n\r\n")
    return head, rest


def _parse_head(head: bytes) -> tuple[list[str], dict[str, str]]:
    first, *lines = head.decode("latin-1").split("\r\n")
    pairs = (line.split(":", 1) for line in lines)
    return first.split(" "), {name.lower(): value.strip() for name, value in pairs}


def _read_request(client: socket.socket) -> Request:
    head, rest = _read_head(client)
    (method, target, _), headers = _parse_head(head)
    body = bytearray(rest)
    while len(body) < int(headers.get("content-length", 0)):
        if not (more := client.recv(CHUNK)):
            raise ConnectionResetError
        body += more
    return Request(method, target, headers, bytes(body), time.monotonic())


def _relay(server: socket.socket, client: socket.socket, count: int, request: Request) -> None:
    """Within the kernel where it can, so that the proxy takes little from what is measured."""
    reading, writing = os.pipe()
    try:
        with contextlib.suppress(PermissionError):  # a user's pipes have a limit together
            fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, CHUNK)
        while request.sent < count:
            wanted = min(count - request.sent, CHUNK)
            if isinstance(client, ssl.SSLSocket):
                client.sendall(chunk := server.recv(wanted))
                moved = len(chunk)
            else:
                left = moved = os.splice(server.fileno(), writing, wanted)
                while left:
                    left -= os.splice(reading, client.fileno(), left)
            if not moved:
                raise ConnectionResetError
            request.sent += moved
    finally:
        os.close(reading)
        os.close(writing)


class Proxy:
    """`rule` decides each request's fate, and None passes it on. Without a server, the rule must answer them all."""

    def __init__(self, server_port: int | None, delay: float = 0, tls: ssl.SSLContext | None = None) -> None:
        self.delay = delay
        self.rule: Rule = lambda request: None
        self.requests: list[Request] = []
        self.most_connections = 0
        self._server_port, self._tls = server_port, tls
        self._clients: set[socket.socket] = set()
        self._lock = threading.Lock()
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
        self.port: int = self._listener.getsockname()[1]
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self) -> None:
        with self._lock:
            for connection in self._listener, *self._clients:
                with contextlib.suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _count_connections(self) -> int:
        """Without those that the client has closed, though their threads may not have noticed yet."""
        closed = select.poll()
        for client in self._clients:
            closed.register(client, select.POLLRDHUP)
        return len(self._clients) - len(closed.poll(0))

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                if self._tls:
                    client = self._tls.wrap_socket(client, server_side=True, do_handshake_on_connect=False)
                with self._lock:
                    self._clients.add(client)
                    self.most_connections = max(self.most_connections, self._count_connections())
                threading.Thread(target=self._serve, args=(client,), daemon=True).start()

    def _serve(self, client: socket.socket) -> None:
        with client, contextlib.ExitStack() as stack, contextlib.suppress(OSError):
            stack.callback(self._forget, client)
            server = None
            while True:
                request = _read_request(client)
                self.requests.append(request)
                time.sleep(self.delay)
                fate = self.rule(request)
                if isinstance(fate, Silence):
                    client.recv(1)
                if isinstance(fate, Silence) or fate == Cut():
                    return
                if isinstance(fate, Answer):
                    self._answer(client, fate)
                    continue
                if not server:
                    server = stack.enter_context(socket.create_connection(("127.0.0.1", self._server_port)))
                    server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                if not self._pass_on(request, server, client, fate.after if fate else None):
                    return

    def _forget(self, client: socket.socket) -> None:
        with self._lock:
            self._clients.remove(client)

    @staticmethod
    def _answer(client: socket.socket, answer: Answer) -> None:
        lines = [f"HTTP/1.1 {answer.status} {HTTPStatus(answer.status).phrase}", f"Content-Length: {len(answer.body)}"]
        lines += [f"{name}: {value}" for name, value in answer.headers]
        client.sendall("\r\n".join([*lines, "", ""]).encode() + answer.body)

    @staticmethod
    def _pass_on(request: Request, server: socket.socket, client: socket.socket, most: int | None) -> bool:
        """Returns whether the connection can go on."""
        lines = [f"{request.method} {request.target} HTTP/1.1", *(f"{n}: {v}" for n, v in request.headers.items())]
        server.sendall("\r\n".join([*lines, "", ""]).encode("latin-1") + request.body)
        head, body = _read_head(server)
        (_, status, *_), headers = _parse_head(head)
        if request.method == "HEAD" or status in ("204", "304"):
            size = 0
        elif "content-length" in headers:
            size = int(headers["content-length"])
        else:  # in chunks, or up to the connection's end
            while not body.endswith(b"0\r\n\r\n") and (more := server.recv(CHUNK)):
                body += more
            size = len(body)
        wanted = size if most is None else min(size, most)
        request.sent = min(len(body), wanted)
        client.sendall(head + b"\r\n\r\n" + body[:wanted])
        if request.sent < wanted:
            _relay(server, client, wanted, request)
        return wanted == size and headers.get("connection") != "close"
