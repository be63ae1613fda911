// The runs of one job over time, and those that stand out.
import type { Api } from "../../api/client";
import { Delta, formatOf, fromTo } from "../../components/change";
import { Chart } from "../../components/chart";
import { Toggle } from "../../components/controls";
import { Facts, Section } from "../../components/layout";
import { compareLink } from "../../components/picking";
import { amount, LocalTable, moment, optional, type Column } from "../../components/table";
import { Line, Status } from "../../components/values";
import { linksOf } from "../../lib/application";
import { bytes, count, duration, epoch, plural, type Format } from "../../lib/format";
import { changed, setParams, useParam } from "../../lib/location";

type Run = Api["TrendRun"];

interface Measure {
  quantity: Api["Quantity"] & keyof Run;
  title: string;
  format: Format;
}

const PAGE_LENGTH = 10;
const DURATION: Measure = { quantity: "duration", title: "Duration", format: duration };
const MEASURES: Measure[] = [
  DURATION,
  { quantity: "coreTime", title: "Core time", format: duration },
  { quantity: "inputBytes", title: "Input", format: bytes },
  { quantity: "shuffleWriteBytes", title: "Shuffle", format: bytes },
  { quantity: "diskBytesSpilled", title: "Spill", format: bytes },
];

const describe = ({ label, unit, value, usual }: Api["Outlier"]) =>
  `${label} ${formatOf(unit)(value)}, usually ${formatOf(unit)(usual)}`;

const COLUMNS: Column<Run>[] = [
  { title: "Run", cell: (run) => <Line text={run.id} href={linksOf(run).page("")} tone="medium" /> },
  moment("Started", (run) => run.startTime),
  { title: "Outcome", cell: (run) => <Status of={run.outcome} /> },
  ...MEASURES.map(({ quantity, title, format }) => amount<Run>(title, format, (run) => run[quantity], optional)),
  {
    title: "Outlier",
    kind: "wide",
    cell: (run) => <Line text={run.outliers.map(describe).join("; ")} tone="toned warn" />,
  },
  { title: "Changes", cell: (run) => <a href={compareLink(run)}>compare</a> },
];

const REGRESSIONS: Column<Api["Regression"]>[] = [
  { title: "Job", cell: ({ job }) => <Line text={job} href={changed({ job })} /> },
  moment("Since", (regression) => regression.since),
  amount("Runs", count, (regression) => regression.runs),
  {
    title: "Latest good run",
    kind: "wide",
    cell: ({ outliers }) => <Line text={outliers.map(describe).join("; ")} tone="toned warn" />,
  },
  { title: "Changes", cell: (regression) => <a href={compareLink(regression)}>compare</a> },
];

export function Regressions({ of: { total, items } }: { of: Api["Regressions"] }) {
  if (total === 0) return null;
  return (
    <Section title="Regressions" note={`${plural(total, "job")} costing more than usual`}>
      <LocalTable name="regressions" columns={REGRESSIONS} rows={items} length={PAGE_LENGTH} />
    </Section>
  );
}

const hasFailed = (run: Run) => run.outcome === "failed" || run.outcome === "abandoned";

function TrendChart({ runs, measure: { quantity, title, format } }: { runs: Run[]; measure: Measure }) {
  const marks = (label: string, color: string, isMarked: (run: Run) => boolean) => ({
    label,
    color,
    isMarks: true,
    values: runs.map((run) => (isMarked(run) ? (run[quantity] ?? null) : null)),
  });
  const series = [
    { label: title.toLowerCase(), values: runs.map((run) => run[quantity] ?? null) },
    marks("outlier", "orange", (run) => run.outliers.some((outlier) => outlier.quantity === quantity)),
    marks("failed", "bad", hasFailed),
  ];
  return (
    <Chart
      key={quantity}
      times={runs.map((run) => epoch(run.startTime))}
      series={series}
      format={format}
      height={220}
    />
  );
}

function Drift({ of }: { of: Api["Change"][] }) {
  const entries = of
    .filter((change) => change.aboveNoise)
    .map(
      (change) =>
        [
          `Median ${change.label}, earlier and lately`,
          <>
            {fromTo(change)} <Delta of={change} />
          </>,
        ] as const,
    );
  return <Facts of={Object.fromEntries(entries)} />;
}

export function Trend({ of: { job, runs, drift } }: { of: Api["Trend"] }) {
  const chosen = useParam("measure");
  const measure = MEASURES.find(({ quantity }) => quantity === chosen) ?? DURATION;
  const outliers = runs.filter((run) => run.outliers.length > 0);
  const listed = useParam("outliers") === "on" ? outliers : runs;
  const choices = (
    <div class="choices" role="group" aria-label="Measure">
      {MEASURES.map(({ quantity, title }) => (
        <button key={title} aria-pressed={title === measure.title} onClick={() => setParams({ measure: quantity })}>
          {title}
        </button>
      ))}
    </div>
  );
  return (
    <>
      <div class="columns">
        <Section
          title="Trend"
          note={`${job}: ${plural(runs.length, "run")}, ${plural(outliers.length, "outlier")}`}
          tools={choices}
        >
          <TrendChart runs={runs} measure={measure} />
          <Drift of={drift} />
        </Section>
      </div>
      <Section title="Runs" tools={<Toggle name="outliers" label="Outliers only" />}>
        <LocalTable
          name="runs"
          sort="-Started"
          columns={COLUMNS}
          rows={listed}
          length={PAGE_LENGTH}
          empty="No run stands out."
        />
      </Section>
    </>
  );
}
