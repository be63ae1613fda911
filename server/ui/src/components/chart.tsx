import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { FONT } from "../lib/font";
import { compact, count, preciseTime, tick, type Format } from "../lib/format";
import { systemIsDark, theme, zone } from "../lib/preferences";

export interface Series {
  label: string;
  values: (number | null)[];
  /** The name of a colour in the style sheet. */
  color?: string;
  isFilled?: boolean;
  /** Large dots with no line, to single out values of another series. */
  isMarks?: boolean;
}

interface Props {
  times: number[];
  series: Series[];
  format?: Format;
  /** Each value holds until the next time. */
  isStepped?: boolean;
  height?: number;
}

const PALETTE = ["blue", "orange", "teal", "violet", "pink", "olive", "gray"];

/** A canvas cannot read the style sheet's variables, so an element resolves them. */
function resolve(host: HTMLElement, name: string): string {
  host.style.color = `var(--${name})`;
  const { color } = getComputedStyle(host);
  host.style.color = "";
  return color;
}

function optionsFor(host: HTMLElement, { series, format = count, isStepped, height = 170 }: Props): uPlot.Options {
  const grid = { stroke: resolve(host, "rule"), width: 1 };
  const axis = { stroke: resolve(host, "muted"), grid, ticks: { show: false }, font: `11px ${FONT}` };
  const shown = (write: Format) => (_: uPlot, value: number | null) => (value === null ? "" : write(value));
  const line = ({ label, color, isFilled, isMarks }: Series, index: number): uPlot.Series => {
    const stroke = resolve(host, color ?? PALETTE[index % PALETTE.length] ?? "");
    return {
      label,
      stroke,
      width: 1.5,
      fill: isFilled ? stroke.replace(")", ", 0.22)") : undefined,
      paths: isStepped ? uPlot.paths.stepped?.({ align: 1 }) : undefined,
      points: isStepped ? { show: false } : { size: 4, fill: stroke },
      value: shown(format),
      ...(isMarks && { paths: () => null, points: { show: true, size: 9, fill: stroke } }),
    };
  };
  return {
    width: host.clientWidth,
    height,
    ms: 1,
    tzDate: (ms) => uPlot.tzDate(new Date(ms), zone.get()),
    scales: { y: { range: (_, min, max) => [Math.min(0, min), max > 0 ? max * 1.08 : 1] } },
    axes: [
      { ...axis, size: 26, space: 100, values: (_, times, __, ___, step) => times.map((ms) => tick(ms, step)) },
      { ...axis, size: 66, values: (_, values) => values.map(format === count ? compact : format) },
    ],
    series: [{ label: "at", value: shown(preciseTime) }, ...series.map(line)],
  };
}

/** Values over time. Dragging zooms in, and a double click zooms out. */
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
