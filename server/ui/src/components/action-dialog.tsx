// The form of any action, made from its inputs, and what came of it.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isHarmless, perform, type Action } from "../api/actions";
import type { Api } from "../api/client";
import { AnyValue } from "./any-value";
import { Problem } from "./states";
import { words } from "../lib/format";

type Progress =
  { step: "asking" } | { step: "running" } | { step: "failed"; error: string } | { step: "done"; reply: unknown };

function Input({ input: { name, type, options, labels } }: { input: Api["ActionInput"] }) {
  if (type === "multi-select")
    return (
      <fieldset>
        <legend>{words(name)}</legend>
        {options.map((option, place) => (
          <label key={option}>
            <input type="checkbox" name={name} value={option} /> {labels?.[place] ?? option}
          </label>
        ))}
      </fieldset>
    );
  return (
    <label class="field">
      <span>{words(name)}</span>
      {type === "single-select" ? (
        <select name={name}>
          {options.map((option, place) => (
            <option key={option} value={option}>
              {labels?.[place] ?? option}
            </option>
          ))}
        </select>
      ) : (
        <input type="text" name={name} autocomplete="off" />
      )}
    </label>
  );
}

interface Props {
  action: Action;
  onClose: () => void;
  /** Follows a change once the dialog has closed: drawing the page anew could take the dialog away. */
  onChange: () => void;
}

export function ActionDialog({ action, onClose, onChange }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const closer = useRef<HTMLButtonElement>(null);
  const change = useRef<Promise<unknown>>(undefined);
  const [progress, setProgress] = useState<Progress>({ step: "asking" });
  const needsNoForm = isHarmless(action) && action.inputs.length === 0;

  const run = (form: FormData) => {
    const values = Object.fromEntries(action.inputs.map(({ name }) => [name, form.getAll(name) as string[]]));
    setProgress({ step: "running" });
    const work = perform(action, values).then(
      (outcome) => (outcome.isFile ? dialog.current?.close() : setProgress({ step: "done", reply: outcome.reply })),
      (error: Error) => setProgress({ step: "failed", error: error.message }),
    );
    if (!isHarmless(action)) change.current = work;
  };
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    if (progress.step !== "running") run(new FormData(event.currentTarget as HTMLFormElement));
  };
  const close = () => {
    onClose();
    void change.current?.then(onChange);
  };

  useLayoutEffect(() => {
    dialog.current?.showModal();
    if (needsNoForm) run(new FormData());
  }, []);
  useLayoutEffect(() => void (progress.step === "done" && closer.current?.focus()), [progress.step]);

  const isAsking = progress.step !== "done" && !needsNoForm;
  return (
    <dialog
      ref={dialog}
      class="action"
      aria-label={action.name}
      onClose={close}
      onKeyDown={(event) => event.stopPropagation()} // the page's keys are not for here
    >
      <form onSubmit={submit}>
        <h2>{action.name}</h2>
        <p class="muted">{action.description}</p>
        {isAsking && action.inputs.map((input) => <Input key={input.name} input={input} />)}
        {progress.step === "failed" && <Problem title="That did not work.">{progress.error}</Problem>}
        <div role="status" aria-busy={progress.step === "running"}>
          {progress.step === "running" && <progress aria-label="Working" />}
          {progress.step === "done" && !isHarmless(action) && <p class="status good">Done</p>}
          {progress.step === "done" && <AnyValue value={progress.reply} />}
        </div>
        <footer>
          {isAsking && (
            <button class="main" aria-disabled={progress.step === "running"}>
              {action.name}
            </button>
          )}
          <button type="button" ref={closer} onClick={() => dialog.current?.close()}>
            {progress.step === "asking" ? "Cancel" : "Close"}
          </button>
        </footer>
      </form>
    </dialog>
  );
}
