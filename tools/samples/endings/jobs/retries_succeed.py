"""Has a task that fails twice, and then succeeds."""

from pyspark import TaskContext
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()


def fetch(part: int) -> int:
    if part == 2 and TaskContext.get().attemptNumber() < 2:
        raise ConnectionResetError("Connection reset by peer")
    return part


spark.sparkContext.parallelize(range(4), 4).map(fetch).collect()
spark.stop()
