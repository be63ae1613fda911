import { useAppApi, type Api } from "../api/client";
import { Heading, Section } from "../components/layout";
import { stageLabel } from "../components/lists";
import { Empty, Loaded } from "../components/states";
import { Table, text, type Column } from "../components/table";
import { useLinks, type Links } from "../lib/application";
import { count, words } from "../lib/format";
import { changed, useNumberParam, useParam } from "../lib/location";

type Match = Api["Match"];

const MOST_MATCHES = 10_000;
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
  const stage = stageLabel({ stageId, attemptId: stageAttemptId });
  switch (match.kind) {
    case "task":
      return tasks > 1
        ? [`${count(tasks)} tasks of stage ${stage}`, links.stage(stageId, stageAttemptId, { text: sought })]
        : [`Task ${taskId} of stage ${stage}`, links.task(stageId, stageAttemptId, taskId)];
    case "stage":
      return [`Stage ${stage}`, links.stage(stageId, stageAttemptId)];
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
    {
      title: "Text",
      kind: "wide",
      cell: (match) => (
        <>
          <Excerpt of={match.excerpt} sought={sought} /> {match.isMixed && <span class="muted">and others</span>}
        </>
      ),
    },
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
          tools={
            total > rows.length &&
            rows.length < MOST_MATCHES && (
              <a href={changed({ limit: Math.min(10 * rows.length, MOST_MATCHES) })}>Show more</a>
            )
          }
        >
          <Table columns={columns} rows={rows} />
        </Section>
      )
    );
  });
}

export function SearchPage() {
  const sought = useParam("q").trim();
  const limit = Math.min(useNumberParam("limit") ?? 50, MOST_MATCHES);
  const matches = useAppApi("search", sought ? { text: sought, limit } : undefined);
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
