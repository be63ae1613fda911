// Chooses the run to compare with: among those of the same name, or those that a search finds.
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
  const name = useApi("/applications/{appId}", { appId: current.id }).data?.name;
  const text = useParam("find") || (name ?? current.id);
  const found = useApi("/search", { text, sortBy: "startTime", limit: MOST_CHOICES }).data?.runs ?? [];
  const runs = found.filter((run) => !isSameAttempt(run, current));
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
          <option value="">the last good run of this name</option>
          {chosen.id && !runs.some((run) => isSameAttempt(run, chosen)) && (
            <option value={attemptPath(chosen)}>{chosen.id}</option>
          )}
          {runs.map((run) => (
            <option key={attemptPath(run)} value={attemptPath(run)}>
              {[dateTime(run.startTime), clip(run.name, LONGEST_NAME), run.id, run.attemptId, words(run.outcome)]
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
