import { useAppApi, type Api } from "../api/client";
import { Chart, type Series } from "../components/chart";
import { TextFilter, Toggle } from "../components/controls";
import { Detail, Facts, Failure, Heading, Section } from "../components/layout";
import { pageParams } from "../components/lists";
import { Empty, Loaded } from "../components/states";
import { amount, moment, optional, Table, usePaging, type Column } from "../components/table";
import { idLinks, Status, Time } from "../components/values";
import { useLinks } from "../lib/application";
import { bytes, clip, count, duration, words, type Format } from "../lib/format";
import { changed, useNumberParam, useParam } from "../lib/location";

type Point = Api["StreamPoint"];

function chartsOf(points: Point[]): [title: string, format: Format, series: Series[]][] {
  const line = (label: string, value: (point: Point) => Api["Double"] | undefined): Series => ({
    label,
    values: points.map((point) => (Number.isFinite(value(point)) ? Number(value(point)) : null)),
  });
  const keys = (map: (point: Point) => object) => [...new Set(points.flatMap((point) => Object.keys(map(point))))];
  const steps = keys((point) => point.durationMs).filter((step) => step !== "triggerExecution");
  const isAveraged = points.some((point) => point.reports > 1);
  return [
    ["Backlog", count, [line("behind, in the source's own unit", (point) => point.backlog)]],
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
        ...(isAveraged ? [line("longest batch", (point) => point.maxBatchDuration)] : []),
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
          <Section key={title} title={title} note={isAveraged ? "each point stands for several batches" : undefined}>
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

const BATCHES: Column<Api["BatchRow"]>[] = [
  { title: "Batch", sortBy: "batchId", cell: ({ batchId }) => <a href={changed({ batch: batchId })}>{batchId}</a> },
  moment("Started", (batch) => batch.time, { sortBy: "time" }),
  amount("Duration", duration, (batch) => batch.batchDuration, { sortBy: "batchDuration" }),
  amount("Input rows", count, (batch) => batch.numInputRows, { sortBy: "numInputRows" }),
  amount("Backlog", count, (batch) => batch.backlog, { ...optional, sortBy: "backlog" }),
  amount("Output rows", count, (batch) => batch.numOutputRows, { ...optional, sortBy: "numOutputRows" }),
  amount("State rows", count, (batch) => batch.stateRowsTotal, { ...optional, sortBy: "stateRowsTotal" }),
  moment("Watermark", (batch) => batch.watermark, { ...optional, sortBy: "watermark" }),
];

function Batches({ run }: { run: Api["StreamingRun"] }) {
  const paging = usePaging("-time", "", 20);
  const seconds = Number(useParam("slower"));
  const filter = {
    minDuration: seconds > 0 ? Math.round(seconds * 1000) : undefined,
    minRows: useParam("withRows") === "on" ? 1 : undefined,
  };
  const page = useAppApi("streaming-queries/{runId}/batches", { runId: run.runId, ...filter, ...pageParams(paging) });
  const tools = (
    <>
      <TextFilter name="slower" label="At least this many seconds" />
      <Toggle name="withRows" label="Only with rows" />
    </>
  );
  return (
    <Section title="Batches" note={page.data && clip(page.data.sources.join(", "), 100)} tools={tools}>
      <Loaded from={page} what="the batches">
        {({ items, total }) => (
          <Table
            columns={BATCHES}
            rows={items}
            total={total}
            paging={paging}
            empty={run.progressCount ? "No batch matches these filters." : "No batch ended."}
          />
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
            <Status of={run.isCutOff ? "cut off" : run.status} />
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
          {run.isCutOff && (
            <p class="notice warn">This query was never stopped: its driver ended, or its log did, while it ran.</p>
          )}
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
