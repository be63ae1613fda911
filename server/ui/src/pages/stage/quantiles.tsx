import { useAppApi, type Api } from "../../api/client";
import { Empty, Loaded } from "../../components/states";
import { Table, type Column } from "../../components/table";
import { bytes, count, duration, nanoseconds, plural, type Format } from "../../lib/format";
import type { StagePlace } from "./place";

type Row = [title: string, format: Format, values: Api["Double"][]];

const COLUMNS: Column<Row>[] = [
  { title: "Metric", cell: ([title]) => title },
  ...["Min", "25%", "Median", "75%", "95%", "Max"].map((title, index): Column<Row> => ({
    title,
    kind: "number",
    cell: ([, format, values]) => format(Number(values[index])),
  })),
];

function rowsOf(all: Api["TaskMetricDistributions"]): Row[] {
  const { inputMetrics: input, outputMetrics: output, shuffleReadMetrics: read, shuffleWriteMetrics: write } = all;
  const rows: Row[] = [
    ["Duration", duration, all.duration],
    ["Run time", duration, all.executorRunTime],
    ["CPU time", nanoseconds, all.executorCpuTime],
    ["GC time", duration, all.jvmGcTime],
    ["Scheduler delay", duration, all.schedulerDelay],
    ["Deserializing", duration, all.executorDeserializeTime],
    ["Serializing results", duration, all.resultSerializationTime],
    ["Fetching results", duration, all.gettingResultTime],
    ["Result size", bytes, all.resultSize],
    ["Peak memory", bytes, all.peakExecutionMemory],
    ["Memory spill", bytes, all.memoryBytesSpilled],
    ["Disk spill", bytes, all.diskBytesSpilled],
    ["Input", bytes, input.bytesRead],
    ["Input records", count, input.recordsRead],
    ["Output", bytes, output.bytesWritten],
    ["Output records", count, output.recordsWritten],
    ["Shuffle read", bytes, read.readBytes],
    ["Shuffle read records", count, read.readRecords],
    ["Shuffle read, remote", bytes, read.remoteBytesRead],
    ["Waiting for shuffle", duration, read.fetchWaitTime],
    ["Shuffle write", bytes, write.writeBytes],
    ["Shuffle write records", count, write.writeRecords],
    ["Writing shuffle", nanoseconds, write.writeTime],
  ];
  return rows.filter(([, , values], index) => index === 0 || values.some(Boolean));
}

export function Quantiles({ place, succeeded }: { place: StagePlace; succeeded: number }) {
  const params = succeeded ? { ...place, quantiles: "0,0.25,0.5,0.75,0.95,1" } : undefined;
  const summary = useAppApi("stages/{stageId}/{stageAttemptId}/quantiles", params);
  if (!succeeded) return <Empty>Quantiles are of successful tasks, and this stage has none.</Empty>;
  return (
    <Loaded from={summary} what="the quantiles">
      {(data) => (
        <div class="narrow">
          <p class="toolbar muted">
            Of {plural(succeeded, "successful task")}. Metrics that are always zero are left out.
          </p>
          <Table columns={COLUMNS} rows={rowsOf(data)} />
        </div>
      )}
    </Loaded>
  );
}
