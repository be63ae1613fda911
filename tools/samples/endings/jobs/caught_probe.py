"""Probes for a table and for a file's format, ignores both errors, and does its work."""

import contextlib
from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
Path("state").write_text("nothing has been loaded yet\n")
with contextlib.suppress(Exception):
    spark.sql("SELECT max(id) FROM loaded_orders").collect()
with contextlib.suppress(Exception):
    spark.read.parquet("state").count()
spark.range(0, 200_000, 1, 4).write.parquet("orders")
spark.stop()
