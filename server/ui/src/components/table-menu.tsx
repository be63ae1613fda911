// The one way to choose a table's columns, and to take its rows away.
import { useState } from "preact/hooks";
import { download } from "../lib/download";
import { remembered } from "../lib/preferences";

interface Titled {
  title: string;
  /** Left out until the reader asks for it. */
  isHidden?: boolean;
}

const LEAST_COLUMNS = 4;

/** A cell that is cut has its whole text for the pointer. */
function textOf(cell: HTMLElement): string {
  const lines = [...cell.querySelectorAll<HTMLElement>(".line")].map((line) => line.title);
  return (lines.join(" ") || cell.innerText).replace(/\s+/g, " ").trim();
}

/** A spreadsheet would run a text that begins as a formula does. */
const inert = (text: string) => (/^[=+\-@]/.test(text) ? `'${text}` : text);

function rowsBeside(control: Element, separator: string, quote: (text: string) => string): string {
  const rows = [...(control.closest(".tabled")?.querySelector("table")?.rows ?? [])];
  return rows.map((row) => `${[...row.cells].map((cell) => quote(inert(textOf(cell)))).join(separator)}\n`).join("");
}

const quoted = (text: string) => `"${text.replaceAll('"', '""')}"`;

/** Tables that begin with the same columns share the reader's choice. */
export function useTableMenu<Column extends Titled>(all: Column[]) {
  const choice = remembered(`columns.${all[0]?.title}.${all[1]?.title}`);
  const [flipped, setFlipped] = useState(() => choice.get()?.split("\n") ?? []);
  const isShown = ({ title, isHidden = false }: Titled) => flipped.includes(title) === isHidden;
  const flip = (title: string) => {
    const next = flipped.includes(title) ? flipped.filter((other) => other !== title) : [...flipped, title];
    choice.set(next.join("\n"));
    setFlipped(next);
  };
  const [isOpen, setOpen] = useState(false);
  const leave = (event: FocusEvent) => {
    if (!(event.currentTarget as Node).contains(event.relatedTarget as Node | null)) setOpen(false);
  };
  const menu = all.length >= LEAST_COLUMNS && (
    <div class="table-menu" onFocusOut={leave} onKeyDown={(event) => event.key === "Escape" && setOpen(false)}>
      <button
        aria-label="Columns and rows"
        title="Columns and rows"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      />
      {isOpen && (
        <div tabIndex={-1}>
          {all.slice(1).map(
            (column) =>
              column.title && (
                <label key={column.title}>
                  <input type="checkbox" checked={isShown(column)} onChange={() => flip(column.title)} /> {column.title}
                </label>
              ),
          )}
          {isSecureContext && (
            <button
              onClick={(event) => void navigator.clipboard.writeText(rowsBeside(event.currentTarget, "\t", String))}
            >
              Copy these rows
            </button>
          )}
          <button onClick={(event) => download("rows.csv", "text/csv", rowsBeside(event.currentTarget, ",", quoted))}>
            Save these rows
          </button>
        </div>
      )}
    </div>
  );
  return { columns: all.filter((column, place) => !place || isShown(column)), menu };
}
