// An application's pages, at the paths that Spark gives them.
import type { FunctionComponent } from "preact";
import type { Api } from "../api/client";
import { ComparePage } from "../pages/compare";
import { DiagnosisPage } from "../pages/diagnosis";
import { EnvironmentPage } from "../pages/environment";
import { ExecutionPage } from "../pages/execution";
import { ExecutionsPage } from "../pages/executions";
import { ExecutorsPage, LiveOnlyPage } from "../pages/executors";
import { JobPage } from "../pages/job";
import { JobsPage } from "../pages/jobs";
import { OverviewPage } from "../pages/overview";
import { RddPage } from "../pages/rdd";
import { SearchPage } from "../pages/search";
import { sessionPage } from "../pages/session";
import { sessionsPage } from "../pages/sessions";
import { StagePage } from "../pages/stage";
import { StagesPage } from "../pages/stages";
import { StoragePage } from "../pages/storage";
import { StreamPage } from "../pages/stream";
import { StreamsPage } from "../pages/streams";
import { WhatIfPage } from "../pages/whatif";

export const PAGES = new Map<string, FunctionComponent>([
  ["", OverviewPage],
  ["diagnosis", DiagnosisPage],
  ["whatif", WhatIfPage],
  ["jobs", JobsPage],
  ["jobs/job", JobPage],
  ["stages", StagesPage],
  ["stages/stage", StagePage],
  ["stages/pool", StagesPage],
  ["storage", StoragePage],
  ["storage/rdd", RddPage],
  ["environment", EnvironmentPage],
  ["executors", ExecutorsPage],
  ["executors/threadDump", LiveOnlyPage],
  ["executors/heapHistogram", LiveOnlyPage],
  ["SQL", ExecutionsPage],
  ["SQL/execution", ExecutionPage],
  ["connect", sessionsPage("connect")],
  ["connect/session", sessionPage("connect")],
  ["sqlserver", sessionsPage("thrift")],
  ["sqlserver/session", sessionPage("thrift")],
  ["StreamingQuery", StreamsPage],
  ["StreamingQuery/statistics", StreamPage],
  ["compare", ComparePage],
  ["search", SearchPage],
]);

/** `key` follows `g` on the keyboard. A tab with `needs` shows only for a log that has such events. */
export const TABS: { path: string; label: string; key: string; needs?: keyof Api["Contents"] }[] = [
  { path: "", label: "Overview", key: "o" },
  { path: "diagnosis", label: "Diagnosis", key: "d" },
  { path: "whatif", label: "What if", key: "w" },
  { path: "jobs", label: "Jobs", key: "j" },
  { path: "stages", label: "Stages", key: "s" },
  { path: "SQL", label: "SQL", key: "q", needs: "sql" },
  { path: "StreamingQuery", label: "Streaming", key: "m", needs: "streaming" },
  { path: "connect", label: "Connect", key: "c", needs: "connect" },
  { path: "sqlserver", label: "Thrift", key: "t", needs: "thrift" },
  { path: "executors", label: "Executors", key: "x" },
  { path: "storage", label: "Storage", key: "r" },
  { path: "environment", label: "Environment", key: "e" },
  { path: "compare", label: "Compare", key: "p" },
];

export interface Place {
  id: string;
  attemptId?: string;
  page: string;
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

/** Reads /history/APP[/ATTEMPT]/PAGE. What follows APP is an attempt unless it names a page. */
export function placeOf(path: string): Place | undefined {
  const [root, id, ...rest] = path.split("/").filter(Boolean).map(decoded);
  if (root !== "history" || id === undefined) return undefined;
  const attemptId = PAGES.has(rest[0] ?? "") ? undefined : rest.shift();
  return { id, attemptId, page: rest.join("/") };
}
