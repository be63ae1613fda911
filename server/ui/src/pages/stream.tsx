import { useAppApi, type Api } from "../api/client";
import { Chart, type Series } from "../components/chart";
import { Detail, Facts, Failure, Heading, Section } from "../components/layout";
import { Empty, Loaded } from "../components/states";
import { amount, moment, optional, Table, text, usePaging, type Column } from "../components/table";
import { idLinks, Status, Time } from "../components/values";
import { useLinks } from "../lib/application";
import { bytes, count, dateTime, duration, sum, words, type Format } from "../lib/format";
import { changed, useNumberParam, useParam } from "../lib/location";

type Point = Api["StreamPoint"];
type Progress = Api["StreamingQueryProgress"];

function chartsOf(points: Point[]): [title: string, format: Format, series: Series[]][] {
  const line = (label: string, value: (point: Point) => Api["Double"] | undefined): Series => ({
    label,
    values: points.map((point) => (Number.isFinite(value(point)) ? Number(value(point)) : null)),
  });
  const keys = (map: (point: Point) => object) => [...new Set(points.flatMap((point) => Object.keys(map(point))))];
  const steps = keys((point) => point.durationMs).filter((step) => step !== "triggerExecution");
  return [
    [
      "Rows a second",
      count,
      [
        line("arriving", (point) => point.inputRowsPerSecond),
        line("processed", (point) => point.processedRowsPerSecond),
      ],
    ],
    [
      "Batch duration",
      duration,
      [
        line("batch", (point) => point.batchDuration),
        ...steps.map((step) => line(words(step), (point) => point.durationMs[step])),
      ],
    ],
    ["Input rows", count, [line("rows", (point) => point.numInputRows)]],
    [
      "Watermark lag",
      duration,
      [line("behind the batch's start", ({ time, watermark }) => (watermark ? time - watermark : undefined))],
    ],
    [
      "State rows",
      count,
      [
        line("total", (point) => point.stateRowsTotal),
        line("updated", (point) => point.stateRowsUpdated),
        line("dropped as late", (point) => point.stateRowsDroppedByWatermark),
      ],
    ],
    ["State memory", bytes, [line("used", (point) => point.stateMemoryBytes)]],
  ];
}

function Charts({ points }: { points: Point[] }) {
  if (!points.length) return <Empty>This run reported no progress.</Empty>;
  const times = points.map((point) => point.time);
  const isAveraged = points.some((point) => point.reports > 1);
  return (
    <div class="columns">
      {chartsOf(points)
        .filter(([, , series]) => series.some((line) => line.values.some(Boolean)))
        .map(([title, format, series]) => (
          <Section
            key={title}
            title={title}
            note={isAveraged ? "each point is the mean of several batches" : undefined}
          >
            <Chart times={times} series={series} format={format} height={140} />
          </Section>
        ))}
    </div>
  );
}

function BatchDetail({ runId, batchId }: { runId: string; batchId: number }) {
  const links = useLinks();
  return (
    <Detail title={`Batch ${batchId}`} param="batch">
      <Loaded from={useAppApi("streaming-queries/{runId}/batches/{batchId}", { runId, batchId })} what="the batch">
        {({ jobIds, sqlExecutionIds, progress }) => (
          <>
            <Facts of={{ Queries: idLinks(sqlExecutionIds, links.execution), Jobs: idLinks(jobIds, links.job) }} />
            {progress ? (
              <pre>{JSON.stringify(progress, null, 2)}</pre>
            ) : (
              <Empty>This batch reported no progress.</Empty>
            )}
          </>
        )}
      </Loaded>
    </Detail>
  );
}

const BATCHES: Column<Progress>[] = [
  { title: "Batch", cell: ({ batchId }) => <a href={changed({ batch: batchId })}>{batchId}</a> },
  moment("Started", (batch) => batch.timestamp),
  amount("Duration", duration, (batch) => batch.batchDuration),
  amount("Input rows", count, (batch) => batch.numInputRows),
  amount("Output rows", count, ({ sink }) => (sink.numOutputRows < 0 ? undefined : sink.numOutputRows), optional),
  amount("State rows", count, (batch) => sum(batch.stateOperators, (operator) => operator.numRowsTotal), optional),
  text(
    "Watermark",
    ({ eventTime: { watermark = "" } }) => (Date.parse(watermark) > 0 ? dateTime(watermark) : ""),
    optional,
  ),
  text("Sources", (batch) => batch.sources.map((source) => source.description).join(", "), { kind: "wide" }),
];

function Batches({ run }: { run: Api["StreamingRun"] }) {
  const paging = usePaging("", "", 20);
  const page = useAppApi("streaming-queries/{runId}/progress", {
    runId: run.runId,
    offset: paging.offset,
    length: paging.length,
  });
  return (
    <Section title="Batches">
      <Loaded from={page} what="the batches">
        {(rows) => (
          <Table columns={BATCHES} rows={rows} total={run.progressCount} paging={paging} empty="No batch ended." />
        )}
      </Loaded>
    </Section>
  );
}

export function StreamPage() {
  const runId = useParam("id") || "none";
  const batchId = useNumberParam("batch");
  const series = useAppApi("streaming-queries/{runId}/series", { runId });
  return (
    <Loaded from={useAppApi("streaming-queries/{runId}", { runId })} what="the streaming query">
      {(run) => (
        <>
          <Heading title={run.name ?? "Streaming query"}>
            <Status of={run.status} />
          </Heading>
          <Facts
            of={{
              Started: <Time at={run.startTime} />,
              Duration: duration(run.duration),
              Batches: count(run.batchCount),
              "Input rows": count(run.numInputRows),
              "Failed batch": idLinks(run.failedBatch && [run.failedBatch.batchId], (batch) => changed({ batch })),
              "Query ID": run.id,
              "Run ID": run.runId,
            }}
          />
          <Failure text={run.exception} />
          {batchId !== undefined && <BatchDetail runId={runId} batchId={batchId} />}
          <Loaded from={series} what="the charts">
            {(points) => <Charts points={points} />}
          </Loaded>
          <Batches run={run} />
        </>
      )}
    </Loaded>
  );
}
