"""Use an afterglow history server from PySpark."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from afterglow_spark.client import AfterglowError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

__all__ = ["AfterglowError", "register"]


def register(spark: SparkSession) -> None:
    """Makes `format("afterglow")` known to a session. The code goes with each query, so executors need no copy."""
    from pyspark import cloudpickle

    from afterglow_spark.source import AfterglowDataSource

    cloudpickle.register_pickle_by_value(sys.modules[__name__])
    spark.dataSource.register(AfterglowDataSource)
