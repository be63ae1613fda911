// Random Spark programs, one Spark context for each seed: RandomPrograms local|cluster SEED...
// A seed fixes the program. Its timing, and so its log, still differs from run to run.
package org.apache.spark.deploy // The master, the workers and FetchFailedException are private to Spark.

import java.nio.file.Files
import scala.collection.mutable.ArrayBuffer
import scala.util.{Random, Try}

import org.apache.spark._
import org.apache.spark.rdd.RDD
import org.apache.spark.resource.{ResourceProfileBuilder, TaskResourceRequests}
import org.apache.spark.shuffle.FetchFailedException
import org.apache.spark.sql.{DataFrame, SparkSession}
import org.apache.spark.sql.functions.{count, lit}
import org.apache.spark.sql.streaming.Trigger
import org.apache.spark.storage.StorageLevel

class Dice(seed: Long) extends Random(new Random(seed).nextLong() * seed) {
  def pick[T](choices: T*): T = choices(nextInt(choices.size))
  def oneIn(n: Int): Boolean = nextInt(n) == 0
}

// What tasks do is here, so that no closure captures a program.
object Tasks {
  type Pairs = RDD[(Int, Int)]

  def inPartition(rdd: Pairs, partition: Int)(act: TaskContext => Unit): Pairs = rdd.mapPartitions { rows =>
    if (TaskContext.get().partitionId() == partition) act(TaskContext.get())
    rows
  }

  def isFirstTry(task: TaskContext): Boolean = task.attemptNumber() == 0 && task.stageAttemptNumber() == 0

  def failing(rdd: Pairs, partition: Int, attempts: Int): Pairs = inPartition(rdd, partition) { task =>
    if (task.attemptNumber() < attempts) throw new IllegalStateException(s"attempt ${task.attemptNumber()} failed")
  }

  def slow(rdd: Pairs, partition: Int, millis: Int): Pairs =
    inPartition(rdd, partition)(task => if (isFirstTry(task)) Thread.sleep(millis))

  def halting(rdd: Pairs, partition: Int): Pairs =
    inPartition(rdd, partition)(task => if (isFirstTry(task)) Runtime.getRuntime.halt(137))

  def losingFetch(rdd: Pairs, partition: Int, stageAttempts: Int): Pairs = {
    val shuffled = rdd.partitionBy(new HashPartitioner(rdd.getNumPartitions + 1))
    val shuffle = shuffled.dependencies.collectFirst { case on: ShuffleDependency[_, _, _] => on.shuffleId }.getOrElse(0)
    inPartition(shuffled, partition) { task =>
      if (task.stageAttemptNumber() < stageAttempts)
        throw new FetchFailedException(SparkEnv.get.blockManager.blockManagerId, shuffle, 0L, 0, partition, "block lost")
    }
  }

  def counting(rdd: Pairs, name: String): Pairs = {
    val rows = rdd.context.longAccumulator(name)
    val halves = rdd.context.doubleAccumulator(s"$name halves")
    rdd.map { row => rows.add(1); halves.add(0.5); row }
  }
}

class Program(seed: Int, master: String, isCluster: Boolean) {
  import Tasks.Pairs

  private val dice = new Dice(seed)
  import dice.{between, oneIn, pick}

  private val scratch = Files.createTempDirectory(java.nio.file.Path.of(""), "program").toAbsolutePath
  private val conf = new SparkConf().setAppName(s"program $seed").setMaster(master).setAll(Seq(
    "spark.eventLog.logBlockUpdates.enabled" -> !oneIn(3),
    "spark.eventLog.logStageExecutorMetrics" -> oneIn(2),
    "spark.executor.metrics.pollingInterval" -> pick("0", "200ms"),
    "spark.scheduler.mode" -> pick("FIFO", "FAIR"),
    "spark.stage.maxConsecutiveAttempts" -> 3,
    "spark.shuffle.spill.numElementsForceSpillThreshold" -> pick(40, 1000000),
    "spark.sql.adaptive.enabled" -> !oneIn(4),
    "spark.sql.autoBroadcastJoinThreshold" -> pick("-1", "10m"),
    "spark.sql.adaptive.autoBroadcastJoinThreshold" -> pick("-1", "10m"),
    "spark.sql.codegen.wholeStage" -> !oneIn(3),
    "spark.sql.shuffle.partitions" -> between(1, 5),
    "spark.sql.warehouse.dir" -> s"$scratch/warehouse",
    "spark.task.maxFailures" -> 3,
    "spark.speculation" -> isCluster,
    "spark.speculation.quantile" -> 0.5,
    "spark.speculation.efficiency.enabled" -> false,
    "spark.locality.wait" -> 0,
    "spark.excludeOnFailure.enabled" -> (isCluster && oneIn(2)),
    "spark.scheduler.excludeOnFailure.unschedulableTaskSetTimeout" -> "1s",
    "spark.excludeOnFailure.stage.maxFailedTasksPerExecutor" -> between(1, 3),
    "spark.excludeOnFailure.stage.maxFailedExecutorsPerNode" -> between(1, 3),
    "spark.excludeOnFailure.application.maxFailedTasksPerExecutor" -> between(1, 3),
    "spark.excludeOnFailure.timeout" -> "3s",
  ).map { case (key, value) => key -> value.toString })
  private val sc = new SparkContext(conf)
  private lazy val spark = SparkSession.builder().getOrCreate()
  private val rdds = ArrayBuffer[Pairs]()
  private var names = 0

  private def name(prefix: String): String = { names += 1; s"$prefix$names" }
  private def partitionOf(rdd: Pairs): Int = dice.nextInt(rdd.getNumPartitions max 1)

  // ---- RDDs ----

  private def source(): Pairs =
    if (rdds.nonEmpty && !oneIn(3)) pick(rdds.toSeq: _*) // Reuse makes skipped stages.
    else sc.parallelize(1 to pick(0, 20, 300), between(1, 7)).map(number => (number % 31, number))

  private def transformed(): Pairs = (0 until between(0, 3)).foldLeft(source()) { (rdd, _) =>
    val next = between(0, 9) match {
      case 0 | 1 => rdd.reduceByKey(_ + _, between(1, 5))
      case 2 => rdd.join(source().reduceByKey(_ + _, 2), between(1, 4)).mapValues(_._1)
      case 3 => rdd.union(source()).coalesce(between(1, 6))
      case 4 => rdd.repartition(between(1, 5))
      case 5 => rdd.sortByKey(numPartitions = between(1, 4))
      case 6 => Tasks.counting(rdd, name("rows "))
      case _ => rdd.mapValues(_ + 1).setName(name("cached ")).persist(StorageLevel.fromString(
        pick("MEMORY_ONLY", "DISK_ONLY", "MEMORY_AND_DISK_SER", if (isCluster) "MEMORY_AND_DISK_2" else "MEMORY_ONLY_SER")))
    }
    rdds += next
    next
  }

  private def act(rdd: Pairs): Unit = {
    val ending = if (oneIn(3)) rdd.reduceByKey(_ + _, 2) else rdd
    between(0, 6) match {
      case 0 => ending.take(between(1, 40))
      case 1 => ending.collect()
      case 2 => ending.saveAsTextFile(s"$scratch/${name("text")}")
      case _ => ending.count()
    }
  }

  private def fail(): Unit = {
    val rdd = transformed()
    act(Tasks.failing(rdd, partitionOf(rdd), pick(1, 1, 2, 9)))
  }

  private def loseFetch(): Unit = {
    val rdd = transformed()
    act(Tasks.losingFetch(rdd, partitionOf(rdd), pick(1, 1, 2, 9)))
  }

  // Returns the job and the id of its slow task, once that has started.
  private def startSlowJob(): (FutureAction[Long], Long) = {
    val started = new java.util.concurrent.LinkedBlockingQueue[scheduler.TaskInfo]
    val input = sc.parallelize(1 to 8, between(1, 5)).map(number => (number, number))
    val slow = Tasks.slow(input, 0, 1500)
    val listener = new scheduler.SparkListener {
      override def onTaskStart(start: scheduler.SparkListenerTaskStart): Unit = started.add(start.taskInfo)
    }
    sc.listenerBus.waitUntilEmpty()
    sc.addSparkListener(listener)
    val job = (if (oneIn(2)) slow.reduceByKey(_ + _, 2) else slow).countAsync()
    val task = Option(started.poll(60, java.util.concurrent.TimeUnit.SECONDS)).fold(-1L)(_.taskId)
    sc.removeSparkListener(listener)
    Thread.sleep(between(0, 200))
    (job, task)
  }

  private def kill(): Unit = {
    val group = name("group")
    sc.setJobGroup(group, "work that is stopped", interruptOnCancel = oneIn(2))
    val (job, task) = startSlowJob()
    between(0, if (isCluster) 6 else 4) match {
      case 0 => sc.cancelJobGroup(group)
      case 1 => sc.statusTracker.getActiveStageIds().foreach(sc.cancelStage(_, "it is not needed"))
      case 2 => job.cancel()
      case 3 => sc.killTaskAttempt(task, reason = "an operator killed it")
      case _ => sc.getExecutorIds().headOption.foreach(sc.killAndReplaceExecutor)
    }
    job.get()
  }

  private def concurrently(): Unit = {
    val shared = transformed().reduceByKey(_ + _, 3)
    val jobs = (1 to between(2, 4)).map { pool =>
      sc.setLocalProperty("spark.scheduler.pool", s"pool$pool")
      (if (oneIn(4)) Tasks.failing(shared, 0, 9) else shared.mapValues(_ + 1)).countAsync()
    }
    jobs.foreach(job => Try(job.get()))
  }

  private def barrier(): Unit = {
    val fails = oneIn(2)
    val rdd = sc.parallelize(1 to 4, 2).map(number => (number, number)).barrier().mapPartitions { rows =>
      if (fails && TaskContext.get().partitionId() == 0 && Tasks.isFirstTry(TaskContext.get())) sys.error("no quorum")
      rows
    }
    rdd.repartition(2).count()
  }

  private def speculate(): Unit = act(Tasks.slow(sc.parallelize(1 to 12, 6).map(n => (n, n)), between(0, 6), 6000))

  private def loseExecutor(): Unit = {
    val rdd = transformed().repartition(3)
    act(Tasks.halting(rdd, partitionOf(rdd)))
  }

  private def withProfile(): Unit = {
    val profile = new ResourceProfileBuilder().require(new TaskResourceRequests().cpus(1)).build()
    sc.parallelize(1 to 9, 3).withResources(profile).count()
  }

  // ---- SQL and streams: every relation has the columns k and v ----

  private def relation(depth: Int): String = {
    def input = s"(${relation(depth - 1)})"
    if (depth == 0) s"SELECT id % ${between(2, 40)} k, id v FROM range(0, ${pick(0, 30, 200, 200)}, 1, ${between(1, 4)})"
    else between(0, 10) match {
      case 0 | 1 => s"SELECT k, ${pick("sum(v)", "count(DISTINCT v)", "max(v)")} v FROM $input GROUP BY k"
      case 2 | 3 | 4 =>
        val hint = pick("", "", "/*+ MERGE(b) */", "/*+ SHUFFLE_HASH(b) */", "/*+ BROADCAST(b) */")
        s"SELECT $hint a.k, a.v FROM $input a ${pick("", "LEFT", "FULL", "SEMI", "ANTI")} JOIN $input b ON a.v = b.k"
      case 5 => s"SELECT k, v FROM $input WHERE ${pick("v > (SELECT min(v)", "k IN (SELECT k")} FROM $input)"
      case 6 => s"$input ${pick("UNION ALL", "UNION", "EXCEPT")} $input"
      case 7 => s"SELECT k, rank() OVER (PARTITION BY k ORDER BY v) v FROM $input"
      case 8 => s"WITH t AS $input SELECT a.k, b.v FROM t a JOIN t b ON a.v = b.v"
      case _ => s"SELECT k, v FROM $input ORDER BY v ${pick("", "LIMIT 7")}"
    }
  }

  private def query(): Unit = {
    val (text, table) = (relation(between(1, 3)), name("t"))
    between(0, 10) match {
      case 0 =>
        spark.sql(s"CREATE TABLE $table USING ${pick("parquet", "csv")} PARTITIONED BY (p) AS SELECT *, k % 2 p FROM ($text)")
        spark.sql(s"SELECT count(*) FROM $table a JOIN (${relation(0)}) b ON a.p = b.k WHERE b.v < 1").collect()
      case 1 =>
        spark.sql(s"CACHE ${pick("", "LAZY")} TABLE $table AS $text")
        spark.sql(s"SELECT k, count(*) FROM $table GROUP BY k").collect()
        if (oneIn(2)) spark.sql(s"UNCACHE TABLE $table")
      case 2 => spark.sql(s"SELECT ${pick("1 / (v - v)", "raise_error('bad row')", "missing")} FROM ($text)").collect()
      case 3 => spark.sql(s"SELECT * FROM range(9) JOIN (SELECT 1 / (v - v) x FROM ($text)) ON id = x").collect()
      case 4 => spark.sql(text).observe("seen", count(lit(1))).write.format("noop").mode("overwrite").save()
      case 5 => spark.sql(text).rdd.count()
      case 6 => spark.sql(text).localCheckpoint().take(3)
      case _ => spark.sql(text).collect()
    }
  }

  private def stream(): Unit = {
    val input = Files.createDirectory(scratch.resolve(name("input")))
    for (file <- 1 to between(1, 4)) Files.writeString(input.resolve(s"$file.csv"), s"1,$file\n$file,2\n")
    val rows = spark.readStream.schema("k INT, v INT").option("maxFilesPerTrigger", 1).csv(input.toString)
    val result = if (oneIn(2)) rows.groupBy("k").count() else rows.selectExpr(pick("k", "k", "1 / (v - 1)"))
    val writer = result.writeStream.queryName(name("stream")).outputMode("update").trigger(Trigger.AvailableNow())
      .option("checkpointLocation", s"$scratch/${name("checkpoint")}")
    val nested = (batch: DataFrame, _: Long) => { batch.collect(); () }
    (if (oneIn(2)) writer.foreachBatch(nested) else writer.format("noop")).start().awaitTermination()
  }

  def run(): Unit = {
    while (isCluster && sc.getExecutorIds().size < 2) Thread.sleep(100)
    val common = Seq[() => Unit](() => act(transformed()), () => act(transformed()), fail _, loseFetch _, kill _,
      concurrently _, () => source().unpersist(blocking = oneIn(2)), () => act(transformed().mapValues(_ + 1).localCheckpoint()))
    val steps =
      if (isCluster) common ++ Seq[() => Unit](speculate _, speculate _, loseExecutor _, loseExecutor _, fail _, withProfile _)
      else common ++ Seq[() => Unit](query _, query _, query _, query _, query _, stream _, barrier _)
    for (_ <- 1 to (if (isCluster) between(5, 9) else between(2, 6))) {
      if (oneIn(4)) sc.setJobDescription(name("step "))
      if (oneIn(6)) sc.addJobTag(name("tag"))
      Try(pick(steps: _*)()).failed.foreach(error => println(s"$seed: ${error.toString.linesIterator.next().take(150)}"))
      sc.clearJobGroup()
      sc.clearJobTags()
    }
    if (oneIn(6)) startSlowJob() // The context stops under it.
    sc.stop()
    SparkSession.clearActiveSession()
    SparkSession.clearDefaultSession()
  }
}

object RandomPrograms {
  // This is local-cluster with a loopback address for each worker: Spark never speculates on the same host.
  private def startCluster(): String = {
    val conf = new SparkConf().set("spark.master.rest.enabled", "false")
    val url = master.Master.startRpcEnvAndEndpoint("127.0.0.1", 0, 0, conf)._1.address.toSparkURL
    for (n <- 1 to 2) worker.Worker.startRpcEnvAndEndpoint(s"127.0.0.$n", 0, 0, 2, 1024, Array(url), s"work$n", Some(n), conf)
    url
  }

  def main(arguments: Array[String]): Unit = {
    val isCluster = arguments.head == "cluster"
    val master = if (isCluster) startCluster() else "local[3,3]"
    for (seed <- arguments.tail) new Program(seed.toInt, master, isCluster).run()
    sys.exit(0)
  }
}
