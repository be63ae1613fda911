// The Connect or Thrift operation, or the streaming batch, behind a job or a query.
import type { Api } from "../api/client";
import { useLinks, type Links } from "../lib/application";

export type Service = "connect" | "thrift";
type Cause = Pick<Api["JobSummary"], "user" | "sqlText" | "connectOperation" | "thriftOperation" | "streamingBatch">;

export const SERVICES = {
  connect: { path: "connect", name: "Spark Connect" },
  thrift: { path: "sqlserver", name: "Thrift server" },
};

export const sessionLink = (
  links: Links,
  service: Service,
  { sessionId, userId }: { sessionId: string; userId: string },
  operation?: string,
) => links.page(`${SERVICES[service].path}/session`, { id: sessionId, userId, operation });

function Operation({ service, link }: { service: Service; link: Api["OperationLink"] }) {
  return <a href={sessionLink(useLinks(), service, link, link.operationId)}>{link.operationId}</a>;
}

export function originFacts(links: Links, { user, connectOperation, thriftOperation, streamingBatch: batch }: Cause) {
  return {
    User: user,
    "Connect operation": connectOperation && <Operation service="connect" link={connectOperation} />,
    "Thrift operation": thriftOperation && <Operation service="thrift" link={thriftOperation} />,
    "Streaming batch": batch && <a href={links.run(batch.runId, batch.batchId)}>{batch.batchId}</a>,
  };
}

export function SqlText({ text }: { text?: string }) {
  return text ? <pre aria-label="SQL text">{text}</pre> : null;
}

/** The best words there are for a job, stage or query, on one line. */
export function describe(subject: { sqlText?: string; description?: string; name?: string }): string {
  return (
    (subject.sqlText || subject.description || subject.name || "").replace(/\s+/g, " ").trim() || "(no description)"
  );
}
