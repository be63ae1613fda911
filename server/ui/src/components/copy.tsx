import { useState } from "preact/hooks";

/** Browsers lend the clipboard only to pages on HTTPS or this machine, so elsewhere there is no button. */
export function CopyButton({ label, text }: { label: string; text: () => string | Promise<string> }) {
  const [outcome, setOutcome] = useState<string>();
  const copy = async () => navigator.clipboard.writeText(await text());
  const tryCopy = () =>
    void copy().then(
      () => setOutcome("Copied"),
      () => setOutcome("Could not copy"),
    );
  return isSecureContext ? <button onClick={tryCopy}>{outcome ?? label}</button> : null;
}
