import type { Api } from "../../api/client";
import { bytes, count, duration, largest, nanoseconds, percent, words, type Format } from "../../lib/format";

type Metric = Api["MetricDetail"];
type Node = Api["NodeDetail"];

const FORMATS: Record<string, Format> = { bytes, ms: duration, ns: nanoseconds };

export const shown = (metric: Metric, value: Api["Double"]) => (FORMATS[metric.unit] ?? count)(Number(value));

/** A sum of averages means nothing, so their median stands for them. */
export const headline = (metric: Metric) => shown(metric, metric.type === "average" ? metric.median : metric.total);

const PEAK = /peak.* memory|^data size$/;

/** The ways to rank a plan's nodes. */
export const COSTS = {
  time: { format: duration, of: (node: Node) => Number(node.ownTime) },
  rows: { format: count, of: (node: Node) => node.rowsOut ?? 0 },
  memory: {
    format: bytes,
    of: (node: Node) => largest(node.metrics, ({ name, total }) => (PEAK.test(name) ? Number(total) : 0)),
  },
  spill: { format: bytes, of: (node: Node) => node.spilledBytes ?? 0 },
};

export type Cost = (typeof COSTS)["time"];

/** Such as "1.2 s, 35%". A tilde marks a time that is apportioned. */
export const ownTime = (node: Node, whole: number) =>
  `${node.isMeasured ? "" : "~"}${duration(Number(node.ownTime))}, ${percent(Number(node.ownTime) / (whole || 1))}`;

const listed = (items?: string[]) => items && (items.join(", ") || "none");
const known = (value: number | undefined, format: Format) => value !== undefined && format(value);

/** What an operator's text and metrics say, by label. */
export const factsOf = (node: Node) => ({
  Table: node.table,
  Path: node.path && `${node.path}${(node.pathCount ?? 1) > 1 ? ` and ${count((node.pathCount ?? 1) - 1)} more` : ""}`,
  Format: node.format,
  "Partition columns": listed(node.partitionColumns),
  "Partition filters": listed(node.partitionFilters),
  "Pushed filters": listed(node.pushedFilters),
  "Filters not pushed": listed(node.unpushedFilters),
  Join: node.joinType && words(node.joinType),
  [node.rightKeys ? "Left keys" : "Keys"]: listed(node.keys),
  "Right keys": listed(node.rightKeys),
  "Side in memory": node.buildSide,
  Condition: node.condition,
  Partitioning: node.partitioning && words(node.partitioning),
  Partitions: known(node.partitions, count),
  "Asked for by": node.requestedBy && `the ${node.requestedBy}`,
  Functions: listed(node.udfs),
  "Rows in": known(node.rowsIn, count),
  "Rows out": node.rowsOut !== undefined && `${node.areRowsEstimated ? "about " : ""}${count(node.rowsOut)}`,
  Size: known(node.bytes, bytes),
  Files: known(node.files, count),
  "Files skipped": known(node.skippedFiles, count),
  "Delete files": known(node.deleteFiles, count),
  "Partitions read": known(node.partitionsRead, count),
  Spilled: !!node.spilledBytes && bytes(node.spilledBytes),
});
