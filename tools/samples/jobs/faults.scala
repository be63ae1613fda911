// For each kind of finding, a job with that fault and a healthy twin, each in a Spark context of its own.
// Tasks sleep in place of working, so that their times depend little on the machine.
import java.nio.file.{Files, Paths}

import scala.util.Try

import org.apache.spark.{HashPartitioner, SparkContext, SparkEnv, TaskContext}
import org.apache.spark.sql.{DataFrame, SparkSession}
import org.apache.spark.sql.functions._
import org.apache.spark.sql.streaming.Trigger

object Faults {
  class Twin(val spark: SparkSession, val isFaulty: Boolean) {
    def sc: SparkContext = spark.sparkContext
    def pick[T](faulty: T, healthy: T): T = if (isFaulty) faulty else healthy
  }

  case class Scenario(
      job: Twin => Unit,
      executors: Int = 0,
      cores: Int = 4,
      faultySettings: Map[String, String] = Map())

  val scenarios = Map(
    "dataSkew" -> Scenario(dataSkew),
    "slowHost" -> Scenario(slowHost, executors = 2, cores = 2),
    "stragglers" -> Scenario(stragglers),
    "hungTask" -> Scenario(hungTask),
    "spill" -> Scenario(spill, cores = 2, faultySettings = Map("spark.memory.fraction" -> "0.02")),
    "gcPressure" -> Scenario(gcPressure),
    "outOfMemory" ->
      Scenario(outOfMemory, executors = 1, cores = 1, faultySettings = Map("spark.task.maxFailures" -> "2")),
    "lostExecutors" -> Scenario(lostExecutors, executors = 2, cores = 1),
    "wastedWork" -> Scenario(wastedWork),
    "idleExecutors" -> Scenario(idleExecutors, executors = 2),
    "driverGaps" -> Scenario(driverGaps),
    "tooFewPartitions" -> Scenario(tooFewPartitions),
    "tooManyPartitions" -> Scenario(tooManyPartitions),
    "smallFilesRead" -> Scenario(smallFilesRead, cores = 2),
    "smallFilesWritten" -> Scenario(smallFilesWritten, cores = 2),
    "largeBroadcast" -> Scenario(largeBroadcast, cores = 2),
    "explodingJoin" -> Scenario(explodingJoin, cores = 2),
    "unusedMemory" -> Scenario(unusedMemory, executors = 1, faultySettings = Map("spark.executor.memory" -> "8g")),
    "streamBehind" -> Scenario(streamBehind, cores = 2))

  def sleepIn(sc: SparkContext, tasks: Int)(millis: Int => Int): Unit =
    sc.parallelize(0 until tasks, tasks).foreach(index => Thread.sleep(millis(index)))

  def discard(rows: DataFrame): Unit = rows.write.format("noop").mode("overwrite").save()

  def dataSkew(twin: Twin): Unit = {
    val hotRows = twin.pick(8000, 0)
    twin.sc.parallelize(0 until 12000, 4).map(row => (if (row < hotRows) 5 else row, row))
      .partitionBy(new HashPartitioner(16)).foreachPartition(rows => Thread.sleep(rows.size))
  }

  def slowHost(twin: Twin): Unit = {
    val slowExecutor = twin.pick("1", "none")
    twin.sc.parallelize(0 until 4000, 4).map(row => (row, row)).partitionBy(new HashPartitioner(40))
      .foreachPartition(rows => Thread.sleep(rows.size * (if (SparkEnv.get.executorId == slowExecutor) 25 else 5)))
  }

  def stragglers(twin: Twin): Unit = {
    val stuck = twin.pick(9, -1)
    sleepIn(twin.sc, 16)(index => if (index == stuck) 8000 else 500)
  }

  def hungTask(twin: Twin): Unit = {
    val stuck = twin.pick(9, -1)
    val job = twin.sc.parallelize(0 until 16, 16).foreachAsync(index => Thread.sleep(if (index == stuck) 600000 else 500))
    val deadline = System.nanoTime + 18e9
    while (!job.isCompleted && System.nanoTime < deadline) Thread.sleep(100)
  }

  def spill(twin: Twin): Unit =
    discard(twin.spark.range(0, 1200000, 1, 4).select(sha2(col("id").cast("string"), 256).as("key"))
      .sortWithinPartitions("key"))

  def gcPressure(twin: Twin): Unit = {
    val keepsRows = twin.isFaulty
    twin.sc.parallelize(0 until 16, 16).foreach { _ =>
      val rows = Iterator.range(0, 2500000)
      val total = if (keepsRows) rows.map(row => List(row.toLong)).toList.map(_.head).sum else rows.map(_.toLong).sum
      assert(total > 0)
    }
  }

  def outOfMemory(twin: Twin): Unit = {
    val buffered = twin.pick(400000000, 1000)
    Try(twin.sc.parallelize(0 until 2, 2).map { index =>
      Thread.sleep(1000)
      new Array[Long](if (index == 1) buffered else 1000).length
    }.sum())
  }

  def lostExecutors(twin: Twin): Unit = {
    val fatal = twin.pick(2, -1)
    val pairs = twin.sc.parallelize(0 until 6, 6).flatMap { _ =>
      Thread.sleep(1000)
      (0 until 60).map(key => (key, 1))
    }
    pairs.reduceByKey(_ + _, 6).foreachPartition { _ =>
      val task = TaskContext.get()
      Thread.sleep(500)
      if (task.partitionId() == fatal && task.stageAttemptNumber() + task.attemptNumber() == 0) {
        Runtime.getRuntime.halt(1)
      }
    }
  }

  def wastedWork(twin: Twin): Unit = {
    val isFlaky = twin.isFaulty
    sleepIn(twin.sc, 8) { index =>
      Thread.sleep(1500)
      if (isFlaky && index % 2 == 0 && TaskContext.get().attemptNumber() == 0) {
        throw new java.io.IOException("the source timed out")
      }
      0
    }
  }

  def idleExecutors(twin: Twin): Unit = for (_ <- 1 to 20) sleepIn(twin.sc, twin.pick(1, 8))(_ => 2000)

  def driverGaps(twin: Twin): Unit = {
    sleepIn(twin.sc, 4)(_ => 1000)
    if (twin.isFaulty) Thread.sleep(16000) else sleepIn(twin.sc, 4)(_ => 4000)
    sleepIn(twin.sc, 4)(_ => 1000)
  }

  def tooFewPartitions(twin: Twin): Unit = {
    val tasks = twin.pick(1, 8)
    sleepIn(twin.sc, tasks)(_ => 12000 / tasks)
  }

  def tooManyPartitions(twin: Twin): Unit = twin.sc.parallelize(0 until 20000, twin.pick(2000, 8)).count()

  def smallFilesRead(twin: Twin): Unit = {
    val files = twin.pick(600, 2)
    val directory = Files.createDirectory(Paths.get(s"orders-$files"))
    for (file <- 0 until files) Files.writeString(directory.resolve(s"$file.csv"), "1,2\n" * (6000 / files))
    discard(twin.spark.read.schema("id INT, amount INT").csv(directory.toString))
  }

  def smallFilesWritten(twin: Twin): Unit =
    twin.spark.range(0, 6000, 1, 2).withColumn("customer", col("id") % 150).write
      .partitionBy(twin.pick(Seq("customer"), Seq()): _*).mode("overwrite").csv("customers")

  def largeBroadcast(twin: Twin): Unit = {
    val customers = twin.spark.range(0, 200000, 1, 2).withColumn("notes", lpad(col("id"), twin.pick(1000, 8), "."))
    discard(twin.spark.range(0, 200000, 1, 2).join(broadcast(customers), "id"))
  }

  def explodingJoin(twin: Twin): Unit = {
    val keys = twin.pick(5, 20000)
    def side(name: String) = twin.spark.range(0, 20000, 1, 2).select((col("id") % keys).as("key"), col("id").as(name))
    side("order").join(side("visit"), "key").agg(max(xxhash64(col("order"), col("visit")))).collect()
  }

  def unusedMemory(twin: Twin): Unit = sleepIn(twin.sc, 20)(_ => 4000)

  def streamBehind(twin: Twin): Unit = {
    val millisPerRow = twin.pick(240, 10)
    val enrich = udf { (value: Long) => Thread.sleep(millisPerRow); value }
    val query = twin.spark.readStream.format("rate").option("rowsPerSecond", 10).option("numPartitions", 2).load()
      .select(enrich(col("value"))).writeStream.format("noop").queryName("clicks")
      .option("checkpointLocation", twin.pick("behind", "level")).trigger(Trigger.ProcessingTime("1 second")).start()
    while (query.isActive && query.recentProgress.length < 8) Thread.sleep(100)
    query.stop()
  }

  def run(kind: String, isFaulty: Boolean): Unit = {
    val scenario = scenarios(kind)
    val master =
      if (scenario.executors > 0) s"local-cluster[${scenario.executors},${scenario.cores},8192]"
      else s"local[${scenario.cores},3]"
    val spark = SparkSession.builder().master(master).appName(if (isFaulty) kind else s"$kind-healthy")
      .config(if (isFaulty) scenario.faultySettings else Map[String, String]()).getOrCreate()
    while (spark.sparkContext.getExecutorMemoryStatus.size <= scenario.executors) Thread.sleep(100)
    scenario.job(new Twin(spark, isFaulty))
    spark.stop()
  }

  def main(kinds: Array[String]): Unit = for (kind <- kinds; isFaulty <- Seq(true, false)) run(kind, isFaulty)
}
