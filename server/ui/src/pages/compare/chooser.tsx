// Chooses the run to compare with: among those of the same job, or those that a search finds, or else the latest.
import { useContext } from "preact/hooks";
import { useApi } from "../../api/client";
import { TextFilter } from "../../components/controls";
import { isSameAttempt } from "../../components/picking";
import { attemptPath, CurrentAttempt } from "../../lib/application";
import { clip, dateTime, words } from "../../lib/format";
import { setParams, useParam } from "../../lib/location";

const MOST_CHOICES = 100;
const LONGEST_NAME = 40;

export function Chooser() {
  const current = useContext(CurrentAttempt);
  const alike = useApi("/search", { id: current.id }).data?.runs;
  const own = alike?.[0];
  const text = useParam("find");
  const filter = text ? { text } : own?.job ? { job: own.job } : { text: own?.name ?? current.id };
  const found = useApi("/search", { ...filter, sortBy: "startTime", limit: MOST_CHOICES }).data?.runs ?? [];
  const others = (all: typeof found) => all.filter((run) => !isSameAttempt(run, current));
  const latest = useApi("/search", { sortBy: "startTime", limit: MOST_CHOICES }).data?.runs ?? [];
  const runs = others(text || others(found).length ? found : latest);
  const chosen = { id: useParam("before"), attemptId: useParam("beforeAttempt") || undefined };
  const choose = (path: string) => {
    const run = runs.find((each) => attemptPath(each) === path);
    setParams({ before: run?.id, beforeAttempt: run?.attemptId });
  };
  return (
    <>
      <label class="muted">
        with{" "}
        <select value={attemptPath(chosen)} onChange={(event) => choose(event.currentTarget.value)}>
          <option value="">the last good run of this job</option>
          {chosen.id && !runs.some((run) => isSameAttempt(run, chosen)) && (
            <option value={attemptPath(chosen)}>{chosen.id}</option>
          )}
          {runs.map((run) => (
            <option key={attemptPath(run)} value={attemptPath(run)}>
              {[
                dateTime(run.startTime),
                clip(run.name, LONGEST_NAME),
                run.id,
                run.attemptId,
                words(run.outcome),
                run.provisional && "provisional",
              ]
                .filter(Boolean)
                .join(" · ")}
            </option>
          ))}
        </select>
      </label>
      <TextFilter name="find" label="Offer other runs: name or id" />
    </>
  );
}
