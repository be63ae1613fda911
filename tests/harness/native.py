"""The C functions of the system's compression libraries, which are the ones that afterglow links."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Callable
from ctypes import c_int, c_size_t, c_uint, c_void_p
from typing import Any

_SIGNATURES: dict[str, tuple[str, Any, list[Any]]] = {
    "ZSTD_createCCtx": ("zstd", c_void_p, []),
    "ZSTD_freeCCtx": ("zstd", c_size_t, [c_void_p]),
    "ZSTD_initCStream": ("zstd", c_size_t, [c_void_p, c_int]),
    "ZSTD_compressStream2": ("zstd", c_size_t, [c_void_p, c_void_p, c_void_p, c_int]),
    "ZSTD_createDCtx": ("zstd", c_void_p, []),
    "ZSTD_freeDCtx": ("zstd", c_size_t, [c_void_p]),
    "ZSTD_decompressStream": ("zstd", c_size_t, [c_void_p, c_void_p, c_void_p]),
    "ZSTD_isError": ("zstd", c_uint, [c_size_t]),
    "LZ4_compress_default": ("lz4", c_int, [c_void_p, c_void_p, c_int, c_int]),
    "LZ4_decompress_safe": ("lz4", c_int, [c_void_p, c_void_p, c_int, c_int]),
    "snappy_compress": ("snappy", c_int, [c_void_p, c_size_t, c_void_p, c_void_p]),
    "snappy_uncompress": ("snappy", c_int, [c_void_p, c_size_t, c_void_p, c_void_p]),
    "lzf_compress": ("lzf", c_uint, [c_void_p, c_uint, c_void_p, c_uint]),
    "lzf_decompress": ("lzf", c_uint, [c_void_p, c_uint, c_void_p, c_uint]),
    "XXH32": ("xxhash", c_uint, [c_void_p, c_size_t, c_uint]),
}


class NativeError(RuntimeError):
    pass


class ZstdBuffer(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("size", c_size_t), ("position", c_size_t))


@functools.cache
def function(name: str) -> Callable[..., int]:
    library, result, arguments = _SIGNATURES[name]
    try:
        found = ctypes.CDLL(f"lib{library}.so.{0 if library == 'xxhash' else 1}")[name]
    except OSError as error:
        raise NativeError(f"{error}: on Debian, apt-get install lib{library}-dev") from error
    found.restype, found.argtypes = result, arguments
    return found


def zstd(name: str, *arguments: object) -> int:
    result = function(name)(*arguments)
    if function("ZSTD_isError")(result):
        raise NativeError(f"{name} failed")
    return result


def address(data: bytes) -> int:
    """Valid for as long as the caller holds `data`."""
    return ctypes.cast(ctypes.c_char_p(data), c_void_p).value or 0
