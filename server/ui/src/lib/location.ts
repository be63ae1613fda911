// The address is the state of every view: components read it here, and change it here.
import { signal } from "./signal";

export type Query = Record<string, string | number | boolean | readonly string[] | undefined>;

/** The path prefix of a proxy, or "". */
export const base = document.documentElement.dataset.base ?? "";
export const address = signal(new URL(location.href));

export function withQuery(path: string, query: Query = {}): string {
  const params = new URLSearchParams();
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values].flat()) if (value !== undefined && value !== "") params.append(name, String(value));
  }
  return params.size ? `${path}?${params}` : path;
}

export function navigate(href: string) {
  const url = new URL(href, location.href);
  const isSamePage = url.pathname === location.pathname && url.searchParams.get("id") === readParam("id");
  history.replaceState({ scrollY }, "");
  history.pushState(null, "", url);
  address.set(url);
  if (!isSamePage) scrollTo(0, 0);
}

const readParam = (name: string) => address.get().searchParams.get(name);

/** The present address with some parameters changed; an empty one is dropped. */
export function changed(changes: Query): string {
  return withQuery(location.pathname, { ...Object.fromEntries(address.get().searchParams), ...changes });
}

/** Adjusts the view without a new history entry, so that Back still leaves the page. */
export function setParams(changes: Query) {
  history.replaceState(null, "", changed(changes));
  address.set(new URL(location.href));
}

export function useParam(name: string): string {
  return address.use().searchParams.get(name) ?? "";
}

export function useNumberParam(name: string): number | undefined {
  const text = useParam(name);
  return /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}

export function useChoiceParam<T extends string>(name: string, choices: readonly T[]): T | undefined {
  const text = useParam(name);
  return choices.find((choice) => choice === text);
}

const RESTORE_MS = 3000;

/** The page must load again before it is tall enough. A reader who scrolls meanwhile is left alone. */
function restoreScroll(top: number) {
  const [deadline, entry] = [performance.now() + RESTORE_MS, location.href];
  const stop = new AbortController();
  for (const type of ["wheel", "keydown", "pointerdown"]) addEventListener(type, () => stop.abort(), stop);
  const attempt = () => {
    if (stop.signal.aborted || location.href !== entry) return stop.abort();
    scrollTo(0, top);
    const isThere = Math.abs(scrollY - top) < 1 && !document.querySelector("[aria-busy=true]");
    if (isThere || performance.now() > deadline) stop.abort();
    else requestAnimationFrame(attempt);
  };
  requestAnimationFrame(() => requestAnimationFrame(attempt));
}

/** Follows links to our own pages without loading the document again. */
export function followLinks() {
  addEventListener("popstate", (event) => {
    address.set(new URL(location.href));
    const top = (event.state as { scrollY?: number } | null)?.scrollY;
    if (top) restoreScroll(top);
  });
  addEventListener("click", (event) => {
    const link = (event.target as Element).closest("a[href]");
    if (!link || link.matches("[target], [download]") || event.defaultPrevented) return;
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(link.getAttribute("href") ?? "");
  });
}

/** The same, as the list that the API's filters take. Commas stand between several. */
export function useChoicesParam<T extends string>(name: string, choices: readonly T[]): T[] {
  const given = useParam(name).split(",");
  return choices.filter((choice) => given.includes(choice));
}
