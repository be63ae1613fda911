import type { Api } from "../../api/client";
import { chargeColumns } from "../../components/charge";
import { Section } from "../../components/layout";
import { amount, LocalTable, optional, text, type Column } from "../../components/table";
import { Line } from "../../components/values";
import { linksOf } from "../../lib/application";
import { count } from "../../lib/format";
import { changed } from "../../lib/location";

const PAGE_LENGTH = 5;

export function Priorities({ of: { priorities, currency } }: { of: Api["Fleet"] }) {
  if (!priorities.total) return null;
  const columns: Column<Api["Priority"]>[] = [
    { title: "Job", cell: ({ job }) => <Line text={job} href={changed({ job })} tone="medium" /> },
    text("Team", (priority) => priority.team, optional),
    { title: "Finding", cell: (priority) => <a href={linksOf(priority).page("diagnosis")}>{priority.title}</a> },
    text("Change", (priority) => priority.change, { kind: "wide" }),
    amount("Runs", count, (priority) => Number(priority.runsPerMonth)),
    ...chargeColumns((priority: Api["Priority"]) => priority.monthlySaving, currency),
  ];
  return (
    <Section title="What to mend first" note="runs and savings are for a month">
      <LocalTable name="priorities" columns={columns} rows={priorities.items} length={PAGE_LENGTH} />
    </Section>
  );
}
