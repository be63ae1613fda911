"""Cancels a job that takes too long. With the argument `optional`, it goes on without it."""

import sys
import threading
import time

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
context = spark.sparkContext
context.parallelize(range(10), 2).count()
context.setJobGroup("report", "Slow report", interruptOnCancel=True)
threading.Timer(3, context.cancelJobGroup, ["report"]).start()
try:
    context.parallelize([30, 30], 2).foreach(time.sleep)
except Exception:
    if "optional" not in sys.argv:
        raise
context.setJobGroup("totals", "Totals")
context.parallelize(range(1000), 2).sum()
spark.stop()
