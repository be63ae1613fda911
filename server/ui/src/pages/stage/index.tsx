import { useAppApi, type Api } from "../../api/client";
import { CallSite, Facts, Failure, Heading, Section, Views } from "../../components/layout";
import { stageLabel } from "../../components/lists";
import { describe } from "../../components/origin";
import { Loaded } from "../../components/states";
import { pageById } from "../../components/subject";
import { Pairs } from "../../components/table";
import { idLinks, Line, Progress, Status, Time } from "../../components/values";
import { setbacks, TaskErrors, TimeSplit, volumeFacts } from "../../components/work";
import { useLinks } from "../../lib/application";
import { count, duration, words } from "../../lib/format";
import { useNumberParam } from "../../lib/location";
import { StageExecutors } from "./executors";
import { TaskHistogram } from "./histogram";
import { Quantiles } from "./quantiles";
import { RddGraph } from "./rdd-graph";
import { TaskDetail } from "./task";
import { Tasks } from "./tasks";
import { TaskTimeline } from "./timeline";

type Stage = Api["StageProfile"];

const tallied = (amounts: Record<string, number>, name = (key: string) => key) =>
  Object.entries(amounts)
    .map(([key, amount]) => `${count(amount)} ${name(key)}`)
    .join(", ");

function StageFacts({ stage }: { stage: Stage }) {
  const links = useLinks();
  const { stageId, speculationSummary: speculation } = stage;
  const plans = useAppApi("stages/{stageId}/detail", { stageId }).data?.sql;
  return (
    <Facts
      of={{
        Submitted: stage.submissionTime && <Time at={stage.submissionTime} />,
        Duration: stage.duration !== undefined && duration(stage.duration),
        "Task time": duration(stage.taskTime),
        Tasks: <Progress done={stage.donePartitions} total={stage.partitions} others={setbacks(stage.tasks)} />,
        ...volumeFacts(stage),
        Locality: tallied(stage.localities, words),
        "Killed because": tallied(stage.killedTasksSummary, (reason) => `× ${reason}`),
        Speculative:
          speculation &&
          tallied({
            launched: speculation.numTasks,
            running: speculation.numActiveTasks,
            succeeded: speculation.numCompletedTasks,
            failed: speculation.numFailedTasks,
            killed: speculation.numKilledTasks,
          }),
        Attempts: stage.attemptIds.length > 1 && idLinks(stage.attemptIds, (attempt) => links.stage(stageId, attempt)),
        Jobs: idLinks(stage.jobIds, links.job),
        Query: idLinks(
          plans?.map((plan) => plan.sqlExecutionId),
          (id) => links.execution(id, { node: plans?.find((plan) => plan.sqlExecutionId === id)?.nodeIds.at(-1) }),
        ),
        Pool: stage.schedulingPool !== "default" && stage.schedulingPool,
        "Resource profile": stage.resourceProfileId > 0 && (
          <a href={links.page("environment")}>{stage.resourceProfileId}</a>
        ),
      }}
    />
  );
}

export const StagePage = pageById("stage", ({ id: stageId }) => {
  const place = { stageId, stageAttemptId: useNumberParam("attempt") ?? 0 };
  const taskId = useNumberParam("task");
  return (
    <Loaded from={useAppApi("stages/{stageId}/{stageAttemptId}/profile", place)} what={`stage ${stageId}`}>
      {(stage) => (
        <>
          <Heading title={`Stage ${stageLabel(stage)}`}>
            <Status of={stage.status} />
            <Line text={describe(stage)} />
          </Heading>
          <StageFacts stage={stage} />
          <Failure text={stage.failureReason} />
          <CallSite own={stage.userCallSite} trace={stage.callSite} />
          {taskId !== undefined && <TaskDetail key={taskId} taskId={taskId} place={place} />}
          <TaskErrors errors={stage.taskErrors.slice(0, 5)} />
          {stage.executors.length > 0 && (
            <div class="columns">
              <Section title="Task times" note="click a bar for its tasks">
                <TaskHistogram place={place} />
              </Section>
              <Section title="Where the task time went">
                <TimeSplit split={stage.timeSplit} />
              </Section>
            </div>
          )}
          <Views
            of={{
              tasks: ["Tasks", <Tasks place={place} stage={stage} />],
              quantiles: ["Quantiles", <Quantiles place={place} succeeded={stage.tasks.succeeded} />],
              timeline: ["Timeline", <TaskTimeline place={place} />],
              executors: [
                `Executors (${count(stage.executors.length)})`,
                <StageExecutors executors={stage.executors} />,
              ],
              graph: ["RDD graph", <RddGraph stage={stage} />],
              accumulators: [
                `Accumulators (${count(stage.accumulators.length)})`,
                <Pairs
                  name="accumulators"
                  titles={["Name", "Value", "ID"]}
                  rows={stage.accumulators.map(({ name, value, id }) => [name, value, String(id)])}
                  empty="This stage updated no named accumulators."
                />,
              ],
            }}
          />
        </>
      )}
    </Loaded>
  );
});
