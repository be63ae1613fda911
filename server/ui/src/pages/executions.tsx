import { ChoiceFilter, TextFilter } from "../components/controls";
import { Section } from "../components/layout";
import { QueryList } from "../components/lists";
import { useChoicesParam, useParam } from "../lib/location";

const STATUSES = ["RUNNING", "FAILED", "COMPLETED"] as const;

export function ExecutionsPage() {
  const filter = { text: useParam("text"), status: useChoicesParam("status", STATUSES) };
  const isFiltered = Object.values(filter).flat().some(Boolean);
  const tools = (
    <>
      <TextFilter name="text" label="Filter queries" />
      <ChoiceFilter name="status" choices={STATUSES} />
    </>
  );
  // A filter looks into nested executions too; otherwise they are listed with their roots.
  return (
    <Section title="Queries" tools={tools}>
      <QueryList
        filter={{ ...filter, roots: !isFiltered }}
        empty={isFiltered ? "No query matches these filters." : "The log holds no SQL executions."}
      />
    </Section>
  );
}
