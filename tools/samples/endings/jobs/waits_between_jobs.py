"""Waits in the driver, where it is signalled."""

import time
from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
numbers = spark.sparkContext.parallelize(range(10), 2)
numbers.count()
Path("ready").touch()
time.sleep(60)
numbers.sum()
spark.stop()
