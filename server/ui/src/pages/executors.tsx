import { useAppApi, type Api } from "../api/client";
import { ChoiceFilter, TextFilter, Toggle } from "../components/controls";
import { eventSubject } from "../components/event-timeline";
import { Detail, Facts, Section } from "../components/layout";
import { peakColumns, PEAKS } from "../components/peaks";
import { Empty, Loaded } from "../components/states";
import { amount, LocalTable, moment, optional, text, type Column } from "../components/table";
import { idLinks, LogLinks, Status, Time } from "../components/values";
import { taskColumns, volumeColumns } from "../components/work";
import { useLinks } from "../lib/application";
import { bytes, contains, count, duration, sum } from "../lib/format";
import { changed, useParam } from "../lib/location";

type Executor = Api["ExecutorSummary"] & { work?: Api["ExecutorWork"] };

const statusOf = (executor: Executor) => (!executor.isActive ? "removed" : executor.isExcluded ? "excluded" : "alive");
const resourcesOf = (executor: Executor) =>
  Object.values(executor.resources)
    .map(({ name, addresses }) => `${name}: ${addresses.join(", ")}`)
    .join("; ");
const usedOf = (used: number, total: number) => `${bytes(used)} of ${bytes(total)}`;

const columnsOf = (wantsPeaks: boolean): Column<Executor>[] => [
  {
    title: "Executor",
    value: (executor) => executor.id,
    cell: ({ id }) => <a href={changed({ executor: id })}>{id}</a>,
  },
  { title: "Status", value: statusOf, cell: (executor) => <Status of={statusOf(executor)} /> },
  text("Address", (executor) => executor.hostPort),
  amount("Cores", count, (executor) => executor.totalCores),
  ...taskColumns<Executor>((executor) => executor.work),
  ...volumeColumns<Executor>((executor) => executor.work),
  amount("Stored in memory", bytes, (executor) => executor.memoryUsed, optional),
  amount("Stored on disk", bytes, (executor) => executor.diskUsed, optional),
  ...peakColumns<Executor>((executor) => executor.peakMemoryMetrics, wantsPeaks),
  text("Resources", resourcesOf, optional),
  moment("Added", (executor) => executor.addTime),
  {
    title: "Logs",
    isOptional: true,
    value: (executor) => Object.keys(executor.executorLogs).length,
    cell: (executor) => <LogLinks logs={executor.executorLogs} />,
  },
  text("Loss reason", (executor) => executor.removeReason, { kind: "wide", isOptional: true }),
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

function Executors({ all }: { all: Executor[] }) {
  const [sought, status, chosenId] = [useParam("text"), useParam("status"), useParam("executor")];
  const chosen = all.find((executor) => executor.id === chosenId);
  const rows = all.filter(
    (executor) =>
      (!status || statusOf(executor) === status) &&
      contains([executor.id, executor.hostPort, executor.removeReason].join(" "), sought),
  );
  const alive = all.filter((executor) => executor.isActive);
  const tools = (
    <>
      <TextFilter name="text" label="Filter by id, host or reason" />
      <ChoiceFilter name="status" choices={["alive", "removed", "excluded"]} />
      <Toggle name="peaks" label="All peak metrics" />
    </>
  );
  return (
    <>
      <Facts
        large
        of={{
          "Alive, with the driver": count(alive.length),
          Removed: count(all.length - alive.length),
          "Cores alive": count(sum(alive, (executor) => executor.totalCores)),
          "Task time": duration(sum(all, (executor) => executor.work?.taskTime ?? 0)),
          "GC time": duration(sum(all, (executor) => executor.work?.gcTime ?? 0)),
          "Storage memory": usedOf(
            sum(alive, (executor) => executor.memoryUsed),
            sum(alive, (executor) => executor.maxMemory),
          ),
        }}
      />
      {chosen && <ExecutorDetail executor={chosen} />}
      <Section title="Executors" tools={tools}>
        <LocalTable
          name="executors"
          sort="Executor"
          columns={columnsOf(useParam("peaks") === "on")}
          rows={rows}
          empty={all.length ? "No executor matches these filters." : "The log names no executors."}
        />
      </Section>
    </>
  );
}

export function ExecutorsPage() {
  const work = new Map(useAppApi("executors/work", {}).data?.map((entry) => [entry.executorId, entry]));
  const processes = useAppApi("allmiscellaneousprocess", {}).data ?? [];
  return (
    <>
      <Loaded from={useAppApi("allexecutors", {})} what="the executors">
        {(all) => <Executors all={all.map((executor) => ({ ...executor, work: work.get(executor.id) }))} />}
      </Loaded>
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
