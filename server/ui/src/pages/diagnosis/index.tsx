import { useContext, useState } from "preact/hooks";
import { useAppApi } from "../../api/client";
import { Heading } from "../../components/layout";
import { Loaded } from "../../components/states";
import { attemptPath, CurrentAttempt } from "../../lib/application";
import { base } from "../../lib/location";
import { Accounts, CriticalPath, Findings } from "./costs";
import { ErrorGroups, RootCause, Timeline } from "./errors";

/** Browsers lend the clipboard only to pages on HTTPS or this machine, so the link is always there. */
function TextForm() {
  const url = `${base}/api/v1/applications/${attemptPath(useContext(CurrentAttempt))}/diagnosis/text`;
  const [label, setLabel] = useState("Copy for a ticket");
  const copy = async () => {
    const reply = await fetch(url);
    if (!reply.ok) throw new Error(reply.statusText);
    await navigator.clipboard.writeText(await reply.text());
  };
  const tryCopy = () =>
    void copy().then(
      () => setLabel("Copied"),
      () => setLabel("Could not copy"),
    );
  return (
    <div class="tools">
      <a href={url} target="_blank">
        As text
      </a>
      {isSecureContext && <button onClick={tryCopy}>{label}</button>}
    </div>
  );
}

export function DiagnosisPage() {
  return (
    <Loaded from={useAppApi("diagnosis", {})} what="the diagnosis">
      {(diagnosis) => (
        <div class="diagnosis">
          <Heading title={diagnosis.summary}>
            <TextForm />
          </Heading>
          {diagnosis.notes.map((note) => (
            <p key={note} class="muted">
              {note}
            </p>
          ))}
          {diagnosis.rootCause && <RootCause cause={diagnosis.rootCause} />}
          <ErrorGroups groups={diagnosis.errorGroups} total={diagnosis.errorGroupCount} />
          <Timeline entries={diagnosis.timeline} />
          <Findings findings={diagnosis.findings} />
          <Accounts path={diagnosis.criticalPath} cores={diagnosis.coreTime} />
          <CriticalPath path={diagnosis.criticalPath} />
        </div>
      )}
    </Loaded>
  );
}
