const focus = (selector: string) => document.querySelector<HTMLElement>(selector)?.focus();

/** Moves to the first link of the next or previous table row. */
function stepRow(step: number) {
  const rows = [...document.querySelectorAll("main tbody tr")].filter((row) => row.querySelector("a"));
  const present = rows.findIndex((row) => row.contains(document.activeElement));
  const frame = rows[present]?.closest(".scrolling");
  if (frame && !frame.contains(rows[present + step] ?? null)) {
    // Such a table draws only the rows in view, so it scrolls under the focus.
    const focusEdge = () =>
      [...frame.querySelectorAll("tbody tr")]
        .at(step < 0 ? 0 : -1)
        ?.querySelector("a")
        ?.focus({ preventScroll: true });
    frame.dispatchEvent(new CustomEvent("step", { detail: step }));
    requestAnimationFrame(focusEdge);
    return;
  }
  rows[present < 0 ? 0 : present + step]?.querySelector("a")?.focus();
}

const actions: Record<string, () => void> = {
  "/": () => focus("[data-search]"),
  f: () => focus("main input[type=search]"),
  j: () => stepRow(1),
  k: () => stepRow(-1),
  "?": () => document.querySelector("dialog")?.showModal(),
};

/** Single keys act at once; `g` and a letter follow the link that has this letter as its `data-key`. */
export function listenForKeys() {
  let previous = "";
  addEventListener("keydown", (event) => {
    const target = event.target as HTMLElement;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.matches("input:not([type=checkbox]), select")) {
      if (event.key !== "Escape") return;
      event.preventDefault();
      target.blur();
      return;
    }
    const link = document.querySelector<HTMLElement>(`[data-key="${CSS.escape(event.key)}"]`);
    const action = previous === "g" ? () => link?.click() : actions[event.key];
    previous = previous === "g" ? "" : event.key;
    if (!action) return;
    event.preventDefault();
    action();
  });
}
