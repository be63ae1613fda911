"""Works until it is signalled, in the middle of its second job."""

import time
from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()


def score(part: int) -> int:
    if part == 6:
        Path("ready").touch()
    time.sleep(0.3)
    return part


spark.sparkContext.parallelize(range(10), 2).count()
spark.sparkContext.parallelize(range(200), 200).map(score).collect()
spark.stop()
