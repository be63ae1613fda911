"""Records the JDBC/ODBC tab of Spark's History Server, which has no REST route."""

from __future__ import annotations

import html
import json
import re
from pathlib import Path

from tests.harness.spark_install import Spark
from tools.benchmark.servers import Server
from tools.samples.logs import call_jvm


def record(spark: Spark, server: Server, logs: Path, application: str, target: Path) -> None:
    """`tab` holds the cells as shown, and `store` the records that Spark draws them from."""
    page = server.get_ok(f"/history/{application}/sqlserver/").text
    values = {
        "tab": {"sessions": _table(page, "sessionstat"), "statements": _table(page, "sqlstat")},
        "store": json.loads(call_jvm(spark, "thrift-store", str(logs), application)),
    }
    target.write_text(json.dumps(values, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def _table(page: str, name: str) -> list[dict[str, str]]:
    (table,) = re.findall(rf'<table[^>]*id="{name}".*?</table>', page, re.DOTALL)
    columns = [heading.rstrip(" ▴▾") for heading in _cells(table, "th")]
    rows = (_cells(row, "td") for row in re.findall(r"<tr\b.*?</tr>", table, re.DOTALL))
    return [dict(zip(columns, row, strict=True)) for row in rows if row]


def _cells(markup: str, tag: str) -> list[str]:
    cells = re.findall(rf"<{tag}\b[^>]*>(.*?)</{tag}>", markup, re.DOTALL)
    # What "+details" unfolds is in the store's record.
    folded = (re.sub(r'<span[^>]*class="expand-details".*', "", cell, flags=re.DOTALL) for cell in cells)
    return [" ".join(html.unescape(re.sub(r"<[^>]*>", " ", cell)).split()) for cell in folded]
