// What the run held, and whose share that is.
import type { Api } from "../../api/client";
import { chargeColumns } from "../../components/charge";
import { Section, Views } from "../../components/layout";
import { Empty } from "../../components/states";
import { amount, LocalTable, Table, text, type Column } from "../../components/table";
import { Line } from "../../components/values";
import { useLinks } from "../../lib/application";
import { percent } from "../../lib/format";

const PAGE_LENGTH = 10;

export function Cost({ of }: { of: Api["RunCost"] }) {
  const links = useLinks();
  const { total, tasks, idle, driver, prices, unpriced } = of;
  if (!total || !tasks || !idle || !driver) return <Empty>{of.reason}</Empty>;
  const whole = Object.entries({ Tasks: tasks, "Idle executors": idle, Driver: driver, "In all": total });
  const parts = (name: "queries" | "jobs" | "users", href?: (id: number) => string) => {
    const columns: Column<Api["CostPart"]>[] = [
      { title: "Id", isOptional: true, value: ({ id }) => id?.toString(), cell: ({ id }) => id },
      {
        title: "Name",
        kind: "wide",
        cell: ({ id, name }) => <Line text={name} href={id === undefined ? id : href?.(id)} />,
      },
      amount("Share", percent, (part) => Number(part.share)),
      ...chargeColumns((part: Api["CostPart"]) => part, prices.currency),
    ];
    return <LocalTable name={name} columns={columns} rows={of[name]} length={PAGE_LENGTH} />;
  };
  const lack =
    total.cost === undefined ? "no prices are set" : unpriced.length > 0 && `no price for ${unpriced.join(", ")}`;
  return (
    <Section title="What it held" note={[of.team && `team ${of.team}`, lack].filter(Boolean).join("; ")}>
      <Table
        columns={[
          text("Part", ([name]: [string, Api["Charge"]]) => name, { kind: "wide" }),
          ...chargeColumns(([, charge]: [string, Api["Charge"]]) => charge, prices.currency),
        ]}
        rows={whole}
      />
      <Views
        of={{
          ...(of.queries.some(({ id }) => id !== undefined) && {
            queries: ["By query", parts("queries", links.execution)],
          }),
          jobs: ["By job", parts("jobs", links.job)],
          ...(of.users.some(({ user }) => user) && { users: ["By user", parts("users")] }),
        }}
      />
    </Section>
  );
}
