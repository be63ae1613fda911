"""Has a task whose retries trip over the file that its first attempt left."""

from pathlib import Path

from pyspark import TaskContext
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()


def export(amount: str) -> None:
    with Path(f"export-{TaskContext.get().partitionId()}.txt").open("x") as target:
        print(float(amount), file=target)


spark.sparkContext.parallelize(["1.5", "2.5", "3,5", "4.5"], 4).foreach(export)
spark.stop()
