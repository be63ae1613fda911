"""The Spark job whose log the benchmark multiplies. Each action below is one section of the pattern."""

from pyspark.sql import DataFrame, SparkSession, functions

spark = SparkSession.builder.getOrCreate()


def table(prefix: str, rows: int, keys: int, columns: int, partitions: int) -> DataFrame:
    values = (f"pmod(hash(id, {column}), 10000) AS {prefix}_{column}" for column in range(columns))
    return spark.range(0, rows, 1, partitions).selectExpr(f"id % {keys} AS {prefix}_key", *values)


def totals(rows: DataFrame, key: str) -> DataFrame:
    return rows.groupBy(key).agg(*(functions.sum(name).alias(name) for name in rows.columns if name != key))


# join: stages of 8, 3, 10 and 2 tasks.
spark.conf.set("spark.sql.shuffle.partitions", "10")
sales, items = table("sale", 1_600_000, 300_000, 12, 8), table("item", 300_000, 300_000, 8, 3)
joined = totals(sales.where("sale_0 > 100"), "sale_key").join(items, functions.expr("sale_key = item_key"))
totals(joined.withColumn("shop", functions.expr("item_0 % 500")).repartition(2, "shop"), "shop").collect()

# star: a large plan, which is planned again as each of its stages ends.
spark.conf.set("spark.sql.shuffle.partitions", "2")
spark.conf.set("spark.sql.adaptive.autoBroadcastJoinThreshold", "10m")
star = table("fact", 200_000, 1000, 6, 2)
for number, name in enumerate(["day", "shop", "item", "buyer"]):
    dimension = totals(table(name, 20_000, 10_000, 3, 2), f"{name}_key")
    star = star.join(dimension, functions.expr(f"fact_{number} = {name}_key"))
totals(star, "fact_key").collect()

# chain: one job of ten small stages.
pairs = spark.sparkContext.parallelize(range(2000), 2).map(lambda number: (number, 1))
for _ in range(9):
    pairs = pairs.map(lambda pair: (pair[0] // 2, pair[1])).reduceByKey(max, 2)
pairs.count()

# single: one job of one stage.
spark.sparkContext.parallelize(range(2000), 2).count()
spark.stop()
