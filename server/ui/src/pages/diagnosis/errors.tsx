// The root cause, the errors by kind, and their order in time.
import type { Api } from "../../api/client";
import { Facts, Fold, Section } from "../../components/layout";
import { SqlText } from "../../components/origin";
import { Table, type Column } from "../../components/table";
import { idLinks, LogLinks, type Tone } from "../../components/values";
import { useLinks } from "../../lib/application";
import { count, epoch, plural, preciseTime } from "../../lib/format";
import { placeFacts, PlaceLink } from "./places";

type Group = Api["ErrorGroup"];
type Detail = Pick<Group, "userFrame" | "nextStep" | "settings" | "executors">;

const ROLES: Record<Api["ErrorRole"], [label: string, tone: Tone]> = {
  cause: ["the cause", "bad"],
  symptom: ["a symptom", "idle"],
  failure: ["another failure", "bad"],
  tolerated: ["failed no job", "warn"],
  harmless: ["no fault", "good"],
};

export function NextStep({ text }: { text?: string }) {
  if (!text) return null;
  return (
    <p>
      <strong>Next step:</strong> {text}
    </p>
  );
}

function Leads({ of }: { of: Detail }) {
  const links = useLinks();
  const executors = of.executors.map(({ executorId, host, executorLogs }) => (
    <li key={executorId} class="list">
      <a href={links.executor(executorId)}>{executorId}</a>
      <span class="muted">{host}</span>
      <LogLinks logs={executorLogs} />
    </li>
  ));
  const settings = Object.entries(of.settings).map(([key, value]) => (
    <li key={key}>
      <code>{`${key}=${value}`}</code>
    </li>
  ));
  return (
    <>
      <NextStep text={of.nextStep} />
      <Facts
        of={{
          "Your code": of.userFrame && <code>{of.userFrame}</code>,
          "Executors and their logs": executors.length > 0 && <ul class="leads">{executors}</ul>,
          "Related settings": settings.length > 0 && <ul class="leads">{settings}</ul>,
        }}
      />
    </>
  );
}

export function RootCause({ cause }: { cause: Api["RootCause"] }) {
  const links = useLinks();
  return (
    <Section title={`${cause.heading}: ${cause.title}`}>
      <div class="card">
        <div class={`notice ${cause.fatal ? "bad" : "warn"}`}>
          <code>{cause.message}</code>
          {cause.wrappedIn.map((line) => (
            <div key={line} class="muted">
              within <code>{line}</code>
            </div>
          ))}
        </div>
        <ul class="sentences">
          {cause.explanation.map((sentence) => (
            <li key={sentence}>{sentence}</li>
          ))}
        </ul>
        <Facts of={{ ...placeFacts(links, cause.place, cause.user), "Error class": cause.errorClass }} />
        <SqlText text={cause.sqlText} />
        <Leads of={cause} />
        {cause.trace && (
          <Fold name="trace" summary="The error in full">
            <pre>{cause.trace}</pre>
          </Fold>
        )}
      </div>
    </Section>
  );
}

function toll(group: Group): string {
  const parts: [number, string][] = [
    [group.lostExecutors, "executor"],
    [group.tasks.count, "task attempt"],
    [group.jobs.count, "job"],
    [group.sqlExecutions.count, "SQL execution"],
    [group.operations, "operation"],
    [group.streamingRuns, "streaming run"],
  ];
  return parts.flatMap(([amount, noun]) => (amount ? [plural(amount, noun)] : [])).join(", ");
}

function sampled({ count: total, ids }: Api["IdSample"], href: (id: number) => string) {
  if (!total) return undefined;
  return (
    <>
      {idLinks(ids, href)} {total > ids.length && <span class="muted">of {count(total)}</span>}
    </>
  );
}

function GroupFacts({ group }: { group: Group }) {
  const links = useLinks();
  const hosts = Object.entries(group.hosts).map(([host, errors]) => `${host} (${count(errors)})`);
  const unnamed = group.hostCount - hosts.length;
  return (
    <Facts
      of={{
        First: <PlaceLink to={group.place} />,
        From: preciseTime(epoch(group.firstTime)),
        To: group.lastTime !== group.firstTime && preciseTime(epoch(group.lastTime)),
        Stages: sampled(group.stages, links.stage),
        Jobs: sampled(group.jobs, links.job),
        Queries: sampled(group.sqlExecutions, links.execution),
        Hosts: [...hosts, ...(unnamed > 0 ? [`${count(unnamed)} more`] : [])].join(", "),
      }}
    />
  );
}

export function ErrorGroups({ groups, total }: { groups: Group[]; total: number }) {
  if (!groups.length) return null;
  const summaryOf = (group: Group, place: number) => {
    const [label, tone] = ROLES[group.role];
    return (
      <>
        <strong>{`${place + 1}. ${group.title}`}</strong>{" "}
        <span class={`toned ${tone}`}>
          {group.symptomOf === undefined ? label : `${label} of ${group.symptomOf + 1}`}
        </span>{" "}
        <span class="muted">· {toll(group)}</span>
        <code class="line">{group.pattern === "*" ? group.message : group.pattern}</code>
      </>
    );
  };
  return (
    <Section title="Errors by kind" note={total > groups.length ? `${groups.length} of ${count(total)}` : undefined}>
      <div class="groups">
        {groups.map((group, place) => (
          <Fold key={place} name={`error${place + 1}`} summary={summaryOf(group, place)}>
            <GroupFacts group={group} />
            <Leads of={group} />
            <pre>{group.trace ?? group.message}</pre>
          </Fold>
        ))}
      </div>
    </Section>
  );
}

/** An entry's text begins with the label of its place. */
function Happening({ entry: { text, place } }: { entry: Api["TimelineEntry"] }) {
  return (
    <div class="excerpt">
      {place && <PlaceLink to={place} />}
      {text.slice(place?.label.length)}
    </div>
  );
}

export function Timeline({ entries }: { entries: Api["TimelineEntry"][] }) {
  const columns: Column<Api["TimelineEntry"]>[] = [
    { title: "Time", cell: (entry) => <time>{preciseTime(epoch(entry.time))}</time> },
    { title: "What happened", kind: "wide", cell: (entry) => <Happening entry={entry} /> },
  ];
  if (!entries.length) return null;
  return (
    <Section title="Timeline">
      <Table columns={columns} rows={entries} />
    </Section>
  );
}
