import { useAppApi, type Api } from "../api/client";
import { Chart } from "../components/chart";
import { Facts, Section } from "../components/layout";
import { JobList, QueryList, StageList } from "../components/lists";
import { Empty, Loaded } from "../components/states";
import { moment, Table, text, type Column } from "../components/table";
import { Time } from "../components/values";
import { TaskErrors, TimeSplit, volumeFacts } from "../components/work";
import { useLinks } from "../lib/application";
import { count, duration, percent, sum } from "../lib/format";

const FEW = 5;

type Overview = Api["Overview"];

function Tally({ of, failed = 0, href }: { of: Record<string, number>; failed?: number; href: string }) {
  return (
    <>
      <a href={href}>{count(sum(Object.values(of), (amount) => amount))}</a>{" "}
      {failed > 0 && <small class="toned bad">{count(failed)} failed</small>}
    </>
  );
}

function Totals({ overview }: { overview: Overview }) {
  const links = useLinks();
  const { resubmitted, ...attempts } = overview.tasks;
  const tally = (of: Record<string, number>, path: string) => (
    <Tally of={of} failed={of.FAILED} href={links.page(path)} />
  );
  const headline = {
    Duration: duration(overview.duration),
    "Task time": duration(overview.taskTime),
    "Cores in use": !!overview.coreTime && percent((overview.usedCoreTime ?? 0) / overview.coreTime),
    Jobs: tally(overview.jobs, "jobs"),
    Stages: tally(overview.stages, "stages"),
    "Task attempts": <Tally of={attempts} failed={attempts.failed} href={links.page("stages")} />,
    Queries: Object.values(overview.sqlExecutions).some(Boolean) && tally(overview.sqlExecutions, "SQL"),
    Executors: <a href={links.page("executors")}>{count(overview.executors)}</a>,
  };
  const details = {
    Started: <Time at={overview.startTime} />,
    [overview.endTime ? "Ended" : "Known up to"]: <Time at={overview.endTime ?? overview.clock} />,
    "Outcome rests on": overview.reason,
    "Exit code": overview.exitCode,
    "Time with no job": duration(Math.max(0, overview.duration - overview.jobTime)),
    "CPU time": overview.cpuTime > 0 && duration(overview.cpuTime),
    "GC time": duration(overview.gcTime),
    "Resubmitted tasks": resubmitted > 0 && count(resubmitted),
    ...volumeFacts(overview),
  };
  return (
    <>
      <Facts large of={headline} />
      <Facts of={details} />
    </>
  );
}

function Failures({ overview }: { overview: Overview }) {
  const links = useLinks();
  const { lostExecutors } = overview;
  const latestLosses = { lost: true, offset: Math.max(0, lostExecutors - FEW), length: FEW };
  const lost = useAppApi("executors/events", lostExecutors ? latestLosses : undefined).data?.items ?? [];
  const { jobs, stages, sqlExecutions, taskErrors, cause } = overview;
  if (!(
    jobs.FAILED ||
    stages.FAILED ||
    sqlExecutions.FAILED ||
    taskErrors.length ||
    lost.length ||
    cause ||
    overview.endsInFailure
  ))
    return null;
  const latest = { status: ["FAILED" as const], length: FEW };
  const all = (path: string, noun: string, total = 0) =>
    total > FEW && (
      <a href={links.page(path, { status: "FAILED" })}>
        All {count(total)} failed {noun}
      </a>
    );
  const lossColumns: Column<Api["ExecutorEvent"]>[] = [
    { title: "Lost executor", cell: ({ executorId = "" }) => <a href={links.executor(executorId)}>{executorId}</a> },
    text("Reason", (event) => event.reason, { kind: "wide" }),
    moment("Removed", (event) => event.time),
  ];
  const more = (
    <>
      <a href={links.page("diagnosis")}>Find the root cause</a>
      {all("SQL", "queries", sqlExecutions.FAILED)}
      {all("jobs", "jobs", jobs.FAILED)}
      {all("stages", "stages", stages.FAILED)}
      {lostExecutors > FEW && <a href={links.page("executors")}>All {count(lostExecutors)} lost executors</a>}
    </>
  );
  return (
    <Section title="What failed" tools={more}>
      {overview.endsInFailure && <div class="notice bad">{cause ?? overview.reason}</div>}
      {!!sqlExecutions.FAILED && <QueryList filter={latest} empty="" />}
      {!!jobs.FAILED && <JobList filter={latest} empty="" />}
      {!!stages.FAILED && !jobs.FAILED && <StageList filter={latest} empty="" />}
      <TaskErrors errors={taskErrors.slice(0, FEW)} />
      {lost.length > 0 && <Table columns={lossColumns} rows={lost} />}
    </Section>
  );
}

function Cores({ use }: { use: Api["CoreUse"] }) {
  if (!use.held.length) return <Empty>The log spans no time.</Empty>;
  // A step needs a point at its end too.
  const closed = (values: Api["Double"][]) => [...values, ...values.slice(-1)].map(Number);
  const series = [
    { label: "held", values: closed(use.held), color: "gray", isFilled: true },
    { label: "in use", values: closed(use.used), color: "blue", isFilled: true },
  ];
  return <Chart times={closed(use.held).map((_, bin) => use.start + bin * use.binWidth)} series={series} isStepped />;
}

export function OverviewPage() {
  const links = useLinks();
  const cores = useAppApi("cores", { bins: 300 });
  return (
    <Loaded from={useAppApi("overview", {})} what="the overview">
      {(overview) => (
        <>
          <Totals overview={overview} />
          <Failures overview={overview} />
          <div class="columns">
            <Section title="Where the task time went" tools={<a href={links.page("diagnosis")}>What made it slow</a>}>
              <TimeSplit split={overview.timeSplit} />
            </Section>
            <Section
              title="Cores in use and cores held"
              tools={
                <a href={links.api("trace")} download="trace.json" title="Opens in Perfetto">
                  Save as a trace
                </a>
              }
            >
              <Loaded from={cores} what="the cores">
                {(use) => <Cores use={use} />}
              </Loaded>
            </Section>
          </div>
          <Section
            title="Costliest stages"
            tools={<a href={links.page("stages", { sort: "-taskTime" })}>All stages</a>}
          >
            <StageList filter={{ sortBy: "taskTime", length: FEW }} empty="No stage has been submitted." />
          </Section>
          {Object.values(overview.sqlExecutions).some(Boolean) && (
            <Section title="Longest queries" tools={<a href={links.page("SQL", { sort: "-duration" })}>All queries</a>}>
              <QueryList filter={{ sortBy: "duration", length: FEW, roots: true }} empty="" />
            </Section>
          )}
        </>
      )}
    </Loaded>
  );
}
