import { useAppApi, type Api } from "../api/client";
import { Heading, Section } from "../components/layout";
import { Empty, Loaded } from "../components/states";
import { Table, text, type Column } from "../components/table";
import { useLinks, type Links } from "../lib/application";
import { count, words } from "../lib/format";
import { useParam } from "../lib/location";

type Match = Api["Match"];

const KINDS: [Match["kind"], string][] = [
  ["task", "Tasks"],
  ["stage", "Stages"],
  ["job", "Jobs"],
  ["sql", "Queries"],
  ["executor", "Executors"],
];

function target(links: Links, match: Match, sought: string): [label: string, href: string] {
  const {
    stageId = 0,
    stageAttemptId = 0,
    taskId = 0,
    jobId = 0,
    sqlExecutionId = 0,
    executorId = "",
    count: tasks = 1,
  } = match;
  switch (match.kind) {
    case "task":
      return tasks > 1
        ? [`${count(tasks)} tasks of stage ${stageId}`, links.stage(stageId, stageAttemptId, { text: sought })]
        : [`Task ${taskId} of stage ${stageId}`, links.task(stageId, stageAttemptId, taskId)];
    case "stage":
      return [`Stage ${stageId}`, links.stage(stageId, stageAttemptId)];
    case "job":
      return [`Job ${jobId}`, links.job(jobId)];
    case "sql":
      return [`Query ${sqlExecutionId}`, links.execution(sqlExecutionId)];
    case "executor":
      return [`Executor ${executorId}`, links.executor(executorId)];
  }
}

function Excerpt({ of, sought }: { of: string; sought: string }) {
  const start = of.toLowerCase().indexOf(sought.toLowerCase());
  const end = start + sought.length;
  return (
    <span class="excerpt">
      {start < 0 ? of : [of.slice(0, start), <mark>{of.slice(start, end)}</mark>, of.slice(end)]}
    </span>
  );
}

function Results({ matches, sought }: { matches: Api["Matches"]; sought: string }) {
  const links = useLinks();
  if (!matches.items.length) return <Empty>Nothing in this application matches.</Empty>;
  const place = (match: Match) => {
    const [label, href] = target(links, match, sought);
    return <a href={href}>{label}</a>;
  };
  const columns: Column<Match>[] = [
    { title: "Where", cell: place },
    text("In", (match) => words(match.field)),
    { title: "Text", kind: "wide", cell: (match) => <Excerpt of={match.excerpt} sought={sought} /> },
  ];
  return KINDS.map(([kind, title]) => {
    const rows = matches.items.filter((match) => match.kind === kind);
    const total = matches.totals[kind] ?? 0;
    return (
      rows.length > 0 && (
        <Section
          key={kind}
          title={title}
          note={total > rows.length ? `${rows.length} of ${count(total)} matches` : undefined}
        >
          <Table columns={columns} rows={rows} />
        </Section>
      )
    );
  });
}

export function SearchPage() {
  const sought = useParam("q");
  const matches = useAppApi("search", sought ? { text: sought, limit: 50 } : undefined);
  if (!sought) return <Empty>Type part of an error, a task id, a host or a call site in the search field.</Empty>;
  return (
    <>
      <Heading title={`Search for “${sought}”`} />
      <Loaded from={matches} what="the matches">
        {(found) => <Results matches={found} sought={sought} />}
      </Loaded>
    </>
  );
}
