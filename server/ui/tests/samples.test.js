// Every page, on the logs of real Spark applications.
import assert from "node:assert/strict";
import { createServer, request } from "node:http";
import { once } from "node:events";
import { test } from "node:test";
import { api, eventually, open, SAMPLES, serve } from "./support.js";

const url = await serve(SAMPLES, 6);
const FAILURES = "/history/app-failures";
const ETL = "/history/app-etl";

test("applications are searched, filtered, sorted and downloaded", async (t) => {
  const tab = await open(t, url, "/");
  await tab.lists("ID", ["app-etl", "app-thrift", "app-streaming", "app-connect", "app-failures", "app-tiny"]);
  await tab.click("failed", "button");
  await tab.click("Duration", "button");
  await tab.lists("Duration", ["25.4 s", "15.8 s"]);
  await tab.click("all", "button");
  await tab.page.getByRole("searchbox").fill("no customer");
  await tab.shows(/\b1 run\b/, "Flaky ingest");
  await tab.page.reload();
  await tab.lists("ID", ["app-failures"]);
  await tab.click("Columns and rows", "button");
  await tab.page.getByRole("checkbox", { name: "Log", exact: true }).check();
  await tab.page.keyboard.press("Escape");
  const { name, bytes } = await tab.download(tab.page.getByTitle("Download the log"));
  assert.deepEqual([name, bytes.toString("latin1", 0, 2)], ["eventLogs-app-failures.zip", "PK"]);
  await tab.click("Flaky ingest");
  await tab.isAt(`${FAILURES}/`);
});

test("the overview opens on what failed and where the time went", async (t) => {
  const tab = await open(t, url, `${FAILURES}/`);
  await tab.shows(
    "Duration 25.4 s",
    "Task time 17.3 s",
    "Cores in use 60%",
    "Jobs 5 2 failed",
    "Command exited with code 137",
  );
  await tab.shows("4 java.lang.IllegalArgumentException: record 13 has no customer", "Failed or killed 9.5 s");
  assert.equal(await tab.page.getByText("This log is incomplete").count(), 0);
  await tab.page.locator('a[href$="task=25"]').click();
  await tab.shows("Task 25", "Duration 103 ms", "failures.scala");
});

test("jobs show their groups, tags, timeline and stage graph", async (t) => {
  const tab = await open(t, url, `${ETL}/jobs/`);
  await tab.click("#finance");
  await tab.lists("Job", ["9", "8", "7"]);
  await tab.go(`${FAILURES}/jobs/`);
  await tab.lists("Status", ["failed", "failed", "succeeded", "succeeded", "succeeded"]);
  await tab.lists("Tasks", ["1/2 4 failed", "0/4 2 killed", "4/4", "8/8 2 failed", "4/4 2 failed"]);
  await tab.go(`${FAILURES}/jobs/job/?id=1`);
  await tab.lists("Stage", ["2 (retry 1)", "2", "1 (retry 1)", "1"]);
  await tab.shows("Job 1 succeeded", "Duration 4.5 s", "Event timeline", "reduceByKey");
  await tab.page.locator("[data-node]").first().click();
  await tab.isAt(`${FAILURES}/stages/stage/?id=1&attempt=1`);
});

test("zooming the timeline returns the jobs to their first row", async (t) => {
  const tab = await open(t, url, `${ETL}/jobs/?row=16`);
  await tab.lists("Job", ["0"]);
  await tab.click("Zoom in", "button");
  await eventually(() => assert.match(tab.page.url(), /\/jobs\/\?from=\d+&to=\d+$/));
  await eventually(async () => assert.ok((await tab.column("Job")).length > 0));
});

test("stages are filtered by state and by pool", async (t) => {
  const tab = await open(t, url, `${FAILURES}/stages/`);
  await tab.click("failed", "button");
  await tab.lists("Stage", ["6", "5", "2"]);
  await tab.go(`${FAILURES}/stages/pool/?poolname=default`);
  await tab.lists("Pool", ["default"]);
  await tab.lists("Task time", ["17.3 s"]);
});

test("a stage shows its failure, tasks, quantiles, timeline, executors and RDDs", async (t) => {
  const tab = await open(t, url, `${FAILURES}/stages/stage/?id=6&attempt=0`);
  await tab.shows("Stage 6 failed", "Locality 5 process local", "failed 4 times", /Call site: .*failures.scala:45/);
  await tab.lists("Duration", ["103 ms", "61 ms", "61 ms", "36 ms"]);
  await tab.click("success", "button");
  await tab.lists("Index", ["0"]);
  await tab.click("Quantiles");
  await tab.shows("Of 1 successful task");
  await tab.lists("Median", ["61 ms"]);
  await tab.click("Timeline");
  await tab.shows("Drag to zoom");
  await tab.click("Executors (2)");
  await tab.lists("Failed", ["1", "3"]);
  await tab.click("RDD graph");
  await tab.shows("ParallelCollectionRDD", "parallelize");
  await tab.click("Accumulators (0)");
  await tab.shows("no named accumulators");
  await tab.go(`${FAILURES}/stages/stage/?id=3&attempt=0`);
  await tab.shows("This stage was skipped");
});

test("a stage's accumulators are those of the log", async (t) => {
  const stages = await api(url, "applications/app-failures/stages");
  const { stageId, attemptId, accumulatorUpdates } = stages.find((stage) => stage.accumulatorUpdates.length);
  const tab = await open(t, url, `${FAILURES}/stages/stage/?id=${stageId}&attempt=${attemptId}&view=accumulators`);
  await tab.shows(...accumulatorUpdates.map(({ name, value }) => `${name} ${value}`));
});

test("executors show true counts, losses, peaks and log links", async (t) => {
  const tab = await open(t, url, `${FAILURES}/executors/`);
  await tab.lists("Status", ["removed", "alive", "alive", "alive"]);
  await tab.lists("Failed", ["1", "4", "3"]);
  await tab.lists("Loss reason", ["Command exited with code 137"]);
  assert.match(await tab.page.getByRole("link", { name: "stderr" }).first().getAttribute("href"), /^http:.*stderr/);
  const [first] = await api(url, "applications/app-etl/allexecutors");
  await tab.go(`${ETL}/executors/?executor=${first.id}`);
  await tab.shows(`${(first.peakMemoryMetrics.JVMHeapMemory / 2 ** 20).toFixed(1)} MiB`);
  await tab.go(`${ETL}/executors/threadDump/?executorId=0`);
  await tab.shows("come from a live driver");
});

test("storage shows what was cached, or that it was not logged", async (t) => {
  const tab = await open(t, url, `${ETL}/storage/`);
  await tab.lists("In memory", ["2.7 MiB"]);
  await tab.click("In-memory table orders");
  await tab.isAt(`${ETL}/storage/rdd/?id=4`);
  await tab.shows("rdd_4_5");
  await tab.go(`${FAILURES}/storage/`);
  await tab.shows("Block updates were not logged");
});

test("the environment is searched, and hides secrets", async (t) => {
  const tab = await open(t, url, `${ETL}/environment/`);
  await tab.shows("spark.master local-cluster[2,1,1024]", "Resource profiles", "cpus: 1");
  await tab.page.getByLabel("Search names and values").fill("shop.db");
  await tab.lists("Value", ["*********(redacted)"]);
  assert.deepEqual(await tab.column("Name"), ["spark.shop.db.password"]);
});

test("queries show their errors, nested queries, jobs and settings", async (t) => {
  const tab = await open(t, url, `${ETL}/SQL/`);
  await tab.lists("Query", ["9", "8", "6", "5"]);
  await tab.click("Share of each region");
  await tab.shows("Query 8 failed", "[DIVIDE_BY_ZERO]");
  await tab.click("Jobs (1)");
  await tab.lists("Job", ["15"]);
  await tab.go(`${ETL}/SQL/execution/?id=6&view=jobs&sort=tasks`); // queries have no such order
  await tab.click("Nested (1)");
  await tab.lists("Query", ["7"]);
  const { modifiedConfigs } = await api(url, "applications/app-etl/sql/4/detail");
  await tab.go(`${ETL}/SQL/execution/?id=4&view=settings`);
  await tab.lists("Name", Object.keys(modifiedConfigs));
});

test("a plan is searched, moved and saved, and leads to the task behind a maximum", async (t) => {
  const tab = await open(t, url, `${ETL}/SQL/execution/?id=1`);
  await tab.shows("7 nodes", "200K rows");
  assert.ok((await tab.page.locator(".heat").count()) > 1);
  await tab.page.getByLabel("Find a node").fill("hashagg");
  await tab.shows("2 matches");
  const graph = tab.page.getByRole("application");
  for (const key of ["+", "ArrowLeft", "0"]) {
    const place = () => graph.locator("> g").getAttribute("transform");
    const before = await place();
    await graph.press(key);
    await eventually(async () => assert.notEqual(await place(), before, key));
  }
  await graph.press("p");
  await tab.shows(/time in aggregation build 114 ms min \/ median \/ max: 4 ms \/ 23 ms \/ 26 ms task 7/);
  const saved = async (name) =>
    (await tab.download(tab.page.getByRole("button", { name, exact: true }))).bytes.toString();
  assert.match(await saved("SVG"), /^<svg [^>]*xmlns=.*HashAggregate/s);
  assert.match(await saved("DOT"), /^digraph.*HashAggregate.*->/s);
  await tab.click("task 7");
  await tab.isAt(`${ETL}/stages/stage/?id=1&attempt=0&task=7`);
  await tab.go(`${ETL}/SQL/execution/?id=1&view=text`);
  assert.equal(await saved("Save as text"), (await api(url, "applications/app-etl/sql/1")).planDescription);
});

for (const [path, user, sql, job] of [
  ["app-connect/connect", "tenant/alice", "SELECT id % 3 AS bucket", 0],
  ["app-thrift/sqlserver", "alice", "SELECT shop, sum(amount) FROM sales", 0],
]) {
  test(`${path} ties sessions and operations to jobs, with their user and SQL`, async (t) => {
    const tab = await open(t, url, `/history/${path}/`);
    await tab.page.getByRole("link", { name: sql }).first().click();
    await tab.shows(`User ${user}`, "Outcome finished", sql);
    await tab.page.locator(`.detail a[href$="job/?id=${job}"]`).click();
    await tab.shows(`Job ${job} succeeded`, `User ${user}`, sql);
  });
}

test("a streaming query has charts and batches", async (t) => {
  const tab = await open(t, url, "/history/app-streaming/StreamingQuery/");
  await tab.lists("Status", ["failed", "stopped", "stopped", "stopped"]);
  await tab.shows("payment without an account");
  await tab.page.getByRole("link", { name: "page views" }).last().click();
  await tab.shows(
    "Input rows 40",
    "Rows a second",
    "Batch duration",
    "Watermark lag",
    "State rows",
    "2025-12-31 23:59:19",
  );
  await tab.lists("Duration", ["744 ms", "3.9 s"]);
  assert.ok((await tab.page.locator("canvas").count()) >= 4);
});

test("search finds an error, a task id, a host and a call site", async (t) => {
  const tab = await open(t, url, `${FAILURES}/`);
  for (const [text, found] of [
    ["12", "Task 12 of stage 2"],
    ["localhost", "Executor 0"],
    ["failures.scala:19", "Stage 1"],
    ["no customer", "4 tasks of stage 6"],
  ]) {
    await tab.page.keyboard.press("/");
    await tab.page.keyboard.press("Control+a");
    await tab.page.keyboard.type(`${text}\n`);
    await tab.shows(`Search for “${text}”`, found);
  }
  await tab.click("4 tasks of stage 6");
  await tab.lists("Index", ["1", "1", "1", "1"]);
});

test("the keyboard reaches tabs, rows and help", async (t) => {
  const tab = await open(t, url, `${FAILURES}/`);
  await tab.page.keyboard.type("gj");
  await tab.lists("Job", ["4"]);
  await tab.page.keyboard.type("jjjk\n");
  await tab.isAt(`${FAILURES}/jobs/job/?id=3`);
  await tab.page.goBack();
  await tab.lists("Job", ["4"]);
  await tab.page.keyboard.press("?");
  await tab.page.getByRole("dialog").waitFor();
});

test("the time zone and the theme are chosen, and remembered", async (t) => {
  const tab = await open(t, url, "/history/app-tiny/");
  await tab.page.emulateMedia({ colorScheme: "dark" });
  const brightness = () => tab.page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).color)[0]));
  await tab.shows("2026-12-25 08:36:31");
  assert.ok((await brightness()) > 128);
  await tab.page.getByLabel("Time zone").selectOption("Asia/Tokyo");
  await tab.page.getByLabel("Theme").selectOption("light");
  await tab.page.reload();
  await tab.shows("2026-12-25 17:36:31");
  assert.ok((await brightness()) < 128);
});

test("what does not exist is said so", async (t) => {
  const tab = await open(t, url, "/history/app-none/jobs/", /status of 404/);
  await tab.shows("unknown app: app-none");
  await tab.go(`${FAILURES}/jobs/job/?id=99`);
  await tab.shows("unknown job: 99");
  await tab.go(`${FAILURES}/jobs/none/`);
  await tab.shows("There is no such page");
});

test("every link and request stays under a proxy's prefix", async (t) => {
  const prefix = "/gateway/spark";
  const proxy = createServer((incoming, outgoing) => {
    const headers = { "X-Forwarded-Context": prefix };
    request(url + incoming.url.slice(prefix.length), { headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    ).end();
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const tab = await open(t, `http://127.0.0.1:${proxy.address().port}${prefix}`);
  t.after(() => proxy.close());
  await tab.go("/");
  await tab.click("Nightly revenue");
  await tab.isAt(`${ETL}/`);
  await tab.go(`${ETL}/SQL/execution/?id=1`);
  await tab.shows("7 nodes");
  assert.equal(await tab.page.locator(`a[href]:not([href^="${prefix}/"])`).count(), 0);
});
