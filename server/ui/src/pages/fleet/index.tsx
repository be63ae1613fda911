// What all applications have cost, and where it went.
import { useApi, usePulse, type Api } from "../../api/client";
import { Chart } from "../../components/chart";
import { ActiveFilter, DayFilter } from "../../components/controls";
import { Facts, Heading, Section, useTitle, Views } from "../../components/layout";
import { Empty, Loaded } from "../../components/states";
import { amount, Table, type Column } from "../../components/table";
import { count, moneyIn, percent, plural } from "../../lib/format";
import { base, useParam, withQuery } from "../../lib/location";
import { DAY_MS, Groups, hours, hoursOf, useSort } from "./groups";
import { Priorities } from "./priorities";
import { runsLink } from "./runs";
import { Regressions, Trend } from "./trend";

const REFRESH_MS = 10_000;
const MOST_ROWS = 500;
const MOST_FINDINGS = 6;

const FINDINGS: Column<Api["FleetFinding"]>[] = [
  {
    title: "Finding",
    kind: "wide",
    cell: (finding) => <a href={runsLink({ finding: finding.kind })}>{finding.title}</a>,
  },
  amount("Applications", count, (finding) => finding.applications),
  amount("Core-hours", hours, (finding) => Number(finding.coreHours)),
  amount("Wall hours", hours, (finding) => Number(finding.wallHours)),
];

/** The start of the day, in UTC, that a parameter names, or of one so many days later. */
function useDay(name: string, later = 0): string | undefined {
  const ms = Date.parse(`${useParam(name)}T00:00:00Z`) + later * DAY_MS;
  return Number.isNaN(ms) ? undefined : new Date(ms).toISOString().slice(0, 10);
}

function Coverage({ of: { applications, covered, running, partial } }: { of: Api["Fleet"] }) {
  const waiting = applications - covered - running;
  return (
    <span class="muted">
      Covers {count(covered)} of {plural(applications, "application")}.
      {running > 0 && ` Still running: ${count(running)}.`}
      {waiting > 0 && ` Not summarised yet: ${count(waiting)}.`}
      {partial && " Logs are still being examined."}
    </span>
  );
}

function Totals({ of, currency }: { of: Api["FleetGroup"]; currency?: string }) {
  const { failed, abandoned, applications } = of;
  const failures = runsLink({ outcome: "failed,abandoned" });
  const part = (text: string, share: number) => (
    <>
      {text} {Number.isFinite(share) && <small class="muted">{percent(share)}</small>}
    </>
  );
  const ofHeld = (kind: keyof Api["CoreHours"]) =>
    part(hours(hoursOf(of, kind)), hoursOf(of, kind) / hoursOf(of, "held"));
  return (
    <Facts
      large
      of={{
        Cost: of.charge.cost !== undefined && moneyIn(currency)(Number(of.charge.cost)),
        "Core-hours held": <a href={runsLink()}>{hours(hoursOf(of, "held"))}</a>,
        Used: ofHeld("used"),
        Idle: ofHeld("idle"),
        "Wasted by tasks": ofHeld("wasted"),
        "In failed runs": <a href={failures}>{ofHeld("inFailedRuns")}</a>,
        "Failed or abandoned": (
          <a href={failures}>{part(count(failed + abandoned), (failed + abandoned) / applications)}</a>
        ),
      }}
    />
  );
}

/** Each day is a step, which falls to zero where the next day has no runs. */
function DayChart({ days }: { days: Api["FleetGroup"][] }) {
  const byStart = new Map(days.map((day) => [Date.parse(`${day.key}T00:00:00Z`), day]));
  const edges = [...byStart.keys()].flatMap((start) => [start, start + DAY_MS]).filter(Number.isFinite);
  const times = [...new Set(edges)].sort((a, b) => a - b);
  const series = (label: "held" | "used", color: string) => ({
    label,
    color,
    isFilled: true,
    values: times.map((time) => hoursOf(byStart.get(time), label)),
  });
  return <Chart times={times} series={[series("held", "gray"), series("used", "blue")]} isStepped />;
}

function Fleet({ of }: { of: Api["Fleet"] }) {
  const { totals, trend, currency } = of;
  if (of.covered === 0) return <Empty>There is no summarised application to sum up.</Empty>;
  return (
    <>
      <Totals of={totals} currency={currency} />
      <Priorities of={of} />
      <Regressions of={of.regressions} />
      {trend?.job && <Trend of={trend} />}
      <div class="columns">
        <Section title="Core-hours by day" note="of the start, in UTC">
          <DayChart days={of.days.items} />
        </Section>
        <Section title="Top findings" note="what mending them would save">
          <Table columns={FINDINGS} rows={totals.findings.slice(0, MOST_FINDINGS)} empty="There are no findings." />
        </Section>
      </div>
      <Views
        of={{
          jobs: ["By job", <Groups by="job" of={of.jobs} currency={currency} />],
          teams: ["By team", <Groups by="team" of={of.teams} currency={currency} />],
          names: ["By name", <Groups by="name" of={of.names} currency={currency} />],
          users: ["By user", <Groups by="user" of={of.users} currency={currency} />],
          days: ["By day", <Groups by="day" of={of.days} currency={currency} />],
        }}
      />
    </>
  );
}

export function FleetPage() {
  useTitle("Fleet");
  const filter = {
    team: useParam("team"),
    user: useParam("user"),
    job: useParam("job"),
    name: useParam("name"),
    from: useDay("from"),
    to: useDay("to", 1),
  };
  const fleet = useApi("/fleet", { ...filter, sortBy: useSort(), limit: MOST_ROWS }, usePulse(REFRESH_MS));
  return (
    <main>
      <Heading title="Fleet">{fleet.data && <Coverage of={fleet.data} />}</Heading>
      <div class="toolbar">
        <DayFilter name="from" />
        <DayFilter name="to" />
        <ActiveFilter name="team" />
        <ActiveFilter name="user" />
        <ActiveFilter name="job" />
        <ActiveFilter name="name" />
        <a
          class="tools"
          href={withQuery(`${base}/api/v1/fleet/chargeback`, { ...filter, format: "csv" })}
          download="chargeback.csv"
        >
          Save the chargeback table
        </a>
      </div>
      <Loaded from={fleet} what="the fleet">
        {(data) => <Fleet of={data} />}
      </Loaded>
    </main>
  );
}
