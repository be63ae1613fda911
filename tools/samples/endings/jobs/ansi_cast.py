"""Casts a text that is no number."""

from pathlib import Path

from pyspark.sql import SparkSession, functions

spark = SparkSession.builder.getOrCreate()
Path("orders.csv").write_text("1,20\n2,n/a\n3,15\n")
orders = spark.read.csv("orders.csv", "id INT, amount STRING")
orders.select(functions.col("amount").cast("int")).collect()
spark.stop()
