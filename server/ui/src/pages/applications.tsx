import { useApi, usePulse, type Api } from "../api/client";
import { ActiveFilter, ChoiceFilter, DayFilter, TextFilter } from "../components/controls";
import { Fold, Heading, useTitle } from "../components/layout";
import { pageParams } from "../components/lists";
import { Outcome, SummaryProgress } from "../components/outcome";
import { usePicking } from "../components/picking";
import { Loaded } from "../components/states";
import { amount, LocalTable, moment, Table, text, usePaging, type Column } from "../components/table";
import { ErrorLine, Line } from "../components/values";
import { linksOf } from "../lib/application";
import { bytes, dateTime, duration, fromWallClock, plural } from "../lib/format";
import { changed, setParams, useChoicesParam, useParam } from "../lib/location";
import { AllSavepoints } from "./savepoints";

const REFRESH_MS = 3000;
const OUTCOMES = ["running", "failed", "succeededWithFailedJobs", "succeeded", "abandoned", "unknown"] as const;

/** Without its day, if that is the day of the start. */
const ended = ({ startTime, endTime }: Api["Run"]) =>
  endTime && dateTime(endTime).replace(dateTime(startTime).slice(0, 11), "");

const COLUMNS: Column<Api["Run"]>[] = [
  {
    title: "Name",
    sortBy: "name",
    kind: "wide",
    cell: (run) => (
      <>
        <Line text={run.name || run.id} href={linksOf(run).page("")} />
        <ErrorLine text={run.cause} tone={run.outcome === "failed" ? undefined : "muted"} />
      </>
    ),
  },
  { title: "Outcome", cell: (run) => <Outcome of={run} /> },
  {
    title: "ID",
    sortBy: "id",
    cell: (run) => (
      <>
        <Line text={run.id} tone="medium" />
        {run.attemptId && <Line text={`attempt ${run.attemptId}`} tone="muted medium" />}
      </>
    ),
  },
  {
    title: "User",
    sortBy: "sparkUser",
    cell: (run) => <Line tone="short" text={run.sparkUser} href={changed({ user: run.sparkUser, row: "" })} />,
  },
  moment("Started", (run) => run.startTime, { sortBy: "startTime" }),
  { title: "Ended", sortBy: "endTime", cell: ended },
  amount("Duration", duration, (run) => run.duration, { sortBy: "duration" }),
  { title: "Spark", cell: (run) => <Line text={run.appSparkVersion} tone="short" /> },
  {
    title: "Log",
    sortBy: "logBytes",
    kind: "number",
    cell: (run) => (
      <a href={linksOf(run).logs} download title="Download the log">
        {bytes(run.logBytes)} ↓
      </a>
    ),
  },
];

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
    user: useParam("user"),
    from: useDay("from", "00:00:00"),
    to: useDay("to", "23:59:59"),
  };
  const { length: limit, ...page } = pageParams(paging);
  const found = useApi("/search", { ...filter, ...page, outcome, limit }, refresh);
  const unreadable = useApi("/unreadable", {}, refresh).data ?? [];
  const picking = usePicking();
  const isFiltered = outcome.length > 0 || Object.values(filter).some(Boolean);
  return (
    <main>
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
          chosen={outcome[0]}
          onChoose={(choice) => setParams({ outcome: choice, showIncomplete: "", row: "" })}
        />
        <ActiveFilter name="user" />
        <div class="tools">
          <DayFilter name="from" />
          <DayFilter name="to" />
        </div>
      </div>
      {!!found.data?.unjudged && (outcome.length > 0 || filter.text) && (
        <div class="notice warn">
          This filter could not judge {plural(found.data.unjudged, "run")} that{" "}
          {found.data.unjudged === 1 ? "has" : "have"} no summary yet.
        </div>
      )}
      <Loaded from={found} what="the applications">
        {({ runs, total }) => (
          <Table
            columns={[...COLUMNS, picking.column]}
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
