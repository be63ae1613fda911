// Inputs whose value is a parameter of the address. Each returns its table to the first row.
import { useEffect, useRef, useState } from "preact/hooks";
import { words } from "../lib/format";
import { setParams, useParam } from "../lib/location";

const TYPING_PAUSE_MS = 150;

/** Parameters of one table share a prefix, as in "ops.text" and "ops.row". */
export const setFilter = (name: string, value: string) =>
  setParams({ [name]: value, [name.replace(/\w+$/, "row")]: "" });

export function TextFilter({ name, label, isMain }: { name: string; label: string; isMain?: boolean }) {
  const value = useParam(name);
  const [typed, setTyped] = useState<string>();
  const timer = useRef<number>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);
  const type = (text: string) => {
    setTyped(text);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => {
      setFilter(name, text);
      setTyped(undefined);
    }, TYPING_PAUSE_MS);
  };
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      data-search={isMain || undefined}
      value={typed ?? value}
      onInput={(event) => type(event.currentTarget.value)}
    />
  );
}

interface ChoiceProps {
  name: string;
  choices: readonly string[];
  chosen?: readonly string[];
  onChoose?: (choice: string) => void;
}

/** One of a few values, or all of them. */
export function ChoiceFilter({ name, choices, chosen, onChoose = (choice) => setFilter(name, choice) }: ChoiceProps) {
  const value = useParam(name);
  return (
    <div class="choices" role="group" aria-label={`Filter by ${name}`}>
      {["", ...choices].map((choice) => (
        <button
          key={choice}
          aria-pressed={(chosen?.length ? chosen : value.split(",")).includes(choice)}
          onClick={() => onChoose(choice)}
        >
          {words(choice) || "all"}
        </button>
      ))}
    </div>
  );
}

/** A filter that a link has set, with the way to drop it. */
export function ActiveFilter({ name, label }: { name: string; label?: string }) {
  const value = useParam(name);
  if (!value) return null;
  return (
    <button class="chip" title="Drop this filter" onClick={() => setFilter(name, "")}>
      {label ?? `${name}: ${value}`} ✕
    </button>
  );
}

export function DayFilter({ name }: { name: string }) {
  return (
    <label class="muted">
      {name}{" "}
      <input type="date" value={useParam(name)} onChange={(event) => setFilter(name, event.currentTarget.value)} />
    </label>
  );
}

export function Toggle({ name, label }: { name: string; label: string }) {
  const isOn = useParam(name) === "on";
  return (
    <button aria-pressed={isOn} onClick={() => setFilter(name, isOn ? "" : "on")}>
      {label}
    </button>
  );
}
