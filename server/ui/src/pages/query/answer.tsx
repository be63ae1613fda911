// A statement's rows, with their ids as links.
import { Section } from "../../components/layout";
import { Empty } from "../../components/states";
import { LocalTable, type Column } from "../../components/table";
import { Line } from "../../components/values";
import { linksOf } from "../../lib/application";
import { count, plural } from "../../lib/format";
import { base, withQuery } from "../../lib/location";
import { AnswerChart, isId, numberText, type Row } from "./chart";

export const MAX_ROWS = 5000;

const textIn = (value: unknown) => (typeof value === "string" && value ? value : undefined);
const numberIn = (value: unknown) => (typeof value === "number" ? value : undefined);

/** A column is known by its name. Anything within a run needs the run's id in the same row. */
function linkOf(name: string, row: Row): string | undefined {
  const value = row[name];
  if (name === "job" && textIn(value)) return withQuery(`${base}/fleet/`, { job: textIn(value) });
  if (name.endsWith("_run_id") && name !== "stream_run_id" && textIn(value))
    return linksOf({ id: String(value) }).page("");
  const id = textIn(row.run_id) ?? textIn(row.id);
  if (!id) return undefined;
  const links = linksOf({ id, attemptId: textIn(row.attempt_id) });
  const [number, stage, query] = [value, row.stage_id, row.query_id].map(numberIn);
  const attempt = numberIn(row.stage_attempt);
  if (value === id && (name === "run_id" || name === "id")) return links.page("");
  if (name === "executor_id" && textIn(value)) return links.executor(String(value));
  if (name === "stream_run_id" && textIn(value)) return links.run(String(value));
  if (number === undefined) return undefined;
  if (name === "job_id") return links.job(number);
  if (name === "stage_id") return links.stage(number, attempt);
  if (name === "query_id" || name === "root_query_id") return links.execution(number);
  if (name === "node_id" && query !== undefined) return links.execution(query, { node: number });
  if (name === "task_id" && stage !== undefined) return links.task(stage, attempt ?? 0, number);
  return name === "rdd_id" ? links.page("storage/rdd", { id: number }) : undefined;
}

function cellOf(name: string, row: Row) {
  const value = row[name];
  if (value === null) return <span class="faint">NULL</span>;
  const href = linkOf(name, row);
  if (typeof value !== "number") return <Line text={textIn(value) ?? JSON.stringify(value)} href={href} />;
  const text = isId(name) ? String(value) : numberText(value);
  return href ? <a href={href}>{text}</a> : <span title={String(value)}>{text}</span>;
}

function columnOf(name: string, rows: Row[]): Column<Row> {
  return {
    title: name,
    kind: rows.some((row) => typeof row[name] === "number") ? "number" : undefined,
    value: (row) => (typeof row[name] === "boolean" ? Number(row[name]) : (numberIn(row[name]) ?? textIn(row[name]))),
    cell: (row) => cellOf(name, row),
  };
}

export function Answer({ sql, rows: all }: { sql: string; rows: Row[] }) {
  const rows = all.slice(0, MAX_ROWS);
  if (rows.length === 0) return <Empty>The answer has no rows.</Empty>;
  const names = Object.keys(rows[0] ?? {});
  const note = all.length > MAX_ROWS ? `the first ${count(MAX_ROWS)} rows; a file has all` : plural(all.length, "row");
  const files = Object.entries({ CSV: "csv", NDJSON: "ndjson", Arrow: "arrow" }).map(([label, format]) => (
    <a key={format} href={withQuery(`${base}/api/v1/query`, { sql, format })} download>
      {label}
    </a>
  ));
  return (
    <>
      <AnswerChart names={names} rows={rows} />
      <Section title="Answer" note={note} tools={files}>
        <LocalTable name="answer" columns={names.map((name) => columnOf(name, rows))} rows={rows} length={50} />
      </Section>
    </>
  );
}
