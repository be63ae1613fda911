// Where a run's task time went, across all its queries.
import type { Api } from "../../api/client";
import { Section } from "../../components/layout";
import { amount, LocalTable, type Column } from "../../components/table";
import { Line, Meter } from "../../components/values";
import { useLinks } from "../../lib/application";
import { duration, percent } from "../../lib/format";
import { hrefOf } from "./places";

type Entry = Api["TimeShare"];

function Ranking({ by, entries, note }: { by: string; entries: Entry[]; note?: string }) {
  const links = useLinks();
  if (!entries.length) return null;
  const columns: Column<Entry>[] = [
    { title: "Name", kind: "wide", cell: (entry) => <Line text={entry.name} href={hrefOf(links, entry)} /> },
    amount("Task time", duration, (entry) => Number(entry.time)),
    amount("Measured", percent, (entry) => Number(entry.measuredTime) / Number(entry.time), {
      hint: "Timers show this much of it. The rest is apportioned by rows.",
    }),
    amount("Share", percent, (entry) => Number(entry.share), {
      cell: ({ share }) => <Meter value={Number(share)} most={1} text={percent(Number(share))} />,
    }),
  ];
  return (
    <Section title={`Task time by ${by}`} note={note}>
      <LocalTable name={by.replace(" ", "")} columns={columns} rows={entries} length={7} />
    </Section>
  );
}

export function Profile({ profile }: { profile: Api["TimeProfile"] }) {
  const covered = `plans account for ${percent(profile.operatorTime / (profile.taskTime || 1))}`;
  return (
    <div class="columns">
      <Ranking by="operator" entries={profile.operators} note={covered} />
      <Ranking by="call site" entries={profile.callSites} />
      <Ranking by="table" entries={profile.tables} />
    </div>
  );
}
