"""Calls a script that may not be executed, which not even root can do."""

import subprocess
from pathlib import Path

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()


def convert(part: int) -> bytes:
    return subprocess.check_output(["./convert.sh", str(part)])


Path("convert.sh").write_text("#!/bin/sh\necho $1\n")
spark.sparkContext.parallelize(range(2), 2).map(convert).collect()
spark.stop()
