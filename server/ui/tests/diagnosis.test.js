// The Diagnosis page, on the samples and on a made log.
import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Log } from "./logs.js";
import { api, newDirectory, open, SAMPLES, serve } from "./support.js";

const MARKUP = `<b class="made">"&amp;'</b>`;
const logs = newDirectory();
new Log("app-markup")
  .executor("1", MARKUP, { script: "javascript:void 0" })
  .job(0, [{ duration: 5, host: MARKUP, error: `a.B: ${MARKUP}\nCaused by: a.C: ${MARKUP}` }])
  .end()
  .write(logs);
copyFileSync(join(SAMPLES, "../tests/fixtures/faults/explodingJoin.zstd"), join(logs, "join.zstd"));

const [samples, made] = await Promise.all([serve(SAMPLES, 6), serve(logs, 2)]);
const FAILURES = "/history/app-failures";

test("the overview leads to the root cause, and that to its task", async (t) => {
  const tab = await open(t, samples, `${FAILURES}/`);
  await tab.click("Find the root cause");
  await tab.isAt(`${FAILURES}/diagnosis/`);
  const { rootCause } = await api(samples, "applications/app-failures/diagnosis");
  await tab.shows(
    "The application most likely failed.",
    "Root cause: Exception",
    rootCause.message,
    ...rootCause.explanation,
  );
  await tab.page.getByText("The error in full").click();
  await tab.shows(/\bat org\.apache\.spark\.executor\.Executor/);
  await tab.click("28");
  await tab.isAt(`${FAILURES}/stages/stage/?id=6&attempt=0&task=28`);
  await tab.shows("record 13 has no customer");
});

test("a group of errors opens to its places, and the timeline links to each of its own", async (t) => {
  const tab = await open(t, samples, `${FAILURES}/diagnosis/`);
  await tab.shows(
    "3. Executor killed failed no job · 1 executor, 1 task attempt",
    "4. Shuffle fetch failed a symptom of 3",
  );
  await tab.page.getByText("3. Executor killed").click();
  await tab.isAt(`${FAILURES}/diagnosis/?error3=open`);
  await tab.shows("Look for an OOM kill", "Hosts localhost (1)");
  const links = tab.page.getByRole("region", { name: "Timeline" }).getByRole("link");
  const target = (name) => links.filter({ hasText: name }).getAttribute("href");
  assert.equal(await target("job 4"), `${FAILURES}/jobs/job/?id=4`);
  assert.equal(await target("executor 0"), `${FAILURES}/executors/?executor=0`);
});

test("a client's failure names its statement and leads to its operation", async (t) => {
  const tab = await open(t, samples, "/history/app-connect/diagnosis/");
  const { rootCause } = await api(samples, "applications/app-connect/diagnosis");
  await tab.shows("Latest failure: Bad value in the data", "SELECT 1 / id", "DIVIDE_BY_ZERO");
  await tab.click(rootCause.place.connectOperation.operationId);
  assert.match(tab.page.url(), /\/connect\/session\/\?.*&operation=/);
});

test("a healthy application has no errors or findings, but a critical path and core-hours", async (t) => {
  const tab = await open(t, samples, "/history/app-tiny/");
  await tab.click("What made it slow");
  await tab.shows(
    "The application most likely succeeded.",
    "Nothing stands out",
    /Core-hours [\d.]+ held, [\d.]+ used/,
  );
  assert.deepEqual(await tab.texts("main h2"), [
    "Findings",
    "Wall time",
    "Core-hours",
    "Task time by operator",
    "Task time by call site",
    "Critical path",
  ]);
  const { criticalPath } = await api(samples, "applications/app-tiny/diagnosis");
  const longestFirst = [...criticalPath.steps].sort((a, b) => b.duration - a.duration);
  await tab.lists("Step", [longestFirst[0].name]);
  const stage = longestFirst.find((step) => step.stageId !== undefined);
  await tab.page.getByRole("region", { name: "Critical path" }).getByRole("link", { name: stage.name }).click();
  await tab.isAt(`/history/app-tiny/stages/stage/?id=${stage.stageId}&attempt=0`);
});

test("a finding has its numbers and its next step, and leads to its plan node", async (t) => {
  const { id } = (await api(made, "applications")).find((application) => application.id !== "app-markup");
  const tab = await open(t, made, `/history/${id}/diagnosis/`);
  const { findings } = await api(made, `applications/${id}/diagnosis`);
  assert.equal((await tab.texts("article h3")).length, findings.length);
  const finding = findings.find(({ links }) => links.some((link) => link.nodeId !== undefined));
  await tab.shows(finding.statement, finding.nextStep, ...finding.figures.map(({ name, text }) => `${name} ${text}`));
  const node = finding.links.find((link) => link.nodeId !== undefined);
  await tab.click(node.label);
  await tab.isAt(`/history/${id}/SQL/execution/?id=${node.sqlExecutionId}&node=${node.nodeId}`);
});

test("the text for a ticket is copied as the route gives it", async (t) => {
  const tab = await open(t, samples, `${FAILURES}/diagnosis/`);
  await tab.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const href = await tab.page.getByRole("link", { name: "As text" }).getAttribute("href");
  await tab.click("Copy for a ticket", "button");
  await tab.shows("Copied");
  const copied = await tab.page.evaluate(() => navigator.clipboard.readText());
  assert.match(copied, /^Root cause: Exception$/m);
  assert.equal(copied, await (await fetch(samples + href)).text());
});

test("markup in an error stays text", async (t) => {
  const tab = await open(t, made, "/history/app-markup/diagnosis/?trace=open&error1=open");
  await tab.shows(`a.C: ${MARKUP}`, `within a.B: ${MARKUP}`, `Hosts ${MARKUP} (1)`);
  assert.equal(await tab.page.locator("b.made, a[href^=javascript]").count(), 0);
});
