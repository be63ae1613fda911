// Lays out one graph, off the main thread. This is the only bundle that holds dagre.
import dagre from "@dagrejs/dagre";
import type { Box, Layout, Point, Shape, Size } from "./model";
import { layOutTree } from "./tree";

/** Beyond this, dagre takes seconds, and on a long chain it overflows the stack. */
const MOST_DAGRE_NODES = 400;

function layOutLayers({ nodes, edges, direction }: Shape): Layout {
  const graph = new dagre.graphlib.Graph({ compound: true });
  const groups = new Set(nodes.flatMap((node) => node.group ?? []));
  graph.setGraph({ rankdir: direction, nodesep: 24, ranksep: groups.size ? 36 : 30, marginx: 16, marginy: 16 });
  for (const group of groups) graph.setNode(`g${group}`, {});
  for (const { id, group, width, height } of nodes) {
    graph.setNode(`n${id}`, { width, height });
    if (group !== undefined) graph.setParent(`n${id}`, `g${group}`);
  }
  const drawn = edges.filter(({ from, to }) => graph.hasNode(`n${from}`) && graph.hasNode(`n${to}`));
  for (const { from, to } of drawn) graph.setEdge(`n${from}`, `n${to}`, {});
  dagre.layout(graph);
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

addEventListener("message", ({ data: shape }: MessageEvent<Shape>) =>
  postMessage(shape.nodes.length > MOST_DAGRE_NODES ? layOutTree(shape) : layOutLayers(shape)),
);
