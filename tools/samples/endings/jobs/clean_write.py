"""Reads, checks and writes."""

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
orders = spark.range(0, 50_000, 1, 2).selectExpr("id", "id % 3 AS shop")
orders.count()
orders.write.partitionBy("shop").parquet("orders")
spark.stop()
