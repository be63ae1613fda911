import { useAppApi } from "../api/client";
import { ActiveFilter, ChoiceFilter, TextFilter } from "../components/controls";
import { EventTimeline, MOST_BARS } from "../components/event-timeline";
import { Section } from "../components/layout";
import { JobList } from "../components/lists";
import { Loaded } from "../components/states";
import { useZoom } from "../components/timeline";
import { epoch } from "../lib/format";
import { useChoicesParam, useParam } from "../lib/location";

const STATUSES = ["RUNNING", "FAILED", "SUCCEEDED"] as const;

export function JobsPage() {
  const zoom = useZoom();
  const filter = {
    text: useParam("text"),
    group: useParam("group"),
    tag: useParam("tag"),
    status: useChoicesParam("status", STATUSES),
    ...zoom,
  };
  const overview = useAppApi("overview", {});
  const mode = useAppApi("environment", {}).data?.sparkProperties.find(
    ([name]) => name === "spark.scheduler.mode",
  )?.[1];
  const longest = useAppApi("jobs/summaries", { ...filter, sortBy: "duration", length: MOST_BARS }).data;
  const tools = (
    <>
      <ActiveFilter name="group" />
      <ActiveFilter name="tag" />
      <TextFilter name="text" label="Filter jobs" />
      <ChoiceFilter name="status" choices={STATUSES} />
    </>
  );
  return (
    <>
      <Section title="Event timeline" note={mode && `${mode} scheduling`}>
        <Loaded from={overview} what="the timeline">
          {({ startTime, duration }) => (
            <EventTimeline
              label="Jobs"
              page={longest ?? { total: 0, items: [] }}
              whole={{ from: epoch(startTime), to: epoch(startTime) + duration }}
            />
          )}
        </Loaded>
      </Section>
      <Section title="Jobs" note={zoom.from === undefined ? undefined : "in the stretch of time above"} tools={tools}>
        <JobList
          filter={filter}
          empty={
            Object.values(filter).flat().some(Boolean) ? "No job matches these filters." : "The log holds no jobs."
          }
        />
      </Section>
    </>
  );
}
