"""A nightly SQL job that shows most of what a plan can hold."""

import contextlib
from pathlib import Path

from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
context = spark.sparkContext

context.setJobGroup("load", "Cache the orders")
context.addJobTag("nightly")
orders = spark.sql("""
    SELECT id, pmod(hash(id), 5000) AS customer, IF(id % 10 < 7, 0, id % 8) AS region, id % 997 / 10 AS amount
    FROM range(0, 200000, 1, 6)""")
orders.createOrReplaceTempView("orders")
spark.catalog.cacheTable("orders")
spark.table("orders").count()
spark.sql("SELECT id, concat('customer ', id) AS name FROM range(0, 5000, 1, 2)").createTempView("customers")
spark.sql("SELECT id, concat('region ', id) AS name FROM range(0, 8, 1, 1)").createTempView("regions")

context.setJobGroup("report", "Revenue by region")
context.addJobTag("finance")
spark.conf.set("spark.sql.shuffle.partitions", "12")
spark.conf.set("spark.sql.adaptive.coalescePartitions.minPartitionSize", "16k")
spark.conf.set("spark.sql.adaptive.advisoryPartitionSizeInBytes", "64k")
spark.conf.set("spark.shop.api.token", "fake-token-in-a-setting")
revenue = spark.sql("""
    SELECT /*+ MERGE(c), BROADCAST(r) */ r.name AS region, count(c.name) AS orders, sum(o.amount) AS revenue
    FROM orders o JOIN customers c ON o.customer = c.id JOIN regions r ON o.region = r.id
    WHERE o.amount > (SELECT avg(amount) FROM orders)
    GROUP BY r.name""")
revenue.collect()

context.setJobDescription("Compare the lengths of names")
context.removeJobTag("finance")
spark.sql("""
    WITH sizes AS (SELECT length(name) AS size, count(*) AS total FROM customers GROUP BY 1)
    SELECT a.size, a.total / b.total FROM sizes a JOIN sizes b ON a.size = b.size + 1""").collect()

context.setJobGroup("publish", "Write the daily totals")
spark.sql(f"""
    CREATE TABLE daily USING parquet LOCATION '{Path.cwd() / "daily"}'
    AS SELECT region, sum(amount) AS revenue FROM orders GROUP BY region""")

context.setJobGroup("audit", "Share of each region")
with contextlib.suppress(PySparkException):
    spark.sql("SELECT revenue / region FROM daily").collect()

context.setJobGroup("cleanup", "Cache and drop the regions")
spark.table("regions").cache().collect()
spark.table("regions").unpersist(blocking=True)
spark.stop()
