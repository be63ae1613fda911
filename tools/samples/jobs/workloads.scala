// Jobs to run at several sizes and with several settings, each in a Spark context of its own.
// Most tasks sleep in place of working, so that a small machine can stand in for a large cluster.
//
// The argument is a file with a line for each run: its name, its workload, and then its settings, all between tabs.
import java.nio.file.{Files, Paths}
import java.util.concurrent.Executors

import scala.concurrent.{Await, ExecutionContext, Future}
import scala.concurrent.duration.Duration
import scala.jdk.CollectionConverters._
import scala.util.{Random, Try}

import org.apache.spark.SparkContext
import org.apache.spark.sql.{Column, DataFrame, SparkSession}
import org.apache.spark.sql.functions._

object Workloads {
  val workloads: Map[String, SparkSession => Unit] = Map(
    "even" -> even, "skewed" -> skewed, "pauses" -> pauses, "threads" -> threads, "pools" -> pools, "join" -> join,
    "hashes" -> hashes, "aggregate" -> aggregate, "narrow" -> narrow, "waiting" -> waiting,
    "wide" -> wide, "long" -> long,
    "groups" -> groups, "slowGroups" -> slowGroups, "lookup" -> lookup, "scan" -> scan, "sort" -> sort,
    "buffers" -> buffers, "collect" -> collect)

  def slowly(millis: Int, value: Column): Column = udf { (id: Long) => Thread.sleep(millis); id }.apply(value)

  def sleepIn(sc: SparkContext, tasks: Int)(millis: Int => Int): Unit =
    sc.parallelize(0 until tasks, tasks).foreach(index => Thread.sleep(millis(index)))

  def around(millis: Int, seed: Int): Int = (millis * (0.7 + 0.6 * new Random(seed * 7919L).nextDouble())).toInt

  def discard(rows: DataFrame): Unit = rows.write.format("noop").mode("overwrite").save()

  def inThreads(threads: Int, jobs: Int)(job: Int => Unit): Unit = {
    val pool = Executors.newFixedThreadPool(threads)
    implicit val context: ExecutionContext = ExecutionContext.fromExecutor(pool)
    Await.result(Future.sequence((0 until jobs).map(number => Future(job(number)))), Duration.Inf)
    pool.shutdown()
  }

  def even(spark: SparkSession): Unit =
    spark.sparkContext.parallelize(0 until 50, 50).map { key => Thread.sleep(around(600, key)); (key, 1) }
      .reduceByKey(_ + _, 22).foreachPartition(_ => Thread.sleep(700))

  def skewed(spark: SparkSession): Unit =
    sleepIn(spark.sparkContext, 60)(index => if (index == 37) 4000 else if (index % 11 == 0) 1500 else around(400, index))

  def pauses(spark: SparkSession): Unit = for (round <- 0 until 3) {
    sleepIn(spark.sparkContext, 20)(index => around(500, round * 20 + index))
    Thread.sleep(1200)
  }

  def threads(spark: SparkSession): Unit = inThreads(3, 7) { job =>
    sleepIn(spark.sparkContext, 4 + 3 * (job % 3))(index => around(600, job * 16 + index))
    Thread.sleep(300)
    sleepIn(spark.sparkContext, 3)(_ => 400)
  }

  def pools(spark: SparkSession): Unit = inThreads(2, 2) { thread =>
    spark.sparkContext.setLocalProperty("spark.scheduler.pool", s"pool$thread")
    if (thread == 0) sleepIn(spark.sparkContext, 56)(index => around(600, index))
    else for (_ <- 0 until 5) { Thread.sleep(400); sleepIn(spark.sparkContext, 4)(_ => 500) }
  }

  def join(spark: SparkSession): Unit = {
    val left = spark.range(0, 360, 1, 36).select(slowly(60, col("id")).as("key"))
    val right = spark.range(0, 120, 1, 12).select(slowly(90, col("id")).as("key"))
    discard(left.join(right.hint("merge"), "key").repartition(20).select(slowly(70, col("key"))))
  }

  def hashes(spark: SparkSession): Unit = spark.sparkContext.parallelize(0 until 24, 24).foreach { seed =>
    var state = seed + 1L
    var step = 0
    while (step < 200000000) { state ^= state << 13; state ^= state >>> 7; state ^= state << 17; step += 1 }
    assert(state != 0)
  }

  def aggregate(spark: SparkSession): Unit =
    discard(spark.range(0, 12000000, 1, 16).groupBy(col("id") % 1000).agg(max(md5(col("id").cast("string")))))

  def narrow(spark: SparkSession): Unit = for (_ <- 0 until 4) sleepIn(spark.sparkContext, 4)(_ => 3000)

  def waiting(spark: SparkSession): Unit = {
    sleepIn(spark.sparkContext, 16)(_ => 400)
    Thread.sleep(14000)
    sleepIn(spark.sparkContext, 4)(_ => 400)
  }

  def wide(spark: SparkSession): Unit = sleepIn(spark.sparkContext, 96)(index => around(750, index))

  /** It outlasts the start of four executors on a small machine. */
  def long(spark: SparkSession): Unit = sleepIn(spark.sparkContext, 96)(index => around(2000, index))

  def groups(spark: SparkSession): Unit =
    discard(spark.range(0, 100000, 1, 2).groupBy(col("id") % 5000).count())

  def slowGroups(spark: SparkSession): Unit = discard(spark.range(0, 6000, 1, 4)
    .groupBy((col("id") * 7).as("key"), sha2(col("id").cast("string"), 512).cast("binary"))
    .agg(max(expr("concat_ws('', transform(sequence(1, 60), n -> md5(string(id * 60 + n))))")).as("note"))
    .select(slowly(2, col("key")), col("note")))

  def lookup(spark: SparkSession): Unit = {
    val shops = spark.range(0, 1000, 1, 2).select(col("id").as("shop"), (col("id") % 7).as("region"))
    discard(spark.range(0, 10000000, 1, 4).select((col("id") % 1000).as("shop"), col("id")).join(shops, "shop"))
  }

  def scan(spark: SparkSession): Unit = discard(spark.read.schema("id LONG, page STRING").csv("visits"))

  def sort(spark: SparkSession): Unit =
    discard(spark.range(0, 2000000, 1, 4).select(sha2(col("id").cast("string"), 256).as("key")).sortWithinPartitions("key"))

  def buffers(spark: SparkSession): Unit =
    spark.sparkContext.parallelize(0 until 2, 2).foreach(_ => assert(Array.fill(600)(new Array[Byte](1000000)).nonEmpty))

  def collect(spark: SparkSession): Unit =
    spark.range(0, 500000, 1, 8).select(sha2(col("id").cast("string"), 512)).collect()

  def run(name: String, workload: String, settings: Seq[String]): Unit = {
    val chosen = settings.map(_.split("=", 2)).map(pair => pair(0) -> pair(1)).toMap
    val spark = SparkSession.builder().appName(name).config("spark.afterglow.job", workload).config(chosen).getOrCreate()
    Try(workloads(workload)(spark)).failed.foreach(_.printStackTrace())
    spark.stop()
  }

  /** It also warms the JVM up, so that the first run is no slower than the others. */
  def prepare(): Unit = {
    val spark = SparkSession.builder().master("local[2]").config("spark.eventLog.enabled", "false").getOrCreate()
    spark.range(0, 800000, 1, 2).select(col("id"), md5(col("id").cast("string"))).write.csv("visits")
    val keys = spark.range(0, 200, 1, 50).select(slowly(0, col("id")).as("key"))
    discard(keys.join(keys.hint("merge"), "key").repartition(20).groupBy("key").agg(max(md5(col("key").cast("string")))))
    sleepIn(spark.sparkContext, 200)(_ => 0)
    aggregate(spark)
    spark.stop()
  }

  def main(arguments: Array[String]): Unit = {
    prepare()
    for (words <- Files.readAllLines(Paths.get(arguments(0))).asScala.map(_.split("\t").toSeq))
      run(words(0), words(1), words.drop(2))
  }
}
