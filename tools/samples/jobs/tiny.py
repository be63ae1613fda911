"""The least that is still an application: two RDD jobs and one SQL query."""

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
numbers = spark.sparkContext.parallelize(range(10), 2)
numbers.count()
numbers.map(lambda number: (number % 2, number)).reduceByKey(max, 1).collect()
spark.sql("SELECT id FROM range(0, 10, 1, 2) WHERE id > 6").collect()
spark.stop()
