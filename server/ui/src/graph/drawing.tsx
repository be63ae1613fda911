// A graph as SVG. Colours are attributes, so that a saved file stands alone; on a page, the style sheet overrides them.
import { render } from "preact";
import { clip } from "../lib/format";
import { FONT } from "../lib/font";
import { LINE_PIXELS, PADDING } from "./layout";
import type { Box, Graph, GraphNode, Layout, Point } from "./model";

const corner = ({ x, y, width, height }: Box) => `translate(${x - width / 2} ${y - height / 2})`;

/** A curve that rounds each bend of the line. */
function curve(points: Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const next = points[index + 1];
      if (index === 0 || !next) return `${index ? "L" : "M"}${x} ${y}`;
      return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
    })
    .join("");
}

function Heat({ box, heat }: { box: Box; heat?: number }) {
  return heat ? (
    <rect class="heat" width={box.width} height={box.height} rx="5" fill="#f0762b" opacity={0.5 * heat} />
  ) : null;
}

function Node({ node, box }: { node: GraphNode; box: Box }) {
  return (
    <g class={`node ${node.tone ?? ""}`} data-node={node.id} transform={corner(box)}>
      <title>{clip(node.detail ?? node.title, 600)}</title>
      <rect class="box" width={box.width} height={box.height} rx="5" fill="#fff" stroke="#b9bec7" />
      <Heat box={box} heat={node.heat} />
      {[node.title, ...node.lines].map((line, index) => (
        <text
          x={PADDING}
          y={19 + index * LINE_PIXELS}
          fill="#1d2129"
          font-size={index ? 11 : 12}
          font-weight={index ? 400 : 600}
        >
          {line}
        </text>
      ))}
    </g>
  );
}

export function Drawing({ graph, layout }: { graph: Graph; layout: Layout }) {
  const drawnEdges = graph.edges.filter(({ from, to }) => layout.nodes[from] && layout.nodes[to]);
  return (
    <g font-family={FONT}>
      <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" orient="auto">
        <path d="M0 0L8 4L0 8z" fill="#8b929e" />
      </marker>
      {graph.groups.map(({ id, title, heat }) => {
        const box = layout.groups[id];
        return (
          box && (
            <g class="group" data-node={id} transform={corner(box)}>
              <title>{title}</title>
              <rect class="box" width={box.width} height={box.height} rx="8" fill="#eef2f8" stroke="#d5dbe5" />
              <Heat box={box} heat={heat} />
              <text x="8" y="13" font-size="10" fill="#5d6573">
                {clip(title, Math.floor(box.width / 5.6))}
              </text>
            </g>
          )
        );
      })}
      {layout.edges.map((points) => (
        <path class="edge" d={curve(points)} fill="none" stroke="#8b929e" marker-end="url(#arrow)" />
      ))}
      {drawnEdges.map(({ label }, index) => {
        const start = layout.edges[index]?.[0];
        return (
          label &&
          start && (
            <text class="rows" x={start.x + 5} y={start.y + 13} font-size="10" fill="#5d6573">
              {label}
            </text>
          )
        );
      })}
      {graph.nodes.map((node) => {
        const box = layout.nodes[node.id];
        return box && <Node key={node.id} node={node} box={box} />;
      })}
    </g>
  );
}

export function toSvg(graph: Graph, layout: Layout): string {
  const holder = document.createElement("div");
  render(
    <svg viewBox={`0 0 ${layout.width} ${layout.height}`} width={layout.width} height={layout.height}>
      <rect width="100%" height="100%" fill="#fff" />
      <Drawing graph={graph} layout={layout} />
    </svg>,
    holder,
  );
  return new XMLSerializer().serializeToString(holder.firstChild ?? holder);
}
