"""Writes logs in the framings of Spark's codecs, with Spark's default levels and block sizes."""

from __future__ import annotations

import ctypes
import struct
import zlib
from collections.abc import Callable
from pathlib import Path

from tests.harness import native

LZ4_HEADER = struct.Struct("<8sBIII")
LZ4_STORED, LZ4_COMPRESSED = 0x15, 0x25  # The low nibble says 32 KiB blocks.
LZ4_SEED = 0x9747B28C
SNAPPY_HEADER = b"\x82SNAPPY\0" + struct.pack(">II", 1, 1)
ROLL_BYTES = 128 << 20  # Spark counts them before compression.

_room = ctypes.create_string_buffer(1 << 18)


class Plain:
    """Also the base of the others: takes text, and is told where Spark would flush."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("wb")

    def write(self, data: bytes) -> None:
        self._file.write(data)

    def flush(self) -> None:
        pass

    def close(self) -> None:
        self._file.close()


class Gzip(Plain):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._deflater = zlib.compressobj(6, wbits=31)

    def write(self, data: bytes) -> None:
        self._file.write(self._deflater.compress(data))

    def close(self) -> None:
        self._file.write(self._deflater.flush())
        super().close()


class Zstd(Plain):
    """Each flush ends a frame, which has neither its size nor a checksum."""

    CONTINUE, END = 0, 2

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._context = native.function("ZSTD_createCCtx")()
        native.zstd("ZSTD_initCStream", self._context, 1)
        self._in_frame = False

    def write(self, data: bytes) -> None:
        self._in_frame = True
        source = native.ZstdBuffer(native.address(data), len(data), 0)
        while source.position < source.size:
            self._step(source, self.CONTINUE)

    def flush(self) -> None:
        while self._in_frame:
            self._in_frame = self._step(native.ZstdBuffer(), self.END) > 0

    def close(self) -> None:
        self.flush()
        native.function("ZSTD_freeCCtx")(self._context)
        super().close()

    def _step(self, source: native.ZstdBuffer, directive: int) -> int:
        target = native.ZstdBuffer(ctypes.addressof(_room), len(_room), 0)
        left = native.zstd("ZSTD_compressStream2", self._context, ctypes.byref(target), ctypes.byref(source), directive)
        self._file.write(ctypes.string_at(_room, target.position))
        return left


class _Blocks(Plain):
    BLOCK_BYTES = 32 << 10
    OPENING = CLOSING = b""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._file.write(self.OPENING)
        self._pending = bytearray()

    def write(self, data: bytes) -> None:
        self._pending += data
        while len(self._pending) >= self.BLOCK_BYTES:
            self._end_block()

    def close(self) -> None:
        self._end_block()
        self._file.write(self.CLOSING)
        super().close()

    def _end_block(self) -> None:
        if block := bytes(self._pending[: self.BLOCK_BYTES]):
            self._file.write(self._encode(block))
            del self._pending[: self.BLOCK_BYTES]

    def _encode(self, block: bytes) -> bytes:
        raise NotImplementedError


class Lz4(_Blocks):
    CLOSING = LZ4_HEADER.pack(b"LZ4Block", LZ4_STORED, 0, 0, 0)

    def _encode(self, block: bytes) -> bytes:
        size = native.function("LZ4_compress_default")(block, _room, len(block), len(_room))
        method, payload = (LZ4_COMPRESSED, ctypes.string_at(_room, size)) if size < len(block) else (LZ4_STORED, block)
        checksum = native.function("XXH32")(block, len(block), LZ4_SEED) & 0x0FFFFFFF
        return LZ4_HEADER.pack(b"LZ4Block", method, len(payload), len(block), checksum) + payload


class Snappy(_Blocks):
    OPENING = SNAPPY_HEADER

    def flush(self) -> None:
        self._end_block()

    def _encode(self, block: bytes) -> bytes:
        size = ctypes.c_size_t(len(_room))
        native.function("snappy_compress")(block, len(block), _room, ctypes.byref(size))
        return struct.pack(">I", size.value) + ctypes.string_at(_room, size.value)


class Lzf(_Blocks):
    BLOCK_BYTES = 0xFFFF

    def _encode(self, block: bytes) -> bytes:
        if size := native.function("lzf_compress")(block, len(block), _room, max(0, len(block) - 3)):
            return struct.pack(">2sBHH", b"ZV", 1, size, len(block)) + ctypes.string_at(_room, size)
        return struct.pack(">2sBH", b"ZV", 0, len(block)) + block


class Rolled:
    """A rolling log of zstd files. Each write must be whole lines."""

    def __init__(self, directory: Path, application: str) -> None:
        self._directory, self._application = directory / f"eventlog_v2_{application}", application
        self._directory.mkdir()
        (self._directory / f"appstatus_{application}").touch()
        self._parts = self._written = 0
        self._part = self._next_part()

    def write(self, data: bytes) -> None:
        if self._written + len(data) > ROLL_BYTES:
            self._part.close()
            self._part, self._written = self._next_part(), 0
        self._part.write(data)
        self._written += len(data)

    def flush(self) -> None:
        self._part.flush()

    def close(self) -> None:
        self._part.close()

    def _next_part(self) -> Zstd:
        self._parts += 1
        return Zstd(self._directory / f"events_{self._parts}_{self._application}.zstd")


Encoder = Plain | Rolled

# Each opens an application's log in a directory.
FORMS: dict[str, Callable[[Path, str], Encoder]] = {
    "zstd": lambda directory, name: Zstd(directory / f"{name}.zstd"),
    "lz4": lambda directory, name: Lz4(directory / f"{name}.lz4"),
    "snappy": lambda directory, name: Snappy(directory / f"{name}.snappy"),
    "lzf": lambda directory, name: Lzf(directory / f"{name}.lzf"),
    "gzip": lambda directory, name: Gzip(directory / f"{name}.gz"),
    "plain": lambda directory, name: Plain(directory / name),
    "rolled": Rolled,
}
