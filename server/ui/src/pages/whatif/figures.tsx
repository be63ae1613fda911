// How predictions and settings are written on this page.
import type { Api } from "../../api/client";
import { CopyButton } from "../../components/copy";
import { duration, moneyIn, quantity } from "../../lib/format";

type Priced = Pick<Api["Prediction"], "cost" | "resources">;

/** The cost, or without prices the core-hours. */
export const weightOf = ({ cost, resources }: Priced) => Number(cost ?? resources?.coreHours);

export const costText = (of: Priced, currency: string | undefined) =>
  of.cost === undefined ? of.resources && `${quantity(weightOf(of))} core-hours` : moneyIn(currency)(weightOf(of));

export const timeText = ({ duration: time = 0, durationLow = 0, durationHigh = 0 }: Api["Prediction"]) =>
  `${duration(time)} (${duration(durationLow)} to ${duration(durationHigh)})`;

/** Keys and values are afterglow's own, so only the brackets of local[4] need quotes. */
export function Options({ of }: { of: [key: string, value: string][] }) {
  const words = of.map(([key, value]) => `${key}=${value}`);
  const text = words.map((word) => `--conf ${/^[\w.=-]+$/.test(word) ? word : `'${word}'`}`).join("\n");
  if (!text) return null;
  return (
    <div class="toolbar">
      <pre>{text}</pre>
      <CopyButton key={text} label="Copy" text={() => text.replaceAll("\n", " ")} />
    </div>
  );
}
