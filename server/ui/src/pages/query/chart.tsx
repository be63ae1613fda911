// One column of an answer: over time if its first column is a time, and otherwise as bars.
import { Chart } from "../../components/chart";
import { Section } from "../../components/layout";
import { widthOf } from "../../components/values";
import { count, largest } from "../../lib/format";
import { setParams, useChoiceParam } from "../../lib/location";

export type Row = Record<string, unknown>;

const MAX_BARS = 12;
const MAX_SERIES = 7;
const TIME = /^\d{4}-\d\d(-\d\d( \d\d:\d\d(:[\d.]+)?)?)?$/;

export const isId = (name: string) => /(^|_)(id|attempt|index)$/.test(name);
export const numberText = (value: number) =>
  Math.abs(value) < 1 && value !== 0 ? String(Number(value.toPrecision(3))) : count(value);

const labelOf = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
const timeOf = (text: string) => Date.parse(text.includes(" ") ? `${text.replace(" ", "T")}Z` : text);

interface Props {
  rows: Row[];
  label: string;
  measure: string;
}

/** With a column such as team beside the time, each of its values is a line. */
function OverTime({ rows, label, measure, group }: Props & { group?: string }) {
  const times = [...new Set(rows.map((row) => timeOf(labelOf(row[label]))))].sort((a, b) => a - b);
  const lines = new Map<string, Map<number, number | null>>();
  for (const row of rows) {
    const name = group ? labelOf(row[group]) : measure;
    const line = lines.get(name) ?? new Map<number, number | null>();
    lines.set(name, line.set(timeOf(labelOf(row[label])), row[measure] as number | null));
  }
  const series = [...lines].map(([name, line]) => ({
    label: name,
    values: times.map((time) => line.get(time) ?? null),
  }));
  return <Chart key={measure} times={times} series={series} />;
}

function Bars({ rows, label, measure }: Props) {
  const shown = rows.slice(0, MAX_BARS);
  const size = (row: Row) => Math.abs(Number(row[measure]));
  const most = largest(shown, size);
  return (
    <div class="answer-bars" role="figure" aria-label={`${measure} by ${label}`}>
      {shown.map((row, place) => (
        <div key={place}>
          <span class="line">{labelOf(row[label])}</span>
          <span>
            <span style={{ width: widthOf(size(row), most) }} />
          </span>
          <span>{row[measure] === null ? "" : numberText(Number(row[measure]))}</span>
        </div>
      ))}
    </div>
  );
}

export function AnswerChart({ names, rows }: { names: string[]; rows: Row[] }) {
  const [label = "", ...others] = names;
  const isNumeric = (name: string) =>
    rows.some((row) => row[name] !== null) && rows.every((row) => row[name] === null || typeof row[name] === "number");
  const measures = others.filter((name) => !isId(name) && isNumeric(name));
  const measure = useChoiceParam("chart", measures) ?? measures.at(-1);
  if (!measure || rows.length < 2) return null;

  const distinct = (...keys: string[]) => new Set(rows.map((row) => JSON.stringify(keys.map((key) => row[key])))).size;
  const isUnique = distinct(label) === rows.length;
  const group = isUnique
    ? undefined
    : others.find((name) => !isNumeric(name) && distinct(name) <= MAX_SERIES && distinct(label, name) === rows.length);
  const isOverTime = (isUnique || group) && rows.every((row) => TIME.test(labelOf(row[label])));
  const choice = (
    <select aria-label="Column to draw" value={measure} onChange={(e) => setParams({ chart: e.currentTarget.value })}>
      {measures.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
  const note = !isOverTime && rows.length > MAX_BARS ? `the first ${MAX_BARS} rows` : undefined;
  const props = { rows, label, measure };
  return (
    <Section title="Chart" note={note} tools={choice}>
      {isOverTime ? <OverTime {...props} group={group} /> : <Bars {...props} />}
    </Section>
  );
}
