import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { TextFilter } from "../components/controls";
import { Empty, Loaded } from "../components/states";
import { contains, plural } from "../lib/format";
import { download } from "../lib/download";
import { navigate, setParams, useParam } from "../lib/location";
import { Camera } from "./camera";
import { Drawing, toSvg } from "./drawing";
import { useLayout } from "./layout";
import { Minimap } from "./minimap";
import { toDot, type Box, type Graph, type Layout } from "./model";

interface Props {
  /** Must keep its identity from one render to the next while it is unchanged. */
  graph: Graph;
  /** The name of a saved file, without its extension. */
  name: string;
  /** Where a graph too large to read whole opens. */
  start?: string;
  /** Keeps its parameters apart from those of another graph on the page. */
  prefix?: string;
  tools?: ComponentChildren;
  aside?: ComponentChildren;
}

const PAN_PIXELS = 80;
const ZOOM_STEP = 1.3;
const SETTLE_MS = 200;

function Canvas({ graph, layout, name, start, prefix = "", tools, aside }: Props & { layout: Layout }) {
  const frame = useRef<SVGSVGElement>(null);
  const scene = useRef<SVGGElement>(null);
  const camera = useRef<Camera>(undefined);
  const dragged = useRef(0);
  const seen = useRef<SVGRectElement>(null);
  const timer = useRef<number>(undefined);
  const isSteered = useRef(false);
  const selected = useParam(`${prefix}node`);
  const sought = useParam(`${prefix}find`);
  const [x = NaN, y = NaN, scale = NaN] = useParam(`${prefix}at`).split("_").map(Number);
  const drawing = useMemo(() => <Drawing graph={graph} layout={layout} />, [graph, layout]);
  const matches = useMemo(
    () =>
      graph.nodes
        .filter((node) => sought && contains([node.title, node.detail, ...node.lines].join("\n"), sought))
        .map((node) => node.id),
    [graph, sought],
  );

  const boxOf = (id = "") => layout.nodes[id] ?? layout.groups[id];
  const reveal = (id?: string) => {
    const box = boxOf(id);
    if (box && !camera.current?.shows(box)) camera.current?.look(box);
  };

  // The address gets a view only once the reader has moved it.
  const follow = (box: Box, zoom: number) => {
    const sides = { ...box, x: box.x - box.width / 2, y: box.y - box.height / 2 };
    for (const [side, value] of Object.entries(sides)) seen.current?.setAttribute(side, String(value));
    const showsAll =
      sides.x < 1 && sides.y < 1 && sides.x + box.width > layout.width - 1 && sides.y + box.height > layout.height - 1;
    seen.current?.closest(".minimap")?.toggleAttribute("hidden", showsAll);
    clearTimeout(timer.current);
    const at = [Math.round(box.x), Math.round(box.y), zoom.toPrecision(3)].join("_");
    if (isSteered.current) timer.current = setTimeout(() => setParams({ [`${prefix}at`]: at }), SETTLE_MS);
  };
  const steer = () => {
    isSteered.current = true;
    return camera.current;
  };

  useLayoutEffect(() => reveal(matches[0]), [sought]);
  useLayoutEffect(() => reveal(selected), [selected]);
  useLayoutEffect(() => {
    if (!frame.current || !scene.current) return;
    camera.current = new Camera(frame.current, scene.current, follow);
    if (Number.isFinite(x + y) && scale > 0 && !isSteered.current) camera.current.look({ x, y }, Math.min(scale, 3));
    else camera.current.open(layout, boxOf(selected) ?? boxOf(matches[0] ?? start ?? graph.nodes[0]?.id));
    return () => clearTimeout(timer.current);
  }, [layout.width, layout.height]);
  useLayoutEffect(() => {
    const found = new Set(matches);
    for (const node of scene.current?.querySelectorAll<SVGElement>("[data-node]") ?? []) {
      node.classList.toggle("found", found.has(node.dataset.node ?? ""));
      node.classList.toggle("selected", node.dataset.node === selected);
    }
  }, [drawing, matches, selected]);

  const step = (ids: string[], by: number) =>
    setParams({ [`${prefix}node`]: ids.at((Math.max(ids.indexOf(selected), by < 0 ? 0 : -1) + by) % ids.length) });
  const stepNodes = (by: number) => step(sought ? matches : graph.nodes.map((node) => node.id), by);
  const choose = (id?: string) => {
    const href = graph.nodes.find((node) => node.id === id)?.href;
    if (href) navigate(href);
    else setParams({ [`${prefix}node`]: id });
  };
  const keys: Record<string, () => void> = {
    ArrowLeft: () => steer()?.pan(PAN_PIXELS, 0),
    ArrowRight: () => steer()?.pan(-PAN_PIXELS, 0),
    ArrowUp: () => steer()?.pan(0, PAN_PIXELS),
    ArrowDown: () => steer()?.pan(0, -PAN_PIXELS),
    "+": () => steer()?.zoom(ZOOM_STEP),
    "-": () => steer()?.zoom(1 / ZOOM_STEP),
    "0": () => steer()?.fit(layout),
    n: () => stepNodes(1),
    p: () => stepNodes(-1),
    Enter: () => choose(selected),
  };
  const press = (event: KeyboardEvent) => {
    const action = keys[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  };
  const drag = (event: PointerEvent) => {
    if (event.buttons !== 1) return;
    dragged.current += Math.hypot(event.movementX, event.movementY);
    if (dragged.current > 4) frame.current?.setPointerCapture(event.pointerId);
    steer()?.pan(event.movementX, event.movementY);
  };
  const click = (event: MouseEvent) => {
    if (dragged.current <= 4) choose((event.target as Element).closest<SVGElement>("[data-node]")?.dataset.node);
  };
  // The wheel is the page's until the graph has been clicked, or it would trap a reader who scrolls past.
  const wheel = (event: WheelEvent) => {
    const box = frame.current?.getBoundingClientRect();
    if (!box || !(event.ctrlKey || event.metaKey || document.activeElement === frame.current)) return;
    event.preventDefault();
    steer()?.zoom(Math.exp(-event.deltaY / 400), { x: event.clientX - box.left, y: event.clientY - box.top });
  };

  return (
    <div class="graph">
      <div class="toolbar">
        <span onKeyDown={(event) => event.key === "Enter" && stepNodes(1)}>
          <TextFilter name={`${prefix}find`} label="Find a node" />
        </span>
        <span class="muted">
          {sought ? plural(matches.length, "match", "matches") : plural(graph.nodes.length, "node")}
        </span>
        {matches.length > 0 && <button onClick={keys.n}>Next match</button>}
        <div class="tools">
          <span class="faint">Drag to pan; click, then scroll to zoom</span>
          {tools}
          <button aria-label="Zoom out" onClick={keys["-"]}>
            −
          </button>
          <button aria-label="Zoom in" onClick={keys["+"]}>
            +
          </button>
          <button onClick={keys["0"]}>Fit</button>
          <button onClick={() => download(`${name}.svg`, "image/svg+xml", toSvg(graph, layout))}>SVG</button>
          <button onClick={() => download(`${name}.dot`, "text/vnd.graphviz", toDot(graph))}>DOT</button>
        </div>
      </div>
      <div class="canvas" style={{ height: `${Math.max(aside ? 480 : 120, layout.height)}px` }}>
        <Minimap graph={graph} layout={layout} seen={seen} onLook={(at) => steer()?.look(at)} />
        <svg
          ref={frame}
          tabindex={0}
          role="application"
          aria-label="Graph. Arrow keys pan, plus and minus zoom, n and p go through the nodes."
          onKeyDown={press}
          onPointerDown={() => (dragged.current = 0)}
          onPointerMove={drag}
          onClick={click}
          onWheel={wheel}
        >
          <g ref={scene}>{drawing}</g>
        </svg>
        {aside && <aside>{aside}</aside>}
      </div>
    </div>
  );
}

function LaidOut(props: Props) {
  return (
    <Loaded from={useLayout(props.graph)} what={`the graph of ${plural(props.graph.nodes.length, "node")}`}>
      {(layout) => <Canvas {...props} layout={layout} />}
    </Loaded>
  );
}

/** A graph with pan, zoom and search. The parameter `node` holds the selection, `find` the search, and `at` the view. */
export function GraphViewer(props: Props) {
  return props.graph.nodes.length ? <LaidOut {...props} /> : <Empty>The log does not hold this graph.</Empty>;
}
