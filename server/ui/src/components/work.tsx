// What tasks did, as every page shows it.
import type { Api } from "../api/client";
import { useLinks } from "../lib/application";
import { bytes, count, duration, percent, plural, sum, type Format } from "../lib/format";
import { amount, Table, text, type Column } from "./table";
import { Line } from "./values";

type Work = Omit<Api["SchedulerPool"], "name" | "stages">;

export const PHASES: [key: keyof Api["TimeSplit"], label: string, color: string][] = [
  ["schedulerDelay", "Scheduler delay", "gray"],
  ["deserialize", "Deserializing", "pink"],
  ["shuffleRead", "Waiting for shuffle", "orange"],
  ["compute", "Computing", "blue"],
  ["shuffleWrite", "Writing shuffle", "teal"],
  ["serialize", "Serializing results", "violet"],
  ["gettingResult", "Fetching results", "olive"],
  ["failedOrKilled", "Failed or killed", "bad"],
  ["unfinished", "Unfinished", "warn"],
];

export type Part = [label: string, ms: number, color: string];

export function Shares({ parts, whole, format }: { parts: Part[]; whole: number; format: Format }) {
  return (
    <div class="split">
      <div class="stack">
        {parts.map(([label, ms, color]) => (
          <i key={label} title={label} style={{ flexGrow: ms, background: `var(--${color})` }} />
        ))}
      </div>
      <ul class="legend">
        {parts
          .toSorted(([, a], [, b]) => b - a)
          .map(([label, ms, color]) => (
            <li key={label}>
              <i style={{ background: `var(--${color})` }} />
              {label}
              <span class="number">{format(ms)}</span>
              <span class="number muted">{percent(whole > 0 ? ms / whole : 0)}</span>
            </li>
          ))}
      </ul>
    </div>
  );
}

export function TimeSplit({ split }: { split: Api["TimeSplit"] }) {
  const parts = PHASES.map(([key, label, color]): Part => [label, split[key], color]).filter(([, ms]) => ms > 0);
  const total = sum(parts, ([, ms]) => ms);
  if (!total) return <p class="empty">No task has taken any time.</p>;
  return <Shares parts={parts} whole={total} format={duration} />;
}

const volume = (size: number, records: number) =>
  size + records > 0 && (
    <>
      {bytes(size)} <span class="muted">{plural(records, "record")}</span>
    </>
  );

export const volumeFacts = (work: Work) => ({
  Input: volume(work.inputBytes, work.inputRecords),
  Output: volume(work.outputBytes, work.outputRecords),
  "Shuffle read": volume(work.shuffleReadBytes, work.shuffleReadRecords),
  "Shuffle write": volume(work.shuffleWriteBytes, work.shuffleWriteRecords),
  Spill: work.memoryBytesSpilled + work.diskBytesSpilled > 0 && (
    <>
      {bytes(work.diskBytesSpilled)} <span class="muted">from {bytes(work.memoryBytesSpilled)} in memory</span>
    </>
  ),
});

/** For `Progress`: the attempts that a count of finished partitions does not tell of. */
export const setbacks = ({ running, failed, killed, resubmitted }: Api["TaskCounts"]) => ({
  running,
  failed,
  killed,
  resubmitted,
});

const VOLUMES = [
  ["Input", "inputBytes", "inputRecords"],
  ["Output", "outputBytes", "outputRecords"],
  ["Shuffle read", "shuffleReadBytes", "shuffleReadRecords"],
  ["Shuffle write", "shuffleWriteBytes", "shuffleWriteRecords"],
  ["Disk spill", "diskBytesSpilled"],
] as const;

export function volumeColumns<Row>(work: (row: Row) => Work | undefined, withRecords = false): Column<Row>[] {
  return VOLUMES.flatMap(([title, size, records]) => [
    amount<Row>(title, bytes, (row) => work(row)?.[size], { isOptional: true, sortBy: size }),
    ...(withRecords && records
      ? [amount<Row>(`${title} records`, count, (row) => work(row)?.[records], { isOptional: true })]
      : []),
  ]);
}

function Failed({ attempts = 0 }: { attempts?: number }) {
  return attempts > 0 && <span class="toned bad">{count(attempts)}</span>;
}

export function taskColumns<Row>(work: (row: Row) => Work | undefined): Column<Row>[] {
  const tasks = (title: string, status: keyof Api["TaskCounts"]) =>
    amount<Row>(title, count, (row) => work(row)?.tasks[status], {
      isOptional: status !== "succeeded",
      hint: "Task attempts",
      sortBy: `tasks.${status}`,
    });
  return [
    tasks("Succeeded", "succeeded"),
    { ...tasks("Failed", "failed"), cell: (row) => <Failed attempts={work(row)?.tasks.failed} /> },
    tasks("Killed", "killed"),
    tasks("Running", "running"),
    amount("Task time", duration, (row) => work(row)?.taskTime, { sortBy: "taskTime" }),
    amount("GC time", duration, (row) => work(row)?.gcTime, { sortBy: "gcTime" }),
  ];
}

export function TaskErrors({ errors }: { errors: Api["TaskError"][] }) {
  const links = useLinks();
  const columns: Column<Api["TaskError"]>[] = [
    amount("Attempts", count, (error) => error.count),
    {
      title: "Task error",
      kind: "wide",
      cell: (error) => (
        <Line text={error.message} href={links.task(error.stageId, error.stageAttemptId, error.taskId)} />
      ),
    },
    text("First in", (error) => `stage ${error.stageId}, task ${error.taskId}`),
  ];
  return errors.length ? <Table columns={columns} rows={errors} /> : null;
}
