import { useMemo } from "preact/hooks";
import { useAppApi, type Api } from "../../api/client";
import { Toggle } from "../../components/controls";
import { Facts, Section } from "../../components/layout";
import { Table, type Column } from "../../components/table";
import { idLinks, Line, Meter } from "../../components/values";
import { GraphViewer } from "../../graph/viewer";
import { useLinks } from "../../lib/application";
import { duration, largest } from "../../lib/format";
import { changed, setParams, useChoiceParam, useNumberParam, useParam } from "../../lib/location";
import { planGraph, type View } from "./drawn";
import { COSTS, factsOf, headline, ownTime, shown, type Cost } from "./metrics";

type Query = Api["ExecutionDetail"];
type Node = Api["NodeDetail"];

const COST_NAMES = Object.keys(COSTS) as (keyof typeof COSTS)[];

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

function NodeDetail({ node, query, findings }: { node: Node; query: Query; findings: Api["Finding"][] }) {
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
      {findings.map(({ title, statement, nextStep }) => (
        <p key={title} class="notice warn">
          <strong>{title}.</strong> {statement} {nextStep}
        </p>
      ))}
      <Facts
        of={{
          "Own time": Number(node.ownTime) > 0 && ownTime(node, query.taskTime),
          "Of that, measured":
            Number(node.ownTime) > 0 && (node.isMeasured ? "all" : duration(Number(node.measuredTime))),
          ...factsOf(node),
          Engine: node.engine !== "spark" && node.engine,
          "Call site": query.userCallSite,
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
      {node.description !== node.nodeName && (
        <details>
          <summary>Spark's text{node.isCut && ", which it has cut"}</summary>
          <pre>{node.description}</pre>
        </details>
      )}
    </>
  );
}

function Ranking({ nodes, cost, name }: { nodes: Node[]; cost: Cost; name: string }) {
  const most = largest(nodes, cost.of);
  const mark = (node: Node) => (cost === COSTS.time && !node.isMeasured ? "~" : "");
  const columns: Column<Node>[] = [
    {
      title: "Node",
      kind: "wide",
      cell: (node) => <Line text={node.nodeName} href={changed({ node: node.nodeId })} />,
    },
    {
      title: name,
      kind: "number",
      cell: (node) => <Meter value={cost.of(node)} most={most} text={mark(node) + cost.format(cost.of(node))} />,
    },
  ];
  return (
    <>
      <header>
        <h2>Costliest nodes</h2>
      </header>
      <Table columns={columns} rows={nodes.slice(0, 15)} empty={`No node reports any ${name}.`} />
      {nodes.some(mark) && <p class="muted">~ marks a time that is apportioned by rows, as no timer covers it.</p>}
    </>
  );
}

function useView(query: Query) {
  const costName = useChoiceParam("cost", COST_NAMES) ?? "time";
  const wantsAllMetrics = useParam("metrics") === "on";
  const isSimple = useParam("simple") === "on";
  const all = useAppApi("diagnosis", {}).data?.findings;
  const findingsOf = (id: number) =>
    all?.filter(({ links }) => links.some((link) => link.sqlExecutionId === query.id && link.nodeId === id)) ?? [];
  const view = useMemo((): View => {
    const titles = query.nodes.map(({ nodeId }) => [nodeId, findingsOf(nodeId).map(({ title }) => title)] as const);
    return {
      cost: COSTS[costName],
      wantsAllMetrics,
      isSimple,
      findings: new Map(titles.filter(([, some]) => some.length)),
    };
  }, [query, all, costName, wantsAllMetrics, isSimple]);
  return { view, costName, findingsOf };
}

export function FirstAndLast({ query, first }: { query: Query; first: Api["FirstPlan"] }) {
  const { view } = useView(query);
  const before = useMemo(() => planGraph(first, { ...view, findings: new Map() }), [first, view]);
  const after = useMemo(() => planGraph(query, view), [query, view]);
  return (
    <>
      <p class="notice">{first.changes.join(" ") || "Adaptive execution kept the plan's operators and partitions."}</p>
      <div class="columns">
        <Section title="First plan">
          <GraphViewer graph={before} name={`first-plan-${query.id}`} prefix="first." />
        </Section>
        <Section title="Last plan">
          <GraphViewer graph={after} name={`plan-${query.id}`} prefix="last." />
        </Section>
      </div>
    </>
  );
}

export function Plan({ query }: { query: Query }) {
  const { view, costName, findingsOf } = useView(query);
  const { cost } = view;
  const graph = useMemo(() => planGraph(query, view), [query, view]);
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
      <Toggle name="simple" label="Simple" />
      <Toggle name="metrics" label="All metrics" />
    </>
  );
  const aside = selected ? (
    <NodeDetail node={selected} query={query} findings={findingsOf(selected.nodeId)} />
  ) : (
    <Ranking nodes={ranked} cost={cost} name={costName} />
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
