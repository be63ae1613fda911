"""Counts, writes and sums up one day's sales. It fails in the driver on a day that has no rate."""

import sys

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
RATES = {"2026-03-01": 1.08, "2026-03-02": 1.09}

day = sys.argv[1]
sales = spark.range(0, 100_000, 1, 4).selectExpr("id % 20 AS shop", "id % 500 AS amount")
sales.count()
sales.withColumn("dollars", sales.amount * RATES[day]).write.parquet(f"sales/{day}")
spark.read.parquet(f"sales/{day}").groupBy("shop").sum("dollars").write.parquet(f"totals/{day}")
spark.read.parquet(f"totals/{day}").collect()
spark.stop()
