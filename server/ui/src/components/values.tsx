// Small things that go in cells and facts.
import { useState } from "preact/hooks";
import { count, dateTime, firstLine, gist, words } from "../lib/format";

export type Tone = "good" | "bad" | "warn" | "busy" | "idle";

const TONES: [Tone, RegExp][] = [
  ["good", /^(succeeded|success|completed?|finished|alive)$/],
  ["bad", /^(failed|lost)$/],
  ["warn", /^(succeeded with failed jobs|abandoned|killed|canceled|excluded|resubmitted|unfinished|cut off)$/],
  ["busy", /^(running|active|get result|open)$/],
];

export const toneOf = (status: string): Tone => TONES.find(([, pattern]) => pattern.test(words(status)))?.[0] ?? "idle";

export function Status({ of }: { of: string }) {
  return <span class={`status ${toneOf(of)}`}>{words(of)}</span>;
}

export function Time({ at }: { at?: string | number }) {
  return at ? <time>{dateTime(at)}</time> : null;
}

/** One line of a text that may be long; the pointer shows more. */
export function Line({ text = "", href, tone = "" }: { text?: string; href?: string; tone?: string }) {
  const props = { class: `line ${tone}`, title: text.slice(0, 1000), children: firstLine(text).slice(0, 400) };
  return href ? <a href={href} {...props} /> : <span {...props} />;
}

export function ErrorLine({ text, tone = "toned bad" }: { text?: string; tone?: string }) {
  return text ? <Line text={gist(text)} tone={tone} /> : null;
}

export function IdLinks<T extends number | string>({
  ids,
  href,
  few = 12,
}: {
  ids: readonly T[];
  href: (id: T) => string;
  few?: number;
}) {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? ids : ids.slice(0, few);
  return (
    <span class="list">
      {shown.map((id) => (
        <a key={id} href={href(id)}>
          {id}
        </a>
      ))}
      {shown.length < ids.length && (
        <button class="plain" onClick={() => setShowsAll(true)}>
          +{count(ids.length - shown.length)}
        </button>
      )}
    </span>
  );
}

/** For `Facts`, which leaves out what is undefined. */
export const idLinks = <T extends number | string>(ids: readonly T[] | undefined, href: (id: T) => string) =>
  ids?.length ? <IdLinks ids={ids} href={href} /> : undefined;

/** A log can name any address, so only http and https ones become links. */
export function LogLinks({ logs }: { logs: Record<string, string> }) {
  return (
    <span class="list">
      {Object.entries(logs).map(([name, url]) =>
        /^https?:\/\//i.test(url) ? (
          <a key={name} href={url} target="_blank" rel="noopener noreferrer">
            {name}
          </a>
        ) : (
          <span key={name} title={url}>
            {name}
          </span>
        ),
      )}
    </span>
  );
}

export const widthOf = (part: number, whole: number) => `${whole > 0 ? Math.min(100, (100 * part) / whole) : 0}%`;

/** A value beside a bar that compares it with the largest of its column. */
export function Meter({ value, most, text }: { value: number; most: number; text: string }) {
  return (
    <span class="metered">
      {text}
      <span class="meter">
        <span style={{ width: widthOf(value, most) }} />
      </span>
    </span>
  );
}

/** "7/8", and what else became of the attempts. */
export function Progress({ done, total, others }: { done: number; total: number; others: Record<string, number> }) {
  return (
    <span class="list">
      <span>
        {count(done)}/{count(total)}
      </span>
      {Object.entries(others).map(
        ([status, amount]) =>
          amount > 0 && (
            <span key={status} class={`toned ${toneOf(status)}`}>
              {count(amount)} {status}
            </span>
          ),
      )}
    </span>
  );
}
