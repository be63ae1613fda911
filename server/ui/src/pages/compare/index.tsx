// What has changed since another run.
import { useContext } from "preact/hooks";
import { useApi, type Api } from "../../api/client";
import { Delta, formatOf } from "../../components/change";
import { Toggle } from "../../components/controls";
import { Facts, Fold, Heading, Section } from "../../components/layout";
import { Outcome } from "../../components/outcome";
import { compareLink } from "../../components/picking";
import { Empty, Loaded } from "../../components/states";
import { LocalTable, Table, type Column } from "../../components/table";
import { ErrorLine, idLinks, Line, Time } from "../../components/values";
import { CurrentAttempt, linksOf } from "../../lib/application";
import { plural } from "../../lib/format";
import { useParam } from "../../lib/location";
import { Chooser } from "./chooser";
import { Parts } from "./parts";

const MOST_PARTS = 500;

const side = (title: string, key: "before" | "after"): Column<Api["Change"]> => ({
  title,
  kind: "number",
  cell: (total) => formatOf(total.unit)(total[key]),
});

const TOTALS: Column<Api["Change"]>[] = [
  { title: "Total", cell: (total) => total.label },
  side("Before", "before"),
  side("After", "after"),
  { title: "Change", kind: "wide", cell: (total) => <Delta of={total} /> },
];

const given = (value?: string) => value ?? <span class="faint">none</span>;

const differenceColumns = (title: string): Column<Api["Difference"]>[] => [
  {
    title,
    value: ({ name }) => name,
    cell: ({ name, section }) => (
      <>
        {name} {!["spark", "runtime", "command"].includes(section) && <span class="faint">{section}</span>}
      </>
    ),
  },
  { title: "Before", cell: ({ before }) => given(before) },
  { title: "After", cell: ({ after }) => given(after) },
];

function Differences({ title, rows }: { title: string; rows: Api["Difference"][] }) {
  if (rows.length === 0) return null;
  return (
    <Section title={`${title}s`}>
      <div class="pairs">
        <LocalTable name={title.toLowerCase()} columns={differenceColumns(title)} rows={rows} length={20} />
      </div>
    </Section>
  );
}

function RunCard({ title, run }: { title: string; run: Api["ComparedRun"] }) {
  const links = linksOf(run);
  return (
    <Section title={title}>
      <Facts
        of={{
          Run: <Line text={run.attemptId ? `${run.id}, attempt ${run.attemptId}` : run.id} href={links.page("")} />,
          Name: <Line text={run.name} />,
          Job: run.job && <Line text={run.job} />,
          Started: <Time at={run.startTime} />,
          Outcome: <Outcome of={run} />,
          "Failed job IDs": idLinks(run.failedJobIds, links.job),
        }}
      />
      {run.outcome === "failed" && <ErrorLine text={run.cause} />}
    </Section>
  );
}

function isAlike({ before, after, totals, command, versions, settings, queries, stages }: Api["Comparison"]) {
  const counts = [queries, stages].flatMap((parts) => [parts.changed, parts.onlyBefore.total, parts.onlyAfter.total]);
  const signs = [
    ...counts,
    command.length,
    versions.length,
    settings.length,
    ...totals.map((total) => total.aboveNoise),
  ];
  return before.outcome === after.outcome && !signs.some(Boolean);
}

function Comparison({ of }: { of: Api["Comparison"] }) {
  const { before, after, ignoredSettings } = of;
  return (
    <>
      <div class="columns">
        <RunCard title="Before" run={before} />
        <RunCard title="After" run={after} />
      </div>
      {isAlike(of) && <Empty>No change above the noise floor.</Empty>}
      <Section title="Totals" tools={<a href={compareLink(before, after)}>Swap the two</a>}>
        <Table columns={TOTALS} rows={of.totals.filter((total) => total.before || total.after)} />
      </Section>
      <Differences title="Argument" rows={of.command} />
      <Differences title="Version" rows={of.versions} />
      <Differences title="Setting" rows={of.settings} />
      {ignoredSettings.length > 0 && (
        <Fold
          name="ignored"
          summary={`Left out: ${plural(ignoredSettings.length, "setting")} that every run sets anew.`}
        >
          <pre>{ignoredSettings.join("\n")}</pre>
        </Fold>
      )}
      <Parts kind="queries" of={of} />
      <Parts kind="stages" of={of} />
    </>
  );
}

export function ComparePage() {
  const { id, attemptId } = useContext(CurrentAttempt);
  const comparison = useApi("/compare", {
    after: id,
    afterAttempt: attemptId,
    before: useParam("before"),
    beforeAttempt: useParam("beforeAttempt"),
    unchanged: useParam("unchanged") === "on",
    limit: MOST_PARTS,
  });
  return (
    <>
      <Heading title="Compare" />
      <div class="toolbar">
        <Chooser />
        <div class="tools">
          <Toggle name="unchanged" label="Unchanged pairs too" />
        </div>
      </div>
      <Loaded from={comparison} what="a comparison">
        {(data) => <Comparison of={data} />}
      </Loaded>
    </>
  );
}
