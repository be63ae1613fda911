"""Writes where an earlier run has written."""

from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
Path("orders").mkdir()
Path("orders/_SUCCESS").touch()
orders = spark.range(0, 1000, 1, 2)
orders.count()
orders.write.parquet("orders")
spark.stop()
