// What changed in the fleet.
import { useApi, usePulse, type Api } from "../api/client";
import { Delta, fromTo } from "../components/change";
import { ActiveFilter, ChoiceFilter, DayFilter } from "../components/controls";
import { Heading, Section, useTitle } from "../components/layout";
import { compareLink } from "../components/picking";
import { Empty, Loaded } from "../components/states";
import { Line, Time, type Tone } from "../components/values";
import { linksOf } from "../lib/application";
import { clip, count, dateTime, fromWallClock, plural, words } from "../lib/format";
import { base, changed, useChoicesParam, useParam, withQuery } from "../lib/location";
import "../styles/news.css";

type Item = Api["NewsItem"];

const REFRESH_MS = 30_000;
const MAX_ITEMS = 200;
const MAX_VALUE = 200;
const DAY_MS = 86_400_000;
const TONES: Record<Api["NewsKind"], Tone> = {
  failing: "bad",
  stopped: "bad",
  badHost: "bad",
  slower: "warn",
  dearer: "warn",
  newError: "warn",
};
const KINDS = Object.keys(TONES) as Api["NewsKind"][];

/** The start, on the reader's clock, of the day that a parameter names, or of one so many days later. */
function useDay(name: string, later = 0): string | undefined {
  const ms = Date.parse(`${useParam(name)}T00:00:00Z`) + later * DAY_MS;
  return Number.isNaN(ms) ? undefined : new Date(fromWallClock(new Date(ms).toISOString().slice(0, 19))).toISOString();
}

function Differences({ of, first }: { of: Api["NewsDifferences"]; first: Api["NewsRun"] }) {
  const value = (text?: string) => (text === undefined ? "none" : clip(text, MAX_VALUE));
  const lines = [
    ...of.settings.map(({ name, before, after }) => `${name}: ${value(before)} → ${value(after)}`),
    ...of.operators.map(({ name, before, after }) => `${name} in its plans: ${count(before)} → ${count(after)}`),
    ...of.newTables.map((name) => `new table: ${name}`),
    ...of.changes.map((change) => (
      <>
        {change.label}: {fromTo(change)} <Delta of={change} />
      </>
    )),
    ...of.newFindings.map((statement) => `new finding: ${statement}`),
    ...(of.omitted ? [`and ${count(of.omitted)} more`] : []),
  ];
  return (
    <>
      <p>
        {lines.length ? "What differed from " : "Its summary shows no difference from "}
        <a href={linksOf(of.before).page("")}>{of.before.id}</a> (
        <a href={compareLink(first, of.before)}>compare in full</a>){lines.length ? ":" : "."}
      </p>
      <ul>
        {lines.map((line, place) => (
          <li key={place}>{line}</li>
        ))}
      </ul>
    </>
  );
}

function extraOf({ kind, extraCost, extraCoreHours }: Item, currency = ""): string {
  const amount = extraCost ?? extraCoreHours;
  if (amount === undefined || Number(amount) < 0.005) return "";
  const text = `${count(Number(amount))} ${extraCost === undefined ? "core-hours" : currency}`.trim();
  return kind === "failing" ? ` Lost: ${text}.` : ` Extra so far: ${text}.`;
}

function Story({ of, currency }: { of: Item; currency?: string }) {
  const { kind, job, first, latest } = of;
  const page = kind === "stopped" || kind === "dearer" ? "" : "diagnosis";
  return (
    <article class="news">
      <h3>
        <span class={`status ${of.ongoing ? TONES[kind] : "idle"}`}>{words(kind)}</span>{" "}
        {of.host ?? (job && of.jobs === 1 && <a href={withQuery(`${base}/fleet/`, { job })}>{job}</a>)}
      </h3>
      <p>
        {of.text}
        {extraOf(of, currency)}
      </p>
      {of.error && <Line text={of.error} tone="toned bad" />}
      <p>
        {kind === "stopped" ? "Last" : "First"} run: <a href={linksOf(first).page(page)}>{first.id}</a> at{" "}
        <Time at={first.startTime} />.{" "}
        {latest.id !== first.id && (
          <>
            Latest: <a href={linksOf(latest).page(page)}>{latest.id}</a>.{" "}
          </>
        )}
        {of.team && of.jobs === 1 && (
          <>
            Team: <a href={changed({ team: of.team })}>{of.team}</a>.
          </>
        )}
      </p>
      {of.differences ? <Differences of={of.differences} first={first} /> : <p class="muted">{of.note}</p>}
    </article>
  );
}

function News({ of: { items, total, runs, currency } }: { of: Api["News"] }) {
  if (total === 0) return <Empty>{runs ? "Nothing has changed in this span." : "No run started in this span."}</Empty>;
  const part = (title: string, isOngoing: boolean) => {
    const chosen = items.filter((item) => item.ongoing === isOngoing);
    return (
      chosen.length > 0 && (
        <Section title={title}>
          {chosen.map((item, place) => (
            <Story key={place} of={item} currency={currency} />
          ))}
        </Section>
      )
    );
  };
  return (
    <>
      {part("Ongoing", true)}
      {part("Over", false)}
      {total > items.length && <p class="muted">And {count(total - items.length)} more. A filter shows them.</p>}
    </>
  );
}

export function NewsPage() {
  useTitle("What changed");
  const filter = { from: useDay("from"), to: useDay("to", 1), job: useParam("job"), team: useParam("team") };
  const kind = useChoicesParam("kind", KINDS);
  const news = useApi("/news", { ...filter, kind, limit: MAX_ITEMS }, usePulse(REFRESH_MS));
  const { data } = news;
  return (
    <main>
      <Heading title="What changed">
        {data && (
          <span class="muted">
            {plural(data.runs, "run")} from {dateTime(data.from)} to {dateTime(data.to)}.
            {data.summarised < data.runs && ` Running or not summarised yet: ${count(data.runs - data.summarised)}.`}
          </span>
        )}
      </Heading>
      <div class="toolbar">
        <DayFilter name="from" />
        <DayFilter name="to" />
        <ChoiceFilter name="kind" choices={KINDS} />
        <ActiveFilter name="job" />
        <ActiveFilter name="team" />
      </div>
      <Loaded from={news} what="the news">
        {(found) => <News of={found} />}
      </Loaded>
    </main>
  );
}
