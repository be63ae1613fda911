"""Fails in the driver before its first job."""

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
options = {"input": "orders"}
spark.range(100).write.parquet(options["output"])
spark.stop()
