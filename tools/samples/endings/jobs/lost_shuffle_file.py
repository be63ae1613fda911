"""Loses a shuffle file, which Spark makes again."""

from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
totals = spark.sparkContext.parallelize(range(100), 2).map(lambda number: (number % 4, number)).reduceByKey(max, 2)
totals.count()
next(Path("local").rglob("shuffle_0_*.data")).unlink()
totals.collect()
spark.stop()
