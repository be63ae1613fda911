// Where the time went: findings, the critical path, and the cores.
import type { Api } from "../../api/client";
import { Facts, Section } from "../../components/layout";
import { Empty } from "../../components/states";
import { amount, LocalTable, moment, type Column } from "../../components/table";
import { Line, Meter } from "../../components/values";
import { Shares, type Part } from "../../components/work";
import { useLinks } from "../../lib/application";
import { count, duration, HOUR_MS, largest, moneyIn, plural, quantity } from "../../lib/format";
import { NextStep } from "./errors";
import { hrefOf, PlaceLink } from "./places";

const STEPS_PER_PAGE = 10;

function Finding({ finding, currency }: { finding: Api["Finding"]; currency?: string }) {
  const costs = [
    finding.wallTime > 0 && `${duration(finding.wallTime)} of wall time`,
    finding.coreTime > 0 && `${duration(finding.coreTime)} of core time`,
    Number(finding.saving.cost) > 0 && `${moneyIn(currency)(Number(finding.saving.cost))} in cost`,
    finding.occurrences > 1 && `${count(finding.occurrences)} times`,
  ];
  const places = finding.links.map((link) => <PlaceLink key={link.label} to={link} />);
  return (
    <article class="card" aria-label={finding.title}>
      <h3>
        {finding.title} <span class="muted">{costs.filter(Boolean).join(" · ")}</span>
      </h3>
      <p>{finding.statement}</p>
      <Facts
        of={{
          ...Object.fromEntries(finding.figures.map(({ name, text }) => [name, text])),
          table: finding.table,
          keys: finding.keys?.join(", "),
          from: finding.callSite,
          see: places.length > 0 && <span class="list">{places}</span>,
        }}
      />
      <NextStep text={finding.nextStep} />
    </article>
  );
}

export function Findings({ of: { findings, currency, areSavingsSimulated } }: { of: Api["Diagnosis"] }) {
  const note = `the costliest first; savings are ${areSavingsSimulated ? "simulated, and add up" : "estimates"}`;
  return (
    <Section title="Findings" note={findings.length ? note : undefined}>
      {findings.map((finding, place) => (
        <Finding key={place} finding={finding} currency={currency} />
      ))}
      {!findings.length && <Empty>Nothing stands out as slow or wasteful.</Empty>}
    </Section>
  );
}

export function CriticalPath({ path }: { path: Api["CriticalPath"] }) {
  const links = useLinks();
  const longest = largest(path.steps, (step) => step.duration);
  const linkTo = (id: number | undefined, href: (id: number) => string) =>
    id !== undefined && <a href={href(id)}>{id}</a>;
  const columns: Column<Api["PathStep"]>[] = [
    moment("Start", (step) => step.startTime),
    { title: "Stage", cell: (step) => linkTo(step.stageId, (id) => links.stage(id, step.stageAttemptId)) },
    { title: "Job", cell: (step) => linkTo(step.jobId, links.job) },
    { title: "Query", cell: (step) => linkTo(step.sqlExecutionId, links.execution) },
    { title: "Step", kind: "wide", cell: (step) => <Line text={step.name} href={hrefOf(links, step)} /> },
    amount("On the path", duration, (step) => step.duration, {
      cell: (step) => <Meter value={step.duration} most={longest} text={duration(step.duration)} />,
    }),
  ];
  const note =
    path.stepCount > path.steps.length && `the longest ${path.steps.length} of ${plural(path.stepCount, "step")}`;
  return (
    <Section title="Critical path" note={note || "what the end of the application waited for"}>
      <LocalTable
        name="path"
        sort="-On the path"
        length={STEPS_PER_PAGE}
        columns={columns}
        rows={path.steps}
        empty="The log spans no time."
      />
    </Section>
  );
}

const coreHours = (ms: number) => quantity(ms / HOUR_MS);

function CoreHours({ cores }: { cores: Api["CoreAccount"] | undefined }) {
  if (!cores) {
    return (
      <Section title="Core-hours">
        <Empty>Unknown: the log was compacted, or lacks many of its stages.</Empty>
      </Section>
    );
  }
  const parts: Part[] = [
    ["Useful", cores.used - cores.wasted, "blue"],
    ["Wasted", cores.wasted, "bad"],
    ["Idle", cores.idle, "gray"],
  ];
  return (
    <Section title="Core-hours" note={`${coreHours(cores.held)} held, ${coreHours(cores.used)} used`}>
      <Shares parts={parts} whole={cores.held} format={coreHours} />
    </Section>
  );
}

export function Accounts({ path, cores }: { path: Api["CriticalPath"]; cores: Api["CoreAccount"] | undefined }) {
  const parts: Part[] = [
    ["Running stages", path.stageTime - path.waitTime, "blue"],
    ["Driver alone", path.driverTime - path.unknownTime, "gray"],
  ];
  if (path.waitTime) parts.push(["Waiting for executors or cores", path.waitTime, "orange"]);
  if (path.unknownTime) parts.push(["Not shown by the log", path.unknownTime, "bad"]);
  return (
    <div class="columns">
      <Section title="Wall time" note={duration(path.duration)}>
        <Shares parts={parts} whole={path.duration} format={duration} />
      </Section>
      <CoreHours cores={cores} />
    </div>
  );
}
