"""Reads a Parquet file that was copied in part."""

from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
spark.range(0, 1000, 1, 2).write.parquet("orders")
whole = next(Path("orders").glob("part-*.parquet")).read_bytes()
Path("orders/part-00002.parquet").write_bytes(whole[: len(whole) // 2])
spark.read.schema("id LONG").parquet("orders").selectExpr("sum(id)").collect()
spark.stop()
