import { useMemo } from "preact/hooks";
import type { Api } from "../../api/client";
import { Toggle } from "../../components/controls";
import { Facts } from "../../components/layout";
import { Table, type Column } from "../../components/table";
import { idLinks, Line, Meter } from "../../components/values";
import type { Graph } from "../../graph/model";
import { GraphViewer } from "../../graph/viewer";
import { useLinks } from "../../lib/application";
import { clip, largest } from "../../lib/format";
import { changed, setParams, useChoiceParam, useNumberParam, useParam } from "../../lib/location";
import { COSTS, headline, shown, telling, type Cost } from "./metrics";

type Query = Api["ExecutionDetail"];
type Node = Api["NodeDetail"];

const COST_NAMES = Object.keys(COSTS) as (keyof typeof COSTS)[];

/** Operators that were compiled together are a group, which has a time of its own. */
function planGraph({ nodes, edges }: Query, cost: Cost, wantsAllMetrics: boolean): Graph {
  const groupIds = new Set(nodes.map((node) => node.clusterNodeId));
  const most = largest(nodes, cost.of) || 1;
  const groups = new Map(nodes.filter((node) => groupIds.has(node.nodeId)).map((node) => [node.nodeId, node]));
  return {
    direction: "TB",
    groups: [...groups.values()].map((group) => ({
      id: String(group.nodeId),
      title: [group.nodeName.replace("WholeStageCodegen", "Codegen"), ...group.metrics.map(headline)].join(" · "),
      heat: cost.of(group) / most,
    })),
    nodes: nodes
      .filter((node) => !groups.has(node.nodeId))
      .map((node) => ({
        id: String(node.nodeId),
        title: clip(node.nodeName, 44),
        lines: [
          ...(wantsAllMetrics ? node.metrics : telling(node)).map(
            (metric) => `${clip(metric.name.replace(/^number of /, ""), 40)}: ${headline(metric)}`,
          ),
          ...(node.stageIds.length ? [clip(`stage ${node.stageIds.join(", ")}`, 30)] : []),
        ],
        detail: node.description,
        group: node.clusterNodeId?.toString(),
        heat: cost.of(node) / most,
      })),
    edges: edges.map(({ fromId, toId }) => ({ from: String(fromId), to: String(toId) })),
  };
}

function MetricRow({ metric }: { metric: Api["MetricDetail"] }) {
  const links = useLinks();
  const { maxAt: at } = metric;
  const spread = [metric.min, metric.median, metric.max].map((value) => shown(metric, value)).join(" / ");
  return (
    <li>
      <span>{metric.name}</span>
      <strong>{headline(metric)}</strong>
      {metric.count > 1 && !!metric.max && (
        <small class="muted">
          min / median / max: {spread}{" "}
          {at && <a href={links.task(at.stageId, at.stageAttemptId, at.taskId)}>task {at.taskId}</a>}
        </small>
      )}
    </li>
  );
}

function NodeDetail({ node, query }: { node: Node; query: Query }) {
  const links = useLinks();
  const named = (ids: (number | undefined)[]) => {
    const others = query.nodes.filter(({ nodeId }) => ids.includes(nodeId));
    return (
      others.length > 0 && (
        <span class="list">
          {others.map(({ nodeId, nodeName }) => (
            <Line key={nodeId} text={nodeName} href={changed({ node: nodeId })} />
          ))}
        </span>
      )
    );
  };
  return (
    <>
      <header>
        <h2>{node.nodeName}</h2>
        <button class="tools" onClick={() => setParams({ node: "" })}>
          Close
        </button>
      </header>
      <Facts
        of={{
          Stages: idLinks(node.stageIds, links.stage),
          "Compiled into": named([node.clusterNodeId]),
          Reads: named(query.edges.filter((edge) => edge.toId === node.nodeId).map((edge) => edge.fromId)),
          Feeds: named(query.edges.filter((edge) => edge.fromId === node.nodeId).map((edge) => edge.toId)),
        }}
      />
      <ul class="metrics">
        {node.metrics.map((metric) => (
          <MetricRow key={metric.accumulatorId} metric={metric} />
        ))}
      </ul>
      {node.description !== node.nodeName && <pre>{node.description}</pre>}
    </>
  );
}

function Ranking({ all, nodes, cost, name }: { all: Node[]; nodes: Node[]; cost: Cost; name: string }) {
  const most = largest(nodes, cost.of);
  // A group's own name says nothing, so it goes by its members'.
  const nameOf = (node: Node) =>
    all
      .filter((member) => member.clusterNodeId === node.nodeId)
      .map((member) => member.nodeName)
      .join(" + ") || node.nodeName;
  const columns: Column<Node>[] = [
    {
      title: "Node",
      kind: "wide",
      cell: (node) => <Line text={nameOf(node)} href={changed({ node: node.nodeId })} />,
    },
    {
      title: name,
      kind: "number",
      cell: (node) => <Meter value={cost.of(node)} most={most} text={cost.format(cost.of(node))} />,
    },
  ];
  return (
    <>
      <header>
        <h2>Costliest nodes</h2>
      </header>
      <Table columns={columns} rows={nodes.slice(0, 15)} empty={`No node reports any ${name}.`} />
    </>
  );
}

export function Plan({ query }: { query: Query }) {
  const costName = useChoiceParam("cost", COST_NAMES) ?? "time";
  const cost = COSTS[costName];
  const wantsAllMetrics = useParam("metrics") === "on";
  const graph = useMemo(() => planGraph(query, cost, wantsAllMetrics), [query, cost, wantsAllMetrics]);
  const ranked = useMemo(() => query.nodes.filter(cost.of).sort((a, b) => cost.of(b) - cost.of(a)), [query, cost]);
  const selectedId = useNumberParam("node");
  const selected = query.nodes.find((node) => node.nodeId === selectedId);
  const tools = (
    <>
      <label class="muted">
        Colour by{" "}
        <select value={costName} onChange={(event) => setParams({ cost: event.currentTarget.value })}>
          {COST_NAMES.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      <Toggle name="metrics" label="All metrics" />
    </>
  );
  const aside = selected ? (
    <NodeDetail node={selected} query={query} />
  ) : (
    <Ranking all={query.nodes} nodes={ranked} cost={cost} name={costName} />
  );
  return (
    <GraphViewer
      graph={graph}
      name={`plan-${query.id}`}
      start={ranked[0]?.nodeId.toString()}
      tools={tools}
      aside={aside}
    />
  );
}
