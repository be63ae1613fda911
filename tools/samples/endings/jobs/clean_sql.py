"""Joins and sums. One side of the second join is empty, so its query ends while the other's job still runs."""

from pyspark.sql import SparkSession, functions

spark = SparkSession.builder.getOrCreate()
spark.range(0, 1000, 1, 2).selectExpr("id % 10 AS shop", "id AS amount").createTempView("sales")
spark.sql("SELECT shop, sum(amount) FROM sales JOIN range(10) ON shop = id GROUP BY shop").collect()
slow = spark.range(0, 4, 1, 1).where("reflect('java.lang.Thread', 'sleep', 1000L + id) IS NOT NULL")
spark.table("sales").where("amount * amount < 0").hint("merge").join(slow, slow.id == functions.col("shop")).collect()
spark.stop()
