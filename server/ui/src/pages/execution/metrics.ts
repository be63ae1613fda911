import type { Api } from "../../api/client";
import { bytes, count, duration, largest, nanoseconds, sum, type Format } from "../../lib/format";

type Metric = Api["MetricDetail"];
type Node = Api["NodeDetail"];

const FORMATS: Record<string, Format> = { bytes, ms: duration, ns: nanoseconds };

export const shown = (metric: Metric, value: Api["Double"]) => (FORMATS[metric.unit] ?? count)(Number(value));

/** A sum of averages means nothing, so their median stands for them. */
export const headline = (metric: Metric) => shown(metric, metric.type === "average" ? metric.median : metric.total);

const milliseconds = ({ unit, total }: Metric) =>
  unit === "ms" ? Number(total) : unit === "ns" ? Number(total) / 1e6 : 0;
const totalsNamed = (node: Node, name: RegExp) =>
  node.metrics.filter((metric) => name.test(metric.name)).map((metric) => Number(metric.total));

/** The ways to rank a plan's nodes. A node's timers often overlap, so its time is the largest and not their sum. */
export const COSTS = {
  time: { format: duration, of: (node: Node) => largest(node.metrics, milliseconds) },
  rows: { format: count, of: (node: Node) => largest(totalsNamed(node, /output rows|records (read|written)/), Number) },
  memory: { format: bytes, of: (node: Node) => largest(totalsNamed(node, /peak.* memory|^data size$/), Number) },
  spill: { format: bytes, of: (node: Node) => sum(totalsNamed(node, /spill size/), Number) },
};

export type Cost = (typeof COSTS)["time"];

/** The few metrics that tell most: rows, then the longest time, then the largest size, then any spill. */
export function telling({ metrics }: Node): Metric[] {
  const top = (value: (metric: Metric) => number) =>
    metrics.filter((metric) => value(metric) > 0).sort((a, b) => value(b) - value(a))[0];
  const picks = [
    metrics.find((metric) => metric.name === "number of output rows"),
    top(milliseconds),
    top((metric) => (metric.unit === "bytes" ? Number(metric.total) : 0)),
    top((metric) => (metric.name === "spill size" ? Number(metric.total) : 0)),
  ];
  return [...new Set(picks)].filter((metric) => metric !== undefined);
}
