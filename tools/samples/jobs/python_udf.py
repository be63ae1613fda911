"""The fault that only Python can have, and its healthy twin. It takes the same file of runs as faults.scala."""

from __future__ import annotations

import sys
import time
from pathlib import Path

from pyspark.sql import SparkSession, functions


def shout(word: str) -> str:
    time.sleep(0.002)
    return word.upper()


for line in Path(sys.argv[1]).read_text().splitlines():
    name, _, *changes = line.split("\t")
    spark = SparkSession.builder.master("local[2]").appName(name).getOrCreate()
    upper = functions.upper if changes else functions.udf(shout, "string")
    words = spark.range(0, 4000, 1, 2).select(functions.hex("id").alias("word"))
    words.select(upper("word")).write.format("noop").mode("overwrite").save()
    spark.stop()
