import { useAppApi } from "../../api/client";
import { Detail, Facts } from "../../components/layout";
import { stageLabel } from "../../components/lists";
import { Loaded } from "../../components/states";
import { Pairs } from "../../components/table";
import { LogLinks, Status, Time } from "../../components/values";
import { useLinks } from "../../lib/application";
import { words } from "../../lib/format";
import { MEASURES } from "./measures";
import type { StagePlace } from "./place";

export function TaskDetail({ taskId, place }: { taskId: number; place: StagePlace }) {
  const links = useLinks();
  const found = useAppApi("tasks/{taskId}", { taskId });
  const { stageId, stageAttemptId } = found.data ?? place;
  if (stageId !== place.stageId || stageAttemptId !== place.stageAttemptId) {
    return (
      <p class="notice warn">
        Task {taskId} did not run here, but in{" "}
        <a href={links.task(stageId, stageAttemptId, taskId)}>
          stage {stageLabel({ stageId, attemptId: stageAttemptId })}
        </a>
        .
      </p>
    );
  }
  return (
    <Detail title={`Task ${taskId}`} param="task">
      <Loaded from={found} what="the task">
        {(task) => (
          <>
            <Facts
              of={{
                Status: <Status of={task.status} />,
                Index: task.index,
                Attempt: `${task.attempt}${task.speculative ? " (speculative)" : ""}`,
                Executor: <a href={links.executor(task.executorId)}>{task.executorId}</a>,
                Host: task.host,
                Locality: words(task.taskLocality),
                Launched: <Time at={task.launchTime} />,
                Logs: Object.keys(task.executorLogs).length > 0 && <LogLinks logs={task.executorLogs} />,
                ...Object.fromEntries(
                  MEASURES.map(({ title, format, of }) => [title, !!of(task) && format(of(task) ?? 0)]),
                ),
              }}
            />
            {task.errorMessage && <pre>{task.errorMessage}</pre>}
            {task.accumulatorUpdates.length > 0 && (
              <Pairs
                name="updates"
                titles={["Accumulator", "Update"]}
                rows={task.accumulatorUpdates.map(({ name, update }) => [name, update])}
              />
            )}
          </>
        )}
      </Loaded>
    </Detail>
  );
}
