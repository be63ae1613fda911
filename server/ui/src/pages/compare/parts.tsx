// The queries or the stages of two runs: the pairs that have changed, and those with no match.
import { Fragment } from "preact";
import type { Api } from "../../api/client";
import { Delta, fromTo } from "../../components/change";
import { Section } from "../../components/layout";
import { amount, LocalTable, type Column } from "../../components/table";
import { Line, Status } from "../../components/values";
import { linksOf, type Attempt } from "../../lib/application";
import { count, duration } from "../../lib/format";

type Kind = "queries" | "stages";
type Part = Api["ComparedPart"];
type Pair = Api["ComparedPair"];

const PAGE_LENGTH = 15;
const TITLES = { queries: ["Queries", "Query"], stages: ["Stages", "Stage"] } as const;
const DOUBTS = { callSite: "", similarCallSite: "matched by a similar call site", shape: "matched by shape" };

function PartLink({ kind, run, part }: { kind: Kind; run: Attempt; part: Part }) {
  const links = linksOf(run);
  return <a href={kind === "queries" ? links.execution(part.id) : links.stage(part.id, part.attemptId)}>{part.id}</a>;
}

function Changes({ pair: { before, after, plan, partitioning, changes } }: { pair: Pair }) {
  const operators = plan?.operators.map((each) => `${each.name}: ${each.before} → ${each.after}`);
  return (
    <dl class="changes">
      {before.status !== after.status && (
        <>
          <dt>status</dt>
          <dd class="whole">
            <Status of={before.status} /> → <Status of={after.status} />
          </dd>
        </>
      )}
      {plan && (
        <>
          <dt>plan</dt>
          <dd class="whole" title={operators?.join("\n")}>
            {plan.summary}
          </dd>
        </>
      )}
      {partitioning && (
        <>
          <dt>partitioning</dt>
          <dd class="whole">
            {partitioning.before} → {partitioning.after}
          </dd>
        </>
      )}
      {changes.map((change) => (
        <Fragment key={change.quantity}>
          <dt>{change.label}</dt>
          <dd>{fromTo(change)}</dd>
          <dd>
            <Delta of={change} />
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

const pairColumns = (kind: Kind, runs: Api["Comparison"]): Column<Pair>[] => [
  { title: "Before", kind: "number", cell: (pair) => <PartLink kind={kind} run={runs.before} part={pair.before} /> },
  { title: "After", kind: "number", cell: (pair) => <PartLink kind={kind} run={runs.after} part={pair.after} /> },
  {
    title: TITLES[kind][1],
    kind: "wide",
    cell: ({ before, after, matchedBy }) => (
      <>
        <Line text={after.title} />
        {before.title !== after.title && <Line text={`was ${before.title}`} tone="muted" />}
        {DOUBTS[matchedBy] && <Line text={DOUBTS[matchedBy]} tone="faint" />}
      </>
    ),
  },
  { title: "Changes", cell: (pair) => <Changes pair={pair} /> },
];

type Single = Part & { side: "before" | "after" };

const singleColumns = (kind: Kind, runs: Api["Comparison"]): Column<Single>[] => [
  { title: "No match", cell: ({ side }) => `only ${side}` },
  { title: "ID", kind: "number", cell: (part) => <PartLink kind={kind} run={runs[part.side]} part={part} /> },
  { title: TITLES[kind][1], kind: "wide", cell: (part) => <Line text={part.title} /> },
  { title: "Status", cell: (part) => <Status of={part.status} /> },
  amount("Duration", duration, (part) => part.duration),
  amount("Task time", duration, (part) => part.taskTime),
];

export function Parts({ kind, of }: { kind: Kind; of: Api["Comparison"] }) {
  const { matched, changed, pairs, onlyBefore, onlyAfter } = of[kind];
  const unmatched = onlyBefore.total + onlyAfter.total;
  if (matched + unmatched === 0) return null;
  const singles = [
    ...onlyBefore.items.map((part): Single => ({ ...part, side: "before" })),
    ...onlyAfter.items.map((part): Single => ({ ...part, side: "after" })),
  ];
  const isCut = pairs.length < changed || singles.length < unmatched;
  const note = `${count(matched)} matched, ${count(changed)} changed, ${count(unmatched)} with no match`;
  return (
    <Section title={TITLES[kind][0]} note={isCut ? `${note}; the largest are listed` : note}>
      {pairs.length > 0 && <LocalTable name={kind} columns={pairColumns(kind, of)} rows={pairs} length={PAGE_LENGTH} />}
      {singles.length > 0 && (
        <LocalTable
          name={`${kind}Unmatched`}
          sort="-Duration"
          columns={singleColumns(kind, of)}
          rows={singles}
          length={PAGE_LENGTH}
        />
      )}
    </Section>
  );
}
