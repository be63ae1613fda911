"""Collects more than the driver accepts."""

import os

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
spark.sparkContext.parallelize(range(8), 8).map(lambda _: os.urandom(400_000)).collect()
spark.stop()
