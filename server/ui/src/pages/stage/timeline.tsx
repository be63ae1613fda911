import { useAppApi, type Api } from "../../api/client";
import { Empty, Loaded } from "../../components/states";
import { Legend, Timeline, useZoom, type Bar, type Lane } from "../../components/timeline";
import { Line } from "../../components/values";
import { PHASES } from "../../components/work";
import { count, duration, largest, plural } from "../../lib/format";
import { changed } from "../../lib/location";
import type { StagePlace } from "./place";

function barOf(task: Api["TaskBar"]): Bar {
  const phases = PHASES.filter(([key]) => task.timeSplit[key] > 0);
  return {
    from: task.start,
    to: task.start + task.duration,
    tone: "idle",
    href: changed({ task: task.taskId }),
    parts: phases.map(([key, , color]) => [color, task.timeSplit[key]]),
    title: [
      `Task ${task.taskId}, index ${task.index}, attempt ${task.attempt}: ${duration(task.duration)}`,
      ...phases.map(([key, label]) => `${label}: ${duration(task.timeSplit[key])}`),
    ].join("\n"),
  };
}

function lanesOf({ running, failedOrKilled, lanes, tasks }: Api["TaskTimeline"]): Lane[] {
  const area = (tone: string, values: Api["Double"][], most: number) => ({
    tone,
    heights: values.map((value) => Number(value) / (most || 1)),
  });
  const peak = largest(running, Number);
  const lanePeak = largest(lanes, (lane) => largest(lane.running, Number));
  return [
    {
      label: `All: up to ${count(Math.ceil(peak))} at once`,
      areas: [area("busy", running, peak), area("bad", failedOrKilled, peak)],
    },
    ...lanes.map((lane) => ({
      label: <Line text={`${lane.executorId} · ${lane.host}`} />,
      bars: tasks?.filter((task) => task.executorId === lane.executorId).map(barOf),
      areas: tasks ? undefined : [area("busy", lane.running, lanePeak)],
    })),
  ];
}

export function TaskTimeline({ place }: { place: StagePlace }) {
  const zoom = useZoom();
  return (
    <Loaded
      from={useAppApi("stages/{stageId}/{stageAttemptId}/timeline", { ...place, ...zoom, bins: 400 })}
      what="the timeline"
    >
      {(timeline) => {
        const { start, binWidth, running, taskCount, lanes, executorCount, tasks } = timeline;
        if (!taskCount && zoom.from === undefined) return <Empty>This stage ran no tasks.</Empty>;
        return (
          <Timeline lanes={lanesOf(timeline)} range={{ from: start, to: start + binWidth * running.length }}>
            {tasks && <Legend of={PHASES.map(([, label, color]) => [color, label])} />}
            <span class="muted">
              {!tasks && `${plural(taskCount, "task")}, shown as how many ran at once; zoom in to see each. `}
              {lanes.length < executorCount && `The busiest ${lanes.length} of ${count(executorCount)} executors.`}
            </span>
          </Timeline>
        );
      }}
    </Loaded>
  );
}
