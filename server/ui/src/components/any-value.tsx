// Shows JSON of any shape: a list of records as a table, and a record as its labelled values.
import { bytes, count, words } from "../lib/format";
import { Table, type Column } from "./table";
import { Time } from "./values";

const MOST_ROWS = 200;
const DATE = /^\d{4}-\d\d-\d\dT[\d:.]+(GMT|Z)$/;

type Fields = Record<string, unknown>;

const isRecord = (value: unknown): value is Fields => typeof value === "object" && !!value && !Array.isArray(value);

function Scalar({ name, value }: { name: string; value: unknown }) {
  if (typeof value === "string") return DATE.test(value) ? <Time at={value} /> : <>{value}</>;
  if (typeof value === "boolean") return <>{value ? "yes" : "no"}</>;
  return typeof value === "number" ? <>{/bytes/i.test(name) ? bytes(value) : value}</> : null;
}

/** A list or a record would not fit into a cell, so it is only counted. */
function Cell({ name, value }: { name: string; value: unknown }) {
  if (isRecord(value)) return <>…</>;
  if (!Array.isArray(value)) return <Scalar name={name} value={value} />;
  return <>{value.some(isRecord) ? count(value.length) : value.join(", ")}</>;
}

function Records({ rows }: { rows: Fields[] }) {
  const shown = rows.slice(0, MOST_ROWS);
  const names = [...new Set(shown.flatMap(Object.keys))];
  const columns = names.map((name): Column<Fields> => ({
    title: words(name),
    cell: (row) => <Cell name={name} value={row[name]} />,
  }));
  return (
    <>
      <Table columns={columns} rows={shown} />
      {shown.length < rows.length && <p class="muted">and {count(rows.length - shown.length)} more</p>}
    </>
  );
}

export function AnyValue({ name = "", value }: { name?: string; value: unknown }) {
  if (Array.isArray(value) && value.length === 0) return <span class="muted">none</span>;
  if (Array.isArray(value) && value.every(isRecord)) return <Records rows={value} />;
  if (!isRecord(value)) return <Cell name={name} value={value} />;
  return (
    <dl class="fields">
      {Object.entries(value).map(([key, inner]) => (
        <div key={key}>
          <dt>{words(key)}</dt>
          <dd>
            <AnyValue name={key} value={inner} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
