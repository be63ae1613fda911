import { useAppApi, type Api } from "../../api/client";
import { Loaded } from "../../components/states";
import { count, duration, largest, plural } from "../../lib/format";
import { changed, useNumberParam } from "../../lib/location";
import type { StagePlace } from "./place";

function Histogram({ start, binWidth, succeeded, failedOrKilled, unfinished }: Api["Histogram"]) {
  const chosen = useNumberParam("minDuration");
  const bins = succeeded.map((good, index) => {
    const parts = { blue: good, bad: failedOrKilled[index] ?? 0, warn: unfinished[index] ?? 0 };
    return { from: start + index * binWidth, parts, total: parts.blue + parts.bad + parts.warn };
  });
  const tallest = largest(bins, (bin) => bin.total);
  return (
    <div class="histogram">
      <span class="muted">{count(tallest)}</span>
      <div class="bins">
        {bins.map(({ from, parts, total }) => {
          if (!total) return <span key={from} />;
          const label = `${plural(total, "attempt")} from ${duration(from)} to ${duration(from + binWidth)}`;
          const href = changed({ view: "", row: "", minDuration: from, maxDuration: from + binWidth - 1 });
          return (
            <a key={from} href={href} title={label} aria-label={label} aria-current={from === chosen}>
              {Object.entries(parts).map(
                ([color, amount]) =>
                  amount > 0 && <i style={{ height: `${(100 * amount) / tallest}%`, background: `var(--${color})` }} />,
              )}
            </a>
          );
        })}
      </div>
      <div class="scale muted">
        {[0, 0.25, 0.5, 0.75, 1].map((share) => (
          <span key={share}>{duration(start + share * bins.length * binWidth)}</span>
        ))}
      </div>
    </div>
  );
}

export function TaskHistogram({ place }: { place: StagePlace }) {
  const histogram = useAppApi("stages/{stageId}/{stageAttemptId}/histogram", { ...place, bins: 50 });
  return (
    <Loaded from={histogram} what="the histogram">
      {(data) => <Histogram {...data} />}
    </Loaded>
  );
}
