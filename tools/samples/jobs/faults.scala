// For each kind of finding, a job with that fault and a healthy twin, each in a Spark context of its own.
// Tasks sleep in place of working, so that their times depend little on the machine.
//
// The argument is a file with a line for each run: its name, its scenario, and then its changes, all between tabs.
// A change is "healthy", "SETTING=VALUE", or "code:" and what a finding proposed.
import java.nio.file.{Files, Paths}

import scala.jdk.CollectionConverters._
import scala.util.Try

import org.apache.spark.{HashPartitioner, SparkContext, SparkEnv, TaskContext}
import org.apache.spark.sql.{Column, DataFrame, SparkSession}
import org.apache.spark.sql.expressions.Window
import org.apache.spark.sql.functions._
import org.apache.spark.sql.streaming.Trigger
import org.apache.spark.storage.StorageLevel

object Faults {
  class Twin(val spark: SparkSession, isHealthy: Boolean, code: Option[String]) {
    val isMended: Boolean = code.nonEmpty
    val isFaulty: Boolean = !isHealthy && !isMended
    def sc: SparkContext = spark.sparkContext
    def pick[T](faulty: T, healthy: T): T = if (isFaulty) faulty else healthy
    def number(faulty: Int, healthy: Int): Int = code.map("\\d+".r.findFirstIn(_).get.toInt).getOrElse(pick(faulty, healthy))
  }

  case class Scenario(
      job: Twin => Unit,
      executors: Int = 0,
      cores: Int = 4,
      settings: Map[String, String] = Map(),
      faultySettings: Map[String, String] = Map(),
      healthySettings: Map[String, String] = Map(),
      prepare: Option[SparkSession => Unit] = None)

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
    "streamBehind" -> Scenario(streamBehind, cores = 2),
    "streamBehind-capped" -> Scenario(cappedStream, cores = 2),
    "repeatedWork" -> Scenario(repeatedRead, cores = 2, prepare = Some(writeVisits)),
    "repeatedWork-rdd" -> Scenario(repeatedComputation),
    "noPruning" -> Scenario(noPruning, cores = 2, prepare = Some(writeEvents(_, "clicks", "dt"))),
    "unpushedFilter" -> Scenario(unpushedFilter, cores = 2, prepare = Some(writeEvents(_, "archive"))),
    "narrowRepartition" -> Scenario(narrowRepartition),
    "fileListing" -> Scenario(fileListing, cores = 2, prepare = Some(_ => writeDirectories()),
      healthySettings = Map("spark.sql.sources.parallelPartitionDiscovery.parallelism" -> "4")),
    "missedBroadcast" ->
      Scenario(missedBroadcast, cores = 2, settings = Map("spark.sql.autoBroadcastJoinThreshold" -> "-1")),
    "crossJoin" -> Scenario(crossJoin, cores = 2),
    "globalWindow" -> Scenario(globalWindow,
      settings = Map("spark.sql.shuffle.partitions" -> "8", "spark.sql.adaptive.coalescePartitions.enabled" -> "false")),
    "unusedCache" -> Scenario(unusedCache),
    "evictedCache" -> Scenario(evictedCache, settings = Map("spark.memory.fraction" -> "0.005")),
    "unusedOffHeap" -> Scenario(twin => sleepIn(twin.sc, 16)(_ => 4000), cores = 16,
      faultySettings = Map("spark.memory.offHeap.enabled" -> "true", "spark.memory.offHeap.size" -> "8g")),
    "executorWait" -> Scenario(twin => sleepIn(twin.sc, 4)(_ => 1000), executors = 1,
      settings =
        Map("spark.dynamicAllocation.enabled" -> "true", "spark.dynamicAllocation.schedulerBacklogTimeout" -> "10s"),
      healthySettings = Map("spark.dynamicAllocation.minExecutors" -> "1")),
    "coreWait" -> Scenario(coreWait, healthySettings = Map("spark.scheduler.mode" -> "FAIR")))

  def slowly(millis: Int, value: Column): Column = udf { (id: Long) => Thread.sleep(millis); id }.apply(value)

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
    val tasks = twin.number(1, 8)
    sleepIn(twin.sc, tasks)(_ => 12000 / tasks)
  }

  def tooManyPartitions(twin: Twin): Unit = twin.sc.parallelize(0 until 20000, twin.number(2000, 8)).count()

  def smallFilesRead(twin: Twin): Unit = {
    val files = twin.number(600, 2)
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
    val keys = if (twin.isFaulty || twin.isMended) 5 else 20000
    def side(name: String) = twin.spark.range(0, 20000, 1, 2).select((col("id") % keys).as("key"), col("id").as(name))
    val visits = if (twin.isMended) side("visit").dropDuplicates("key") else side("visit")
    side("order").join(visits, "key").agg(max(xxhash64(col("order"), col("visit")))).collect()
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

  def cappedStream(twin: Twin): Unit = {
    val query = twin.spark.readStream.format("Queue").option("limit", twin.number(500, 5000)).load()
      .writeStream.format("noop").queryName("orders").option("checkpointLocation", twin.pick("capped", "free"))
      .trigger(Trigger.ProcessingTime("1 second")).start()
    while (query.isActive && query.recentProgress.length < 11) Thread.sleep(100)
    query.stop()
  }

  def writeVisits(spark: SparkSession): Unit =
    spark.range(0, 800000, 1, 2).select(col("id"), md5(col("id").cast("string"))).write.csv("visits")

  def repeatedRead(twin: Twin): Unit = {
    val visits = twin.spark.read.schema("id LONG, page STRING").csv("visits")
    if (!twin.isFaulty) visits.persist()
    for (digit <- 0 until 8) visits.agg(max(col("id") + instr(col("page"), digit.toString))).collect()
  }

  def repeatedComputation(twin: Twin): Unit = {
    val scores = twin.sc.parallelize(0 until 4, 4).map { id => Thread.sleep(2000); id }
    if (!twin.isFaulty) scores.persist()
    scores.count()
    scores.map(_ * 2).sum()
  }

  def writeEvents(spark: SparkSession, path: String, partitions: String*): Unit = {
    val time = timestamp_seconds(col("id") * 0.5 + 1767225600)
    spark.range(0, 5000000, 1, 2).select(col("id"), time.as("ts"), to_date(time).as("dt"), hex(xxhash64(col("id"))).as("note"))
      .write.partitionBy(partitions: _*).parquet(path)
  }

  def noPruning(twin: Twin): Unit = {
    val events = twin.spark.read.parquet("clicks").where("date_format(ts, 'yyyy-MM-dd') = '2026-01-05'")
    discard(twin.pick(events, events.where("dt = '2026-01-05'")))
  }

  def unpushedFilter(twin: Twin): Unit =
    discard(twin.spark.read.parquet("archive").where(twin.pick("date_format(dt, 'yyyyMMdd') = '20260105'", "dt = '2026-01-05'")))

  def narrowRepartition(twin: Twin): Unit =
    discard(twin.spark.range(0, 800, 1, 4).repartition(twin.number(1, 4)).select(slowly(10, col("id"))))

  def writeDirectories(): Unit = for (shop <- 0 until 1200)
    Files.writeString(Files.createDirectories(Paths.get("sales", s"shop=$shop")).resolve("part.csv"), "1\n")

  def fileListing(twin: Twin): Unit = discard(twin.spark.read.schema("amount INT").csv("sales").where("shop = 7"))

  def missedBroadcast(twin: Twin): Unit = {
    val shops = twin.spark.range(0, 1000, 1, 2).select(col("id").as("shop"), (col("id") % 7).as("region"))
    val orders = twin.spark.range(0, 3000000, 1, 2).withColumn("shop", col("id") % 1000)
    discard(orders.join(twin.pick(shops, broadcast(shops)), "shop"))
  }

  def crossJoin(twin: Twin): Unit = {
    val clicks = twin.spark.range(0, 40000, 1, 2).select(col("id").as("time"))
    val shifts = twin.spark.range(0, 40000, 2, 2).select(col("id").as("start"))
    val isWithin = col("time") >= col("start") && col("time") < col("start") + 2
    discard(clicks.join(shifts, twin.pick(isWithin, isWithin && floor(col("time") / 2) === floor(col("start") / 2))))
  }

  def globalWindow(twin: Twin): Unit = {
    val window = twin.pick(Window.orderBy("id"), Window.partitionBy(col("id") % 200).orderBy("id"))
    discard(twin.spark.range(0, 800, 1, 4).select(row_number().over(window).cast("long").as("rank"))
      .select(slowly(10, col("rank"))))
  }

  def unusedCache(twin: Twin): Unit = {
    val scores = twin.spark.range(0, 1200, 1, 4).select(slowly(10, col("id")))
    discard(twin.pick(() => scores.cache(), () => scores)())
  }

  def evictedCache(twin: Twin): Unit = {
    val documents = twin.spark.range(0, 400, 1, 4).select(slowly(10, col("id")).as("id"))
      .withColumn("text", lpad(col("id"), 100000, "."))
      .persist(twin.pick(StorageLevel.MEMORY_ONLY, StorageLevel.MEMORY_AND_DISK))
    for (_ <- 0 until 3) discard(documents)
  }

  def coreWait(twin: Twin): Unit = {
    def usePool(name: String): Unit = if (!twin.isFaulty) twin.sc.setLocalProperty("spark.scheduler.pool", name)
    usePool("batch")
    val batch = twin.sc.parallelize(0 until 52, 52).foreachAsync(_ => Thread.sleep(1000))
    Thread.sleep(500)
    usePool("lookup")
    twin.sc.parallelize(0 until 1, 1).count()
    batch.get()
  }

  def run(name: String, kind: String, changes: Seq[String]): Unit = {
    val scenario = scenarios(kind)
    for (prepare <- scenario.prepare if Try(Files.createFile(Paths.get(s"$kind.prepared"))).isSuccess) {
      val spark = SparkSession.builder().master("local[2]").config("spark.eventLog.enabled", "false").getOrCreate()
      prepare(spark)
      spark.stop()
    }
    val isHealthy = changes.contains("healthy")
    val (code, settings) = changes.filter(_ != "healthy").partition(_.startsWith("code:"))
    val master =
      if (scenario.executors > 0) s"local-cluster[${scenario.executors},${scenario.cores},8192]"
      else s"local[${scenario.cores},3]"
    val spark = SparkSession.builder().master(master).appName(name)
      .config(scenario.settings ++ (if (isHealthy) scenario.healthySettings else scenario.faultySettings))
      .config(settings.map(_.split("=", 2)).map(pair => pair(0) -> pair(1)).toMap).getOrCreate()
    val isFixed = !spark.conf.getAll.keys.exists(Set("spark.dynamicAllocation.enabled", "spark.cores.max"))
    while (isFixed && spark.sparkContext.getExecutorMemoryStatus.size <= scenario.executors) Thread.sleep(100)
    scenario.job(new Twin(spark, isHealthy, code.headOption))
    spark.stop()
  }

  def main(arguments: Array[String]): Unit =
    for (words <- Files.readAllLines(Paths.get(arguments(0))).asScala.map(_.split("\t").toSeq))
      run(words(0), words(1), words.drop(2))
}
