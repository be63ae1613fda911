import type { Api, AppParams } from "../../api/client";
import { bytes, count, duration, nanoseconds, type Format } from "../../lib/format";

type SortKey = AppParams<"stages/{stageId}/{stageAttemptId}/tasks">["sortBy"];

interface Measure {
  title: string;
  format: Format;
  of: (task: Api["TaskData"]) => number | undefined;
  sortBy?: SortKey;
  /** The table shows it unasked if this total of the stage is not zero. */
  shownBy?: keyof Api["StageProfile"];
}

function metric(
  title: string,
  format: Format,
  of: (metrics: Api["TaskMetrics"]) => number,
  sortBy?: SortKey,
  shownBy?: Measure["shownBy"],
): Measure {
  return { title, format, of: (task) => task.taskMetrics && of(task.taskMetrics), sortBy, shownBy };
}

/** All that is measured of a task. */
export const MEASURES: Measure[] = [
  { title: "Duration", format: duration, of: (task) => task.duration, sortBy: "duration", shownBy: "partitions" },
  metric("Run time", duration, (m) => m.executorRunTime, "runTime"),
  metric("CPU time", nanoseconds, (m) => m.executorCpuTime, "cpuTime", "cpuTime"),
  metric("GC time", duration, (m) => m.jvmGcTime, "gcTime", "gcTime"),
  { title: "Scheduler delay", format: duration, of: (task) => task.schedulerDelay, sortBy: "schedulerDelay" },
  metric("Deserializing", duration, (m) => m.executorDeserializeTime, "deserializeTime"),
  metric("Serializing results", duration, (m) => m.resultSerializationTime, "serializeTime"),
  { title: "Fetching results", format: duration, of: (task) => task.gettingResultTime, sortBy: "gettingResultTime" },
  metric("Peak memory", bytes, (m) => m.peakExecutionMemory, "peakMemory"),
  metric("Input", bytes, (m) => m.inputMetrics.bytesRead, "inputBytes", "inputBytes"),
  metric("Input records", count, (m) => m.inputMetrics.recordsRead, undefined, "inputRecords"),
  metric("Output", bytes, (m) => m.outputMetrics.bytesWritten, "outputBytes", "outputBytes"),
  metric("Output records", count, (m) => m.outputMetrics.recordsWritten),
  metric(
    "Shuffle read",
    bytes,
    ({ shuffleReadMetrics: read }) => read.localBytesRead + read.remoteBytesRead,
    "shuffleReadBytes",
    "shuffleReadBytes",
  ),
  metric("Shuffle read records", count, (m) => m.shuffleReadMetrics.recordsRead, undefined, "shuffleReadRecords"),
  metric("Shuffle read, remote", bytes, (m) => m.shuffleReadMetrics.remoteBytesRead, "shuffleRemoteBytes"),
  metric("Waiting for shuffle", duration, (m) => m.shuffleReadMetrics.fetchWaitTime, "fetchWaitTime"),
  metric("Shuffle write", bytes, (m) => m.shuffleWriteMetrics.bytesWritten, "shuffleWriteBytes", "shuffleWriteBytes"),
  metric("Shuffle write records", count, (m) => m.shuffleWriteMetrics.recordsWritten),
  metric("Writing shuffle", nanoseconds, (m) => m.shuffleWriteMetrics.writeTime, "shuffleWriteTime"),
  metric("Memory spill", bytes, (m) => m.memoryBytesSpilled, "memoryBytesSpilled"),
  metric("Disk spill", bytes, (m) => m.diskBytesSpilled, "diskBytesSpilled", "diskBytesSpilled"),
];
