"""Loses a file between listing and reading it."""

from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
Path("orders").mkdir()
for day in range(3):
    Path(f"orders/{day}.csv").write_text("1,20\n2,15\n")
orders = spark.read.csv("orders", "id INT, amount INT")
Path("orders/1.csv").unlink()
orders.collect()
spark.stop()
