"""Writes its result, and ignores an error in the statistics that follow."""

import contextlib

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
orders = spark.range(0, 200_000, 1, 4).selectExpr("id", "id % 7 AS items")
orders.write.parquet("orders")
with contextlib.suppress(Exception):
    orders.selectExpr("avg(id / items)").collect()
spark.stop()
