"""Fails in its strict write, and writes the same rows leniently."""

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
orders = spark.range(0, 200_000, 1, 4).selectExpr("id", "IF(id = 170000, 'none', CAST(id AS STRING)) AS amount")
try:
    orders.selectExpr("id", "CAST(amount AS INT) AS amount").write.parquet("orders")
except Exception:
    orders.selectExpr("id", "TRY_CAST(amount AS INT) AS amount").write.mode("overwrite").parquet("orders")
spark.stop()
