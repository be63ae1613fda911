import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { count } from "../lib/format";
import { setParams } from "../lib/location";
import { Cells, Head, type Column, type Paging } from "./table";
import { useTableMenu } from "./table-menu";

const ROW_PIXELS = 28; // as in the style sheet
const VISIBLE_ROWS = 20;
const MOST_PIXELS = 8_000_000; // browsers refuse much taller elements, so beyond this a row gets less of the scroll bar
const BLOCK_ROWS = 100;
const SETTLE_MS = 60;

/** The rows to ask the server for: the block that holds `first`, with a margin on each side. */
export function rowsAround(first: number) {
  const offset = Math.max(0, first - (first % BLOCK_ROWS) - BLOCK_ROWS / 2);
  return { offset, length: 2 * BLOCK_ROWS + VISIBLE_ROWS };
}

interface Props<Row> {
  label: string;
  columns: Column<Row>[];
  /** Rows from number `offset` on, out of `total`. */
  rows: readonly Row[];
  offset: number;
  total: number;
  paging: Paging;
}

/** Draws only the rows in view, and puts the first of them in the address, from which the caller loads more. */
export function ScrollingTable<Row>({ label, columns: all, rows, offset, total, paging }: Props<Row>) {
  const { columns, menu } = useTableMenu(all);
  const frame = useRef<HTMLDivElement>(null);
  const timer = useRef<number>(undefined);
  const [scrolled, setScrolled] = useState<number>();
  const visible = Math.min(VISIBLE_ROWS, total);
  const hidden = total - visible;
  const travel = Math.min(hidden * ROW_PIXELS, MOST_PIXELS);
  const height = (visible + 1) * ROW_PIXELS;
  const first = Math.min(scrolled ?? paging.offset, hidden);
  const rowAt = ({ scrollTop }: HTMLElement) => Math.min(hidden, Math.round((scrollTop / (travel || 1)) * hidden));

  const scrollToRow = (row: number) => {
    if (frame.current && rowAt(frame.current) !== row) frame.current.scrollTop = (row / (hidden || 1)) * travel;
  };

  useLayoutEffect(() => scrollToRow(first), [paging.offset, total]);
  useLayoutEffect(() => () => clearTimeout(timer.current), []);

  const show = (row: number) => {
    if (row === first) return;
    setScrolled(row);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => {
      setParams({ [`${paging.prefix}row`]: row || "" });
      setScrolled(undefined);
    }, SETTLE_MS);
  };

  useLayoutEffect(() => {
    const element = frame.current;
    // The frame moves at once, or a late scroll event would undo the step.
    const step = (event: Event) => {
      const row = Math.max(0, Math.min(hidden, first + (event as CustomEvent<number>).detail));
      scrollToRow(row);
      show(row);
    };
    element?.addEventListener("step", step);
    return () => element?.removeEventListener("step", step);
  });

  const line = (_: unknown, index: number) => {
    const row = rows[first + index - offset];
    return (
      <tr key={first + index} aria-rowindex={first + index + 2}>
        {row ? (
          <Cells columns={columns} row={row} />
        ) : (
          <td colSpan={columns.length} class="faint">
            …
          </td>
        )}
      </tr>
    );
  };
  return (
    <div class="tabled">
      {menu}
      <div
        class="table scrolling"
        ref={frame}
        tabIndex={0}
        role="group"
        aria-label={label}
        onScroll={(event) => show(rowAt(event.currentTarget))}
      >
        <div style={{ height: `${height}px` }}>
          <div style={{ height: `${height + travel}px` }}>
            <table aria-rowcount={total + 1}>
              <Head columns={columns} paging={paging} />
              <tbody>{Array.from({ length: visible }, line)}</tbody>
            </table>
          </div>
        </div>
      </div>
      <p class="pager muted">
        {count(first + 1)}–{count(first + visible)} of {count(total)}
      </p>
    </div>
  );
}
