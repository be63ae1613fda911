// The tuner's settings, and how earlier advice turned out.
import { useAppApi, type Api } from "../../api/client";
import { Facts, Section } from "../../components/layout";
import { Loaded } from "../../components/states";
import { Table, text, type Column } from "../../components/table";
import { linksOf, useLinks } from "../../lib/application";
import { duration } from "../../lib/format";
import { setParams, useChoiceParam } from "../../lib/location";
import { costText, Options, timeText } from "./figures";

const GOALS = ["cost", "time"] as const;

const COLUMNS: Column<Api["Proposal"]>[] = [
  text("Setting", (proposal) => proposal.key),
  text("Now", (proposal) => proposal.current || "not set"),
  text("Proposed", (proposal) => proposal.proposed),
  { title: "Why", kind: "wide", cell: (proposal) => <span class="wrapped">{proposal.reason}</span> },
];

function FollowUp({ of, currency }: { of: Api["FollowUp"]; currency?: string }) {
  const { measured, predicted } = of;
  return (
    <article class="card" aria-label="Advice that was taken">
      <h3>
        <a href={linksOf(measured).page("whatif")}>{measured.id}</a> took the advice for{" "}
        <a href={linksOf({ id: of.advisedId }).page("whatif")}>{of.advisedId}</a>, and{" "}
        {of.succeeded ? "succeeded" : "did not succeed"}
      </h3>
      <Facts
        of={{
          Changed: of.keys.join(", "),
          "Predicted time": predicted && timeText(predicted),
          "Measured time": duration(measured.duration),
          "Predicted cost": predicted && costText(predicted, currency),
          "Measured cost": costText(measured, currency),
        }}
      />
    </article>
  );
}

function Proposals({ of }: { of: Api["Tuning"] }) {
  const { settings, predicted, measured, currency } = of;
  if (!settings.length) return null;
  return (
    <>
      <Table columns={COLUMNS} rows={settings} />
      <Facts
        of={{
          "Time now": duration(measured.duration),
          "Time then": predicted && timeText(predicted),
          "Cost now": costText(measured, currency),
          "Cost then": predicted && costText(predicted, currency),
        }}
      />
      <Options of={settings.map(({ key, proposed }) => [key, proposed])} />
    </>
  );
}

export function Tuning({ deadline }: { deadline?: string }) {
  const chosen = useChoiceParam("goal", GOALS) ?? "cost";
  const goal = deadline ? "deadline" : chosen;
  const query = `style=properties&goal=${goal}${deadline ? `&deadline=${deadline}` : ""}`;
  const tools = (
    <>
      <div class="choices" role="group" aria-label="Goal">
        {GOALS.map((one) => (
          <button key={one} aria-pressed={one === goal} onClick={() => setParams({ goal: one, deadline: "" })}>
            less {one}
          </button>
        ))}
      </div>
      <a href={useLinks().api(`tune/text?${query}`)} download="tuned.conf">
        Save as properties
      </a>
    </>
  );
  return (
    <Section title="Settings to use" note={deadline && `to end within ${deadline}`} tools={tools}>
      <Loaded from={useAppApi("tune", { goal, deadline, followUps: true })} what="the settings">
        {(tuning) => (
          <>
            <p>{tuning.summary}</p>
            <Proposals of={tuning} />
            {tuning.notes.map((note) => (
              <p key={note} class="muted">
                {note}
              </p>
            ))}
            {tuning.followUps.map((one) => (
              <FollowUp key={one.advisedId} of={one} currency={tuning.currency} />
            ))}
          </>
        )}
      </Loaded>
    </Section>
  );
}
