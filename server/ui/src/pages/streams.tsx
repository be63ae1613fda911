import { useAppApi, type Api } from "../api/client";
import { Section } from "../components/layout";
import { Loaded } from "../components/states";
import { amount, LocalTable, moment, text, type Column } from "../components/table";
import { ErrorLine, Line, Status } from "../components/values";
import { useLinks } from "../lib/application";
import { count, duration } from "../lib/format";

export function StreamsPage() {
  const links = useLinks();
  const columns: Column<Api["StreamingRun"]>[] = [
    {
      title: "Query",
      kind: "wide",
      value: (run) => run.name ?? run.id,
      cell: (run) => (
        <>
          <Line text={run.name ?? run.id} href={links.run(run.runId)} />
          <ErrorLine text={run.exception} />
        </>
      ),
    },
    {
      title: "Status",
      value: (run) => run.status,
      cell: (run) => <Status of={run.isCutOff ? "cut off" : run.status} />,
    },
    text("Run", (run) => run.runId),
    moment("Started", (run) => run.startTime),
    amount("Duration", duration, (run) => run.duration),
    amount("Batches", count, (run) => run.batchCount),
    amount("Last batch", String, (run) => run.lastBatchId),
    amount("Input rows", count, (run) => run.numInputRows),
    amount("Rows a second", count, (run) => (run.duration > 0 ? (1000 * run.numInputRows) / run.duration : undefined)),
  ];
  return (
    <Section title="Streaming queries" note="one row for each run">
      <Loaded from={useAppApi("streaming-queries", { length: -1 })} what="the streaming queries">
        {(runs) => (
          <LocalTable
            name="runs"
            sort="-Started"
            columns={columns}
            rows={runs}
            empty="The log holds no streaming queries."
          />
        )}
      </Loaded>
    </Section>
  );
}
