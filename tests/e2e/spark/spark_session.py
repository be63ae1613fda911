"""Run by Spark's Python: a session that does what each line of its input asks, and answers with a line of JSON."""

from __future__ import annotations

import json
import os
import sys
from typing import Any

from pyspark.sql import DataFrame, SparkSession

# As in a notebook, only this process can import the package: its workers get the code through `register`.
sys.path.insert(0, sys.argv[1])
import afterglow_spark

spark = (
    SparkSession.builder.master("local[2]")
    .config("spark.ui.enabled", "false")
    .config("spark.sql.session.timeZone", "UTC")
    .config("spark.driver.extraJavaOptions", "-XX:TieredStopAtLevel=1")
    .getOrCreate()
)
spark.sparkContext.setLogLevel("OFF")
afterglow_spark.register(spark)


def read(options: dict[str, str], columns: list[str], schema: str | None = None) -> dict[str, Any]:
    given = dict(options)
    frame = spark.read.load(given.pop("url"), "afterglow", schema, **given)
    rows = frame.selectExpr("spark_partition_id()", *columns).collect()
    return {"types": dict(frame.dtypes), "rows": rows}


def stream(
    options: dict[str, str],
    columns: list[str],
    checkpoint: str,
    failing_batch: int | None = None,
    available_now: bool = False,
) -> Any:
    """The rows of each batch, until the feed is used up. The failing batch gets its rows, but is not committed."""
    batches = []

    def take(frame: DataFrame, number: int) -> None:
        batches.append((number, sorted(frame.collect())))
        if number == failing_batch:
            raise RuntimeError("as planned")

    source = spark.readStream.format("afterglow").options(**options).load().selectExpr(*columns)
    writer = source.writeStream.foreachBatch(take).option("checkpointLocation", checkpoint)
    query = (writer.trigger(availableNow=True) if available_now else writer).start()
    try:
        if available_now:
            query.awaitTermination()
        else:
            query.processAllAvailable()
    except Exception as error:
        if "as planned" not in str(error):
            raise
    finally:
        query.stop()
    return batches


with os.fdopen(int(sys.argv[2]), "w") as answers:
    for line in sys.stdin:
        name, arguments = json.loads(line)
        try:
            answer = {"read": read, "stream": stream}[name](**arguments)
        except Exception as error:
            answer = {"error": str(error)}
        print(json.dumps(answer), file=answers, flush=True)
