"""Writes its result, and fails in the statistics that follow: the twin of caught_after_work."""

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
orders = spark.range(0, 200_000, 1, 4).selectExpr("id", "id % 7 AS items")
orders.write.parquet("orders")
orders.selectExpr("avg(id / items)").collect()
spark.stop()
