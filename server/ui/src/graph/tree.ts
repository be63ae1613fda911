// A layout in linear time and without recursion, for graphs that are too large or too deep for dagre.
import type { Box, Layout, Shape } from "./model";

const GAP = 44;
const GROUP_MARGIN = 8;
const GROUP_TITLE = 10;

interface Branch extends Box {
  id: string;
  group?: string;
  inputs: Branch[];
  depth: number;
  /** The strip that it and all its inputs take. */
  left: number;
  extent: number;
}

/** Every node, each before its inputs. One that feeds several nodes belongs to the first to reach it. */
function span({ nodes, edges }: Shape) {
  const byId = new Map(
    nodes.map((node): [string, Branch] => [node.id, { ...node, x: 0, y: 0, inputs: [], depth: 0, left: 0, extent: 0 }]),
  );
  const feeders = new Map(nodes.map((node): [string, string[]] => [node.id, []]));
  for (const { from, to } of edges) feeders.get(to)?.push(from);
  const feeding = new Set(edges.map((edge) => edge.from));
  const roots: Branch[] = [];
  const order = new Set<Branch>();
  for (const root of [...byId.values()].sort((a, b) => Number(feeding.has(a.id)) - Number(feeding.has(b.id)))) {
    if (order.has(root)) continue;
    roots.push(root);
    order.add(root);
    const queue = [root];
    for (const branch of queue) {
      for (const id of feeders.get(branch.id) ?? []) {
        const input = byId.get(id);
        if (!input || order.has(input)) continue;
        input.depth = branch.depth + 1;
        branch.inputs.push(input);
        order.add(input);
        queue.push(input);
      }
    }
  }
  return { byId, roots, order: [...order] };
}

const extentOf = (branches: Branch[]) => branches.reduce((total, branch) => total + branch.extent, 0);

function lineUp(branches: Branch[], left: number) {
  for (const branch of branches) {
    branch.left = left;
    left += branch.extent;
  }
}

function groupBoxes(order: Branch[]): Record<string, Box> {
  const bounds = new Map<string, [left: number, top: number, right: number, bottom: number]>();
  for (const { group, x, y, width, height } of order) {
    if (group === undefined) continue;
    const [left, top, right, bottom] = bounds.get(group) ?? [x, y, x, y];
    const [dx, dy] = [width / 2 + GROUP_MARGIN, height / 2 + GROUP_MARGIN];
    bounds.set(group, [
      Math.min(left, x - dx),
      Math.min(top, y - dy - GROUP_TITLE),
      Math.max(right, x + dx),
      Math.max(bottom, y + dy),
    ]);
  }
  return Object.fromEntries(
    [...bounds].map(([group, [left, top, right, bottom]]) => [
      group,
      { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top },
    ]),
  );
}

/** Data flows down. A node stands right below one of its inputs, so that a group forms a column. */
export function layOutTree(shape: Shape): Layout {
  const { byId, roots, order } = span(shape);
  const inputsFirst = order.toReversed();
  for (const branch of inputsFirst) branch.extent = Math.max(branch.width + GAP, extentOf(branch.inputs));
  lineUp(roots, 0);
  for (const { inputs, left, extent } of order) lineUp(inputs, left + (extent - extentOf(inputs)) / 2);

  const rowHeights: number[] = [];
  for (const { depth, height } of order) rowHeights[depth] = Math.max(rowHeights[depth] ?? 0, height + GAP);
  const rowCentres: number[] = [];
  const height = rowHeights.reduceRight((top, row, depth) => {
    rowCentres[depth] = top + row / 2;
    return top + row;
  }, 0);

  for (const branch of inputsFirst) {
    const { inputs, group, left, extent } = branch;
    const above = inputs.find((input) => group !== undefined && input.group === group) ?? inputs[0];
    const reach = (branch.width + GAP) / 2;
    branch.x = Math.max(left + reach, Math.min(left + extent - reach, above?.x ?? 0));
    branch.y = rowCentres[branch.depth] ?? 0;
  }
  return {
    width: extentOf(roots),
    height,
    nodes: Object.fromEntries(order.map(({ id, x, y, width, height }) => [id, { x, y, width, height }])),
    groups: groupBoxes(order),
    edges: shape.edges.flatMap((edge) => {
      const [from, to] = [byId.get(edge.from), byId.get(edge.to)];
      if (!from || !to) return [];
      const end = to.y - to.height / 2;
      const bend = end - GAP * 0.6;
      const [start, before] = [
        from.y + from.height / 2,
        to.x + Math.sign(from.x - to.x) * Math.min(20, Math.abs(from.x - to.x)),
      ];
      const after = from.x + to.x - before;
      return [
        [
          { x: from.x, y: start },
          { x: from.x, y: bend },
          { x: after, y: bend },
          { x: before, y: bend },
          { x: to.x, y: bend },
          { x: to.x, y: end },
        ],
      ];
    }),
  };
}
