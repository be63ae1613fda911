// The tables and paths that queries read and wrote.
import type { Api } from "../api/client";
import { useLinks } from "../lib/application";
import { bytes, count } from "../lib/format";
import { amount, LocalTable, text, type Column } from "./table";
import { IdLinks } from "./values";

export function Tables({ uses }: { uses: Api["TableUse"][] }) {
  const links = useLinks();
  const columns: Column<Api["TableUse"]>[] = [
    text("Table or path", (use) => use.name, { kind: "wide" }),
    text("Access", (use) => use.access),
    text("Format", (use) => use.format),
    amount("Times", count, (use) => use.operators),
    amount("Rows", count, (use) => use.rows),
    amount("Size", bytes, (use) => use.bytes),
    amount("Files", count, (use) => use.files),
    { title: "Queries", cell: (use) => <IdLinks ids={use.sqlExecutionIds} href={links.execution} few={4} /> },
  ];
  return <LocalTable name="tables" columns={columns} rows={uses} length={20} />;
}
