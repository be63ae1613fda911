// Pages that must not mislead: counts, search, paging, attempts and streams.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Log } from "./logs.js";
import { eventually, newDirectory, open, SAMPLES, serve } from "./support.js";

const START = 1_700_000_000_000;
const STREAM = "org.apache.spark.sql.streaming.StreamingQueryListener$Query";
const CONNECT = "org.apache.spark.sql.connect.service.SparkListenerConnect";
const logs = newDirectory();

const manager = { "Block Manager ID": { "Executor ID": "1", Host: "far", Port: 7 }, Timestamp: START };
new Log("app-returns")
  .executor("1", "far", { stderr: "http://logs.test/1" })
  .add("BlockManagerAdded", manager)
  .add("ExecutorRemoved", { Timestamp: START, "Executor ID": "1", "Removed Reason": "heartbeat timed out" })
  .add("BlockManagerAdded", manager)
  .end()
  .write(logs);

const hosts = new Log("app-hosts").executor("1", "10.0.0.1");
hosts.job(
  0,
  Array.from({ length: 30 }, (_, index) => ({ duration: 5, host: index < 3 ? "10.0.0.1" : "10.0.0.12" })),
);
for (let job = 1; job <= 53; job++)
  hosts.job(job, [{ duration: 5 }], { stage: { "Stage Name": "sum the daily sales" } });
const listing = "Listing leaf files and directories for 2 paths:<br/>/data/a, ...";
hosts
  .job(54, [{ duration: 5 }], { properties: { "spark.job.description": listing } })
  .end()
  .write(logs);

const server = new Log("app-server");
for (const userId of ["ann", "bob"])
  server.add(`${CONNECT}SessionStarted`, { sessionId: "shared", userId, eventTime: START });
for (let number = 0; number < 236; number++) {
  const operation = { jobTag: `tag-${number}`, operationId: `op-${number}`, eventTime: START + number * 1000 };
  server.add(`${CONNECT}OperationStarted`, {
    ...operation,
    sessionId: "shared",
    userId: "ann",
    statementText: `step ${number};`,
  });
  server.add(`${CONNECT}OperationFailed`, { ...operation, errorMessage: "no such table" });
}
server.end().write(logs);

const stream = new Log("app-stream");
const ids = { id: "query", runId: "run", name: "clicks" };
stream.add(`${STREAM}StartedEvent`, { ...ids, timestamp: new Date(START).toISOString() });
for (let batchId = 0; batchId < 1200; batchId++) {
  const sources = [{ description: "Kafka", numInputRows: 10, metrics: { maxOffsetsBehindLatest: `${batchId * 100}` } }];
  const times = {
    timestamp: new Date(START + batchId * 10_000).toISOString(),
    batchDuration: batchId === 7 ? 120_000 : 500,
  };
  stream.add(`${STREAM}ProgressEvent`, { progress: { ...ids, ...times, batchId, sources, sink: { description: "" } } });
}
stream.end().write(logs);

new Log("app-exit")
  .job(0, [{ duration: 5 }])
  .add("ApplicationEnd", { Timestamp: START + 9, ExitCode: 3 })
  .write(logs);
new Log("app-retried", { attempt: "1" })
  .job(0, [{ duration: 5, error: "broken" }])
  .end()
  .write(logs);
new Log("app-abandoned").write(logs, ".inprogress");
const live = new Log("app-live", { now: Date.now() }).job(0, [{ duration: 5 }]).write(logs, ".inprogress");
for (let number = 0; number < 120; number++) {
  new Log(`app-exit-${number}`, { name: number % 2 ? `Run ${number}` : `a run ${number}` }).end().write(logs);
}

const url = await serve(logs, 128);
const samples = await serve(SAMPLES, 6);

test("an executor whose block manager came back stays removed, with its reason and logs", async (t) => {
  const tab = await open(t, url, "/history/app-returns/executors/?executor=1");
  await tab.lists("Status", ["removed"]);
  await tab.lists("Loss reason", ["heartbeat timed out"]);
  await tab.shows("Removed 1");
  assert.equal(await tab.page.locator(".detail").getByRole("link", { name: "stderr" }).count(), 1);
  assert.doesNotMatch((await tab.texts())[0], /Peak heap/);
});

test("a host is not taken for one that begins alike, nor a task's id for a host", async (t) => {
  const tab = await open(t, url, "/history/app-hosts/search/?q=10.0.0.1");
  await tab.lists("Where", ["3 tasks of stage 0"]);
  await tab.click("3 tasks of stage 0");
  await tab.shows("1–3 of 3");
  assert.ok((await tab.page.getByLabel("Filter by task id").boundingBox()).y < 900);
  await tab.go("/history/app-hosts/stages/stage/?id=0&text=10");
  assert.deepEqual(await tab.column("Task"), ["10"]);
});

test("search takes labelled ids, ports, separate words and stray spaces, and shows all that it finds", async (t) => {
  const tab = await open(t, url);
  for (const [sought, first] of [
    ["task 13", "Task 13 of stage 0"],
    ["TID 13", "Task 13 of stage 0"],
    ["10.0.0.1:7 ", "3 tasks of stage 0"],
    ["sales daily", "Stage 1"],
  ]) {
    await tab.go(`/history/app-hosts/search/?q=${encodeURIComponent(sought)}`);
    await tab.lists("Where", [first]);
  }
  await tab.shows("50 of 53 matches");
  await tab.click("Show more");
  await eventually(async () => assert.equal((await tab.column("Where")).length, 53));
});

test("operations are counted, newest first, sorted and filtered", async (t) => {
  const tab = await open(t, url, "/history/app-server/connect/?outcome=failed");
  await tab.shows("1–100 of 236");
  await tab.lists("Statement", ["step 235; no such table"]);
  await tab.page.getByRole("button", { name: "Started" }).click();
  await tab.lists("Statement", ["step 0; no such table"]);
  await tab.page.getByLabel("Filter by statement").fill("step 17;");
  await tab.lists("Statement", ["step 17; no such table", "step 117; no such table"]);
});

test("a session id that two users share offers both", async (t) => {
  const tab = await open(t, url, "/history/app-server/connect/session/?id=shared", /status of 409/);
  await tab.click("bob");
  await tab.shows("User bob");
});

test("a stream shows its backlog, its one long batch, and that it was cut off", async (t) => {
  const tab = await open(t, url, "/history/app-stream/StreamingQuery/statistics/?id=run");
  await tab.shows("cut off", "was never stopped", "longest batch", "behind, in the source's own unit");
  await tab.lists("Backlog", ["119,900"]);
  await tab.page.getByLabel("At least this many seconds").fill("60");
  await tab.lists("Batch", ["7"]);
});

test("an attempt that has failed offers the next when it comes, and switching keeps the page", async (t) => {
  const tab = await open(t, url, "/history/app-retried/1/jobs/?status=FAILED");
  new Log("app-retried", { attempt: "2", now: START + 60_000 }).end().write(logs);
  await tab.shows("See attempt 2");
  await tab.page.getByRole("navigation", { name: "Attempts" }).getByRole("link", { name: "2" }).click();
  await tab.isAt("/history/app-retried/2/jobs/?status=FAILED");
});

test("a failed refresh keeps the page, and the next one goes on", async (t) => {
  const tab = await open(t, url, "/history/app-live/stages/", /Failed to load/);
  await tab.page.route("**/api/**", (route) => route.abort());
  await tab.shows("may be out of date", "stage 0");
  await tab.page.unrouteAll();
  live.job(1, [{ duration: 5 }]).write(logs, ".inprogress");
  await tab.lists("Stage", ["1", "0"]);
});

test("a run that failed by its exit code alone says so, though many ids contain its own", async (t) => {
  const tab = await open(t, url, "/history/app-exit/");
  await tab.shows(/What failed.*3/);
  await eventually(async () => assert.match((await tab.texts(".identity"))[0], /failed/));
});

test("Spark's link to incomplete runs marks both kinds", async (t) => {
  const tab = await open(t, url, "/?showIncomplete=true");
  assert.deepEqual(await tab.texts(".choices [aria-pressed=true]"), ["running", "abandoned"]);
});

test("a task of another stage is not shown under this one, and a listing job has no markup", async (t) => {
  const tab = await open(t, url, "/history/app-hosts/stages/stage/?id=54&task=3");
  await tab.shows("Task 3 did not run here, but in stage 0", "2 paths: /data/a");
  assert.match(await tab.page.title(), /^Stage 54 · app-hosts/);
});

test("a stage and a query show the user's line of code", async (t) => {
  const tab = await open(t, samples);
  for (const page of ["stages/stage/?id=12", "SQL/execution/?id=4"]) {
    await tab.go(`/history/app-etl/${page}`);
    await tab.shows(/Call site: collect at \S+etl\.py:34/);
  }
});

test("names sort as people expect, Next shows the top, and Back finds the place again", async (t) => {
  const tab = await open(t, url, "/?sort=name");
  await tab.lists("Name", ["a run 0", "a run 2", "a run 4", "a run 6", "a run 8", "a run 10"]);
  const scrolled = () => tab.page.evaluate(() => scrollY);
  const link = tab.page.getByRole("link", { name: "Run 9", exact: true });
  await link.scrollIntoViewIfNeeded();
  const place = await scrolled();
  assert.ok(place > 500);
  await link.click();
  await tab.shows("Costliest stages");
  await tab.page.goBack();
  await eventually(async () => assert.equal(await scrolled(), place));
  await tab.click("Next", "button");
  assert.ok((await scrolled()) < 200);
});

test("j goes on past the rows in view", async (t) => {
  const tab = await open(t, url, "/history/app-hosts/stages/stage/?id=0&sort=id");
  await tab.page.getByRole("group", { name: "Tasks" }).getByRole("link", { name: "19", exact: true }).focus();
  for (const next of ["20", "21", "22", "23"]) {
    await tab.page.keyboard.press("j");
    await eventually(async () => assert.equal(await tab.page.evaluate(() => document.activeElement.innerText), next));
  }
});

test("a table's columns are chosen and remembered, and its rows saved as text", async (t) => {
  new Log("app-formula", { name: "=1+1" }).end().write(logs);
  const tab = await open(t, url, "/?text=formula");
  await tab.lists("Name", ["=1+1"]);
  await tab.click("Columns and rows", "button");
  await tab.page.getByRole("checkbox", { name: "Spark" }).check();
  const { bytes } = await tab.download(tab.page.getByRole("button", { name: "Save these rows" }));
  assert.match(bytes.toString(), /^"Name",.*"Spark".*\n"'=1\+1",.*"4\.1\.2"/);
  await tab.go("/?text=formula");
  await tab.lists("Spark", ["4.1.2"]);
});

test("compare offers other runs where there is no baseline, and the menu tells of savepoints", async (t) => {
  const tab = await open(t, url, "/history/app-hosts/compare/", /status of 4/);
  await eventually(async () => assert.ok((await tab.page.locator("main option").count()) > 50));
  await tab.click("Actions", "button");
  await tab.page.getByText("afterglow savepoint trigger").waitFor();
});

test("a job's graph has its RDDs, and a run is saved as a trace", async (t) => {
  const tab = await open(t, samples, "/history/app-etl/jobs/job/?id=8&rdds=on");
  await tab.shows(/ShuffledRowRDD \[\d+\]/);
  await tab.click("Overview");
  const { bytes } = await tab.download(tab.page.getByRole("link", { name: "Save as a trace" }));
  assert.ok(JSON.parse(bytes).some((event) => event.ph === "X" && event.name.startsWith("job 8:")));
});
