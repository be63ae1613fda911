import { useAppApi, type Api } from "../api/client";
import { useLinks } from "../lib/application";
import { count, dateTime, duration, epoch } from "../lib/format";
import { describe } from "./origin";
import { Timeline, useZoom, type Bar, type Range } from "./timeline";
import { toneOf } from "./values";

export const MOST_BARS = 500;
const MOST_LABELS = 8;

type Work = Api["JobSummary"] | Api["StageSummary"];

const EVENT_TONES = { added: "good", removed: "bad", excluded: "warn", unexcluded: "idle" };

export const eventSubject = (event: Api["ExecutorEvent"]) =>
  event.executorId ? `Executor ${event.executorId}` : `Host ${event.host}`;

/** Jobs or stages, under the executors' comings and goings. */
export function EventTimeline({
  label,
  page,
  whole,
}: {
  label: string;
  page: { total: number; items: Work[] };
  whole: Range;
}) {
  const links = useLinks();
  const { from = whole.from, to = whole.to } = useZoom();
  const events = useAppApi("executors/events", { from, to, length: MOST_BARS }).data;
  // An event is a moment; while there are few, each gets the room for a label.
  const isSparse = (events?.total ?? 0) <= MOST_LABELS;
  const marks = events?.items.map((event): Bar => ({
    from: epoch(event.time),
    to: epoch(event.time) + (to - from) / (isSparse ? 13 : 160),
    label: `${event.executorId ?? event.host} ${event.type}`,
    tone: `mark ${EVENT_TONES[event.type]}`,
    title: [`${eventSubject(event)} ${event.type}`, dateTime(event.time), event.reason].join("\n").trim(),
    href: links.executor(event.executorId ?? ""),
  }));
  const bars = page.items.flatMap((work): Bar[] => {
    if (!work.submissionTime) return [];
    const start = epoch(work.submissionTime);
    const [id, href] =
      "jobId" in work ? [work.jobId, links.job(work.jobId)] : [work.stageId, links.stage(work.stageId, work.attemptId)];
    const name = `${id} ${describe(work)}`;
    const title = `${name}\n${work.status.toLowerCase()}, ${duration(work.duration ?? 0)}`;
    return [{ from: start, to: start + (work.duration ?? 0), tone: toneOf(work.status), label: name, title, href }];
  });
  return (
    <Timeline
      range={{ from, to }}
      lanes={[
        { label: "Executors", bars: marks },
        { label, bars },
      ]}
    >
      <span class="muted">
        {page.total > MOST_BARS && `The longest ${MOST_BARS} of ${count(page.total)}; zoom in for the rest. `}
        {events && events.total > MOST_BARS && `The first ${MOST_BARS} of ${count(events.total)} executor events. `}
      </span>
      <span class="list">
        <span class="status good">succeeded, added</span>
        <span class="status bad">failed, removed</span>
        <span class="status busy">running</span>
        <span class="status warn">excluded</span>
      </span>
    </Timeline>
  );
}
