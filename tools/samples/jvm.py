"""The two steps that call Spark's own classes. Runs under Spark's Python.

jvm.py compress CODEC SOURCE TARGET [SOURCE TARGET...]
jvm.py thrift-store LOG_DIRECTORY APPLICATION_ID
"""

from __future__ import annotations

import gzip
import json
import sys
import time
from pathlib import Path
from typing import Any

from pyspark.java_gateway import launch_gateway

from tools.samples.flushing import flushes_after

CODEC_CLASSES = {"zstd": "ZStd", "lz4": "LZ4", "lzf": "LZF", "snappy": "Snappy"}


def compress(jvm: Any, codec_name: str, source: str, target: str) -> None:
    spark = jvm.org.apache.spark
    codec = getattr(spark.io, f"{CODEC_CLASSES[codec_name]}CompressionCodec")(spark.SparkConf(False))
    stream = codec.compressedContinuousOutputStream(jvm.java.io.FileOutputStream(target))
    with Path(source).open("rb") as lines:
        for line in lines:
            stream.write(bytearray(line))
            if flushes_after(line.decode()):
                stream.flush()
    stream.close()


def thrift_store(jvm: Any, logs: str, application: str) -> dict[str, list[Any]]:
    """The records behind the JDBC/ODBC tab, whose HTML rounds times to seconds."""
    spark = jvm.org.apache.spark
    settings = spark.SparkConf(False).set("spark.history.fs.logDirectory", Path(logs).resolve().as_uri())
    provider = spark.deploy.history.FsHistoryProvider(settings)
    provider.checkForLogs()
    # The scan goes on in the background.
    deadline = time.monotonic() + 60
    while provider.getApplicationInfo(application).isEmpty() and time.monotonic() < deadline:
        time.sleep(0.2)
    ui = provider.getAppUI(application, jvm.scala.Option.empty()).get().ui()
    store = spark.sql.hive.thriftserver.ui.HiveThriftServer2AppStatusStore(ui.store().store())
    serializer = getattr(spark.status, "KVUtils$KVStoreScalaSerializer")()

    def records(items: Any) -> list[Any]:
        rows = [json.loads(gzip.decompress(serializer.serialize(items.apply(i)))) for i in range(items.size())]
        return sorted(rows, key=lambda row: row["startTimestamp"])

    return {"sessions": records(store.getSessionList()), "statements": records(store.getExecutionList())}


def main() -> None:
    command, *arguments = sys.argv[1:]
    jvm = launch_gateway().jvm
    if command == "compress":
        for source, target in zip(arguments[1::2], arguments[2::2], strict=True):
            compress(jvm, arguments[0], source, target)
    else:
        print(json.dumps(thrift_store(jvm, *arguments)))


if __name__ == "__main__":
    main()
