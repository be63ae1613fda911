"""Three streaming queries: one that restarts, one that idles and one that fails."""

import contextlib
import json
import time
from pathlib import Path

from pyspark.errors import StreamingQueryException
from pyspark.sql import DataFrame, SparkSession, functions

spark = SparkSession.builder.getOrCreate()


def source(name: str) -> DataFrame:
    Path(name).mkdir(exist_ok=True)
    return spark.readStream.schema("at TIMESTAMP, page STRING, minute INT").json(str(Path(name).resolve()))


def deliver(name: str, minute: int) -> None:
    rows = ({"at": f"2026-01-01T00:{minute:02}:{n:02}Z", "page": f"page {n % 3}", "minute": minute} for n in range(20))
    # Renamed into place, so that no batch reads half a file.
    draft = Path("draft.json")
    draft.write_text("".join(json.dumps(row) + "\n" for row in rows))
    draft.rename(f"{name}/{minute}.json")


for minutes in ([0, 2], [4, 6]):
    views = (
        source("views")
        .observe("input", functions.count("*").alias("rows"), functions.max("minute").alias("latest"))
        .withWatermark("at", "1 minute")
        .groupBy(functions.window("at", "1 minute"), "page")
        .count()
    )
    query = views.writeStream.queryName("page views").start(
        format="noop", outputMode="update", checkpointLocation=str(Path("checkpoints/views").resolve())
    )
    for minute in minutes:
        deliver("views", minute)
        while not any(
            batch.observedMetrics and batch.observedMetrics["input"].latest == minute for batch in query.recentProgress
        ):
            time.sleep(0.1)
    query.stop()

spark.conf.set("spark.sql.streaming.noDataProgressEventInterval", "500ms")
query = source("silence").writeStream.start(format="noop", checkpointLocation=str(Path("checkpoints/idle").resolve()))
time.sleep(2)
query.stop()
spark.conf.unset("spark.sql.streaming.noDataProgressEventInterval")

checked = source("payments").selectExpr("IF(minute = 0, page, raise_error('payment without an account')) AS page")
deliver("payments", 0)
query = checked.writeStream.queryName("payments").start(
    format="noop", checkpointLocation=str(Path("checkpoints/payments").resolve())
)
query.processAllAvailable()
deliver("payments", 1)
with contextlib.suppress(StreamingQueryException):
    query.awaitTermination(60)
spark.stop()
