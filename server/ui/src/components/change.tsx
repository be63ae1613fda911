// A quantity that has gone from one value to another.
import type { Api } from "../api/client";
import { bytes, count, duration, percent, type Format } from "../lib/format";

export const formatOf = (unit: Api["FigureUnit"]): Format =>
  unit === "ms" ? duration : unit === "bytes" ? bytes : count;

/** More of these is a fact about the work, and neither good nor bad. */
const NEUTRAL: Api["Quantity"][] = ["inputBytes", "outputBytes", "succeededTasks", "executors"];

export function Delta({ of: { quantity, unit, before, after, aboveNoise } }: { of: Api["Change"] }) {
  if (!aboveNoise) return null;
  const size = Math.abs(after - before);
  const sign = after > before ? "+" : "−";
  const tone = NEUTRAL.includes(quantity) ? "" : `toned ${after > before ? "bad" : "good"}`;
  return (
    <span class={tone}>
      {sign}
      {formatOf(unit)(size)}
      {before > 0 && ` (${sign}${percent(size / before)})`}
    </span>
  );
}

export const fromTo = ({ unit, before, after }: Api["Change"]) =>
  `${formatOf(unit)(before)} → ${formatOf(unit)(after)}`;
