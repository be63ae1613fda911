"""Has one task that hangs after the others have ended."""

import time
from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()


def look_up(part: int) -> int:
    if part == 7:
        time.sleep(10)
        Path("ready").touch()
        time.sleep(60)
    return part


spark.sparkContext.parallelize(range(8), 8).map(look_up).collect()
spark.stop()
