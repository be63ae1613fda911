// The menu of actions, their forms, and the way back to an application whose log has gone.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { Log } from "./logs.js";
import { eventually, newDirectory, open, serve } from "./support.js";

const MARKUP = `<b class="made">"&amp;'</b>`;
const ACTING = ["--user-header", "X-User", "--trusted-proxy", "127.0.0.1", "--admins", "root", "--allow-actions"];
const logs = newDirectory();
for (const id of ["app-stays", "app-goes", "app-one", "app-two"])
  new Log(id, { name: id })
    .job(0, [{ duration: 5 }])
    .end()
    .write(logs);
const url = await serve(logs, 4, ...ACTING);

/** Opens a page through a proxy that names the user, as one that logs users in does. */
async function openAs(t, user, path, expectedError) {
  const proxy = createServer((asked, answer) => {
    const options = { method: asked.method, headers: { ...asked.headers, "X-User": user } };
    const forwarded = request(url + asked.url, options, (reply) =>
      reply.pipe(answer.writeHead(reply.statusCode, reply.headers)),
    );
    asked.pipe(forwarded).on("error", () => answer.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  proxy.unref();
  return open(t, `http://127.0.0.1:${proxy.address().port}`, path, expectedError);
}

const dialogOf = (tab) => tab.page.locator("dialog.action");
const says = (tab, text) => dialogOf(tab).getByText(text).first().waitFor();
// A dialog says that it has closed only with the next frame, which may be late.
const isClosed = (tab) => dialogOf(tab).waitFor({ state: "detached" });
const submit = (tab) => dialogOf(tab).locator("button.main").click();
const focused = (tab) => tab.page.evaluate(() => document.activeElement.innerText || document.activeElement.name);
const hasFocus = (tab, text) => eventually(async () => assert.equal(await focused(tab), text));

async function choose(tab, name) {
  await tab.click("Actions", "button");
  await tab.page.getByRole("menuitem", { name, exact: true }).click();
}

async function carryOut(tab) {
  await submit(tab);
  await says(tab, "Done");
  await tab.click("Close", "button");
}

test("a viewer is not offered the log itself", async (t) => {
  const tab = await openAs(t, "vera", "/history/app-stays/");
  await tab.click("Actions", "button");
  assert.deepEqual(await tab.texts("[role=menuitem]"), ["Export", "List the savepoints"]);
  assert.equal(await tab.page.getByRole("link", { name: "Download the log" }).count(), 0);
});

test("the owner is offered only what changes nothing, and saves files", async (t) => {
  const tab = await openAs(t, "ann", "/history/app-stays/");
  await tab.click("Actions", "button");
  assert.deepEqual(await tab.texts("[role=menuitem]"), ["Download the event log", "Export", "List the savepoints"]);
  const zip = await tab.download(tab.page.getByRole("menuitem", { name: "Download the event log" }));
  assert.deepEqual([zip.name, zip.bytes.subarray(0, 2).toString()], ["eventLogs-app-stays.zip", "PK"]);
  await isClosed(tab);

  await choose(tab, "Export");
  await tab.page.getByLabel("resource").selectOption("tasks");
  await dialogOf(tab).getByLabel("format").selectOption("ndjson");
  const tasks = await tab.download(dialogOf(tab).locator("button.main"));
  assert.deepEqual([tasks.name, JSON.parse(tasks.bytes).taskId], ["app-stays-tasks.ndjson", 0]);
  await isClosed(tab);
});

test("an action that the pages have never heard of gets its item, its form and its request", async (t) => {
  const tab = await openAs(t, "root", "/history/app-stays/", /status of 409/);
  const unknown = {
    id: "paint",
    category: `Crafts ${MARKUP}`,
    name: `Paint ${MARKUP}`,
    description: `Gives it a coat. ${MARKUP}`,
    "http-method": "PATCH",
    url: "/api/v1/paint?coat=2",
    inputs: [
      { name: "baseColour", type: "single-select", options: ["red", `  ${MARKUP}`] },
      { name: "parts", type: "multi-select", options: ["doors", "roof", "walls & all"] },
      { name: "action", type: "text", options: [] },
    ],
  };
  await tab.page.route("**/action/list", (route) => route.fulfill({ json: [unknown] }));
  const requests = [];
  await tab.page.route("**/api/v1/paint?coat=2", (route) => {
    requests.push([route.request().method(), [...new URLSearchParams(route.request().postData())]]);
    const json = { litresUsed: 3, painted: [{ part: MARKUP, isDry: false }] };
    return route.fulfill(requests.length === 1 ? { status: 409, body: `Wet paint ${MARKUP}` } : { json });
  });

  await choose(tab, unknown.name);
  await says(tab, unknown.description);
  await tab.page.getByLabel("base colour").selectOption({ index: 1 });
  await tab.page.getByLabel("doors").check();
  await tab.page.getByLabel("walls & all").check();
  await dialogOf(tab).getByRole("textbox").fill("é = 1 & 2");
  await submit(tab);
  await says(tab, `Wet paint ${MARKUP}`);
  await submit(tab); // the form has kept its values
  await says(tab, "Done");
  const sent = [
    ["baseColour", `  ${MARKUP}`],
    ["parts", "doors"],
    ["parts", "walls & all"],
    ["action", "é = 1 & 2"],
  ];
  assert.deepEqual(requests, Array(2).fill(["PATCH", sent]));
  assert.deepEqual(await tab.texts("dialog.action .fields"), [`litres used 3 painted part is dry ${MARKUP} no`]);
  assert.equal(await tab.page.locator("b.made").count(), 0);
});

test("the keyboard alone opens the menu, fills in a form, and comes back", async (t) => {
  const tab = await openAs(t, "root", "/history/app-stays/jobs/");
  const press = async (keys, then) => {
    for (const key of keys.split(" ")) await tab.page.keyboard.press(key);
    await hasFocus(tab, then);
  };
  await press("g .", "Download the event log");
  await press("ArrowUp", "Take a savepoint");
  await press("ArrowDown ArrowDown", "Export");
  await press("Escape", "Actions");
  assert.equal(await tab.page.getByRole("menu").count(), 0);

  await press("Enter", "Download the event log");
  await press("End Enter", "note");
  await press("Escape", "Actions");
  await isClosed(tab);
  await press("Enter", "Download the event log");
  await press("End Enter", "note");
  await tab.page.keyboard.type("keys: g j / ?");
  await press("Enter", "Close");
  await says(tab, "keys: g j / ?");
  await press("Enter", "Actions");
  await isClosed(tab);

  await press("Enter", "Download the event log");
  await press("Tab", "Overview");
  assert.equal(await tab.page.getByRole("menu").count(), 0);
  await tab.isAt("/history/app-stays/jobs/");
});

test("an application whose log has gone is found, restored, and lost with its last savepoint", async (t) => {
  const tab = await openAs(t, "root", "/history/app-goes/", /status of 404/);
  await choose(tab, "Take a savepoint");
  await tab.page.getByLabel("note").fill(MARKUP);
  await carryOut(tab);
  for (const name of readdirSync(logs)) if (name.includes("app-goes")) rmSync(join(logs, name));
  await eventually(async () => {
    await tab.go("/?savepoints=open");
    assert.match((await tab.texts())[0], /keeping 1 application that is no longer listed/);
  });
  await tab.page.getByLabel("Filter by name, id or note").fill("no such thing");
  await tab.shows("No savepoint matches.");
  await tab.page.getByLabel("Filter by name, id or note").fill("MADE");
  await tab.lists("Application ID", ["app-goes"]);
  await tab.click("app-goes");
  await tab.shows("event log has gone", MARKUP);

  await choose(tab, "Restore a savepoint");
  await carryOut(tab);
  await tab.click("Jobs");
  await tab.lists("Status", ["succeeded"]);
  await choose(tab, "List the savepoints");
  await says(tab, "restored");
  await tab.click("Close", "button");

  await choose(tab, "Dispose of savepoints");
  await dialogOf(tab).getByRole("checkbox").check();
  await carryOut(tab);
  await tab.shows("unknown app: app-goes");
});

test("savepoints are offered by their date and note, and many applications are restored at once", async (t) => {
  const tab = await openAs(t, "root");
  for (const id of ["app-one", "app-two"]) {
    await tab.go(`/history/${id}/`);
    await choose(tab, "Take a savepoint");
    await tab.page.getByLabel("note").fill("audit");
    await carryOut(tab);
  }
  await choose(tab, "Dispose of savepoints");
  await says(tab, /\d\d:\d\d:\d\d UTC, by root: audit/);
  for (const id of ["app-one", "app-two"]) rmSync(join(logs, id));
  await eventually(async () => {
    await tab.go("/?savepoints=open&savepoints.text=audit&text=app-");
    assert.match((await tab.texts())[0], /Restore 2 unlisted applications/);
  });
  await tab.click("Restore 2 unlisted applications", "button");
  await tab.lists("Listed", ["yes", "yes"]);
});
