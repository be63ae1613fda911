// Operations of Spark Connect and of the Thrift server, which the API describes alike.
import { useAppApi, type Api } from "../api/client";
import { useLinks } from "../lib/application";
import { count, duration } from "../lib/format";
import { useChoiceParam } from "../lib/location";
import { ChoiceFilter } from "./controls";
import { Section } from "./layout";
import { describe, sessionLink, type Service } from "./origin";
import { Loaded } from "./states";
import { amount, moment, optional, Table, text, usePaging, type Column } from "./table";
import { ErrorLine, IdLinks, Line, Status } from "./values";

const OUTCOMES = ["running", "failed", "canceled", "finished"] as const;

type Operation = Api["Operation"];

/** `total` is how many there are before any filter by outcome. */
export function Operations({ service, session, total }: { service: Service; session?: Api["Session"]; total: number }) {
  const links = useLinks();
  const paging = usePaging("");
  const { offset, length } = paging;
  const outcome = useChoiceParam("outcome", OUTCOMES);
  // The API gives no total, so one more row than a page holds tells whether another page follows.
  const page = useAppApi(`${service}/operations`, {
    sessionId: session?.sessionId,
    userId: session?.userId,
    outcome,
    offset,
    length: length + 1,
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
    moment("Started", (operation) => operation.startTimestamp),
    { title: "Outcome", cell: (operation) => <Status of={operation.outcome} /> },
    text("User", (operation) => operation.userId),
    { title: "Statement", kind: "wide", cell: statement },
    amount("Execution", duration, (operation) => operation.executionTime),
    amount("Until closed", duration, (operation) => operation.duration),
    amount("Rows", count, (operation) => operation.producedRowCount, optional),
    { title: "Queries", cell: (operation) => <IdLinks ids={operation.sqlExecIds} href={links.execution} few={4} /> },
    { title: "Jobs", cell: (operation) => <IdLinks ids={operation.jobIds} href={links.job} few={4} /> },
  ];
  return (
    <Section title="Operations" tools={<ChoiceFilter name="outcome" choices={OUTCOMES} />}>
      <Loaded from={page} what="the operations">
        {(rows) => (
          <Table
            columns={columns}
            rows={rows.slice(0, length)}
            total={Math.max(offset + rows.length, outcome ? 0 : total)}
            paging={paging}
            empty={outcome ? "No operation ended that way." : "The log holds no operations."}
          />
        )}
      </Loaded>
    </Section>
  );
}
