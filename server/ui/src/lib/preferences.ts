// What belongs to the reader rather than to a view, and so stays out of the address.
import { signal } from "./signal";

function preference(name: string, choices: string[]) {
  const key = `afterglow.${name}`;
  // A browser may refuse storage; a choice then lasts as long as the page.
  const guarded = <T>(access: () => T) => {
    try {
      return access();
    } catch {
      return undefined;
    }
  };
  const stored = guarded(() => localStorage.getItem(key));
  const value = signal(choices.find((choice) => choice === stored) ?? choices[0] ?? "");
  return {
    ...value,
    choices,
    set(choice: string) {
      guarded(() => localStorage.setItem(key, choice));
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
