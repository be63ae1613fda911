"""Has a Python UDF that meets a key which it does not know."""

from pyspark.sql import SparkSession, functions

spark = SparkSession.builder.getOrCreate()
RATES = {"EUR": 100, "USD": 92}


def rate(currency: str) -> int:
    return RATES[currency]


payments = spark.range(0, 100, 1, 2).selectExpr("IF(id = 70, 'CHF', 'EUR') AS currency")
payments.select(functions.udf(rate, "int")("currency").alias("rate")).write.parquet("rates")
spark.stop()
