"""Multiplies past the range of an integer."""

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
spark.range(0, 5000, 1, 2).selectExpr("CAST(id AS INT) AS cents").createTempView("sales")
spark.sql("SELECT max(cents * 500000) FROM sales").collect()
spark.stop()
