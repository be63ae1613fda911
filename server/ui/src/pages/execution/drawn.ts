// A plan as a graph to draw.
import type { Api } from "../../api/client";
import type { Graph } from "../../graph/model";
import { bytes, clip, compact, count, largest, plural, sum, words } from "../../lib/format";
import { headline, ownTime, type Cost } from "./metrics";

type Node = Api["NodeDetail"];
type Plan = Pick<Api["FirstPlan"], "nodes" | "edges">;

export interface View {
  cost: Cost;
  wantsAllMetrics: boolean;
  isSimple: boolean;
  /** The titles of the findings about each node. */
  findings: Map<number, string[]>;
}

const TRIVIAL_KINDS: Node["kind"][] = ["wrapper", "project", "conversion", "shuffleRead"];
const TRIVIAL_SHARE = 0.05;

/** The end of a path says more than its start. */
const tail = (text: string, most: number) => (text.length > most ? `…${text.slice(1 - most)}` : text);

function gistOf(node: Node): (string | false | undefined)[] {
  const keys = node.keys?.join(", ");
  return [
    !node.table && node.path && tail(node.path, 44),
    node.joinType && `${words(node.joinType)}${keys ? ` on ${keys}` : ""}`,
    node.partitioning && `${words(node.partitioning)}${keys ? ` by ${keys}` : ""} into ${count(node.partitions ?? 0)}`,
    node.kind === "aggregate" && keys && `by ${keys}`,
    node.requestedBy === "program" && "asked for by the program",
    node.udfs?.join(", "),
    node.condition,
    [node.files !== undefined && plural(node.files, "file"), !!node.bytes && bytes(node.bytes)]
      .filter(Boolean)
      .join(", "),
    !!node.spilledBytes && `spilled ${bytes(node.spilledBytes)}`,
  ];
}

/** Leads each edge past the nodes that are left out, all of which have one parent. */
function bridged({ edges }: Plan, kept: Set<number>) {
  const parents = new Map(edges.map(({ fromId, toId }) => [fromId, toId]));
  return edges.flatMap(({ fromId, toId }) => {
    let to: number | undefined = toId;
    for (let steps = 0; to !== undefined && !kept.has(to); steps++)
      to = steps < edges.length ? parents.get(to) : undefined;
    return kept.has(fromId) && to !== undefined ? [{ fromId, toId: to }] : [];
  });
}

export function planGraph(plan: Plan, { cost, wantsAllMetrics, isSimple, findings }: View): Graph {
  const whole = sum(plan.nodes, (node) => Number(node.ownTime));
  const compiled = new Set(plan.nodes.map((node) => node.clusterNodeId));
  const isTrivial = (node: Node) =>
    TRIVIAL_KINDS.includes(node.kind) && Number(node.ownTime) <= TRIVIAL_SHARE * whole && !findings.has(node.nodeId);
  const operators = plan.nodes.filter((node) => !compiled.has(node.nodeId));
  const telling = operators.filter((node) => !isSimple || !isTrivial(node));
  const nodes = telling.length ? telling : operators;
  const byId = new Map(nodes.map((node) => [node.nodeId, node]));
  const most = largest(nodes, cost.of) || 1;

  // A shuffle stands between the stage that writes it and the one that reads it.
  const stagesOf = (node: Node) => (node.kind === "shuffle" ? "" : node.stageIds.join(", "));
  const groupOf = (node: Node) => (stagesOf(node) ? `stage ${stagesOf(node)}` : undefined);
  const groups = new Set(nodes.flatMap((node) => groupOf(node) ?? []));
  const linesOf = (node: Node) => [
    ...(findings.get(node.nodeId) ?? []).map((title) => `▲ ${title}`),
    ...gistOf(node),
    Number(node.ownTime) >= 1 && ownTime(node, whole),
    ...(wantsAllMetrics
      ? node.metrics.map((one) => `${clip(one.name.replace(/^number of /, ""), 32)}: ${headline(one)}`)
      : []),
  ];
  return {
    direction: "TB",
    groups: [...groups].map((id) => ({ id, title: id })),
    nodes: nodes.map((node) => ({
      id: String(node.nodeId),
      title: clip(node.nodeName.replace("spark_catalog.", ""), 44),
      lines: linesOf(node).flatMap((line) => (line ? clip(line, 48) : [])),
      detail: node.description,
      group: groupOf(node),
      heat: cost.of(node) / most,
      tone: findings.has(node.nodeId) ? "warn" : undefined,
    })),
    edges: bridged(plan, new Set(byId.keys())).map(({ fromId, toId }) => {
      const rows = byId.get(fromId)?.rowsOut;
      const label =
        rows === undefined
          ? undefined
          : `${byId.get(fromId)?.areRowsEstimated ? "~" : ""}${compact(rows)} ${rows === 1 ? "row" : "rows"}`;
      return { from: String(fromId), to: String(toId), label };
    }),
  };
}
