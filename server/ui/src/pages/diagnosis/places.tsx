// Links to where an error or a finding is.
import type { Api } from "../../api/client";
import { originFacts, sessionLink } from "../../components/origin";
import { useLinks, type Links } from "../../lib/application";

type Place = Api["ErrorPlace"];

/** The page of the most exact thing that a place names. */
export function hrefOf(links: Links, place: Omit<Place, "label">): string | undefined {
  const { stageId, stageAttemptId, taskId, sqlExecutionId, connectOperation, thriftOperation } = place;
  if (stageId !== undefined && taskId !== undefined) return links.task(stageId, stageAttemptId ?? 0, taskId);
  if (place.executorId !== undefined) return links.executor(place.executorId);
  if (place.nodeId !== undefined && sqlExecutionId !== undefined) {
    return links.execution(sqlExecutionId, { node: place.nodeId });
  }
  if (stageId !== undefined) return links.stage(stageId, stageAttemptId);
  if (place.jobId !== undefined) return links.job(place.jobId);
  if (sqlExecutionId !== undefined) return links.execution(sqlExecutionId);
  if (connectOperation) return sessionLink(links, "connect", connectOperation, connectOperation.operationId);
  if (thriftOperation) return sessionLink(links, "thrift", thriftOperation, thriftOperation.operationId);
  return place.runId === undefined ? undefined : links.run(place.runId);
}

export function PlaceLink({ to }: { to: Place }) {
  // A job's place also names the stage that failed with it.
  const isJob = to.label === `job ${to.jobId}`;
  const href = hrefOf(useLinks(), isJob ? { jobId: to.jobId } : to);
  return href ? <a href={href}>{to.label}</a> : <>{to.label}</>;
}

/** For `Facts`: each thing that a place names. */
export function placeFacts(links: Links, place: Place, user?: string) {
  const { jobId, stageId, stageAttemptId = 0, taskId, sqlExecutionId: query, runId } = place;
  const hasStage = stageId !== undefined;
  return {
    Task: hasStage && taskId !== undefined && <a href={links.task(stageId, stageAttemptId, taskId)}>{taskId}</a>,
    Stage: hasStage && <a href={links.stage(stageId, stageAttemptId)}>{`${stageId}.${stageAttemptId}`}</a>,
    Job: jobId !== undefined && <a href={links.job(jobId)}>{jobId}</a>,
    Query: query !== undefined && <a href={links.execution(query)}>{query}</a>,
    "Streaming run": runId && <a href={links.run(runId)}>{runId}</a>,
    ...originFacts(links, { ...place, user }),
  };
}
