"""Finds bad rows, stops its context and exits with status 1."""

import sys

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
duplicates = spark.range(0, 1000, 1, 2).selectExpr("id % 900 AS key").groupBy("key").count().where("count > 1").count()
spark.stop()
if duplicates:
    sys.exit(1)
