import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { base, withQuery, type Query } from "./location";

export interface Attempt {
  id: string;
  attemptId?: string;
}

export const attemptPath = ({ id, attemptId }: Attempt) =>
  (attemptId ? [id, attemptId] : [id]).map(encodeURIComponent).join("/");

/** The addresses of an attempt's pages, which are Spark's own. */
export function linksOf(attempt: Attempt) {
  const page = (path: string, query?: Query) =>
    withQuery(`${base}/history/${attemptPath(attempt)}/${path && `${path}/`}`, query);
  const api = (route: string) => `${base}/api/v1/applications/${attemptPath(attempt)}/${route}`;
  return {
    page,
    api,
    job: (id: number | string) => page("jobs/job", { id }),
    stage: (id: number | string, attempt?: number, query?: Query) => page("stages/stage", { id, attempt, ...query }),
    task: (id: number, attempt: number, task: number) => page("stages/stage", { id, attempt, task }),
    execution: (id: number | string, query?: Query) => page("SQL/execution", { id, ...query }),
    executor: (executor: string) => page("executors", { executor }),
    run: (id: string, batch?: number) => page("StreamingQuery/statistics", { id, batch }),
    logs: api("logs"),
  };
}

export type Links = ReturnType<typeof linksOf>;

export const CurrentAttempt = createContext<Attempt>({ id: "" });

export const useLinks = () => linksOf(useContext(CurrentAttempt));
