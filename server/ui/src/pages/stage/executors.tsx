import type { Api } from "../../api/client";
import { Toggle } from "../../components/controls";
import { peakColumns } from "../../components/peaks";
import { amount, LocalTable, optional, text, type Column } from "../../components/table";
import { LogLinks } from "../../components/values";
import { taskColumns, volumeColumns } from "../../components/work";
import { useLinks } from "../../lib/application";
import { bytes } from "../../lib/format";
import { changed, useParam } from "../../lib/location";

type Row = Api["ExecutorWork"];

export function StageExecutors({ executors }: { executors: Row[] }) {
  const links = useLinks();
  const columns: Column<Row>[] = [
    {
      title: "Executor",
      value: (row) => row.executorId,
      cell: (row) => <a href={links.executor(row.executorId)}>{row.executorId}</a>,
    },
    text("Host", (row) => row.host),
    text("Excluded", (row) => (row.isExcludedForStage ? "for this stage" : ""), optional),
    ...taskColumns<Row>((row) => row),
    ...volumeColumns<Row>((row) => row, true),
    amount("Memory spill", bytes, (row) => row.memoryBytesSpilled, optional),
    ...peakColumns<Row>((row) => row.peakMemoryMetrics, useParam("peaks") === "on"),
    { title: "Logs", cell: (row) => <LogLinks logs={row.executorLogs ?? {}} /> },
    { title: "", cell: (row) => <a href={changed({ view: "", executor: row.executorId, row: "" })}>its tasks</a> },
  ];
  return (
    <>
      <div class="toolbar">
        <Toggle name="peaks" label="All peak metrics" />
      </div>
      <LocalTable
        name="executors"
        sort="Executor"
        columns={columns}
        rows={executors}
        empty="No executor ran a task of this stage."
      />
    </>
  );
}
