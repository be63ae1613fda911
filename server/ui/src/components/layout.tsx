import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { firstLine, headlineOf } from "../lib/format";
import { changed, setParams, useChoiceParam, useParam } from "../lib/location";

interface Parent {
  children?: ComponentChildren;
}

export function useTitle(title: string) {
  useEffect(() => void (document.title = `${title} · afterglow`), [title]);
}

export function Heading({ title, children }: Parent & { title: string }) {
  return (
    <div class="heading">
      <h1>{title}</h1>
      {children}
    </div>
  );
}

export function Section({
  title,
  note,
  tools,
  children,
}: Parent & { title: string; note?: string; tools?: ComponentChildren }) {
  return (
    <section aria-label={title}>
      <header>
        <h2>{title}</h2>
        {note && <span class="muted">{note}</span>}
        <div class="tools">{tools}</div>
      </header>
      {children}
    </section>
  );
}

/** Labelled values; one that is undefined, false or empty is left out. */
export function Facts({ of, large }: { of: Record<string, ComponentChildren>; large?: boolean }) {
  const given = Object.entries(of).filter(([, value]) => value !== undefined && value !== false && value !== "");
  return (
    <dl class={large ? "facts large" : "facts"}>
      {given.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Content that is drawn only when open, which the parameter `name` remembers. */
export function Fold({
  name,
  summary,
  tone = "",
  children,
}: Parent & { name: string; summary: ComponentChildren; tone?: string }) {
  const isOpen = useParam(name) === "open";
  const toggle = (event: Event) => {
    event.preventDefault();
    setParams({ [name]: isOpen ? "" : "open" });
  };
  return (
    <details class={`notice ${tone}`} open={isOpen}>
      <summary onClick={toggle}>{summary}</summary>
      {isOpen && children}
    </details>
  );
}

/** An error's first line, which opens to its stack trace. */
export function Failure({ text, name = "trace" }: { text?: string; name?: string }) {
  if (!text) return null;
  return (
    <Fold name={name} tone="bad" summary={headlineOf(text)}>
      <pre>{text}</pre>
    </Fold>
  );
}

/** `own` is the place in the user's program, and `trace` all that Spark recorded. */
export function CallSite({ own, trace }: { own?: string; trace?: string }) {
  if (!own && !trace) return null;
  return (
    <Fold name="callSite" summary={`Call site: ${own || firstLine(trace ?? "")}`}>
      <pre>{trace || own}</pre>
    </Fold>
  );
}

/** Alternative views, one at a time; the first is the default. */
export function Views({ of }: { of: Record<string, [label: string, content: ComponentChildren]> }) {
  const names = Object.keys(of);
  const shown = useChoiceParam("view", names) ?? names[0] ?? "";
  return (
    <>
      <nav class="tabs views" aria-label="Views">
        {Object.entries(of).map(([name, [label]]) => (
          <a key={name} href={changed({ view: name })} aria-current={name === shown}>
            {label}
          </a>
        ))}
      </nav>
      <div key={shown}>{of[shown]?.[1]}</div>
    </>
  );
}

/** A closer look at one row of the page, open while the address has the parameter `param`. */
export function Detail({ title, param, children }: Parent & { title: string; param: string }) {
  const card = useRef<HTMLDivElement>(null);
  useEffect(() => card.current?.scrollIntoView({ block: "nearest" }), [title]);
  return (
    <div class="detail" ref={card}>
      <Section title={title} tools={<button onClick={() => setParams({ [param]: "" })}>Close</button>}>
        {children}
      </Section>
    </div>
  );
}
