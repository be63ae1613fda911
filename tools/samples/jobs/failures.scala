// RDD jobs that go wrong in each of the usual ways. In Scala, as Python's accumulators never reach the log.
import scala.util.Try
import org.apache.spark.{SparkContext, TaskContext}

object Failures extends Serializable {
  def run(sc: SparkContext): Unit = {
    def step(description: String, callSite: String): Unit = {
      sc.setJobDescription(description)
      sc.setCallSite(callSite)
    }
    while (sc.getExecutorMemoryStatus.size < 3) Thread.sleep(100)

    step("Parse records, with retries", "count at parse")
    val bad = sc.longAccumulator("bad records")
    sc.parallelize(1 to 400, 4).map { number =>
      val task = TaskContext.get()
      if (task.partitionId() == 1 && task.attemptNumber() < 2) throw new java.io.IOException("the source timed out")
      if (number % 50 == 0) bad.add(1)
      number
    }.count()

    step("Sum by key, losing an executor", "count at sum")
    val sums = sc.parallelize(1 to 4000, 4).map { number =>
      if (number % 1000 == 0) Thread.sleep(300)  // So that both executors hold map output.
      (number % 40, number)
    }.reduceByKey(_ + _, 4)
    sums.mapPartitions { rows =>
      val task = TaskContext.get()
      if (task.partitionId() == 2 && task.stageAttemptNumber() == 0 && task.attemptNumber() == 0) {
        Runtime.getRuntime.halt(137)
      }
      Thread.sleep(300)
      rows
    }.count()

    step("Read the sums again", "collect at reuse")
    sums.collect()

    step("Wait until cancelled", "count at wait")
    sc.setJobGroup("slow", "Wait until cancelled", interruptOnCancel = true)
    val slow = sc.parallelize(1 to 4, 4).map { number => Thread.sleep(60000); number }.countAsync()
    Thread.sleep(4000)
    sc.cancelJobGroup("slow", "because the user gave up")
    Try(slow.get())
    Thread.sleep(1000)
    sc.clearJobGroup()

    step("Validate records", "count at validate")
    Try(sc.parallelize(1 to 20, 2).map { number =>
      if (number == 13) throw new IllegalArgumentException(s"record $number has no customer")
      number
    }.count())
    Thread.sleep(500)
    sc.stop()
  }
}

Failures.run(sc)
