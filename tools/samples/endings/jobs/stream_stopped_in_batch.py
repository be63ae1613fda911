"""Stops a streaming query while its second batch runs."""

import time
from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
Path("delays").mkdir()
Path("delays/0.txt").write_text("1\n")
delays = spark.readStream.text("delays").selectExpr("reflect('java.lang.Thread', 'sleep', CAST(value AS LONG))")
query = delays.writeStream.queryName("delays").start(format="noop", checkpointLocation="checkpoint")
query.processAllAvailable()
Path("draft").write_text("30000\n")
Path("draft").rename("delays/1.txt")
while not spark.sparkContext.statusTracker().getActiveStageIds():
    time.sleep(0.1)
time.sleep(1)
query.stop()
spark.stop()
