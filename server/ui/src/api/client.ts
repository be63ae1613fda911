// Reads the REST API. Routes, parameters and replies are typed by the OpenAPI document.
import { createContext } from "preact";
import { useContext, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { attemptPath, CurrentAttempt } from "../lib/application";
import { base, withQuery, type Query } from "../lib/location";
import type { components, paths } from "./openapi";

export type Api = components["schemas"];

type Route = { [R in keyof paths]: paths[R] extends { get: object } ? R : never }[keyof paths];
type Inputs<R extends Route> = paths[R]["get"]["parameters"];
type Given<T> = [NonNullable<T>] extends [never] ? object : NonNullable<T>;
type Params<R extends Route> = Given<Inputs<R>["path"]> & Given<Inputs<R>["query"]>;
type Reply<R extends Route> = paths[R]["get"] extends {
  responses: { 200: { content: { "application/json": infer T } } };
}
  ? T
  : never;

type Below<R> = R extends `/applications/{appId}/{attemptId}/${infer Rest}` ? Rest : never;
export type AppRoute = Below<Route>;
type Full<R extends AppRoute> = `/applications/{appId}/{attemptId}/${R}` & Route;
export type AppParams<R extends AppRoute> = Omit<Params<Full<R>>, "appId" | "attemptId">;

/** While a request is under way, `data` is still the answer to the one before it. So it is after a failed refresh. */
export interface Resource<T> {
  data?: T;
  error?: string;
  isLoading: boolean;
}

/** Every resource below its provider is read again when this changes, and one alone when its own revision does. */
export const Revision = createContext(0);

function urlOf(route: string, params: object): string {
  const query = { ...params } as Query;
  const path = route.replace(/{(\w+)}/g, (_, name: string) => {
    const value = String(query[name]);
    delete query[name];
    return encodeURIComponent(value);
  });
  return withQuery(`${base}/api/v1${path}`, query);
}

/** Why a request failed, in words for the user. */
export async function problemOf(reply: Response): Promise<string> {
  // The API never redirects, so this is a gateway that sends the browser to its login page.
  if (reply.type === "opaqueredirect") return "Your session has ended. Reload the page to sign in again.";
  // A gateway's own error is a whole page.
  const isPage = reply.headers.get("Content-Type")?.startsWith("text/html");
  const text = isPage ? "" : (await reply.text()).trim();
  if (reply.status === 401) return `You are not signed in. ${text} Reload the page to try again.`;
  if (reply.status === 409 && text.startsWith("{")) return (JSON.parse(text) as { message: string }).message;
  const user = /^user "(.*)" is not authorized$/s.exec(text)?.[1];
  if (reply.status === 403 && user !== undefined) {
    return `You are signed in as ${user}, who may not view it. Its owner chooses who may, with spark.ui.view.acls.`;
  }
  return text || `The server answered ${reply.status}.`;
}

/** The server has said no, as opposed to having failed to answer. */
class Refusal extends Error {}

async function read<T>(url: string, how: RequestInit): Promise<T> {
  const reply = await fetch(url, { ...how, redirect: "manual" }).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (!reply.ok) throw new (reply.status < 500 ? Refusal : Error)(await problemOf(reply));
  return (await reply.json()) as T;
}

function useUrl<T>(url: string | undefined, ownRevision = 0): Resource<T> {
  const revision = useContext(Revision) + ownRevision;
  const [answer, setAnswer] = useState<{ url?: string; revision?: number; data?: T; error?: string }>({});
  // A new revision waits for the request under way, so that a slow resource is not cancelled for ever.
  const latest = useRef({ url, revision });
  const isAnswered = answer.url === url && answer.revision === latest.current.revision;
  if (isAnswered || latest.current.url !== url) latest.current = { url, revision };
  const asked = latest.current.revision;
  useLayoutEffect(() => {
    if (url === undefined) return;
    const request = new AbortController();
    const settle = (outcome: { data?: T; error?: string }, isPassing = false) => {
      if (request.signal.aborted) return;
      setAnswer((last) => ({
        url,
        revision: asked,
        data: last.url === url && isPassing ? last.data : undefined,
        ...outcome,
      }));
    };
    read<T>(url, { signal: request.signal }).then(
      (data) => settle({ data }),
      (error: Error) => settle({ error: error.message }, !(error instanceof Refusal)),
    );
    return () => request.abort();
  }, [url, asked]);
  if (url === undefined) return { isLoading: false };
  return { data: answer.data, error: answer.url === url ? answer.error : undefined, isLoading: answer.url !== url };
}

export function useApi<R extends Route>(route: R, params: Params<R>, revision?: number) {
  return useUrl<Reply<R>>(urlOf(route, params), revision);
}

/** Who the server takes the user for. There is no name if it asks for none. */
export function useUser() {
  return useUrl<{ user?: string; groups: string[]; canSignOut: boolean }>(`${base}/auth/user`);
}

/** Ends the session here, and then leads the browser to end it at the identity provider. */
export async function signOut() {
  const { next } = await read<{ next: string }>(`${base}/auth/sign-out`, { method: "POST" });
  location.assign(next);
}

/** A resource of the attempt on display. Nothing is read while `params` is undefined. */
export function useAppApi<R extends AppRoute>(route: R, params: AppParams<R> | undefined, revision?: number) {
  const attempt = attemptPath(useContext(CurrentAttempt));
  return useUrl<Reply<Full<R>>>(params && urlOf(`/applications/${attempt}/${route}`, params), revision);
}

/** A number that grows every `interval` ms while the page is visible, and stands still without an interval. */
export function usePulse(interval: number | undefined): number {
  const [pulse, setPulse] = useState(0);
  useEffect(() => {
    if (interval === undefined) return;
    const timer = setInterval(() => document.hidden || setPulse((last) => last + 1), interval);
    return () => clearInterval(timer);
  }, [interval]);
  return pulse;
}
