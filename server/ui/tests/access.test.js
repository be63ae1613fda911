// What a browser shows of a server that asks who it is.
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { newDirectory, open, SAMPLES, serve } from "./support.js";

const SECRET = "a shared secret of at least thirty-two bytes";
const REFUSED = /status of 40[13]/;
const secretFile = join(newDirectory(), "secret");
writeFileSync(secretFile, SECRET);
const options = ["--acls", "--admins", "ada", "--jwt-secret-file", secretFile, "--jwt-cookie", "token"];
const url = await serve(SAMPLES, undefined, ...options);

function tokenFor(claims) {
  const text = [{ alg: "HS256" }, { exp: 2 ** 40, ...claims }]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${text}.${createHmac("sha256", SECRET).update(text).digest("base64url")}`;
}

const signIn = (tab, claims) => tab.page.context().addCookies([{ name: "token", value: tokenFor(claims), url }]);

test("a page says that nobody is signed in, and why", async (t) => {
  const tab = await open(t, url, "/", REFUSED);
  await tab.shows("You are not signed in.", "no bearer token");
  await signIn(tab, { sub: "ada", exp: 1 });
  await tab.go("/history/app-tiny/jobs/");
  await tab.shows("You are not signed in.", "The token has expired.");
});

test("a stranger is told who decides, and an admin sees the application", async (t) => {
  const tab = await open(t, url, undefined, REFUSED);
  await signIn(tab, { sub: "stan" });
  await tab.go("/history/app-tiny/jobs/");
  await tab.shows("You are signed in as stan, who may not view it.", "spark.ui.view.acls");
  await signIn(tab, { sub: "ada" });
  await tab.go("/history/app-tiny/jobs/");
  const log = await tab.download(tab.page.getByRole("link", { name: "Download the log" }));
  assert.equal(log.name, "eventLogs-app-tiny.zip");
});

test("with tokens alone, the browser's own dialog takes one as the password", async (t) => {
  const bare = await serve(SAMPLES, undefined, "--jwt-secret-file", secretFile);
  const httpCredentials = { username: "anybody", password: tokenFor({ sub: "ada" }) };
  const page = await (await open(t, url, "/", REFUSED)).page.context().browser().newPage({ httpCredentials });
  await page.goto(bare);
  await page.getByText("app-tiny").first().waitFor();
  await page.close();
});

test("a gateway's redirect to its login page is the end of the session", async (t) => {
  const tab = await open(t, url);
  await tab.page.route("**/api/v1/**", (route) =>
    route.fulfill({ status: 302, headers: { Location: `${url}/login` } }),
  );
  await tab.go("/");
  await tab.shows("Your session has ended.");
});
