// The name at the top of each page, and signing out.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open, SAMPLES, serve } from "./support.js";

const url = await serve(SAMPLES, undefined, "--user-header", "X-User", "--trusted-proxy", "127.0.0.1");

test("a page names its user, and signs out only from a session of its own", async (t) => {
  const tab = await open(t, url, undefined, /status of 40[13]/);
  const button = tab.page.getByRole("button", { name: "Sign out" });
  await tab.page.setExtraHTTPHeaders({ "X-User": "<b>olga</b>" });
  await tab.go("/");
  await tab.page.getByText("<b>olga</b>").waitFor();
  assert.equal(await button.count(), 0);

  const answers = [{ status: 403, body: "Not now." }, { json: { next: `${url}/api/v1/version` } }];
  await tab.page.route("**/auth/user", (route) => route.fulfill({ json: { user: "a", groups: [], canSignOut: true } }));
  await tab.page.route("**/auth/sign-out", (route) => route.fulfill(answers.shift()));
  await tab.go("/fleet/");
  await button.click();
  await tab.page.getByText("You are still signed in. Not now.").waitFor();
  await button.click();
  await tab.page.waitForURL("**/api/v1/version");
});
