"""Broadcasts a table that takes longer to compute than a broadcast may."""

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
shops = spark.range(0, 30, 1, 1).where("reflect('java.lang.Thread', 'sleep', 1000L + id) IS NOT NULL")
spark.range(0, 1000, 1, 2).join(shops.hint("broadcast"), "id").collect()
spark.stop()
