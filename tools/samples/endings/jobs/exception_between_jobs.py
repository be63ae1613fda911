"""Fails in the driver between its count and its write."""

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
orders = spark.range(0, 1000, 1, 2)
if orders.count() < 5000:
    raise ValueError("too few orders to publish")
orders.write.parquet("orders")
spark.stop()
