export interface GraphNode {
  id: string;
  title: string;
  lines: string[];
  group?: string;
  /** From 0 to 1: how strongly it is coloured. */
  heat?: number;
  tone?: string;
  href?: string;
  /** More text, for the pointer and for search. */
  detail?: string;
}

export interface GraphGroup {
  id: string;
  title: string;
  heat?: number;
}

export interface GraphEdge {
  from: string;
  to: string;
  label?: string;
}

export interface Graph {
  nodes: GraphNode[];
  groups: GraphGroup[];
  edges: GraphEdge[];
  direction: "TB" | "LR";
}

export interface Size {
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

/** `x` and `y` are the centre. */
export type Box = Point & Size;

/** All that a layout depends on. */
export interface Shape extends Pick<Graph, "direction"> {
  edges: Omit<GraphEdge, "label">[];
  nodes: (Size & Pick<GraphNode, "id" | "group">)[];
}

export interface Layout extends Size {
  nodes: Record<string, Box>;
  groups: Record<string, Box>;
  /** In the order of the edges, without those that lack a node. */
  edges: Point[][];
}

/** The graph in Graphviz's language. */
export function toDot({ nodes, groups, edges, direction }: Graph): string {
  const quoted = (text: string) => `"${text.replace(/["\\]/g, "\\$&").replace(/\r?\n/g, "\\n")}"`;
  const inside = (group: string | undefined, indent: string) =>
    nodes
      .filter((node) => node.group === group)
      .map((node) => `${indent}${quoted(node.id)} [label=${quoted([node.title, ...node.lines].join("\n"))}];`);
  return [
    "digraph {",
    `  rankdir=${direction};`,
    "  node [shape=box];",
    ...inside(undefined, "  "),
    ...groups.flatMap(({ id, title }) => [
      `  subgraph ${quoted(`cluster${id}`)} {`,
      `    label=${quoted(title)};`,
      ...inside(id, "    "),
      "  }",
    ]),
    ...edges.map(
      ({ from, to, label }) => `  ${quoted(from)} -> ${quoted(to)}${label ? ` [label=${quoted(label)}]` : ""};`,
    ),
    "}\n",
  ].join("\n");
}
