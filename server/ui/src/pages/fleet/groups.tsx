// The fleet by team, job, name, user or day. A row's link narrows the page to it.
import type { Api } from "../../api/client";
import { costColumn } from "../../components/charge";
import { amount, LocalTable, optional, type Column } from "../../components/table";
import { Line, Meter } from "../../components/values";
import { count, largest, words, type Format } from "../../lib/format";
import { changed, setParams, useChoiceParam } from "../../lib/location";
import { runsLink } from "./runs";

type Group = Api["FleetGroup"];
type By = "team" | "job" | "name" | "user" | "day";

export const DAY_MS = 86_400_000;
const PAGE_LENGTH = 25;
const SORTS = ["coreHours", "cost", "waste", "failures", "applications"] as const;
const TITLES = { team: "Team", job: "Job", name: "Name", user: "User", day: "Day" };

export const hours: Format = (value) =>
  value > 0 && value < 0.005 ? "<0.01" : count(value < 100 ? value : Math.round(value));

export const hoursOf = (group: Group | undefined, kind: keyof Api["CoreHours"]) => Number(group?.coreHours[kind] ?? 0);

export const useSort = () => useChoiceParam("top", SORTS) ?? "coreHours";

const filterOf = (by: By, key: string) => (by === "day" ? { from: key, to: key } : { [by]: key });

function runs(by: By, title: string, value: (group: Group) => number, outcome?: string): Column<Group> {
  const plain = amount(title, count, value);
  const cell = (group: Group) =>
    group.key && value(group) ? (
      <a href={runsLink({ ...filterOf(by, group.key), outcome })}>{count(value(group))}</a>
    ) : (
      plain.cell(group)
    );
  return { ...plain, cell };
}

const columnsOf = (by: By, most: number, currency?: string): Column<Group>[] => [
  {
    title: TITLES[by],
    cell: ({ key }) => (key ? <Line text={key} href={changed(filterOf(by, key))} /> : <span class="faint">none</span>),
  },
  runs(by, "Applications", (group) => group.applications),
  runs(by, "Failed", (group) => group.failed, "failed"),
  { ...runs(by, "Abandoned", (group) => group.abandoned, "abandoned"), ...optional },
  amount("Core-hours", hours, (group) => hoursOf(group, "held"), {
    cell: (group) => <Meter value={hoursOf(group, "held")} most={most} text={hours(hoursOf(group, "held"))} />,
  }),
  costColumn("Cost", (group) => group.charge, currency),
  amount("Idle", hours, (group) => hoursOf(group, "idle")),
  amount("Wasted", hours, (group) => hoursOf(group, "wasted")),
  amount("In failed runs", hours, (group) => hoursOf(group, "inFailedRuns")),
  {
    title: "Top findings",
    kind: "wide",
    cell: ({ findings }) => <Line text={findings.map((finding) => finding.title).join(" · ")} />,
  },
];

/** The server has left some out, so it matters by what it chose. */
function Cut({ by, of: { items, total } }: { by: By; of: Api["FleetGroups"] }) {
  const sort = useSort();
  const shown = `${count(items.length)} of ${count(total)}`;
  if (by === "day") return <p class="muted">The latest {shown}.</p>;
  return (
    <label class="toolbar muted">
      The top {shown}, by
      <select value={sort} onChange={(event) => setParams({ top: event.currentTarget.value })}>
        {SORTS.map((choice) => (
          <option key={choice} value={choice}>
            {words(choice)}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Groups({ by, of, currency }: { by: By; of: Api["FleetGroups"]; currency?: string }) {
  const most = largest(of.items, (group) => hoursOf(group, "held"));
  return (
    <>
      {of.items.length < of.total && <Cut by={by} of={of} />}
      <LocalTable name={`${by}s`} columns={columnsOf(by, most, currency)} rows={of.items} length={PAGE_LENGTH} />
    </>
  );
}
