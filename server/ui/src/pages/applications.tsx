import { useApi, usePulse, type Api } from "../api/client";
import { ActiveFilter, ChoiceFilter, DayFilter, TextFilter, Toggle } from "../components/controls";
import { Fold, Heading, useTitle } from "../components/layout";
import { pageParams } from "../components/lists";
import { Outcome, SummaryProgress } from "../components/outcome";
import { usePicking } from "../components/picking";
import { Loaded } from "../components/states";
import { amount, LocalTable, moment, optional, Table, text, usePaging, type Column } from "../components/table";
import { ErrorLine, Line, Time } from "../components/values";
import { linksOf } from "../lib/application";
import { bytes, dateTime, duration, fromWallClock, HOUR_MS, percent, plural, quantity } from "../lib/format";
import { changed, setParams, useChoicesParam, useParam } from "../lib/location";
import { hours } from "./fleet/groups";
import { AllSavepoints } from "./savepoints";

const REFRESH_MS = 3000;
const OUTCOMES = ["running", "failed", "succeededWithFailedJobs", "succeeded", "abandoned", "unknown"] as const;

/** Without its day, if that is the day of the start. */
const ended = ({ startTime, endTime }: Api["Run"]) =>
  endTime && dateTime(endTime).replace(dateTime(startTime).slice(0, 11), "");

const NOTABLE_CHANGE = 0.25;

/** Its duration against its job's usual one, beside the durations of the runs before it. */
function AgainstUsual({ run }: { run: Api["Run"] }) {
  const { usualDuration: usual, earlierDurations: earlier = [] } = run;
  if (!usual) return null;
  const change = run.duration / usual - 1;
  const durations = [...earlier, run.duration];
  const longest = Math.max(...durations);
  const isNotable = change >= NOTABLE_CHANGE;
  return (
    <span class={isNotable ? "toned warn" : "muted"} title={`Usually ${duration(usual)}`}>
      {change < 0 ? "−" : "+"}
      {percent(Math.abs(change))}
      <svg
        class="trend"
        viewBox={`0 0 ${Math.max(durations.length, 8)} 1`}
        preserveAspectRatio="none"
        aria-hidden="true"
      >
        {durations.map((ms, place) => (
          <rect x={place} y={1 - ms / longest} width="0.75" height={ms / longest} />
        ))}
      </svg>
    </span>
  );
}

const COLUMNS: Column<Api["Run"]>[] = [
  {
    title: "Name",
    sortBy: "name",
    kind: "wide",
    cell: (run) => (
      <>
        <Line text={run.name || run.id} href={linksOf(run).page("")} />
        <ErrorLine text={run.cause} tone={run.outcome === "failed" ? undefined : "muted cause"} />
      </>
    ),
  },
  { title: "Outcome", cell: (run) => <Outcome of={run} /> },
  {
    title: "ID",
    sortBy: "id",
    cell: (run) => (
      <>
        <span class="stacked id" title={run.id}>
          {run.id}
        </span>
        {run.attemptId && <Line text={`attempt ${run.attemptId}`} tone="muted brief" />}
      </>
    ),
  },
  {
    title: "User",
    sortBy: "sparkUser",
    cell: (run) => <Line tone="short" text={run.sparkUser} href={changed({ user: run.sparkUser, row: "" })} />,
  },
  moment("Started", (run) => run.startTime, {
    sortBy: "startTime",
    cell: (run) => (
      <span class="stacked">
        <Time at={run.startTime} />
      </span>
    ),
  }),
  { title: "Ended", sortBy: "endTime", isHidden: true, cell: ended },
  amount("Duration", duration, (run) => run.duration, { sortBy: "duration" }),
  {
    title: "Against usual",
    kind: "number",
    isOptional: true,
    value: (run) => run.usualDuration,
    cell: (run) => <AgainstUsual run={run} />,
  },
  amount("Core-hours", hours, (run) => run.coreTime && run.coreTime / HOUR_MS, optional),
  amount("Cost", quantity, (run) => (run.charge?.cost === undefined ? undefined : Number(run.charge.cost)), optional),
  {
    title: "Top finding",
    isOptional: true,
    value: (run) => run.topFinding,
    cell: (run) =>
      run.topFinding && (
        <a class="wrapped" href={linksOf(run).page("diagnosis")}>
          {run.topFinding}
        </a>
      ),
  },
  { title: "Spark", isHidden: true, cell: (run) => <Line text={run.appSparkVersion} tone="short" /> },
  {
    title: "Log",
    isHidden: true,
    sortBy: "logBytes",
    kind: "number",
    cell: (run) => (
      <a href={linksOf(run).logs} download title="Download the log">
        {bytes(run.logBytes)} ↓
      </a>
    ),
  },
];

/** The two costs would not both fit a usual screen. */
const columnsFor = (runs: readonly Api["Run"][]) =>
  runs.some((run) => run.charge?.cost !== undefined)
    ? COLUMNS.map((column) => (column.title === "Core-hours" ? { ...column, isHidden: true } : column))
    : COLUMNS;

const JOB: Column<Api["Run"]> = {
  title: "Job",
  cell: (run) =>
    run.job && (
      <a href={changed({ job: run.job, byJob: "", row: "" })} title={run.job}>
        its runs
      </a>
    ),
};

const UNREADABLE: Column<Api["UnreadableLog"]>[] = [
  { title: "File", value: (log) => log.path, cell: (log) => log.path },
  moment("Changed", (log) => log.lastUpdated),
  text("Cause", (log) => log.cause, { kind: "wide" }),
];

function useDay(name: string, time: string): string | undefined {
  const ms = fromWallClock(`${useParam(name)}T${time}`);
  return Number.isNaN(ms) ? undefined : new Date(ms).toISOString().replace("Z", "GMT");
}

export function ApplicationsPage() {
  useTitle("Applications");
  const refresh = usePulse(REFRESH_MS);
  const paging = usePaging("-endTime");
  const chosen = useChoicesParam("outcome", OUTCOMES);
  const wantsIncomplete = useParam("showIncomplete") === "true"; // as Spark's links say it
  const outcome = wantsIncomplete ? (["running", "abandoned"] satisfies Api["Outcome"][]) : chosen;
  const filter = {
    text: useParam("text"),
    team: useParam("team"),
    user: useParam("user"),
    job: useParam("job"),
    name: useParam("name"),
    table: useParam("table"),
    finding: useParam("finding") as never, // The server names a kind that it does not know.
    from: useDay("from", "00:00:00"),
    to: useDay("to", "23:59:59"),
  };
  const latest = useParam("byJob") === "on";
  const { length: limit, ...page } = pageParams(paging);
  const found = useApi("/search", { ...filter, ...page, outcome, limit, latest }, refresh);
  const unreadable = useApi("/unreadable", {}, refresh).data ?? [];
  const picking = usePicking();
  const isFiltered = outcome.length > 0 || Object.values(filter).some(Boolean);
  return (
    <main class="applications">
      <Heading title="Applications">
        <span class="muted">
          {found.data && plural(found.data.total, "run")}
          {found.data?.partial && ", and logs are still being examined"}
        </span>
        <SummaryProgress refresh={refresh} />
        <div class="tools">{picking.link}</div>
      </Heading>
      {unreadable.length > 0 && (
        <Fold name="unreadable" tone="warn" summary={`${plural(unreadable.length, "file")} cannot be read.`}>
          <LocalTable name="unreadable" columns={UNREADABLE} rows={unreadable} length={20} />
        </Fold>
      )}
      <AllSavepoints />
      <div class="toolbar">
        <TextFilter name="text" label="Search by name, id, user or error" isMain />
        <ChoiceFilter
          name="outcome"
          choices={OUTCOMES}
          chosen={outcome}
          onChoose={(choice) => setParams({ outcome: choice, showIncomplete: "", row: "" })}
        />
        <Toggle name="byJob" label="Latest of each job" />
        {["team", "user", "job", "name", "table", "finding"].map((name) => (
          <ActiveFilter key={name} name={name} />
        ))}
        <div class="tools">
          <DayFilter name="from" />
          <DayFilter name="to" />
        </div>
      </div>
      {!!found.data?.unjudged && (outcome.length > 0 || filter.text || filter.finding || filter.table) && (
        <div class="notice warn">
          This filter could not judge {plural(found.data.unjudged, "run")} that{" "}
          {found.data.unjudged === 1 ? "has" : "have"} no summary yet.
        </div>
      )}
      <Loaded from={found} what="the applications">
        {({ runs, total }) => (
          <Table
            columns={[...columnsFor(runs), ...(latest ? [JOB] : []), picking.column]}
            rows={runs}
            total={total}
            paging={paging}
            empty={
              isFiltered
                ? "No application matches these filters."
                : "No event logs have been found yet. They appear here once Spark, with spark.eventLog.enabled=true, writes to a directory that this server watches."
            }
          />
        )}
      </Loaded>
    </main>
  );
}
