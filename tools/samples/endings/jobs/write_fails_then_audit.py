"""Fails in its write, records that in an audit table, and fails."""

from pyspark.sql import SparkSession, functions

spark = SparkSession.builder.getOrCreate()
status = "failed"
try:
    orders = spark.range(0, 200_000, 1, 4).selectExpr("id", "IF(id = 170000, 'none', CAST(id AS STRING)) AS amount")
    orders.selectExpr("id", "CAST(amount AS DECIMAL(12, 2)) AS amount").write.parquet("orders")
    status = "succeeded"
finally:
    spark.range(0, 1, 1, 1).select(functions.lit(status).alias("status")).write.mode("append").json("audit")
    spark.stop()
