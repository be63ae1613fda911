import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { tick } from "../lib/format";
import { setParams, useNumberParam } from "../lib/location";
import { widthOf } from "./values";

export interface Range {
  from: number;
  to: number;
}

export interface Bar extends Range {
  label?: string;
  title: string;
  tone: string;
  href?: string;
  /** Stretches of the bar, in order, each with the name of its colour. */
  parts?: [color: string, ms: number][];
}

export interface Lane {
  label: ComponentChildren;
  bars?: Bar[];
  /** For more work than bars can show: heights from 0 to 1, in equal steps over the whole range. */
  areas?: { tone: string; heights: number[] }[];
}

const ROW_PIXELS = 18;
const LANE_PIXELS = 216; // rows get thinner rather than the lane taller
const LEAST_DRAG = 0.005;
const STEPS = [1, 2, 5, 10, 20, 50, 100, 200, 500].concat(
  [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200, 86_400].map(
    (seconds) => seconds * 1000,
  ),
);

/** The stretch of time that the reader has zoomed to, if any. */
export function useZoom(): Partial<Range> {
  return { from: useNumberParam("from"), to: useNumberParam("to") };
}

/** The stretch may filter a table, which returns to its first row. */
const setZoom = ({ from, to }: Partial<Range>) => setParams({ from, to, row: undefined });

/** Puts each bar in the first row that is free at its start. */
function pack(bars: Bar[]) {
  const ends: number[] = [];
  const placed = bars
    .toSorted((a, b) => a.from - b.from)
    .map((bar) => {
      const free = ends.findIndex((end) => end <= bar.from);
      const row = free < 0 ? ends.length : free;
      ends[row] = bar.to;
      return { bar, row };
    });
  return { placed, rows: Math.max(1, ends.length) };
}

function Bars({ bars, range }: { bars: Bar[]; range: Range }) {
  const { placed, rows } = pack(bars.filter((bar) => bar.to >= range.from && bar.from <= range.to));
  const pitch = Math.max(3, Math.min(ROW_PIXELS, LANE_PIXELS / rows));
  const span = range.to - range.from || 1;
  return (
    <div class="bars" style={{ height: `${rows * pitch}px` }}>
      {placed.map(({ bar, row }) => {
        const from = bar.parts ? bar.from : Math.max(bar.from, range.from);
        const place = {
          left: `${(100 * (from - range.from)) / span}%`,
          width: `${(100 * (bar.to - from)) / span}%`,
          top: `${row * pitch}px`,
          height: `${pitch - (pitch > 8 ? 2 : 1)}px`,
        };
        return (
          <a
            class={`bar ${bar.tone}`}
            style={place}
            href={bar.href}
            title={bar.title}
            aria-label={bar.title}
            tabIndex={-1}
            draggable={false}
          >
            {bar.parts?.map(([color, ms]) => ms > 0 && <i style={{ flexGrow: ms, background: `var(--${color})` }} />)}
            {pitch === ROW_PIXELS && (bar.to - from) / span > 0.02 && bar.label}
          </a>
        );
      })}
    </div>
  );
}

function Areas({ areas }: Required<Pick<Lane, "areas">>) {
  const outline = (heights: number[]) =>
    `M0 1${heights.map((height, bin) => `V${(1 - height).toFixed(3)}H${(bin + 1) / heights.length}`).join("")}V1z`;
  return (
    <svg class="areas" viewBox="0 0 1 1" preserveAspectRatio="none">
      {areas.map(({ tone, heights }) => (
        <path class={tone} d={outline(heights)} />
      ))}
    </svg>
  );
}

function Axis({ from, to }: Range) {
  const least = (to - from) / 8;
  const step = STEPS.find((size) => size >= least) ?? Math.ceil(least / 86_400_000) * 86_400_000;
  const first = Math.ceil(from / step) * step;
  const times = Array.from({ length: Math.ceil((to - first) / step) }, (_, index) => first + index * step);
  return (
    <div class="axis">
      {times.map((time) => (
        <span style={{ left: widthOf(time - from, to - from) }}>{tick(time, step)}</span>
      ))}
    </div>
  );
}

export function Legend({ of }: { of: [color: string, label: string][] }) {
  return (
    <span class="legend">
      {of.map(([color, label]) => (
        <span key={label}>
          <i style={{ background: `var(--${color})` }} />
          {label}
        </span>
      ))}
    </span>
  );
}

/** Lanes of work over time. Dragging across them zooms, by way of the parameters `from` and `to`. */
export function Timeline({ lanes, range, children }: { lanes: Lane[]; range: Range; children?: ComponentChildren }) {
  const track = useRef<HTMLDivElement>(null);
  const [drag, setDrag] = useState<[start: number, end: number]>();
  const isZoomed = useZoom().from !== undefined;
  const zoom = (start: number, end: number) => {
    const at = (share: number) => range.from + share * (range.to - range.from);
    setZoom({ from: Math.floor(at(Math.min(start, end))), to: Math.ceil(at(Math.max(start, end))) });
  };
  const shareAt = (event: PointerEvent) => {
    const box = track.current?.getBoundingClientRect();
    return box ? Math.max(0, Math.min(1, (event.clientX - box.left) / box.width)) : 0;
  };
  const dragged = drag && Math.abs(drag[1] - drag[0]) > LEAST_DRAG ? drag : undefined;
  const move = (event: PointerEvent) => {
    if (!drag) return;
    // Only once it is a drag, since a captured pointer clicks no bar.
    if (dragged) (event.currentTarget as Element).setPointerCapture(event.pointerId);
    setDrag(event.buttons ? [drag[0], shareAt(event)] : undefined);
  };
  const release = () => {
    if (dragged) zoom(...dragged);
    setDrag(undefined);
  };
  return (
    <div class="timeline">
      <div
        class="lanes"
        onPointerDown={(event) => setDrag([shareAt(event), shareAt(event)])}
        onPointerMove={move}
        onPointerUp={release}
      >
        {lanes.map(({ label, bars, areas }) => (
          <div class="lane">
            <div class="label">{label}</div>
            {areas ? <Areas areas={areas} /> : <Bars bars={bars ?? []} range={range} />}
          </div>
        ))}
        <div class="track" ref={track}>
          <Axis {...range} />
          {dragged && (
            <div
              class="selection"
              style={{ left: widthOf(Math.min(...dragged), 1), width: widthOf(Math.abs(dragged[1] - dragged[0]), 1) }}
            />
          )}
        </div>
      </div>
      <footer>
        {children}
        <div class="tools">
          <span class="muted">Drag to zoom</span>
          {isZoomed && <button onClick={() => zoom(-0.5, 0.5)}>Earlier</button>}
          {isZoomed && <button onClick={() => zoom(0.5, 1.5)}>Later</button>}
          <button onClick={() => zoom(0.25, 0.75)}>Zoom in</button>
          {isZoomed && <button onClick={() => setZoom({})}>Show all</button>}
        </div>
      </footer>
    </div>
  );
}
