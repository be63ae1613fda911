// What surrounds each page of an application: its name and tabs, the wait for its replay, and its refresh.
import { useMemo, useState } from "preact/hooks";
import { Revision, useApi, useAppApi, usePulse, type Api } from "../api/client";
import { ActionMenu } from "../components/action-menu";
import { useTitle } from "../components/layout";
import { Outcome, type Standing } from "../components/outcome";
import { Loaded, Problem } from "../components/states";
import { CurrentAttempt, linksOf, useLinks } from "../lib/application";
import { percent } from "../lib/format";
import { address, navigate, useParam } from "../lib/location";
import { Kept } from "../pages/kept";
import { Unlisted } from "../pages/savepoints";
import { LogNotice } from "./log-notice";
import { PAGES, TABS, type Place } from "./routes";

const REFRESH_MS = 3000;
const NEXT_ATTEMPT_MS = 5000;
const PROGRESS_MS = 100;
const SUBJECTS: Record<string, string> = {
  "jobs/job": "Job",
  "stages/stage": "Stage",
  "SQL/execution": "Query",
  "storage/rdd": "RDD",
};

interface Props {
  info: Api["ApplicationInfo"];
  attempt: Api["ApplicationAttemptInfo"];
  page: string;
  /** An action has changed something. */
  onChange: () => void;
}

function SearchBox() {
  const links = useLinks();
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const field = (event.currentTarget as HTMLFormElement).querySelector("input");
    navigate(links.page("search", { q: field?.value.trim() }));
    field?.blur();
  };
  const sought = useParam("q");
  const label = "Search for an error, task id, host or call site";
  return (
    <form class="tools" role="search" onSubmit={submit}>
      <input key={sought} type="search" data-search defaultValue={sought} aria-label={label} placeholder={label} />
    </form>
  );
}

function Tabs({ page, isReady }: { page: string; isReady: boolean }) {
  const links = useLinks();
  const contents = useAppApi("contents", isReady ? {} : undefined).data;
  const present = page.split("/")[0];
  return (
    <nav class="tabs" aria-label="Application">
      {TABS.filter(({ path, needs }) => !needs || contents?.[needs] || path === present).map(({ path, label, key }) => (
        <a key={path} href={links.page(path)} data-key={key} aria-current={path === present && "page"}>
          {label}
        </a>
      ))}
      <SearchBox />
    </nav>
  );
}

/** With identities on, only the log's owner and admins may download it. */
function DownloadLink() {
  const links = useLinks();
  const isOffered = useAppApi("action/list", {}, 0).data?.some(({ id }) => id === "download");
  return isOffered ? (
    <a href={links.logs} download>
      Download the log
    </a>
  ) : null;
}

function Identity({ info, attempt, page, run, onChange }: Props & { run?: Standing }) {
  const { search } = address.use();
  return (
    <div class="identity">
      <strong title={info.name}>{info.name}</strong>
      {run && <Outcome of={run} />}
      <span class="muted">
        {[info.id, attempt.sparkUser, attempt.appSparkVersion && `Spark ${attempt.appSparkVersion}`]
          .filter(Boolean)
          .join(" · ")}
      </span>
      {attempt.attemptId && (
        <nav class="list" aria-label="Attempts">
          <span class="muted">attempt</span>
          {info.attempts.toReversed().map(({ attemptId }) => (
            <a
              key={attemptId}
              href={linksOf({ id: info.id, attemptId }).page(page) + search}
              aria-current={attemptId === attempt.attemptId}
            >
              {attemptId}
            </a>
          ))}
        </nav>
      )}
      <div class="tools">
        {run?.outcome === "running" && <span class="muted">Refreshes itself</span>}
        <DownloadLink />
        <ActionMenu onChange={onChange} />
      </div>
    </div>
  );
}

function Replaying({ status }: { status: Api["ReplayStatus"] }) {
  if (status.state === "failed") return <Problem title="The event log cannot be replayed.">{status.error}</Problem>;
  const progress = Number(status.progress);
  return (
    <div class="empty loading" role="status" aria-busy="true">
      <p>
        {status.state === "replaying"
          ? `Replaying the event log: ${percent(progress)}`
          : "Waiting for other replays to end"}
      </p>
      <progress value={progress} aria-label="Replay" />
    </div>
  );
}

function Attempt({ info, attempt, page, refresh, onChange }: Props & { refresh: number }) {
  const id = useParam("id");
  const tab = TABS.find(({ path }) => path === page.split("/")[0])?.label ?? "Search";
  useTitle(`${id ? `${SUBJECTS[page] ?? tab} ${id}` : tab} · ${info.name}`);
  const [isReady, setReady] = useState(false);
  const [interval, setPolling] = useState(PROGRESS_MS);
  const poll = usePulse(isReady ? undefined : interval);
  const replay = useAppApi("replay", {}, refresh + poll);
  const wanted = replay.error !== undefined || replay.data?.state === "failed" ? REFRESH_MS : PROGRESS_MS;
  if (wanted !== interval) setPolling(wanted);
  if (replay.data?.state === "ready" || replay.data?.state === "following") setReady(true);

  // A replay can correct the outcome, which until then rests on the log's tail.
  const listed = useApi("/search", { id: info.id }, refresh + Number(isReady)).data?.runs;
  const run = listed?.find(({ attemptId }) => attemptId === attempt.attemptId);
  const outcome = run?.outcome;
  // An abandoned log is only watched. The last two terms bring in a log's final events, whenever they are noticed.
  const revision =
    (outcome === "abandoned" ? 0 : refresh) + Number(attempt.completed) + (replay.data?.report.eventsRead ?? 0);

  const Page = PAGES.get(page);
  const [newest] = info.attempts;
  const stageAttempt = useParam("attempt");
  return (
    <Revision value={revision}>
      <header class="application">
        <Identity info={info} attempt={attempt} page={page} run={run} onChange={onChange} />
        <Tabs page={page} isReady={isReady} />
      </header>
      <main>
        {newest && newest.attemptId !== attempt.attemptId && (
          <p class="notice">
            This is not the last attempt.{" "}
            <a href={linksOf({ id: info.id, attemptId: newest.attemptId }).page(page.split("/")[0] ?? "")}>
              See attempt {newest.attemptId}
            </a>
          </p>
        )}
        {!isReady && (
          <Loaded from={replay} what="the application">
            {(status) => <Replaying status={status} />}
          </Loaded>
        )}
        {isReady && <LogNotice report={replay.data?.report} isAbandoned={outcome === "abandoned"} />}
        {isReady &&
          (Page ? (
            <Page key={`${page} ${id} ${stageAttempt}`} />
          ) : (
            <Problem title="There is no such page.">The tabs above lead to all that this application has.</Problem>
          ))}
      </main>
    </Revision>
  );
}

export function Application({ place }: { place: Place }) {
  const [isComplete, setComplete] = useState(true);
  const [changes, setChanges] = useState(0);
  const onChange = () => setChanges((last) => last + 1);
  const refresh = usePulse(isComplete ? undefined : REFRESH_MS) + changes;
  // An attempt that has ended may yet be followed by another.
  const [hasAttempts, setHasAttempts] = useState(false);
  const watch = usePulse(isComplete && hasAttempts ? NEXT_ATTEMPT_MS : undefined);
  const application = useApi("/applications/{appId}", { appId: place.id }, refresh + watch);
  const info = application.data;
  // Tools add an attempt to the address of an application that has none, and leave it out to mean the newest.
  const attempt = info?.attempts.find(
    ({ attemptId }) => !attemptId || !place.attemptId || attemptId === place.attemptId,
  );
  const current = useMemo(() => ({ id: place.id, attemptId: attempt?.attemptId }), [attempt?.attemptId]);
  const asked = useMemo(() => ({ id: place.id, attemptId: place.attemptId }), []);
  if (attempt && attempt.completed !== isComplete) setComplete(attempt.completed);
  if (attempt?.attemptId && !hasAttempts) setHasAttempts(true);
  if (!info || !attempt) {
    const state = (
      <Loaded from={application} what="the application">
        {() => <Problem title={`This application has no attempt ${place.attemptId}.`} />}
      </Loaded>
    );
    // Other errors, such as a server that does not answer, say nothing about the log.
    if (!application.error?.startsWith("unknown app")) return <main>{state}</main>;
    return (
      <Unlisted id={place.id} revision={changes} onChange={onChange}>
        <CurrentAttempt value={asked}>
          <Kept>{state}</Kept>
        </CurrentAttempt>
      </Unlisted>
    );
  }
  return (
    <CurrentAttempt value={current}>
      <Attempt
        key={attempt.attemptId}
        info={info}
        attempt={attempt}
        page={place.page}
        refresh={refresh}
        onChange={onChange}
      />
    </CurrentAttempt>
  );
}
