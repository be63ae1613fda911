// Carries out any action from its description. Nothing here knows a particular one.
import { download, save } from "../lib/download";
import { base, withQuery } from "../lib/location";
import { problemOf, type Api } from "./client";

export type Action = Api["Action"];

/** A file has been handed to the browser; anything else is the reply's JSON, or its text. */
export type Outcome = { isFile: true } | { isFile: false; reply: unknown };

export const isHarmless = (action: Action) => action["http-method"] === "GET";

/** Rejects with the server's own words. */
export async function perform(action: Action, values: Record<string, string[]>): Promise<Outcome> {
  const query = withQuery("", values).slice(1);
  const joint = action.url.includes("?") ? "&" : "?";
  const url = base + action.url + (isHarmless(action) && query ? joint + query : "");
  const body = isHarmless(action) ? undefined : new URLSearchParams(query);
  const reply = await fetch(url, { method: action["http-method"], body, redirect: "manual" }).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (!reply.ok) throw new Error(await problemOf(reply));
  const disposition = reply.headers.get("Content-Disposition") ?? "";
  if (!disposition.startsWith("attachment")) {
    const isJson = reply.headers.get("Content-Type")?.startsWith("application/json");
    return { isFile: false, reply: (await (isJson ? reply.json() : reply.text())) as unknown };
  }
  if (isHarmless(action)) {
    await reply.body?.cancel(); // a file may be larger than memory, so the browser asks for it again and streams it
    save(url);
  } else {
    const file = await reply.blob();
    download(/filename="?([^";]*)/.exec(disposition)?.[1] ?? "", file.type, file);
  }
  return { isFile: true };
}
