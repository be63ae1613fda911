// Tables of jobs, stages and queries, which the server filters, sorts and pages.
import type { ComponentChildren } from "preact";
import { useAppApi, type Api, type AppParams, type Resource } from "../api/client";
import { useLinks, type Links } from "../lib/application";
import { duration, largest } from "../lib/format";
import { describe } from "./origin";
import { Loaded } from "./states";
import { amount, moment, optional, Table, text, usePaging, type Column, type Paging } from "./table";
import { ErrorLine, IdLinks, Line, Meter, Progress, Status } from "./values";
import { setbacks, volumeColumns } from "./work";

type Job = Api["JobSummary"];
type Stage = Api["StageSummary"];
type Query = Api["SqlSummary"];

export const stageLabel = ({ stageId, attemptId }: { stageId: number; attemptId: number }) =>
  attemptId ? `${stageId} (retry ${attemptId})` : `${stageId}`;

export function metered<Row>(
  title: string,
  sortBy: string,
  rows: Row[],
  value: (row: Row) => number | undefined,
): Column<Row> {
  const most = largest(rows, (row) => value(row) ?? 0);
  const cell = (row: Row) => {
    const ms = value(row);
    return ms !== undefined && <Meter value={ms} most={most} text={duration(ms)} />;
  };
  return { title, sortBy, kind: "number", cell };
}

function common<Row extends Job | Stage | Query>(
  title: string,
  rows: Row[],
  id: (row: Row) => string | number,
  href: (row: Row) => string,
): Column<Row>[] {
  const description = (row: Row) => (
    <>
      <span class="described">
        <Line text={describe(row)} href={href(row)} />
        {"name" in row && row.name !== describe(row) && <Line text={row.name} tone="faint" />}
      </span>
      <ErrorLine text={row.error} />
    </>
  );
  return [
    { title, sortBy: "id", cell: (row) => <a href={href(row)}>{id(row)}</a> },
    { title: "Status", sortBy: "status", cell: (row) => <Status of={row.status} /> },
    { title: "Description", sortBy: "name", kind: "wide", cell: description },
    moment("Submitted", (row) => row.submissionTime, { sortBy: "submissionTime" }),
    metered("Duration", "duration", rows, (row) => row.duration),
  ];
}

const TASKS: Column<Job | Stage> = {
  title: "Tasks",
  sortBy: "tasks",
  cell: (row) => <Progress done={row.donePartitions} total={row.partitions} others={setbacks(row.tasks)} />,
};

export function GroupsAndTags({ job }: { job: Job }) {
  const links = useLinks();
  return (
    <span class="list tags">
      {job.jobGroup && <Line tone="chip" text={job.jobGroup} href={links.page("jobs", { group: job.jobGroup })} />}
      {job.jobTags.map((tag) => (
        <Line key={tag} tone="chip" text={`#${tag}`} href={links.page("jobs", { tag })} />
      ))}
    </span>
  );
}

/** Spark tags the jobs of every query for its own ends; a list shows only the tags that people set. */
const withOwnTags = (job: Job) => ({
  ...job,
  jobTags: job.jobTags.filter((tag) => !/^(spark-session-|SparkConnect_OperationTag|broadcast exchange)/.test(tag)),
});

const jobColumns = (links: Links, rows: Job[]): Column<Job>[] => [
  ...common(
    "Job",
    rows,
    (job) => job.jobId,
    (job) => links.job(job.jobId),
  ),
  {
    title: "Stages",
    cell: (job) => (
      <Progress
        done={job.completedStages}
        total={job.stages - job.skippedStages}
        others={{ failed: job.failedStages, skipped: job.skippedStages }}
      />
    ),
  },
  TASKS,
  {
    title: "Query",
    isOptional: true,
    value: (job) => job.sqlExecutionId?.toString(),
    cell: ({ sqlExecutionId: id }) => id !== undefined && <a href={links.execution(id)}>{id}</a>,
  },
  text("User", (job) => job.user, optional),
  {
    title: "Group, tags",
    isOptional: true,
    value: (job) => job.jobGroup ?? withOwnTags(job).jobTags[0],
    cell: (job) => <GroupsAndTags job={withOwnTags(job)} />,
  },
];

const stageColumns = (links: Links, rows: Stage[]): Column<Stage>[] => [
  ...common("Stage", rows, stageLabel, (stage) => links.stage(stage.stageId, stage.attemptId)),
  metered("Task time", "taskTime", rows, (stage) => (stage.submissionTime ? stage.taskTime : undefined)),
  TASKS,
  ...volumeColumns<Stage>((stage) => (stage.submissionTime ? stage : undefined)),
];

const queryColumns = (links: Links, rows: Query[]): Column<Query>[] => {
  const ids = (title: string, of: (query: Query) => number[], href: (id: number) => string): Column<Query> => ({
    ...amount(title, String, (query: Query) => of(query).length, { isOptional: true, kind: undefined }),
    cell: (query) => <IdLinks ids={of(query)} href={href} few={4} />,
  });
  return [
    ...common(
      "Query",
      rows,
      (query) => query.id,
      (query) => links.execution(query.id),
    ),
    text("User", (query) => query.user, optional),
    ids("Succeeded jobs", (query) => query.successJobIds, links.job),
    ids("Failed jobs", (query) => query.failedJobIds, links.job),
    ids("Running jobs", (query) => query.runningJobIds, links.job),
    ids("Nested", (query) => query.childExecutionIds, links.execution),
  ];
};

interface ListProps<Params> {
  /** With a `length`, the list is just that many rows, in the filter's own order. */
  filter: Params;
  empty: ComponentChildren;
}

/** The address can hold any sort key; the server names one that it does not know. */
export const pageParams = ({ sortBy, order, offset, length }: Paging) => ({
  sortBy: sortBy as never,
  order,
  offset,
  length,
});

function List<Row>({
  from,
  columns,
  paging,
  filter,
  empty,
}: ListProps<{ length?: number }> & {
  from: Resource<{ total: number; items: Row[] }>;
  columns: (links: Links, rows: Row[]) => Column<Row>[];
  paging: Paging;
}) {
  const links = useLinks();
  return (
    <Loaded from={from} what="the list">
      {({ total, items }) => (
        <Table
          columns={columns(links, items)}
          rows={items}
          total={total}
          paging={filter.length ? undefined : paging}
          empty={empty}
        />
      )}
    </Loaded>
  );
}

export function JobList(props: ListProps<AppParams<"jobs/summaries">>) {
  const paging = usePaging("-id");
  const from = useAppApi("jobs/summaries", { ...pageParams(paging), ...props.filter });
  return <List {...props} from={from} columns={jobColumns} paging={paging} />;
}

export function StageList(props: ListProps<AppParams<"stages/summaries">>) {
  const paging = usePaging("-id");
  const from = useAppApi("stages/summaries", { ...pageParams(paging), ...props.filter });
  return <List {...props} from={from} columns={stageColumns} paging={paging} />;
}

/** A `prefix` keeps its order and place apart from those of another list on the page. */
export function QueryList(props: ListProps<AppParams<"sql/summaries">> & { prefix?: string }) {
  const paging = usePaging("-id", props.prefix);
  const from = useAppApi("sql/summaries", { ...pageParams(paging), ...props.filter });
  return <List {...props} from={from} columns={queryColumns} paging={paging} />;
}
