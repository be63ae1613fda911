import { useRef } from "preact/hooks";
import { Facts } from "../components/layout";
import { TABS } from "./routes";

const KEYS = {
  "/": "Search",
  f: "Filter this page",
  Esc: "Leave a field",
  "j, k": "Next or previous row",
  "g a": "Applications",
  "g l": "Fleet",
  "g n": "News",
  "g u": "Query",
  "g .": "Actions",
  ...Object.fromEntries(TABS.map(({ key, label }) => [`g ${key}`, label])),
  "← ↑ → ↓": "Pan a graph",
  "+, -, 0": "Zoom a graph in, out, or to fit",
  "n, p": "Next or previous node",
};

export function KeyboardHelp() {
  const dialog = useRef<HTMLDialogElement>(null);
  return (
    <>
      <button aria-label="Keyboard shortcuts" title="Keyboard shortcuts" onClick={() => dialog.current?.showModal()}>
        ?
      </button>
      <dialog ref={dialog} aria-label="Keyboard shortcuts">
        <h2>Keyboard shortcuts</h2>
        <Facts of={KEYS} />
        <button onClick={() => dialog.current?.close()}>Close</button>
      </dialog>
    </>
  );
}
