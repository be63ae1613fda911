import { zone } from "./preferences";

export type Format = (value: number) => string;

const grouped = new Intl.NumberFormat("en-US", { maximumFractionDigits: 2 });
const short = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

export const count: Format = (value) => grouped.format(value);
export const compact: Format = (value) => short.format(value);
export const percent: Format = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);
export const plural = (amount: number, one: string, many = `${one}s`) =>
  `${count(amount)} ${amount === 1 ? one : many}`;

export const bytes: Format = (value) => {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(Math.abs(value), 1)) / 10), units.length - 1);
  return `${(value / 1024 ** power).toFixed(power ? 1 : 0)} ${units[power]}`;
};

export const duration: Format = (ms) => {
  if (ms > 0 && ms < 1) return ms < 0.1 ? "<0.1 ms" : `${ms.toFixed(1)} ms`;
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  if (ms < 3_597_000) return `${(ms / 60_000).toFixed(1)} min`;
  return `${count(Math.round(ms / 360_000) / 10)} h`;
};

export const nanoseconds: Format = (ns) => duration(ns / 1e6);

/** Milliseconds since 1970. The API writes most times as Spark does, with "GMT" in place of "Z". */
export const epoch = (time: string | number) =>
  typeof time === "number" ? time : Date.parse(time.replace("GMT", "Z"));

const calendars = new Map<string, Intl.DateTimeFormat>();

/** "2026-02-03 16:42:59" in the reader's time zone. */
export function dateTime(time: string | number): string {
  const date = new Date(epoch(time));
  if (Number.isNaN(date.getTime())) return "";
  const timeZone = zone.get();
  let calendar = calendars.get(timeZone);
  if (!calendar) {
    calendar = new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "medium" });
    calendars.set(timeZone, calendar);
  }
  return calendar.format(date);
}

export const preciseTime: Format = (ms) => `${dateTime(ms)}.${String(Math.floor(ms) % 1000).padStart(3, "0")}`;

/** A time on an axis, with as much detail as ticks `step` apart need. */
export function tick(ms: number, step: number): string {
  if (step < 1000) return preciseTime(ms).slice(11);
  if (step >= 86_400_000) return dateTime(ms).slice(0, 10);
  return step < 3_600_000 ? dateTime(ms).slice(11) : dateTime(ms).slice(5, 16);
}

/** The moment at which the reader's clocks show `wall`, given as "2026-02-03T00:00:00". */
export function fromWallClock(wall: string): number {
  const asUtc = Date.parse(`${wall}Z`);
  const offsetAt = (ms: number) => Date.parse(`${dateTime(ms).replace(" ", "T")}Z`) - ms;
  return asUtc - offsetAt(asUtc - offsetAt(asUtc));
}

export const firstLine = (text: string) => text.trimStart().split("\n", 1)[0] ?? "";
export const clip = (text: string, most: number) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
export const contains = (text: string, part: string) => text.toLowerCase().includes(part.toLowerCase());

/** "succeededWithFailedJobs" and "NODE_LOCAL" as words. */
export const words = (name: string) =>
  name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replaceAll("_", " ")
    .toLowerCase();

export const sum = <T>(items: readonly T[], value: (item: T) => number) =>
  items.reduce((total, item) => total + value(item), 0);
export const largest = <T>(items: readonly T[], value: (item: T) => number) =>
  items.reduce((most, item) => Math.max(most, value(item)), 0);

/** An error's first line. Where that only announces a Python traceback, the exception at its end takes its place. */
export function headlineOf(error: string): string {
  const [first = "", ...rest] = error.trimStart().split("\n");
  const raised = rest.find((line) => /^\S/.test(line));
  return first.replace(/Traceback \(most recent call last\):\s*$/, (announcement) => raised ?? announcement);
}

/** The same without the preamble in which Spark wraps a task's error, so that a short line shows the cause. */
export const gist = (error: string) =>
  headlineOf(error)
    .replace(/^.*?Job aborted due to stage failure: .*?most recent failure: Lost task .*?\): (?=\S)/, "")
    .replace(/^org\.apache\.spark\.([a-z]+\.)*/, "");

export const HOUR_MS = 3_600_000;

/** Hours or money, with three digits or more. */
export const quantity: Format = (value) =>
  value.toLocaleString("en-US", value < 10 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 2 });

export const moneyIn =
  (currency: string | undefined): Format =>
  (value) =>
    `${quantity(value)} ${currency ?? ""}`.trim();
