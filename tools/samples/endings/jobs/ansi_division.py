"""Divides by zero, and stops its context on the way out."""

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
try:
    shops = spark.range(0, 100, 1, 2).selectExpr("id AS revenue", "id % 70 AS visits").where("revenue > 0")
    shops.select((shops.revenue / shops.visits).alias("per_visit")).write.json("shops")
finally:
    spark.stop()
