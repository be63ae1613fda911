// What belongs to the reader rather than to a view, and so stays out of the address.
import { signal } from "./signal";

/** A browser may refuse storage; a choice then lasts as long as the page. */
function guarded<T>(access: () => T) {
  try {
    return access();
  } catch {
    return undefined;
  }
}

export const remembered = (name: string) => ({
  get: () => guarded(() => localStorage.getItem(`afterglow.${name}`)),
  set: (value: string) => guarded(() => localStorage.setItem(`afterglow.${name}`, value)),
});

function preference(name: string, choices: string[]) {
  const stored = remembered(name).get();
  const value = signal(choices.find((choice) => choice === stored) ?? choices[0] ?? "");
  return {
    ...value,
    choices,
    set(choice: string) {
      remembered(name).set(choice);
      value.set(choice);
    },
  };
}

const localZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

export const zone = preference("zone", [...new Set([localZone, "UTC", ...Intl.supportedValuesOf("timeZone")])]);
export const theme = preference("theme", ["auto", "light", "dark"]);

const darkSystem = matchMedia("(prefers-color-scheme: dark)");
export const systemIsDark = signal(darkSystem.matches);
darkSystem.addEventListener("change", () => systemIsDark.set(darkSystem.matches));
