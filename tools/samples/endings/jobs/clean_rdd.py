"""Counts words, and ends without stopping its context."""

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
words = spark.sparkContext.parallelize(["to be or not to be"] * 100, 4).flatMap(str.split)
words.map(lambda word: (word, 1)).reduceByKey(lambda left, right: left + right, 2).collect()
