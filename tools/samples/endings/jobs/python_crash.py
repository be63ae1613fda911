"""Has a Python worker that crashes in native code."""

import ctypes

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()


def decode(part: int) -> bytes:
    return ctypes.string_at(0) if part == 1 else b""


spark.sparkContext.parallelize(range(2), 2).map(decode).collect()
spark.stop()
