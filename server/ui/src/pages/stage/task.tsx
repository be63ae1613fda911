import { useAppApi } from "../../api/client";
import { Detail, Facts } from "../../components/layout";
import { Loaded } from "../../components/states";
import { Pairs } from "../../components/table";
import { LogLinks, Status, Time } from "../../components/values";
import { useLinks } from "../../lib/application";
import { words } from "../../lib/format";
import { MEASURES } from "./measures";

export function TaskDetail({ taskId }: { taskId: number }) {
  const links = useLinks();
  return (
    <Detail title={`Task ${taskId}`} param="task">
      <Loaded from={useAppApi("tasks/{taskId}", { taskId })} what="the task">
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
