import { useEffect, useMemo, useRef } from "preact/hooks";
import { useAppApi, type Api } from "../../api/client";
import { ActiveFilter, ChoiceFilter, TextFilter, Toggle } from "../../components/controls";
import { pageParams } from "../../components/lists";
import { rowsAround, ScrollingTable } from "../../components/scrolling-table";
import { Empty, Loaded } from "../../components/states";
import { amount, moment, text, usePaging, type Column } from "../../components/table";
import { ErrorLine, LogLinks, Status } from "../../components/values";
import { duration, words } from "../../lib/format";
import { changed, useChoicesParam, useNumberParam, useParam } from "../../lib/location";
import { MEASURES } from "./measures";
import type { StagePlace } from "./place";

const STATUSES = ["RUNNING", "FAILED", "KILLED", "SUCCESS"] as const;

type Task = Api["TaskData"];

function columnsOf(stage: Api["StageProfile"], wantsAll: boolean): Column<Task>[] {
  const updates = (task: Task) => task.accumulatorUpdates.map(({ name, update }) => `${name}: ${update}`).join(", ");
  const hasErrors = stage.tasks.failed + stage.tasks.killed + stage.tasks.resubmitted > 0;
  const columns: (Column<Task> | false)[] = [
    { title: "Task", sortBy: "id", cell: (task) => <a href={changed({ task: task.taskId })}>{task.taskId}</a> },
    text("Index", (task) => String(task.index), { sortBy: "index" }),
    text("Attempt", (task) => `${task.attempt}${task.speculative ? " (speculative)" : ""}`, { sortBy: "attempt" }),
    { title: "Status", sortBy: "status", cell: (task) => <Status of={task.status} /> },
    hasErrors && {
      title: "Error",
      sortBy: "error",
      kind: "wide",
      cell: (task) => <ErrorLine text={task.errorMessage} />,
    },
    text("Executor", (task) => task.executorId, { sortBy: "executorId" }),
    text("Host", (task) => task.host, { sortBy: "host" }),
    text("Locality", (task) => words(task.taskLocality), { sortBy: "locality", isHidden: true }),
    moment("Launched", (task) => task.launchTime, { sortBy: "launchTime" }),
    ...MEASURES.map(
      ({ title, format, of, sortBy, shownBy }) =>
        (wantsAll || !!(shownBy && stage[shownBy])) && amount(title, format, of, { sortBy }),
    ),
    wantsAll && text("Accumulators", updates),
    { title: "Logs", cell: (task) => <LogLinks logs={task.executorLogs} /> },
  ];
  return columns.filter((column) => column !== false);
}

export function Tasks({ place, stage }: { place: StagePlace; stage: Api["StageProfile"] }) {
  const paging = usePaging("-duration");
  const around = rowsAround(paging.offset);
  const filter = {
    text: useParam("text"),
    status: useChoicesParam("status", STATUSES),
    executorId: useParam("executor"),
    minDuration: useNumberParam("minDuration"),
    maxDuration: useNumberParam("maxDuration"),
  };
  const page = useAppApi("stages/{stageId}/{stageAttemptId}/tasks", {
    ...place,
    ...filter,
    ...pageParams(paging),
    ...around,
  });
  const loadedOffset = useMemo(() => around.offset, [page.data]); // of the rows at hand, not of those on their way
  const columns = columnsOf(stage, useParam("metrics") === "on");
  // A link from elsewhere has set these, and the table that they change may be out of sight.
  const toolbar = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const isFiltered = filter.minDuration !== undefined || filter.executorId || filter.text;
    const isLow = (toolbar.current?.getBoundingClientRect().top ?? 0) > innerHeight / 2;
    if (isFiltered && isLow && page.data) toolbar.current?.scrollIntoView();
  }, [filter.minDuration, filter.executorId, !page.data]);
  if (!stage.executors.length) {
    return (
      <Empty>
        {stage.status === "SKIPPED"
          ? "This stage was skipped: its output was already there."
          : "The log holds no tasks of this stage."}
      </Empty>
    );
  }
  return (
    <>
      <div class="toolbar" ref={toolbar}>
        <TextFilter name="text" label="Filter by task id, host or error" />
        <ChoiceFilter name="status" choices={STATUSES} />
        <ActiveFilter name="executor" />
        <ActiveFilter name="minDuration" label={`from ${duration(filter.minDuration ?? 0)}`} />
        <ActiveFilter name="maxDuration" label={`to ${duration(filter.maxDuration ?? 0)}`} />
        <div class="tools">
          <Toggle name="metrics" label="All metrics" />
        </div>
      </div>
      <Loaded from={page} what="the tasks">
        {({ total, items }) =>
          total ? (
            <ScrollingTable
              label="Tasks"
              columns={columns}
              rows={items}
              offset={loadedOffset}
              total={total}
              paging={paging}
            />
          ) : (
            <Empty>No task matches these filters.</Empty>
          )
        }
      </Loaded>
    </>
  );
}
