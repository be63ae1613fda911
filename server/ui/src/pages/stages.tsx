import { useAppApi, type Api } from "../api/client";
import { ActiveFilter, ChoiceFilter, TextFilter } from "../components/controls";
import { Section } from "../components/layout";
import { StageList } from "../components/lists";
import { amount, LocalTable, type Column } from "../components/table";
import { Line } from "../components/values";
import { taskColumns, volumeColumns } from "../components/work";
import { useLinks } from "../lib/application";
import { count, sum } from "../lib/format";
import { useChoicesParam, useParam } from "../lib/location";

const STATUSES = ["ACTIVE", "FAILED", "COMPLETE", "SKIPPED", "PENDING"] as const;

type Pool = Api["SchedulerPool"];

/** Shown only if the application names pools, or the address does. */
function Pools({ chosen }: { chosen: string }) {
  const links = useLinks();
  const pools = useAppApi("pools", {}).data ?? [];
  if (!chosen && pools.every((pool) => pool.name === "default")) return null;
  const columns: Column<Pool>[] = [
    {
      title: "Pool",
      kind: "wide",
      value: (pool) => pool.name,
      cell: ({ name }) => <Line text={name} href={links.page("stages/pool", { poolname: name })} />,
    },
    amount("Stages", count, (pool) => sum(Object.values(pool.stages), (stages) => stages)),
    amount("Active stages", count, (pool) => pool.stages.ACTIVE ?? 0),
    ...taskColumns<Pool>((pool) => pool),
    ...volumeColumns<Pool>((pool) => pool),
  ];
  return (
    <Section title="Scheduler pools">
      <LocalTable name="pools" columns={columns} rows={pools} length={10} empty="No stage was submitted to any pool." />
    </Section>
  );
}

export function StagesPage() {
  const filter = { text: useParam("text"), pool: useParam("poolname"), status: useChoicesParam("status", STATUSES) };
  const tools = (
    <>
      <ActiveFilter name="poolname" label={`pool: ${filter.pool}`} />
      <TextFilter name="text" label="Filter stages" />
      <ChoiceFilter name="status" choices={STATUSES} />
    </>
  );
  return (
    <>
      <Pools chosen={filter.pool} />
      <Section title="Stages" tools={tools}>
        <StageList
          filter={filter}
          empty={
            Object.values(filter).flat().some(Boolean) ? "No stage matches these filters." : "The log holds no stages."
          }
        />
      </Section>
    </>
  );
}
