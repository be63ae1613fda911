import type { ComponentChildren } from "preact";
import { count, epoch, type Format } from "../lib/format";
import { setParams, useNumberParam, useParam } from "../lib/location";
import { Empty } from "./states";
import { useTableMenu } from "./table-menu";
import { Line, Time } from "./values";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ComponentChildren;
  /** What the browser sorts by. */
  value?: (row: Row) => number | string | undefined;
  /** What the server sorts by. */
  sortBy?: string;
  /** A number is set to the right; a wide column takes the room that is left. */
  kind?: "number" | "wide";
  /** Left out while no row has a value in it. */
  isOptional?: boolean;
  /** Left out until the reader asks for it. */
  isHidden?: boolean;
  hint?: string;
}

type Extras<Row> = Partial<Column<Row>>;

export function text<Row>(title: string, value: (row: Row) => string | undefined, extras?: Extras<Row>): Column<Row> {
  return { title, value, cell: (row) => <Line text={value(row)} />, ...extras };
}

export function amount<Row>(
  title: string,
  format: Format,
  value: (row: Row) => number | undefined,
  extras?: Extras<Row>,
): Column<Row> {
  const cell = (row: Row) => {
    const number = value(row);
    return number === undefined ? "" : <span class={number ? undefined : "faint"}>{format(number)}</span>;
  };
  return { title, value, cell, kind: "number", ...extras };
}

export function moment<Row>(
  title: string,
  time: (row: Row) => string | number | undefined,
  extras?: Extras<Row>,
): Column<Row> {
  return { title, value: (row) => epoch(time(row) ?? 0), cell: (row) => <Time at={time(row)} />, ...extras };
}

export const optional = { isOptional: true };

export interface Paging {
  sortBy: string;
  order: "asc" | "desc";
  offset: number;
  length: number;
  prefix: string;
}

/** A table's order and place, from the address. An order is a key, after a minus sign if it descends. */
export function usePaging(defaultSort: string, prefix = "", length = 100): Paging {
  const sort = useParam(`${prefix}sort`) || defaultSort;
  const offset = useNumberParam(`${prefix}row`) ?? 0;
  return { sortBy: sort.replace(/^-/, ""), order: sort.startsWith("-") ? "desc" : "asc", offset, length, prefix };
}

export function Head<Row>({ columns, paging }: { columns: Column<Row>[]; paging?: Paging }) {
  const heading = ({ title, sortBy, kind, hint }: Column<Row>) => {
    if (!paging || !sortBy)
      return (
        <th scope="col" class={kind} title={hint}>
          {title}
        </th>
      );
    const isSorted = paging.sortBy === sortBy;
    const descends = isSorted ? paging.order === "asc" : kind === "number";
    const sort = () =>
      setParams({ [`${paging.prefix}sort`]: `${descends ? "-" : ""}${sortBy}`, [`${paging.prefix}row`]: "" });
    return (
      <th scope="col" class={kind} title={hint} aria-sort={isSorted ? (`${paging.order}ending` as const) : undefined}>
        <button onClick={sort}>{title}</button>
      </th>
    );
  };
  return (
    <thead>
      <tr>{columns.map(heading)}</tr>
    </thead>
  );
}

export function Cells<Row>({ columns, row }: { columns: Column<Row>[]; row: Row }) {
  return (
    <>
      {columns.map((column) => (
        <td key={column.title} class={column.kind}>
          {column.cell(row)}
        </td>
      ))}
    </>
  );
}

function Pager({ paging, total }: { paging: Paging; total: number }) {
  const { offset, length, prefix } = paging;
  if (offset === 0 && total <= length) return null;
  const last = Math.max(0, Math.ceil(total / length) - 1) * length;
  const turn = (event: Event, row: number) => {
    const table = (event.currentTarget as Element).closest(".tabled");
    if (table && table.getBoundingClientRect().top < 0) table.scrollIntoView();
    setParams({ [`${prefix}row`]: row || "" });
  };
  const step = (label: string, row: number) => (
    <button disabled={row === offset} onClick={(event) => turn(event, row)}>
      {label}
    </button>
  );
  return (
    <nav class="pager" aria-label="Pages">
      <span class="muted">
        {count(Math.min(offset + 1, total))}–{count(Math.min(offset + length, total))} of {count(total)}
      </span>
      {step("First", 0)}
      {step("Previous", Math.min(last, Math.max(0, offset - length)))}
      {step("Next", Math.min(last, offset + length))}
      {step("Last", last)}
    </nav>
  );
}

const inUse = <Row,>(columns: Column<Row>[], rows: readonly Row[]) =>
  columns.filter((column) => !column.isOptional || rows.some((row) => column.value?.(row)));

interface TableProps<Row> {
  columns: Column<Row>[];
  rows: readonly Row[];
  empty?: ComponentChildren;
}

/** Rows as they are given: all there are, or the page of `total` that `paging` names. */
export function Table<Row>({
  columns,
  rows,
  empty,
  paging,
  total = rows.length,
}: TableProps<Row> & { paging?: Paging; total?: number }) {
  const { columns: shown, menu } = useTableMenu(inUse(columns, rows));
  if (total === 0) return <Empty>{empty}</Empty>;
  return (
    <div class="tabled">
      {menu}
      <div class="table" tabIndex={0}>
        <table>
          <Head columns={shown} paging={paging} />
          <tbody>
            {rows.map((row, index) => (
              <tr key={(paging?.offset ?? 0) + index}>
                <Cells columns={shown} row={row} />
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {paging && <Pager paging={paging} total={total} />}
    </div>
  );
}

const natural = new Intl.Collator("en", { numeric: true });

function compare(a: number | string = -Infinity, b: number | string = -Infinity) {
  if (a === b) return 0;
  return typeof a === "number" && typeof b === "number" ? a - b : natural.compare(String(a), String(b));
}

/** All rows are at hand, so the browser sorts and pages them. `name` prefixes the table's parameters. */
export function LocalTable<Row>({
  name,
  sort = "",
  length,
  columns,
  rows,
  empty,
}: TableProps<Row> & { name: string; sort?: string; length?: number }) {
  const asked = usePaging(sort, `${name}.`, length);
  const paging = asked.offset < rows.length ? asked : { ...asked, offset: 0 }; // a filter has left fewer rows
  const sortable = inUse(columns, rows).map((column) => ({
    ...column,
    isOptional: false,
    sortBy: column.value && column.title,
  }));
  const value = columns.find((column) => column.title === paging.sortBy)?.value;
  const sign = paging.order === "asc" ? 1 : -1;
  const sorted = value ? rows.toSorted((a, b) => sign * compare(value(a), value(b))) : rows;
  const page = sorted.slice(paging.offset, paging.offset + paging.length);
  return <Table columns={sortable} rows={page} total={rows.length} paging={paging} empty={empty} />;
}

type Pair = readonly (string | undefined)[];

/** Names and values, which wrap rather than being cut. */
export function Pairs({
  name,
  rows,
  titles = ["Name", "Value"],
  empty,
}: {
  name: string;
  rows: readonly Pair[];
  titles?: string[];
  empty?: string;
}) {
  const columns = titles.map((title, index): Column<Pair> => ({
    title,
    value: (row) => row[index],
    cell: (row) => row[index],
  }));
  return (
    <div class="pairs">
      <LocalTable name={name} columns={columns} rows={rows} length={500} empty={empty} />
    </div>
  );
}
