// Lays out one graph, off the main thread. This is the only bundle that holds dagre.
import dagre from "@dagrejs/dagre";
import type { Box, Layout, Point, Shape, Size } from "./model";

/** Beyond this many nodes, keeping groups together and crossings few takes dagre too long. */
const MOST_CAREFUL_NODES = 400;

function layOut({ nodes, edges, direction }: Shape): Layout {
  const isCareful = nodes.length <= MOST_CAREFUL_NODES;
  const graph = new dagre.graphlib.Graph({ compound: isCareful });
  const groups = new Set(isCareful ? nodes.flatMap((node) => node.group ?? []) : []);
  graph.setGraph({
    rankdir: direction,
    nodesep: 24,
    ranksep: groups.size ? 36 : 30,
    marginx: 16,
    marginy: 16,
    ranker: isCareful ? "network-simplex" : "longest-path",
  });
  for (const group of groups) graph.setNode(`g${group}`, {});
  for (const { id, group, width, height } of nodes) {
    graph.setNode(`n${id}`, { width, height });
    if (isCareful && group !== undefined) graph.setParent(`n${id}`, `g${group}`);
  }
  const drawn = edges.filter(({ from, to }) => graph.hasNode(`n${from}`) && graph.hasNode(`n${to}`));
  for (const { from, to } of drawn) graph.setEdge(`n${from}`, `n${to}`, {});
  dagre.layout(graph, { disableOptimalOrderHeuristic: !isCareful });
  const boxes = (prefix: string, ids: string[]) =>
    Object.fromEntries(ids.map((id) => [id, graph.node(prefix + id) as Box]));
  const { width, height } = graph.graph() as Size;
  return {
    width,
    height,
    nodes: boxes(
      "n",
      nodes.map((node) => node.id),
    ),
    groups: boxes("g", [...groups]),
    edges: drawn.map(({ from, to }) => (graph.edge(`n${from}`, `n${to}`) as { points: Point[] }).points),
  };
}

addEventListener("message", (event: MessageEvent<Shape>) => postMessage(layOut(event.data)));
