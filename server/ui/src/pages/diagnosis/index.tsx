import { useContext } from "preact/hooks";
import { useAppApi, type Api } from "../../api/client";
import { CopyButton } from "../../components/copy";
import { Heading, Section } from "../../components/layout";
import { Loaded } from "../../components/states";
import { Tables } from "../../components/tables";
import { CurrentAttempt, useLinks } from "../../lib/application";
import { Accounts, CriticalPath, Findings } from "./costs";
import { ErrorGroups, RootCause, Timeline } from "./errors";
import { Profile } from "./profile";

function TextForm() {
  const attempt = useContext(CurrentAttempt);
  const links = useLinks();
  const url = links.api("diagnosis/text");
  const text = async () => {
    const reply = await fetch(url);
    if (!reply.ok) throw new Error(reply.statusText);
    return reply.text();
  };
  return (
    <div class="tools">
      <a href={url} target="_blank">
        As text
      </a>
      <a href={links.api("report")} download={`${attempt.id}.html`}>
        Save a report
      </a>
      <CopyButton label="Copy for a ticket" text={text} />
    </div>
  );
}

export function DiagnosisOf({ diagnosis }: { diagnosis: Api["Diagnosis"] }) {
  return (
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
      <Findings of={diagnosis} />
      <Accounts path={diagnosis.criticalPath} cores={diagnosis.coreTime} />
      <Profile profile={diagnosis.profile} />
      <CriticalPath path={diagnosis.criticalPath} />
      {diagnosis.tables.length > 0 && (
        <Section title="Tables and paths" note={diagnosis.arePlansSampled ? "of the longest queries" : undefined}>
          <Tables uses={diagnosis.tables} />
        </Section>
      )}
    </div>
  );
}

export function DiagnosisPage() {
  return (
    <Loaded from={useAppApi("diagnosis", {})} what="the diagnosis">
      {(diagnosis) => <DiagnosisOf diagnosis={diagnosis} />}
    </Loaded>
  );
}
