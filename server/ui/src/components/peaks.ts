import type { Api } from "../api/client";
import { bytes, count, duration, type Format } from "../lib/format";
import { amount, optional, type Column } from "./table";

type Peaks = Api["ExecutorMetrics"];

/** The first is the one that is always shown. */
export const PEAKS: [key: keyof Peaks, title: string, format: Format][] = [
  ["JVMHeapMemory", "Peak heap", bytes],
  ["JVMOffHeapMemory", "Peak off-heap", bytes],
  ["OnHeapExecutionMemory", "Peak execution", bytes],
  ["OffHeapExecutionMemory", "Peak execution off-heap", bytes],
  ["OnHeapStorageMemory", "Peak storage", bytes],
  ["OffHeapStorageMemory", "Peak storage off-heap", bytes],
  ["OnHeapUnifiedMemory", "Peak unified", bytes],
  ["OffHeapUnifiedMemory", "Peak unified off-heap", bytes],
  ["DirectPoolMemory", "Peak direct pool", bytes],
  ["MappedPoolMemory", "Peak mapped pool", bytes],
  ["ProcessTreeJVMRSSMemory", "Peak JVM resident", bytes],
  ["ProcessTreeJVMVMemory", "Peak JVM virtual", bytes],
  ["ProcessTreePythonRSSMemory", "Peak Python resident", bytes],
  ["ProcessTreePythonVMemory", "Peak Python virtual", bytes],
  ["ProcessTreeOtherRSSMemory", "Peak other resident", bytes],
  ["ProcessTreeOtherVMemory", "Peak other virtual", bytes],
  ["MinorGCCount", "Minor GCs", count],
  ["MinorGCTime", "Minor GC time", duration],
  ["MajorGCCount", "Major GCs", count],
  ["MajorGCTime", "Major GC time", duration],
  ["ConcurrentGCCount", "Concurrent GCs", count],
  ["ConcurrentGCTime", "Concurrent GC time", duration],
];

/** Spark logs zeros for an executor that it has not sampled. */
export function peakColumns<Row>(peaks: (row: Row) => Peaks | undefined, wantsAll: boolean): Column<Row>[] {
  return PEAKS.slice(0, wantsAll ? undefined : 1).map(([key, title, format]) =>
    amount(title, format, (row) => (peaks(row)?.JVMHeapMemory ? peaks(row)?.[key] : undefined), {
      ...optional,
      sortBy: key,
    }),
  );
}
