// Ticks up to two runs of a list, to compare them.
import { useState } from "preact/hooks";
import type { Api } from "../api/client";
import { linksOf, type Attempt } from "../lib/application";
import { epoch } from "../lib/format";
import type { Column } from "./table";

type Run = Api["Run"];

export const isSameAttempt = (a: Attempt, b: Attempt) => a.id === b.id && a.attemptId === b.attemptId;

/** Without `before`, the page takes the last good run. */
export const compareLink = (after: Attempt, before?: Attempt) =>
  linksOf(after).page("compare", { before: before?.id, beforeAttempt: before?.attemptId });

export function usePicking() {
  const [picked, setPicked] = useState<Run[]>([]);
  const isPicked = (run: Run) => picked.some((other) => isSameAttempt(run, other));
  const toggle = (run: Run) =>
    setPicked(isPicked(run) ? picked.filter((other) => !isSameAttempt(run, other)) : [...picked.slice(-1), run]);
  const column: Column<Run> = {
    title: "Compare",
    kind: "number",
    hint: "Tick one run or two",
    cell: (run) => (
      <input type="checkbox" aria-label={`Compare ${run.id}`} checked={isPicked(run)} onChange={() => toggle(run)} />
    ),
  };
  const [after, before] = picked.toSorted((a, b) => epoch(b.startTime) - epoch(a.startTime));
  const link = after && (
    <a href={compareLink(after, before)}>{before ? "Compare the two" : "Compare with its last good run"}</a>
  );
  return { column, link };
}
