"""Streams two files, of which the second holds no number."""

from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
Path("payments").mkdir()
payments = spark.readStream.text("payments").selectExpr("CAST(value AS INT) AS amount")
query = payments.writeStream.queryName("payments").start(format="noop", checkpointLocation="checkpoint")
for batch, amount in enumerate(["20", "refund"]):
    # Renamed into place, so that no batch reads half a file.
    Path("draft").write_text(f"{amount}\n")
    Path("draft").rename(f"payments/{batch}.txt")
    query.processAllAvailable()
query.stop()
spark.stop()
