import { useErrorBoundary, useEffect, useLayoutEffect, useState } from "preact/hooks";
import { signOut, useUser } from "../api/client";
import { Problem } from "../components/states";
import { address, base } from "../lib/location";
import { theme, zone } from "../lib/preferences";
import { ApplicationsPage } from "../pages/applications";
import { FleetPage } from "../pages/fleet";
import { NewsPage } from "../pages/news";
import { QueryPage } from "../pages/query";
import { Application } from "./application";
import { KeyboardHelp } from "./help";
import { placeOf } from "./routes";

const LISTING_DELAY_MS = 1000;

function Preference({ label, of }: { label: string; of: typeof zone }) {
  // Laying out hundreds of time zones would delay the page, so the choices follow it.
  const [isListed, setListed] = useState(false);
  useEffect(() => void setTimeout(() => setListed(true), LISTING_DELAY_MS), []);
  return (
    <select
      aria-label={label}
      title={label}
      value={of.use()}
      onFocus={() => setListed(true)}
      onChange={(event) => of.set(event.currentTarget.value)}
    >
      {(isListed ? of.choices : [of.get()]).map((choice) => (
        <option key={choice}>{choice}</option>
      ))}
    </select>
  );
}

function Account() {
  const { data } = useUser();
  const [problem, setProblem] = useState<string>();
  if (!data?.user) return null;
  return (
    <>
      <span class="muted" title={data.groups.length ? `Groups: ${data.groups.join(", ")}` : undefined}>
        {data.user}
      </span>
      {data.canSignOut && (
        <button onClick={() => void signOut().catch((error: Error) => setProblem(error.message))}>Sign out</button>
      )}
      {problem !== undefined && <span role="alert">You are still signed in. {problem}</span>}
    </>
  );
}

function Content() {
  const { pathname } = address.use();
  const [error, reset] = useErrorBoundary() as [unknown, () => void];
  useEffect(() => void (error && reset()), [pathname]);
  if (error)
    return (
      <main>
        <Problem title="This page cannot be drawn.">{error instanceof Error && error.message}</Problem>
      </main>
    );
  const path = pathname.startsWith(`${base}/`) ? pathname.slice(base.length) : pathname;
  if (/^\/fleet\/?$/.test(path)) return <FleetPage />;
  if (/^\/news\/?$/.test(path)) return <NewsPage />;
  if (/^\/query\/?$/.test(path)) return <QueryPage />;
  const place = placeOf(path);
  return place ? <Application key={`${place.id}/${place.attemptId}`} place={place} /> : <ApplicationsPage />;
}

export function Shell() {
  const chosenTheme = theme.use();
  useLayoutEffect(() => void (document.documentElement.dataset.theme = chosenTheme), [chosenTheme]);
  return (
    <>
      <header class="top">
        <a class="brand" href={`${base}/`} data-key="a">
          <img src={`${base}/static/icon.svg`} alt="" width="20" height="20" />
          afterglow
        </a>
        <a class="place" href={`${base}/fleet/`} data-key="l">
          Fleet
        </a>
        <a class="place" href={`${base}/news/`} data-key="n">
          News
        </a>
        <a class="place" href={`${base}/query/`} data-key="u">
          Query
        </a>
        <div class="tools">
          <Preference label="Time zone" of={zone} />
          <Preference label="Theme" of={theme} />
          <KeyboardHelp />
          <Account />
        </div>
      </header>
      <Content key={zone.use()} />
    </>
  );
}
