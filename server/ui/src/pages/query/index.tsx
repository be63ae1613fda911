// SQL over all runs.
import { useEffect, useRef, useState } from "preact/hooks";
import { useApi, type Api } from "../../api/client";
import { Heading, useTitle } from "../../components/layout";
import { Loading, Problem } from "../../components/states";
import { count } from "../../lib/format";
import { base, navigate, useParam, withQuery } from "../../lib/location";
import { Answer, MAX_ROWS } from "./answer";
import { Questions, Schema } from "./reference";
import "../../styles/query.css";

const queryLink = (sql: string) => withQuery(`${base}/query/`, { sql });

/** Where in the text a message says that its mistake is. Its columns count characters. */
function offsetOf(message: string, sql: string): number | undefined {
  const [, line, column] = /^line (\d+), column (\d+):/.exec(message)?.map(Number) ?? [];
  if (!line || !column) return undefined;
  const lines = sql.split("\n").slice(0, line);
  const last = [...(lines.pop() ?? "")].slice(0, column - 1).join("");
  return [...lines, last].join("\n").length;
}

function Coverage({ of }: { of?: Api["SummaryProgress"] }) {
  if (!of || of.summarised === of.total) return null;
  return (
    <p class="notice warn" role="status">
      Only {count(of.summarised)} of {count(of.total)} finished logs are summarised. The others have no figures in runs,
      and no rows in the other tables.
    </p>
  );
}

function Outcome({ sql, onMistake }: { sql: string; onMistake: (offset: number) => void }) {
  const { data, error, isLoading } = useApi("/query", { sql, limit: MAX_ROWS + 1 });
  const progress = useApi("/summaries", {}).data;
  useEffect(() => {
    const offset = offsetOf(error ?? "", sql);
    if (offset !== undefined) onMistake(offset);
  }, [error]);
  if (error !== undefined) return <Problem title="No answer.">{error}</Problem>;
  if (isLoading || !data) return <Loading what="the answer" />;
  return (
    <>
      <Coverage of={progress} />
      <Answer sql={sql} rows={data} />
    </>
  );
}

export function QueryPage() {
  useTitle("Query");
  const sql = useParam("sql");
  const schema = useApi("/query/schema", {}).data;
  const editor = useRef<HTMLTextAreaElement>(null);
  const [typed, setTyped] = useState(sql);
  const [turn, setTurn] = useState(0);
  const [isStopped, setStopped] = useState(false);
  useEffect(() => {
    setTyped(sql);
    setStopped(false);
  }, [sql]);

  const run = () => {
    setStopped(false);
    if (typed === sql) setTurn(turn + 1);
    else navigate(queryLink(typed));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    event.stopPropagation(); // The page's shortcuts are letters here.
    if (event.key === "Escape") editor.current?.blur();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run();
  };
  const select = (offset: number) => {
    editor.current?.focus();
    editor.current?.setSelectionRange(offset, offset + (/^\w+/.exec(sql.slice(offset))?.[0].length ?? 1));
  };
  const insert = (name: string) => {
    const area = editor.current;
    if (!area) return;
    area.setRangeText(name, area.selectionStart, area.selectionEnd, "end");
    area.focus();
    setTyped(area.value);
  };
  return (
    <main>
      <Heading title="Query">
        <span class="muted">One SELECT over all runs, in SQLite's dialect. Times are UTC and milliseconds.</span>
      </Heading>
      <div class="workbench">
        <div>
          <textarea
            ref={editor}
            aria-label="Statement"
            placeholder="SELECT job, median(duration) FROM runs GROUP BY job"
            data-search
            spellcheck={false}
            rows={Math.min(Math.max(typed.split("\n").length + 1, 5), 24)}
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
            onKeyDown={onKeyDown}
          />
          <div class="toolbar">
            <button disabled={!typed.trim()} onClick={run}>
              Run
            </button>
            <button class="stop" onClick={() => setStopped(true)}>
              Stop
            </button>
            <span class="muted">Ctrl+Enter</span>
          </div>
          {sql && !isStopped && <Outcome key={`${turn} ${sql}`} sql={sql} onMistake={select} />}
          {schema && <Questions of={schema.questions} linkOf={queryLink} />}
        </div>
        {schema && <Schema of={schema.tables} onPick={insert} />}
      </div>
    </main>
  );
}
