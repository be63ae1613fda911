import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { FONT } from "../lib/font";
import { compact, count, duration, HOUR_MS, plural, preciseTime, tick, type Format } from "../lib/format";
import { systemIsDark, theme, zone } from "../lib/preferences";

export interface Series {
  label: string;
  values: (number | null)[];
  /** The name of a colour in the style sheet. */
  color?: string;
  isFilled?: boolean;
  /** Large dots with no line, to single out values of another series. */
  isMarks?: boolean;
  /** With the next series, it bounds a shaded range. */
  isUpperBound?: boolean;
}

interface Props {
  /** These are numbers of cores in a chart of sizes. */
  times: number[];
  isOfSizes?: boolean;
  series: Series[];
  format?: Format;
  /** Each value holds until the next time. */
  isStepped?: boolean;
  height?: number;
}

const PALETTE = ["blue", "orange", "teal", "violet", "pink", "olive", "gray"];

/** The milliseconds between two ticks, such that each is a round number in its unit. */
const DURATION_STEPS = [
  ...[0.01, 0.1, 1, 10, 100].flatMap((ms) => [ms, 2 * ms, 5 * ms]),
  ...[1000, 60_000].flatMap((unit) => [1, 2, 5, 10, 30].map((steps) => steps * unit)),
  ...[1, 10, 100, 1000, 10_000, 100_000].flatMap((hours) => [1, 2, 5].map((steps) => steps * hours * HOUR_MS)),
];

/** The powers of two in the range, of which a long range has only every second. */
function sizeTicks(min: number, max: number): number[] {
  const step = max / min > 512 ? 4 : 2;
  const ticks = [];
  for (let cores = 2 ** Math.ceil(Math.log2(Math.max(min, 1))); cores <= max; cores *= step) ticks.push(cores);
  return ticks.length > 1 ? ticks : [...new Set([Math.ceil(min), Math.floor(max)])];
}

/** A canvas cannot read the style sheet's variables, so an element resolves them. */
function resolve(host: HTMLElement, name: string): string {
  host.style.color = `var(--${name})`;
  const { color } = getComputedStyle(host);
  host.style.color = "";
  return color;
}

function optionsFor(host: HTMLElement, props: Props): uPlot.Options {
  const { series, format = count, isStepped, isOfSizes, height = 170 } = props;
  const grid = { stroke: resolve(host, "rule"), width: 1 };
  const axis = { stroke: resolve(host, "muted"), grid, ticks: { show: false }, font: `11px ${FONT}` };
  const shown = (write: Format) => (_: uPlot, value: number | null) => (value === null ? "" : write(value));
  const line = ({ label, color, isFilled, isMarks, isUpperBound }: Series, index: number): uPlot.Series => {
    const stroke = resolve(host, color ?? PALETTE[index % PALETTE.length] ?? "");
    return {
      label,
      stroke,
      width: 1.5,
      fill: isFilled ? stroke.replace(")", ", 0.22)") : undefined,
      paths: isStepped ? uPlot.paths.stepped?.({ align: 1 }) : undefined,
      points: isStepped ? { show: false } : { size: 4, fill: stroke },
      value: shown(format),
      spanGaps: isOfSizes,
      ...((isUpperBound ?? series[index - 1]?.isUpperBound) && { width: 0, points: { show: false } }),
      ...(isMarks && { paths: () => null, points: { show: true, size: 9, fill: stroke } }),
    };
  };
  return {
    width: host.clientWidth,
    height,
    ms: 1,
    tzDate: (ms) => uPlot.tzDate(new Date(ms), zone.get()),
    scales: {
      ...(isOfSizes && { x: { time: false, distr: 3, log: 2, range: (_, min, max) => [min / 1.1, max * 1.1] } }),
      y: { range: (_, min, max) => [Math.min(0, min), max > 0 ? max * 1.08 : 1] },
    },
    bands: series.flatMap(({ isUpperBound, color = "gray" }, index) =>
      isUpperBound ? [{ series: [index + 1, index + 2], fill: resolve(host, color).replace(")", ", 0.2)") }] : [],
    ),
    axes: [
      isOfSizes
        ? {
            ...axis,
            size: 26,
            splits: (_, __, min, max) => sizeTicks(min, max),
            filter: (_, sizes) => sizes,
            values: (_, sizes) => sizes.map(compact),
          }
        : { ...axis, size: 26, space: 100, values: (_, times, __, ___, step) => times.map((ms) => tick(ms, step)) },
      {
        ...axis,
        size: 66,
        ...(format === duration && { incrs: DURATION_STEPS }),
        values: (_, values) => values.map(format === count ? compact : format),
      },
    ],
    series: [
      { label: "at", value: shown(isOfSizes ? (cores) => plural(cores, "core") : preciseTime) },
      ...series.map(line),
    ],
  };
}

/** Values over time, or over sizes. Dragging zooms in, and a double click zooms out. */
export function Chart(props: Props) {
  const host = useRef<HTMLDivElement>(null);
  const data: uPlot.AlignedData = [props.times, ...props.series.map((series) => series.values)];
  const looks = [theme.use(), systemIsDark.use(), zone.use()];
  useEffect(() => {
    const element = host.current;
    if (!element) return;
    const plot = new uPlot(optionsFor(element, props), data, element);
    const observer = new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height: plot.height }));
    observer.observe(element);
    return () => {
      observer.disconnect();
      plot.destroy();
    };
  }, [JSON.stringify(data), ...looks]);
  return (
    <div class="chart" ref={host} role="figure" aria-label={props.series.map((series) => series.label).join(", ")} />
  );
}
