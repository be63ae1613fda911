// Time and cost against the cluster's size.
import { useAppApi, type Api } from "../../api/client";
import { Chart, type Series } from "../../components/chart";
import { Facts, Section } from "../../components/layout";
import { Empty, Loaded } from "../../components/states";
import { duration, moneyIn, percent, plural, quantity } from "../../lib/format";
import { changed, setParams, useNumberParam } from "../../lib/location";
import { costText, Options, timeText, weightOf } from "./figures";

type WhatIf = Api["WhatIf"];
type Point = { cores: number; predicted?: Api["Prediction"]; run?: Api["MeasuredRun"] };

function Curves({ of, chosen }: { of: WhatIf; chosen: number }) {
  const points: Point[] = [
    ...of.curve.map((predicted) => ({ cores: predicted.cores ?? 1, predicted })),
    ...of.runs.filter((run) => run.cores > 0).map((run) => ({ cores: run.cores, run })),
  ].sort((a, b) => a.cores - b.cores);
  const values = (value: (point: Point) => number | false | undefined) => points.map((point) => value(point) || null);
  const lines = (
    label: string,
    value: (of: Api["Prediction"] | Api["MeasuredRun"]) => number | undefined,
  ): Series[] => [
    { label, color: "blue", values: values(({ predicted }) => predicted && value(predicted)) },
    { label: "real runs", color: "orange", isMarks: true, values: values(({ run }) => run && value(run)) },
    {
      label: "chosen",
      color: "teal",
      isMarks: true,
      values: values(({ cores, predicted }) => cores === chosen && predicted && value(predicted)),
    },
  ];
  const range: Series[] = [
    { label: "at most", color: "blue", isUpperBound: true, values: values(({ predicted }) => predicted?.durationHigh) },
    { label: "at least", color: "blue", values: values(({ predicted }) => predicted?.durationLow) },
  ];
  const shared = { times: points.map((point) => point.cores), isOfSizes: true, height: 220 };
  const isPriced = of.cost !== undefined;
  return (
    <div class="columns">
      <Section title="Time" note="by cores">
        <Chart {...shared} series={[...lines("time", (one) => one.duration), ...range]} format={duration} />
      </Section>
      <Section title={isPriced ? "Cost" : "Core-hours"} note="by cores, with the driver">
        <Chart
          {...shared}
          series={lines(isPriced ? "cost" : "core-hours", weightOf)}
          format={isPriced ? moneyIn(of.currency) : quantity}
        />
      </Section>
    </div>
  );
}

function Chosen({ cores }: { cores: number }) {
  return (
    <Loaded from={useAppApi("whatif", { cores })} what="this size">
      {(answer) => (
        <>
          <Facts
            large
            of={{
              Size: `${plural(answer.cores ?? 0, "core")} in ${plural(answer.executors ?? 0, "executor")}`,
              Time: timeText(answer),
              Cost: costText(answer, answer.currency),
            }}
          />
          <Options of={Object.entries(answer.sizeSettings)} />
        </>
      )}
    </Loaded>
  );
}

export function Sizes({ of }: { of: WhatIf }) {
  const chosen = useNumberParam("cores") ?? of.cores ?? 1;
  if (!of.predictable) return <Empty>This run cannot be predicted. {of.reason}</Empty>;
  const sizes = of.curve.map(({ cores = 1 }) => cores);
  const place = sizes.findLastIndex((cores) => cores <= chosen);
  const pick = (size: Api["Prediction"] | undefined) =>
    size && (
      <a href={changed({ cores: size.cores })}>
        {plural(size.cores ?? 0, "core")}, {duration(size.duration ?? 0)}
      </a>
    );
  return (
    <>
      <Curves of={of} chosen={chosen} />
      <Facts
        of={{
          "This run": pick(of),
          Knee: pick(of.knee),
          Cheapest: pick(of.cheapest),
          "For the deadline": pick(of.forDeadline) ?? of.reason,
          "Model's error on this run": percent(Math.abs(Number(of.fit?.error))),
        }}
      />
      <Section title="At another size">
        <input
          type="range"
          class="slider"
          aria-label="Size"
          aria-valuetext={plural(chosen, "core")}
          max={sizes.length - 1}
          value={Math.max(place, 0)}
          onInput={(event) => setParams({ cores: sizes[Number(event.currentTarget.value)] })}
        />
        <Chosen cores={chosen} />
        <p class="muted">{of.basis.join(" ")}</p>
      </Section>
    </>
  );
}
