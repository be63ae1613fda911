import { useAppApi, type Api } from "../api/client";
import { Fold } from "../components/layout";
import { amount, LocalTable, text } from "../components/table";
import { count, plural } from "../lib/format";

const COLUMNS = [
  text<Api["ReplayProblem"]>("File", (problem) => problem.file),
  amount<Api["ReplayProblem"]>("Line", count, (problem) => problem.line),
  text<Api["ReplayProblem"]>("Cause", (problem) => problem.cause, { kind: "wide" }),
];

/** Says so when the pages may be telling less than the whole story. */
export function LogNotice({ report, isAbandoned }: { report?: Api["ReplayReport"]; isAbandoned: boolean }) {
  const gaps = useAppApi("overview", {}).data?.gaps;
  if (!report) return null;
  const otherProblems = report.problemCount - report.linesSkipped;
  const signs = [
    report.linesSkipped && `${plural(report.linesSkipped, "line")} skipped`,
    otherProblems > 0 && `${plural(otherProblems, "problem")} in reading it`,
    gaps?.missingJobs && `${plural(gaps.missingJobs, "job")} missing`,
    gaps?.missingTasks && `${plural(gaps.missingTasks, "task")} missing`,
    gaps?.endsWithoutStart && `${plural(gaps.endsWithoutStart, "end")} without a start`,
    gaps?.neverEnded && `${plural(gaps.neverEnded, "start")} without an end`,
    isAbandoned && "it stops before the application's end",
  ].filter(Boolean);
  if (!signs.length) return null;
  return (
    <Fold name="gaps" tone="warn" summary={`This log is incomplete: ${signs.join(", ")}.`}>
      <p>
        Counts and times cover only the events that are there. Spark drops events when its listener queue is full,
        compaction removes those of finished jobs, and a driver that is killed writes no end.
      </p>
      {report.problems.length > 0 && (
        <LocalTable name="problems" columns={COLUMNS} rows={report.problems} length={20} />
      )}
    </Fold>
  );
}
