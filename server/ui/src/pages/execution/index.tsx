import { useAppApi } from "../../api/client";
import { CallSite, Facts, Failure, Heading, Views } from "../../components/layout";
import { JobList, QueryList } from "../../components/lists";
import { describe, originFacts, SqlText } from "../../components/origin";
import { Empty, Loaded } from "../../components/states";
import { pageById } from "../../components/subject";
import { Pairs } from "../../components/table";
import { Tables } from "../../components/tables";
import { idLinks, Line, Status, Time } from "../../components/values";
import { useLinks } from "../../lib/application";
import { download } from "../../lib/download";
import { count, duration } from "../../lib/format";
import { FirstAndLast, Plan } from "./plan";

function PlanText({ executionId }: { executionId: number }) {
  return (
    <Loaded from={useAppApi("sql/{executionId}", { executionId, details: false })} what="the plan">
      {({ planDescription: text }) =>
        text ? (
          <>
            <div class="toolbar">
              <button onClick={() => download(`plan-${executionId}.txt`, "text/plain", text)}>Save as text</button>
            </div>
            <pre class="whole">{text}</pre>
          </>
        ) : (
          <Empty>The log does not hold this plan's text.</Empty>
        )
      }
    </Loaded>
  );
}

export const ExecutionPage = pageById("query", ({ id: executionId }) => {
  const links = useLinks();
  const summary = useAppApi("sql/{executionId}/summary", { executionId }).data;
  return (
    <Loaded from={useAppApi("sql/{executionId}/detail", { executionId })} what={`query ${executionId}`}>
      {(query) => {
        const settings = Object.entries(query.modifiedConfigs);
        const nested = query.childExecutionIds.length;
        return (
          <>
            <Heading title={`Query ${executionId}`}>
              <Status of={query.status} />
              <Line text={describe(summary ?? query)} />
            </Heading>
            <Facts
              of={{
                Submitted: <Time at={query.submissionTime} />,
                Duration: query.duration !== undefined && duration(query.duration),
                "Task time": query.taskTime > 0 && duration(query.taskTime),
                Jobs: idLinks(query.jobIds, links.job),
                Stages: idLinks(query.stageIds, links.stage),
                "Nested in": query.rootExecutionId !== executionId && idLinks([query.rootExecutionId], links.execution),
                ...originFacts(links, summary ?? query),
              }}
            />
            <Failure text={query.errorMessage} />
            <SqlText text={summary?.sqlText} />
            <CallSite own={query.userCallSite} trace={query.callSite} />
            <Views
              of={{
                plan: ["Plan", <Plan query={query} />],
                ...(query.firstPlan && {
                  adaptive: ["First and last plan", <FirstAndLast query={query} first={query.firstPlan} />],
                }),
                ...(query.tables.length > 0 && {
                  tables: [`Tables (${count(query.tables.length)})`, <Tables uses={query.tables} />],
                }),
                text: ["Plan text", <PlanText executionId={executionId} />],
                jobs: [
                  `Jobs (${count(query.jobIds.length)})`,
                  <JobList filter={{ sqlExecutionId: executionId }} empty="This query ran no jobs." />,
                ],
                settings: [
                  `Changed settings (${count(settings.length)})`,
                  <Pairs name="settings" rows={settings} empty="The session had changed no settings." />,
                ],
                ...(nested > 0 && {
                  nested: [
                    `Nested (${count(nested)})`,
                    <QueryList prefix="nested." filter={{ rootExecutionId: executionId }} empty="" />,
                  ],
                }),
              }}
            />
          </>
        );
      }}
    </Loaded>
  );
});
