// A streaming source that, like Kafka's, says how far behind its reader is. 800 rows arrive each second, and the option
// "limit" caps a batch.
import scala.jdk.CollectionConverters._

import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.connector.catalog.{SupportsRead, Table, TableCapability, TableProvider}
import org.apache.spark.sql.connector.expressions.Transform
import org.apache.spark.sql.connector.read._
import org.apache.spark.sql.connector.read.streaming._
import org.apache.spark.sql.types.StructType
import org.apache.spark.sql.util.CaseInsensitiveStringMap

case class Position(row: Long) extends Offset { def json: String = row.toString }
case class Rows(from: Long, until: Long) extends InputPartition

class RowReaders extends PartitionReaderFactory {
  def createReader(partition: InputPartition): PartitionReader[InternalRow] = new PartitionReader[InternalRow] {
    private val rows = partition.asInstanceOf[Rows]
    private var row = rows.from - 1
    def next(): Boolean = { row += 1; row < rows.until }
    def get(): InternalRow = InternalRow(row)
    def close(): Unit = ()
  }
}

class QueueStream(limit: Long) extends MicroBatchStream with SupportsAdmissionControl {
  private val opened = System.nanoTime
  private var arrived = 0L
  def initialOffset(): Offset = Position(0)
  def latestOffset(): Offset = Position(arrived)
  def latestOffset(start: Offset, ignored: ReadLimit): Offset = {
    arrived = 1 + (System.nanoTime - opened) / 1250000
    Position(arrived.min(start.json.toLong + limit))
  }
  override def reportLatestOffset(): Offset = Position(arrived)
  def planInputPartitions(start: Offset, end: Offset): Array[InputPartition] =
    Array(Rows(start.json.toLong, end.json.toLong))
  def createReaderFactory(): PartitionReaderFactory = new RowReaders
  def deserializeOffset(json: String): Offset = Position(json.toLong)
  def commit(end: Offset): Unit = ()
  def stop(): Unit = ()
}

class Queue extends TableProvider with SupportsRead {
  def name(): String = "queue"
  override def schema(): StructType = StructType.fromDDL("value LONG")
  def capabilities(): java.util.Set[TableCapability] = Set(TableCapability.MICRO_BATCH_READ).asJava
  def inferSchema(options: CaseInsensitiveStringMap): StructType = schema()
  def getTable(schema: StructType, partitioning: Array[Transform], options: java.util.Map[String, String]): Table = this
  def newScanBuilder(options: CaseInsensitiveStringMap): ScanBuilder = () => new Scan {
    def readSchema(): StructType = schema()
    override def toMicroBatchStream(checkpoint: String): MicroBatchStream = new QueueStream(options.get("limit").toLong)
  }
}
