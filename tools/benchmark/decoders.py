"""Times each codec's own decoder on one core, with the input in memory and the output thrown away."""

from __future__ import annotations

import collections
import ctypes
import itertools
import struct
import time
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from tests.harness import encoders, native

_room = ctypes.create_string_buffer(1 << 18)
_ROOM = ctypes.addressof(_room)


def seconds_to_decode(files: Iterable[Path]) -> float:
    """For a plain log, the time to read it from the page cache."""
    decoders = {".zstd": _zstd, ".lz4": _lz4, ".snappy": _snappy, ".lzf": _lzf, ".gz": _gzip}
    return sum(decoders[file.suffix](file.read_bytes()) if file.suffix else _read(file) for file in files)


def _read(path: Path) -> float:
    start = time.perf_counter()
    with path.open("rb", buffering=0) as file:
        while file.readinto(_room):
            pass
    return time.perf_counter() - start


def _gzip(data: bytes) -> float:
    inflater, view, step = zlib.decompressobj(wbits=31), memoryview(data), 1 << 13
    start = time.perf_counter()
    for at in range(0, len(data), step):
        inflater.decompress(view[at : at + step])
    return time.perf_counter() - start


def _zstd(data: bytes) -> float:
    context, decode = native.function("ZSTD_createDCtx")(), native.function("ZSTD_decompressStream")
    source, target = native.ZstdBuffer(native.address(data), len(data), 0), native.ZstdBuffer(_ROOM, len(_room), 0)
    arguments = (context, ctypes.addressof(target), ctypes.addressof(source))
    calls, wanted, start = 0, 1, time.perf_counter()
    while wanted or source.position < len(data):
        target.position = 0
        wanted = decode(*arguments)
        calls += 1
        if wanted and not target.position:
            raise native.NativeError("a zstd log is cut or corrupt")
    seconds = time.perf_counter() - start
    # What ctypes costs: as many calls again, with no input left.
    seconds -= _loop("ZSTD_decompressStream", [arguments] * calls)
    native.function("ZSTD_freeDCtx")(context)
    return seconds


def _lz4(data: bytes) -> float:
    base, at, blocks, checks = native.address(data), 0, [], []
    while at < len(data):
        _, method, size, decoded, _ = encoders.LZ4_HEADER.unpack_from(data, at)
        at += encoders.LZ4_HEADER.size
        if method == encoders.LZ4_COMPRESSED:
            blocks.append((base + at, _ROOM, size, decoded))
        checks.append((_ROOM, decoded, encoders.LZ4_SEED))
        at += size
    # The checksum is part of this framing, as the CRC is of gzip's.
    return _in_c("LZ4_decompress_safe", blocks, (base, _ROOM, 0, 0)) + _in_c("XXH32", checks, (_ROOM, 0, 0))


def _snappy(data: bytes) -> float:
    base, at, chunks = native.address(data), len(encoders.SNAPPY_HEADER), []
    while at < len(data):
        (size,) = struct.unpack_from(">I", data, at)
        chunks.append((base + at + 4, size))
        at += 4 + size
    # Each call overwrites its capacity with the size that it decoded.
    capacities = (ctypes.c_size_t * len(chunks))(*[len(_room)] * len(chunks))
    first, step = ctypes.addressof(capacities), ctypes.sizeof(ctypes.c_size_t)
    calls = [(*chunk, _ROOM, first + number * step) for number, chunk in enumerate(chunks)]
    return _in_c("snappy_uncompress", calls, (base, 0, _ROOM, first))


def _lzf(data: bytes) -> float:
    base, at, chunks = native.address(data), 0, []
    while at < len(data):
        _, compressed, size = struct.unpack_from(">2sBH", data, at)
        at += 7 if compressed else 5
        if compressed:
            chunks.append((base + at, size, _ROOM, len(_room)))
        at += size
    one_literal = b"\0x"
    return _in_c("lzf_decompress", chunks, (native.address(one_literal), 2, _ROOM, 1))


def _in_c(name: str, calls: Sequence[tuple[int, ...]], idle_call: tuple[int, ...]) -> float:
    """Less what as many calls take that have nothing to do, which is what ctypes costs."""
    return _loop(name, calls) - _loop(name, [idle_call] * len(calls))


def _loop(name: str, calls: Sequence[tuple[int, ...]]) -> float:
    function = native.function(name)
    start = time.perf_counter()
    collections.deque(itertools.starmap(function, calls), maxlen=0)
    return time.perf_counter() - start
