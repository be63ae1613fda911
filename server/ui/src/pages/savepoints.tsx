// Where savepoints are found: on the list of applications, and at the address of one whose log has gone.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { perform } from "../api/actions";
import { useApi, type Api } from "../api/client";
import { ActionMenu } from "../components/action-menu";
import { TextFilter } from "../components/controls";
import { Fold, Section, useTitle } from "../components/layout";
import { Loading, Problem } from "../components/states";
import { amount, LocalTable, moment, optional, text, type Column } from "../components/table";
import { Line } from "../components/values";
import { CurrentAttempt, linksOf } from "../lib/application";
import { bytes, contains, count, plural, words } from "../lib/format";
import { useParam } from "../lib/location";

type Savepoint = Api["Savepoint"];

const nameOf = (savepoint: Savepoint) => savepoint.attempts.at(-1)?.name || savepoint.appId;

const COLUMNS: Column<Savepoint>[] = [
  text("Savepoint", ({ id }) => id),
  text("State", ({ state }) => words(state)),
  moment("Taken", ({ created }) => created),
  text("By", ({ createdBy }) => createdBy, optional),
  amount("Size", bytes, (savepoint) => savepoint.bytes),
  {
    title: "Note",
    kind: "wide",
    cell: ({ problem, note }) => <Line text={problem ?? note} tone={problem && "toned bad"} />,
  },
];

const SERVER_COLUMNS: Column<Api["ServerSavepoint"]>[] = [
  {
    title: "Application",
    value: nameOf,
    cell: (savepoint) => <Line text={nameOf(savepoint)} href={linksOf({ id: savepoint.appId }).page("")} />,
  },
  text("Application ID", ({ appId }) => appId),
  text("Listed", ({ listed }) => (listed ? "yes" : "no: its log has gone")),
  ...COLUMNS,
];

/** Restores the newest savepoint of each application, if the server offers that to this reader. */
function RestoreAll({ ids, onChange }: { ids: string[]; onChange: () => void }) {
  const [problems, setProblems] = useState<string[]>([]);
  const [isBusy, setBusy] = useState(false);
  const restore = useApi("/applications/{appId}/action/list", { appId: ids[0] ?? "" }).data?.find(
    ({ id }) => id === "savepoint-restore",
  );
  if (!restore) return null;
  const run = async () => {
    const failures: string[] = [];
    setBusy(true);
    for (const id of ids) {
      const url = `/api/v1/applications/${encodeURIComponent(id)}/savepoint/restore`;
      await perform({ ...restore, url }, {}).catch((error: Error) => failures.push(`${id}: ${error.message}`));
    }
    setProblems(failures);
    setBusy(false);
    onChange();
  };
  return (
    <>
      <button disabled={isBusy} onClick={() => void run()}>
        Restore {plural(ids.length, "unlisted application")}
      </button>
      {problems.length > 0 && <Problem title="Not restored:">{problems.join(" ")}</Problem>}
    </>
  );
}

const unlistedIn = (savepoints: Api["ServerSavepoint"][]) => [
  ...new Set(savepoints.filter(({ listed }) => !listed).map(({ appId }) => appId)),
];

export function AllSavepoints() {
  const [changes, setChanges] = useState(0);
  const savepoints = useApi("/savepoints", {}, changes).data ?? [];
  const sought = useParam("savepoints.text");
  if (savepoints.length === 0) return null;
  const rows = savepoints.filter((each) => contains(`${nameOf(each)} ${each.appId} ${each.note ?? ""}`, sought));
  const gone = unlistedIn(savepoints).length;
  const kept = gone === 1 ? "1 application that is" : `${count(gone)} applications that are`;
  const summary = plural(savepoints.length, "savepoint") + (gone ? `, keeping ${kept} no longer listed.` : ".");
  return (
    <Fold name="savepoints" summary={summary}>
      <div class="toolbar">
        <TextFilter name="savepoints.text" label="Filter by name, id or note" />
        {unlistedIn(rows).length > 0 && <RestoreAll ids={unlistedIn(rows)} onChange={() => setChanges(changes + 1)} />}
      </div>
      <LocalTable name="savepoints" columns={SERVER_COLUMNS} rows={rows} length={20} empty="No savepoint matches." />
    </Fold>
  );
}

interface GoneProps {
  id: string;
  revision: number;
  onChange: () => void;
}

function Kept({ id, onChange, savepoints }: Omit<GoneProps, "revision"> & { savepoints: Savepoint[] }) {
  const name = savepoints[0] ? nameOf(savepoints[0]) : id;
  useTitle(name);
  return (
    <CurrentAttempt value={{ id }}>
      <header class="application gone">
        <div class="identity">
          <strong title={name}>{name}</strong>
          <span class="muted">{id}</span>
          <div class="tools">
            <ActionMenu onChange={onChange} />
          </div>
        </div>
      </header>
      <main>
        <p class="notice warn">
          This application's event log has gone. An admin can restore it from a savepoint, with Actions or with{" "}
          <code>afterglow savepoint restore</code>.
        </p>
        <Section title="Savepoints">
          <LocalTable name="savepoints" columns={COLUMNS} rows={savepoints} />
        </Section>
      </main>
    </CurrentAttempt>
  );
}

/** An application that is not listed: its savepoints if it has any, or else the children. */
export function Unlisted({ id, revision, onChange, children }: GoneProps & { children: ComponentChildren }) {
  const { data, isLoading } = useApi("/applications/{appId}/savepoint/list", { appId: id }, revision);
  if (data?.length) return <Kept id={id} onChange={onChange} savepoints={data} />;
  return <main>{isLoading ? <Loading what="the application" /> : children}</main>;
}
