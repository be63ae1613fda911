// Operations of Spark Connect and of the Thrift server, which the API describes alike.
import { useAppApi, type Api } from "../api/client";
import { useLinks } from "../lib/application";
import { count, duration } from "../lib/format";
import { useChoicesParam, useParam } from "../lib/location";
import { ChoiceFilter, TextFilter } from "./controls";
import { Section } from "./layout";
import { pageParams } from "./lists";
import { describe, sessionLink, type Service } from "./origin";
import { Loaded } from "./states";
import { amount, moment, optional, Table, text, usePaging, type Column } from "./table";
import { ErrorLine, IdLinks, Line, Status } from "./values";

const OUTCOMES = ["running", "failed", "canceled", "finished"] as const;

type Operation = Api["Operation"];

export function Operations({ service, session }: { service: Service; session?: Api["Session"] }) {
  const links = useLinks();
  const paging = usePaging("-startTimestamp");
  const filter = { outcome: useChoicesParam("outcome", OUTCOMES), text: useParam("text") };
  const page = useAppApi(`${service}/summaries`, {
    sessionId: session?.sessionId,
    userId: session?.userId,
    ...filter,
    ...pageParams(paging),
  });
  const statement = (operation: Operation) => (
    <>
      <Line
        text={describe({ sqlText: operation.sqlText, name: operation.statement })}
        href={sessionLink(links, service, operation, operation.operationId)}
      />
      {operation.outcome === "failed" && <ErrorLine text={operation.detail} />}
    </>
  );
  const columns: Column<Operation>[] = [
    moment("Started", (operation) => operation.startTimestamp, { sortBy: "startTimestamp" }),
    { title: "Outcome", sortBy: "outcome", cell: (operation) => <Status of={operation.outcome} /> },
    text("User", (operation) => operation.userId, { sortBy: "userId" }),
    { title: "Statement", kind: "wide", cell: statement },
    amount("Execution", duration, (operation) => operation.executionTime, { sortBy: "executionTime" }),
    amount("Until closed", duration, (operation) => operation.duration, { sortBy: "duration" }),
    amount("Rows", count, (operation) => operation.producedRowCount, { ...optional, sortBy: "producedRowCount" }),
    { title: "Queries", cell: (operation) => <IdLinks ids={operation.sqlExecIds} href={links.execution} few={4} /> },
    { title: "Jobs", cell: (operation) => <IdLinks ids={operation.jobIds} href={links.job} few={4} /> },
  ];
  return (
    <Section
      title="Operations"
      tools={
        <>
          <TextFilter name="text" label="Filter by statement, error or user" />
          <ChoiceFilter name="outcome" choices={OUTCOMES} />
        </>
      }
    >
      <Loaded from={page} what="the operations">
        {({ items, total }) => (
          <Table
            columns={columns}
            rows={items}
            total={total}
            paging={paging}
            empty={
              filter.outcome.length || filter.text
                ? "No operation matches these filters."
                : "The log holds no operations."
            }
          />
        )}
      </Loaded>
    </Section>
  );
}
