// How a run ended, and how far that can be trusted.
import { useApi, type Api } from "../api/client";
import { count, plural } from "../lib/format";
import { Status } from "./values";

export type Standing = Pick<Api["Run"], "outcome" | "confidence" | "reason" | "provisional">;

export function Outcome({ of }: { of: Standing }) {
  const doubt = of.provisional ? "provisional" : of.confidence === "certain" ? undefined : of.confidence;
  return (
    <span class="wrapped" title={of.reason}>
      <Status of={of.outcome} /> {doubt && of.outcome !== "running" && <small class="muted">{doubt}</small>}
    </span>
  );
}

/** Shows nothing once every log that has stopped growing has its summary. */
export function SummaryProgress({ refresh }: { refresh: number }) {
  const progress = useApi("/summaries", {}, refresh).data;
  if (!progress || progress.summarised === progress.total) return null;
  const { summarised, failed, total, enabled } = progress;
  return (
    <span class="muted" role="status">
      {enabled && summarised + failed < total && (
        <progress value={summarised + failed} max={total} aria-label="Summaries" />
      )}{" "}
      {count(summarised)} of {plural(total, "log")} summarised{failed > 0 && `, and ${count(failed)} could not be`}.
    </span>
  );
}
