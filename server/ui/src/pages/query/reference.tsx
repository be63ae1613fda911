// The standard questions, and the tables with their columns.
import type { Api } from "../../api/client";
import { Section } from "../../components/layout";
import { clip } from "../../lib/format";

const MAX_VALUES_LENGTH = 100;

export function Questions({ of, linkOf }: { of: Api["Question"][]; linkOf: (sql: string) => string }) {
  return (
    <Section title="Standard questions">
      <ul class="questions">
        {of.map(({ name, title, sql }) => (
          <li key={name}>
            <a href={linkOf(sql)} onClick={() => scrollTo(0, 0)}>
              {title}
            </a>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function Schema({ of, onPick }: { of: Api["QueryTable"][]; onPick: (name: string) => void }) {
  return (
    <section class="schema" aria-label="Tables">
      <h2>Tables</h2>
      {of.map((table) => (
        <details key={table.name}>
          <summary>{table.name}</summary>
          <p class="muted">
            {table.description}.{table.readsStores && " Pick the runs by run_id."}
          </p>
          <ul>
            {table.columns.map(({ name, type, description, values }) => (
              <li key={name}>
                <button class="plain" title="Put it into the statement" onClick={() => onPick(name)}>
                  {name}
                </button>{" "}
                <span class="muted" title={values?.join(", ")}>
                  {type.toLowerCase()}: {description}
                  {values && ` (${clip(values.join(", "), MAX_VALUES_LENGTH)})`}
                </span>
              </li>
            ))}
          </ul>
        </details>
      ))}
    </section>
  );
}
