"""Has a task that kills its own executor in as many attempts as the argument says."""

import os
import signal
import sys

from pyspark import TaskContext
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
KILLS = int(sys.argv[1])


def work(part: int) -> int:
    if part == 3 and TaskContext.get().attemptNumber() < KILLS:
        # Without Python's daemon, a worker is the child of its executor.
        os.kill(os.getppid(), signal.SIGKILL)
    return part


spark.sparkContext.parallelize(range(4), 4).map(work).collect()
spark.stop()
