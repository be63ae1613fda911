import type { Ref } from "preact";
import { useMemo } from "preact/hooks";
import type { Graph, Layout, Point } from "./model";

interface Props {
  graph: Graph;
  layout: Layout;
  /** The camera moves this rectangle itself. */
  seen: Ref<SVGRectElement>;
  onLook: (at: Point) => void;
}

/** The whole graph in small. The keyboard has the same moves on the graph itself. */
export function Minimap({ graph, layout, seen, onLook }: Props) {
  const boxes = useMemo(
    () =>
      graph.nodes.map(({ id, heat = 0 }) => {
        const box = layout.nodes[id];
        return (
          box && (
            <rect
              class={heat > 0.3 ? "hot" : ""}
              x={box.x - box.width / 2}
              y={box.y - box.height / 2}
              width={box.width}
              height={box.height}
            />
          )
        );
      }),
    [graph, layout],
  );
  const look = (event: PointerEvent) => {
    const toGraph = (event.currentTarget as SVGSVGElement).getScreenCTM()?.inverse();
    if (event.buttons === 1) onLook(new DOMPoint(event.clientX, event.clientY).matrixTransform(toGraph));
  };
  return (
    <div class="minimap" aria-hidden="true">
      <svg viewBox={`0 0 ${layout.width} ${layout.height}`} onPointerDown={look} onPointerMove={look}>
        {boxes}
        <rect ref={seen} class="seen" />
      </svg>
    </div>
  );
}
