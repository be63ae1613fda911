"""Collects one group that is larger than the heap."""

from pyspark.sql import SparkSession, functions

spark = SparkSession.builder.getOrCreate()
pages = spark.range(0, 2000, 1, 1).selectExpr("id % 1 AS site", "repeat(CAST(id AS STRING), 250000) AS page")
pages.groupBy("site").agg(functions.collect_list("page")).write.format("noop").mode("append").save()
spark.stop()
