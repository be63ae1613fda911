import { useAppApi, type Api } from "../api/client";
import { Detail, Facts, Failure, Fold, Heading } from "../components/layout";
import { Operations } from "../components/operations";
import { sessionLink, SqlText, type Service } from "../components/origin";
import { Loaded } from "../components/states";
import { idLinks, Line, Status, Time } from "../components/values";
import { useLinks } from "../lib/application";
import { count, duration, words } from "../lib/format";
import { useParam } from "../lib/location";

function OperationDetail({
  service,
  session,
  operationId,
}: {
  service: Service;
  session: Api["Session"];
  operationId: string;
}) {
  const links = useLinks();
  const { sessionId, userId } = session;
  return (
    <Detail title={`Operation ${operationId}`} param="operation">
      <Loaded
        from={useAppApi(`${service}/operations/{operationId}`, { operationId, sessionId, userId })}
        what="the operation"
      >
        {(operation) => (
          <>
            <Facts
              of={{
                Outcome: <Status of={operation.outcome} />,
                "Last state": words(operation.state),
                Started: <Time at={operation.startTimestamp} />,
                Finished: operation.finishTimestamp > 0 && <Time at={operation.finishTimestamp} />,
                Closed: operation.closeTimestamp > 0 && <Time at={operation.closeTimestamp} />,
                Queries: idLinks(operation.sqlExecIds, links.execution),
                Jobs: idLinks(operation.jobIds, links.job),
                Tags: operation.sparkSessionTags.join(", "),
                "Job group": operation.groupId,
                "Job tag": operation.jobTag && <Line text={operation.jobTag} />,
              }}
            />
            <Failure text={operation.detail} />
            <SqlText text={operation.sqlText ?? operation.statement} />
            {operation.executionPlan && (
              <Fold name="plan" summary="Plan">
                <pre>{operation.executionPlan}</pre>
              </Fold>
            )}
          </>
        )}
      </Loaded>
    </Detail>
  );
}

export const sessionPage = (service: Service) =>
  function SessionPage() {
    const operationId = useParam("operation");
    const params = { sessionId: useParam("id") || "none", userId: useParam("userId") };
    const links = useLinks();
    const found = useAppApi(`${service}/sessions/{sessionId}`, params);
    const namesakes =
      useAppApi(`${service}/sessions`, found.error && !params.userId ? { sessionId: params.sessionId } : undefined)
        .data ?? [];
    if (namesakes.length > 1) {
      return (
        <p class="notice">
          Several users have a session with this id. Choose one:{" "}
          <span class="list">
            {namesakes.map((one) => (
              <a key={one.userId} href={sessionLink(links, service, one, operationId)}>
                {one.userId}
              </a>
            ))}
          </span>
        </p>
      );
    }
    return (
      <Loaded from={found} what="the session">
        {(session) => (
          <>
            <Heading title="Session">
              <Line text={session.sessionId} />
            </Heading>
            <Facts
              of={{
                User: session.userId,
                Address: session.ip,
                Opened: <Time at={session.startTimestamp} />,
                Closed: session.finishTimestamp ? <Time at={session.finishTimestamp} /> : "not in the log",
                Duration: duration(session.totalTime),
                Operations: count(session.totalExecution),
              }}
            />
            {operationId && <OperationDetail service={service} session={session} operationId={operationId} />}
            <Operations service={service} session={session} />
          </>
        )}
      </Loaded>
    );
  };
