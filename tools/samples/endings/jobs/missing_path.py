"""Reads a directory that does not exist, after one good job."""

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
spark.range(0, 100, 1, 2).count()
spark.read.parquet("landing/orders").count()
spark.stop()
