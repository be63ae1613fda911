"""Does all of its Spark work, and then fails in the driver."""

from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
try:
    spark.range(0, 50_000, 1, 2).write.parquet("orders")
    Path("markers/orders.done").touch()
finally:
    spark.stop()
