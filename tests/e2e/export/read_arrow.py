"""Run by a Python that has pyarrow: validates each Arrow stream of a directory, and prints what it holds as JSON.

A timestamp is ["time", milliseconds] and a double ["double", its repr], so that a test can tell them from integers.
"""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

import pyarrow as pa


def plain(value: pa.Scalar) -> Any:
    if pa.types.is_timestamp(value.type):
        assert value.type == pa.timestamp("ms", "UTC")
        return ["time", value.value]
    if not value.is_valid:
        return None
    if pa.types.is_float64(value.type):
        return ["double", repr(value.as_py())]
    if pa.types.is_map(value.type):
        return ["map", {entry["key"].as_py(): plain(entry["value"]) for entry in value.values}]
    if pa.types.is_list(value.type):
        return ["list", [plain(item) for item in value.values]]
    if pa.types.is_struct(value.type):
        return {name: plain(member) for name, member in value.items()}
    return value.as_py()


def read(path: Path) -> dict[str, Any]:
    try:
        with pa.ipc.open_stream(path.read_bytes()) as reader:
            batches = list(reader)
    except (pa.ArrowInvalid, OSError) as error:
        return {"error": str(error)}
    for batch in batches:
        batch.validate(full=True)
    return {
        "types": {field.name: str(field.type) for field in reader.schema},
        "batches": [(batch.num_rows, batch.nbytes) for batch in batches],
        "rows": [plain(row) for batch in batches for row in batch.to_struct_array()],
    }


if __name__ == "__main__":
    json.dump({path.name: read(path) for path in Path(sys.argv[1]).iterdir()}, sys.stdout)
