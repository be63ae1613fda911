import { useEffect, useMemo, useState } from "preact/hooks";
import type { Resource } from "../api/client";
import { largest } from "../lib/format";
import { FONT } from "../lib/font";
import { base } from "../lib/location";
import type { Graph, GraphNode, Layout, Shape } from "./model";

export const LINE_PIXELS = 15;
export const PADDING = 10;

const ruler = document.createElement("canvas").getContext("2d");

function widest(font: string, texts: string[]): number {
  if (!ruler) return 0;
  ruler.font = `${font} ${FONT}`;
  return largest(texts, (text) => ruler.measureText(text).width);
}

/** Widths go in steps, so that a running query's changing numbers seldom move its nodes. */
function measure({ id, group, title, lines }: GraphNode) {
  const text = Math.max(100, widest("600 12px", [title]), widest("11px", lines));
  return { id, group, width: Math.ceil(text / 20) * 20 + 2 * PADDING, height: (lines.length + 1) * LINE_PIXELS + 14 };
}

export function useLayout(graph: Graph): Resource<Layout> {
  const [result, setResult] = useState<Resource<Layout>>({ isLoading: true });
  const shape = useMemo(() => {
    const { direction } = graph;
    const edges = graph.edges.map(({ from, to }) => ({ from, to }));
    return JSON.stringify({ nodes: graph.nodes.map(measure), edges, direction } satisfies Shape);
  }, [graph]);
  useEffect(() => {
    const worker = new Worker(`${base}/static/layout.js`, { type: "module" });
    worker.onmessage = (event: MessageEvent<Layout>) => setResult({ data: event.data, isLoading: false });
    worker.onerror = (event) => setResult({ error: event.message || "The layout did not load.", isLoading: false });
    worker.postMessage(JSON.parse(shape));
    return () => worker.terminate();
  }, [shape]);
  return result;
}
