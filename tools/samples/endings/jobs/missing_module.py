"""Needs a Python module that was not shipped."""

import importlib

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()


def locate(address: str) -> str:
    return str(importlib.import_module("shop_geocoder").locate(address))


spark.sparkContext.parallelize(["1 High Street", "2 Mill Lane"], 2).map(locate).collect()
spark.stop()
