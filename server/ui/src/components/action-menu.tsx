// An application's menu of actions. It is made from the server's list alone, which is read each time that it opens.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isHarmless, type Action } from "../api/actions";
import { Revision, useAppApi } from "../api/client";
import { Loaded } from "./states";
import { ActionDialog } from "./action-dialog";

/** Where each key leads, from the item at `at`. */
const MOVES: Record<string, (at: number, count: number) => number> = {
  ArrowDown: (at, count) => (at + 1) % count,
  ArrowUp: (at) => Math.max(at, 0) - 1,
  Home: () => 0,
  End: () => -1,
};

function Items({ actions, onChoose }: { actions: Action[]; onChoose: (action: Action) => void }) {
  const menu = useRef<HTMLDivElement>(null);
  const items = () => [...(menu.current?.querySelectorAll("button") ?? [])];
  useLayoutEffect(() => items()[0]?.focus(), []);
  const move = (event: KeyboardEvent) => {
    const all = items();
    const to = MOVES[event.key]?.(all.indexOf(event.target as HTMLButtonElement), all.length);
    if (to === undefined) return;
    event.preventDefault();
    all.at(to)?.focus();
  };
  return (
    <div role="menu" aria-label="Actions" ref={menu} onKeyDown={move}>
      {[...new Set(actions.map(({ category }) => category))].map((category) => (
        <div key={category} role="group" aria-label={category}>
          <div class="muted" aria-hidden="true">
            {category}
          </div>
          {actions
            .filter((action) => action.category === category)
            .map((action) => (
              <button
                key={action.id}
                role="menuitem"
                tabIndex={-1}
                title={action.description}
                onClick={() => onChoose(action)}
              >
                {action.name}
              </button>
            ))}
        </div>
      ))}
    </div>
  );
}

function Popup({ onChoose }: { onChoose: (action: Action) => void }) {
  const list = useAppApi("action/list", {});
  return (
    <div class="popup" tabIndex={-1}>
      <Loaded from={list} what="the actions">
        {(actions) => (
          <>
            <Items actions={actions} onChoose={onChoose} />
            {actions.every(isHarmless) && (
              <p class="muted hint">
                To keep this application after its log has gone, an admin runs <code>afterglow savepoint trigger</code>,
                or starts the server with <code>--allow-actions</code>.
              </p>
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}

export function ActionMenu({ onChange }: { onChange: () => void }) {
  const [isOpen, setOpen] = useState(false);
  const [chosen, setChosen] = useState<Action>();
  const opener = useRef<HTMLButtonElement>(null);
  const show = (shows: boolean) => {
    opener.current?.focus(); // a dialog gives the focus back to where it found it
    setOpen(shows);
  };
  const choose = (action: Action) => {
    show(false);
    setChosen(action);
  };
  const leave = (event: FocusEvent) => {
    if (!(event.currentTarget as Node).contains(event.relatedTarget as Node | null)) setOpen(false);
  };
  return (
    <>
      <div class="menu" onFocusOut={leave} onKeyDown={(event) => event.key === "Escape" && show(false)}>
        <button ref={opener} aria-haspopup="menu" aria-expanded={isOpen} data-key="." onClick={() => show(!isOpen)}>
          Actions
        </button>
        {/* The refresh of a running application is not to redraw a menu that is in use. */}
        <Revision value={0}>{isOpen && <Popup onChoose={choose} />}</Revision>
      </div>
      {chosen && <ActionDialog action={chosen} onClose={() => setChosen(undefined)} onChange={onChange} />}
    </>
  );
}
