"""Names a column that does not exist, after one good query."""

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
spark.range(0, 100, 1, 2).selectExpr("id AS amount").createTempView("sales")
spark.sql("SELECT count(*) FROM sales").collect()
spark.sql("SELECT sum(amuont) FROM sales").collect()
spark.stop()
