import { useContext, useState } from "preact/hooks";
import { useAppApi } from "../../api/client";
import { Heading, Section } from "../../components/layout";
import { Loaded } from "../../components/states";
import { Tables } from "../../components/tables";
import { CurrentAttempt, useLinks } from "../../lib/application";
import { Accounts, CriticalPath, Findings } from "./costs";
import { ErrorGroups, RootCause, Timeline } from "./errors";
import { Profile } from "./profile";

/** Browsers lend the clipboard only to pages on HTTPS or this machine, so the link is always there. */
function TextForm() {
  const attempt = useContext(CurrentAttempt);
  const links = useLinks();
  const url = links.api("diagnosis/text");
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
      <a href={links.api("report")} download={`${attempt.id}.html`}>
        Save a report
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
          <Profile profile={diagnosis.profile} />
          <CriticalPath path={diagnosis.criticalPath} />
          {diagnosis.tables.length > 0 && (
            <Section title="Tables and paths" note={diagnosis.arePlansSampled ? "of the longest queries" : undefined}>
              <Tables uses={diagnosis.tables} />
            </Section>
          )}
        </div>
      )}
    </Loaded>
  );
}
