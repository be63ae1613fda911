import { useAppApi, type Api } from "../api/client";
import { ChoiceFilter, TextFilter, Toggle } from "../components/controls";
import { eventSubject } from "../components/event-timeline";
import { Detail, Facts, Section } from "../components/layout";
import { pageParams } from "../components/lists";
import { peakColumns, PEAKS } from "../components/peaks";
import { Empty, Loaded } from "../components/states";
import { amount, LocalTable, moment, optional, Table, text, usePaging, type Column } from "../components/table";
import { idLinks, LogLinks, Status, Time } from "../components/values";
import { taskColumns, volumeColumns } from "../components/work";
import { useLinks } from "../lib/application";
import { bytes, count, duration } from "../lib/format";
import { changed, useChoicesParam, useParam } from "../lib/location";

type Executor = Api["ExecutorRow"];

const STATUSES = ["alive", "removed", "excluded"] as const;

const resourcesOf = (executor: Executor) =>
  Object.values(executor.resources)
    .map(({ name, addresses }) => `${name}: ${addresses.join(", ")}`)
    .join("; ");
const usedOf = (used: number, total: number) => `${bytes(used)} of ${bytes(total)}`;

const sortedWithin = (record: string, columns: Column<Executor>[]) =>
  columns.map((column) => ({ ...column, sortBy: column.sortBy && `${record}.${column.sortBy}` }));

const columnsOf = (wantsPeaks: boolean): Column<Executor>[] => [
  {
    title: "Executor",
    sortBy: "id",
    cell: ({ id }) => <a href={changed({ executor: id })}>{id}</a>,
  },
  { title: "Status", sortBy: "isActive", cell: (executor) => <Status of={executor.status} /> },
  text("Loss reason", (executor) => executor.removeReason, { kind: "wide", isOptional: true, sortBy: "removeReason" }),
  text("Address", (executor) => executor.hostPort, { sortBy: "hostPort" }),
  amount("Cores", count, (executor) => executor.totalCores, { sortBy: "totalCores" }),
  ...sortedWithin(
    "work",
    taskColumns<Executor>((executor) => executor.work),
  ),
  ...sortedWithin(
    "work",
    volumeColumns<Executor>((executor) => executor.work),
  ),
  amount("Stored in memory", bytes, (executor) => executor.memoryUsed, { ...optional, sortBy: "memoryUsed" }),
  amount("Stored on disk", bytes, (executor) => executor.diskUsed, { ...optional, sortBy: "diskUsed" }),
  ...sortedWithin(
    "peakMemoryMetrics",
    peakColumns<Executor>((executor) => executor.peakMemoryMetrics, wantsPeaks),
  ),
  text("Resources", resourcesOf, optional),
  moment("Added", (executor) => executor.addTime, { sortBy: "addTime" }),
  {
    title: "Logs",
    isOptional: true,
    value: (executor) => Object.keys(executor.executorLogs).length,
    cell: (executor) => <LogLinks logs={executor.executorLogs} />,
  },
];

const PROCESSES: Column<Api["ProcessSummary"]>[] = [
  text("Process", (process) => process.id),
  text("Address", (process) => process.hostPort),
  amount("Cores", count, (process) => process.totalCores),
  moment("Added", (process) => process.addTime),
  { title: "Logs", kind: "wide", cell: (process) => <LogLinks logs={process.processLogs} /> },
];

function ExecutorDetail({ executor }: { executor: Executor }) {
  const links = useLinks();
  const { memoryMetrics: memory, peakMemoryMetrics: peaks } = executor;
  return (
    <Detail title={`Executor ${executor.id}`} param="executor">
      <Facts
        of={{
          Address: executor.hostPort,
          Added: <Time at={executor.addTime} />,
          Removed: executor.removeTime && <Time at={executor.removeTime} />,
          Logs: Object.keys(executor.executorLogs).length > 0 && <LogLinks logs={executor.executorLogs} />,
          "Tasks at once": executor.maxTasks,
          "Resource profile": executor.resourceProfileId,
          "Excluded in stages": idLinks(executor.excludedInStages, links.stage),
          "RDD blocks": count(executor.rddBlocks),
          "Storage memory": usedOf(executor.memoryUsed, executor.maxMemory),
          "Of that, off-heap":
            !!memory?.totalOffHeapStorageMemory &&
            usedOf(memory.usedOffHeapStorageMemory, memory.totalOffHeapStorageMemory),
          ...Object.fromEntries(PEAKS.map(([key, title, format]) => [title, !!peaks?.[key] && format(peaks[key])])),
          ...executor.attributes,
        }}
      />
      {executor.removeReason && <pre>{executor.removeReason}</pre>}
    </Detail>
  );
}

function Exclusions() {
  const links = useLinks();
  const events = useAppApi("executors/events", { type: ["excluded", "unexcluded"], length: 10_000 }).data?.items;
  if (!events?.length) return null;
  const columns: Column<Api["ExecutorEvent"]>[] = [
    moment("Time", (event) => event.time),
    text("What", (event) => `${eventSubject(event)} ${event.type}`),
    amount("Failures", count, (event) => event.failures),
    {
      title: "For",
      kind: "wide",
      cell: ({ stageId: id, stageAttemptId }) =>
        id === undefined ? "the application" : <a href={links.stage(id, stageAttemptId)}>stage {id}</a>,
    },
  ];
  return (
    <Section title="Exclusions">
      <LocalTable name="exclusions" columns={columns} rows={events} length={20} />
    </Section>
  );
}

function Executors() {
  const paging = usePaging("id");
  const [text, executorId] = [useParam("text"), useParam("executor")];
  const status = useChoicesParam("status", STATUSES);
  const page = useAppApi("executors/summaries", { ...pageParams(paging), text, status });
  const chosen = useAppApi("executors/summaries", executorId ? { executorId } : undefined).data?.items[0];
  const columns = columnsOf(useParam("peaks") === "on");
  const tools = (
    <>
      <TextFilter name="text" label="Filter by id, host or reason" />
      <ChoiceFilter name="status" choices={STATUSES} />
      <Toggle name="peaks" label="All peak metrics" />
    </>
  );
  return (
    <Loaded from={page} what="the executors">
      {(all) => (
        <>
          <Facts
            large
            of={{
              "Alive, with the driver": count(all.active),
              Removed: count(all.removed),
              "Cores alive": count(all.totalCores),
              "Task time": duration(all.taskTime),
              "GC time": duration(all.gcTime),
              "Storage memory": usedOf(all.memoryUsed, all.maxMemory),
            }}
          />
          {executorId && chosen && <ExecutorDetail executor={chosen} />}
          <Section title="Executors" tools={tools}>
            <Table
              columns={columns}
              rows={all.items}
              total={all.total}
              paging={paging}
              empty={all.active + all.removed ? "No executor matches these filters." : "The log names no executors."}
            />
          </Section>
        </>
      )}
    </Loaded>
  );
}

export function ExecutorsPage() {
  const processes = useAppApi("allmiscellaneousprocess", {}).data ?? [];
  return (
    <>
      <Executors />
      <Exclusions />
      {processes.length > 0 && (
        <Section title="Other processes">
          <LocalTable name="processes" columns={PROCESSES} rows={processes} />
        </Section>
      )}
    </>
  );
}

export function LiveOnlyPage() {
  return <Empty>Thread dumps and heap histograms come from a live driver; an event log holds none.</Empty>;
}
