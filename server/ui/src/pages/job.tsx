import { useMemo } from "preact/hooks";
import { useAppApi, type Api } from "../api/client";
import { Toggle } from "../components/controls";
import { EventTimeline, MOST_BARS } from "../components/event-timeline";
import { Facts, Failure, Heading, Section } from "../components/layout";
import { GroupsAndTags, StageList, stageLabel } from "../components/lists";
import { describe, originFacts, SqlText } from "../components/origin";
import { Loaded } from "../components/states";
import { pageById } from "../components/subject";
import { useZoom } from "../components/timeline";
import { idLinks, Line, Progress, Status, Time, toneOf } from "../components/values";
import { setbacks } from "../components/work";
import type { Graph } from "../graph/model";
import { GraphViewer } from "../graph/viewer";
import { useLinks, type Links } from "../lib/application";
import { clip, duration, epoch } from "../lib/format";
import { useParam } from "../lib/location";
import { jobRddGraph } from "./stage/rdd-graph";

const MOST_OPERATIONS = 12;

/** A stage's operations in order, each once, with a dot for one whose result is cached. */
function operationsOf({ rdds }: Api["JobStage"]): string[] {
  const operations = new Map<string, string>();
  for (const { rddId, name, scopes, cached } of rdds.toSorted((a, b) => a.rddId - b.rddId)) {
    const scope = scopes.at(-1) ?? { id: `rdd ${rddId}`, name };
    if (cached || !operations.has(scope.id))
      operations.set(scope.id, clip(scope.name, 40) + (cached ? " ● cached" : ""));
  }
  const lines = [...operations.values()];
  return lines.length > MOST_OPERATIONS
    ? [...lines.slice(0, MOST_OPERATIONS), `and ${lines.length - MOST_OPERATIONS} more`]
    : lines;
}

function stageGraph(links: Links, stages: Api["JobStage"][]): Graph {
  return {
    direction: "LR",
    groups: [],
    nodes: stages.map((stage) => ({
      id: String(stage.stageId),
      title: `Stage ${stageLabel(stage)} · ${stage.status.toLowerCase()}`,
      lines: operationsOf(stage),
      detail: stage.name,
      tone: toneOf(stage.status),
      href: links.stage(stage.stageId, stage.attemptId),
    })),
    edges: stages.flatMap((stage) =>
      stage.parentStageIds.map((parent) => ({ from: String(parent), to: String(stage.stageId) })),
    ),
  };
}

function StageGraph({ jobId }: { jobId: number }) {
  const links = useLinks();
  const stages = useAppApi("jobs/{jobId}/graph", { jobId });
  const wantsRdds = useParam("rdds") === "on";
  const graph = useMemo(
    () => (wantsRdds ? jobRddGraph(stages.data ?? []) : stageGraph(links, stages.data ?? [])),
    [stages.data, wantsRdds],
  );
  return (
    <Loaded from={stages} what="the stage graph">
      {() => <GraphViewer graph={graph} name={`job-${jobId}`} tools={<Toggle name="rdds" label="RDDs" />} />}
    </Loaded>
  );
}

function StageTimeline({ job }: { job: Api["JobSummary"] }) {
  const stages = useAppApi("stages/summaries", {
    jobId: job.jobId,
    ...useZoom(),
    sortBy: "duration",
    length: MOST_BARS,
  });
  if (!job.submissionTime) return null;
  const from = epoch(job.submissionTime);
  return (
    <Section title="Event timeline">
      <Loaded from={stages} what="the timeline">
        {(page) => <EventTimeline label="Stages" page={page} whole={{ from, to: from + (job.duration || 1) }} />}
      </Loaded>
    </Section>
  );
}

export const JobPage = pageById("job", ({ id: jobId }) => {
  const links = useLinks();
  const summary = useAppApi("jobs/{jobId}/summary", { jobId });
  const detail = useAppApi("jobs/{jobId}/detail", summary.data?.error ? { jobId } : undefined).data;
  return (
    <Loaded from={summary} what={`job ${jobId}`}>
      {(job) => (
        <>
          <Heading title={`Job ${jobId}`}>
            <Status of={job.status} />
            <Line text={describe(job)} />
          </Heading>
          <Facts
            of={{
              Submitted: <Time at={job.submissionTime} />,
              Duration: job.duration !== undefined && duration(job.duration),
              Tasks: <Progress done={job.donePartitions} total={job.partitions} others={setbacks(job.tasks)} />,
              "Call site": <Line text={job.name} />,
              Query: idLinks(job.sqlExecutionId === undefined ? [] : [job.sqlExecutionId], links.execution),
              ...originFacts(links, job),
              "Group, tags": (!!job.jobGroup || job.jobTags.length > 0) && <GroupsAndTags job={job} />,
            }}
          />
          <Failure text={detail?.failureReason ?? job.error} />
          <SqlText text={job.sqlText} />
          <Section title="Stages">
            <StageList filter={{ jobId }} empty="This job has no stages." />
          </Section>
          <StageTimeline job={job} />
          <Section title="Stage graph">
            <StageGraph jobId={jobId} />
          </Section>
        </>
      )}
    </Loaded>
  );
});
