"""Has one slow attempt, which a speculative one overtakes."""

import time

from pyspark import TaskContext
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()


def work(part: int) -> int:
    if part == 5 and TaskContext.get().attemptNumber() == 0:
        time.sleep(40)
    return part


numbers = spark.sparkContext.parallelize(range(6), 6)
numbers.map(work).collect()
# Gives the killed attempt the time to be reported.
time.sleep(3)
numbers.count()
spark.stop()
