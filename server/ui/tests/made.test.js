// What the samples lack: markup in every text, damage, attempts, growth and size.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Log, operator } from "./logs.js";
import { eventually, newDirectory, open, serve } from "./support.js";

const MARKUP = `<b class="made">"&amp;'</b>`;
const SCHEDULER = "org.apache.spark.scheduler.SparkListener";
const WIDE = 100_000;
const logs = newDirectory();

new Log("app-markup", { name: MARKUP, user: MARKUP })
  .add("EnvironmentUpdate", { "Spark Properties": { [MARKUP]: MARKUP } })
  .executor("1", MARKUP, {
    plain: "http://logs.test/1",
    secure: "HTTPS://logs.test/1",
    script: "javascript:void 0",
    data: "data:text/html,x",
    relative: "//logs.test/1",
  })
  .job(0, [{ duration: 5, host: MARKUP, error: MARKUP }], {
    properties: { "spark.job.description": MARKUP, "spark.jobGroup.id": MARKUP, "spark.scheduler.pool": MARKUP },
    stage: { "Stage Name": MARKUP, Details: MARKUP, "RDD Info": [{ "RDD ID": 0, Name: MARKUP, Callsite: MARKUP }] },
  })
  .query(0, operator(MARKUP), { description: MARKUP, physicalPlanDescription: MARKUP, errorMessage: MARKUP })
  .end()
  .write(logs);

for (const attempt of ["1", "2"]) {
  new Log("app-twice", { attempt, now: 1_700_000_000_000 + attempt * 1000 })
    .job(0, [{ duration: 5 }], { properties: { "spark.job.description": `job of attempt ${attempt}` } })
    .end()
    .write(logs);
}

new Log("app-damaged")
  .line('{"Event":"SparkListenerJobStart",')
  .job(2, [{ duration: 5 }])
  .end()
  .write(logs);
writeFileSync(join(logs, "app-unreadable.zstd"), Buffer.from("28b52ffdffffffffffffffff", "hex"));

new Log("app-excluded")
  .executor("1", "far")
  .add(`${SCHEDULER}ExecutorExcluded`, { time: 1_700_000_000_000, executorId: "1", taskFailures: 4 })
  .add(`${SCHEDULER}MiscellaneousProcessAdded`, { time: 1, processId: "yarn-am", info: { hostPort: "master:1" } })
  .end()
  .write(logs);

const chain = (name, length) => operator(`${name}-${length}`, length > 1 ? [chain(name, length - 1)] : []);
const wideTask = (_, index) => ({
  duration: index === 777 ? 9000 : 1 + (index % 500),
  host: `host-${index % 40}.test`,
});
new Log("app-large")
  .job(0, Array.from({ length: WIDE }, wideTask))
  .query(
    0,
    operator(
      "Union",
      Array.from({ length: 100 }, (_, branch) => chain(`Step-${branch}`, 20)),
    ),
  )
  .end()
  .write(logs);

const running = new Log("app-running", { now: Date.now() }).job(0, [{ duration: 5 }]).write(logs, ".inprogress");
const url = await serve(logs, 6);

test("text from a log stays text on every page", async (t) => {
  const tab = await open(t, url, "/");
  await tab.shows(MARKUP);
  for (const page of [
    "",
    "jobs/",
    "jobs/job/?id=0&trace=open",
    "stages/",
    "stages/stage/?id=0&attempt=0&task=0&trace=open&callSite=open",
    "stages/stage/?id=0&attempt=0&view=graph",
    "stages/stage/?id=0&attempt=0&view=timeline",
    "executors/?executor=1",
    "environment/",
    "SQL/",
    "SQL/execution/?id=0&node=0",
    "SQL/execution/?id=0&view=text",
    `search/?q=${encodeURIComponent(MARKUP)}`,
  ]) {
    await tab.go(`/history/app-markup/${page}`);
    assert.ok((await tab.texts("main"))[0].includes(MARKUP), page);
    assert.equal(await tab.page.locator(".made").count(), 0, page);
  }
});

test("only http and https addresses of logs become links", async (t) => {
  const tab = await open(t, url);
  for (const page of ["executors/", "stages/stage/?id=0&attempt=0"]) {
    await tab.go(`/history/app-markup/${page}`);
    await tab.lists("Logs", ["plain secure script data relative"]);
    assert.deepEqual(await tab.texts('main a:not([href^="/history/"])'), ["plain", "secure"]);
  }
});

test("Spark's links lead to the attempt that they name, or to the newest", async (t) => {
  const tab = await open(t, url);
  for (const [path, attempt] of [
    ["1/jobs/", 1],
    ["2/jobs", 2],
    ["jobs/", 2],
    ["1/stages/stage?id=0&attempt=0", 1],
    ["1", 1],
  ]) {
    await tab.go(`/history/app-twice/${path}`);
    await tab.shows(`job of attempt ${attempt}`);
  }
  await tab.page.getByRole("navigation", { name: "Attempts" }).getByText("2").click();
  await tab.shows("job of attempt 2");
});

test("skipped lines, missing events and unreadable files are pointed out", async (t) => {
  const tab = await open(t, url, "/history/app-damaged/jobs/?gaps=open");
  await tab.shows("This log is incomplete: 1 line skipped, 2 jobs missing.");
  await tab.lists("Line", ["3"]);
  await tab.go("/?unreadable=open");
  await tab.shows("1 file cannot be read", "app-unreadable.zstd");
});

test("exclusions and other processes are listed", async (t) => {
  const tab = await open(t, url, "/history/app-excluded/executors/");
  await tab.lists("Status", ["excluded"]);
  await tab.lists("Failures", ["4"]);
  await tab.lists("Process", ["yarn-am"]);
});

test("a bar shows a replay's progress, and then gives way to the page", async (t) => {
  const tab = await open(t, url);
  let isHeld = true; // A real replay is over too soon to be seen for sure.
  await tab.page.route("**/replay", async (route) => {
    const status = await (await fetch(route.request().url())).json();
    await route.fulfill({ json: isHeld ? { ...status, state: "replaying", progress: 0.4 } : status });
  });
  await tab.page.goto(`${url}/history/app-twice/1/jobs/`);
  await tab.shows("Replaying the event log: 40%");
  assert.equal(await tab.page.getByRole("progressbar").getAttribute("value"), "0.4");
  isHeld = false;
  await tab.shows("job of attempt 1");
});

test("a replay that has failed is not asked after ten times a second", async (t) => {
  const page = await (await open(t, url, "/")).page.context().browser().newPage(); // a clock stays with its page
  await page.clock.install();
  await page.route("**/replay", (route) =>
    route.fulfill({ json: { state: "failed", error: "no space", report: { eventsRead: 0 } } }),
  );
  await page.goto(`${url}/history/app-twice/1/`);
  await page.getByText("no space").waitFor();
  await page.clock.pauseAt(Date.now() + 3_600_000);
  await page.clock.runFor(200);
  let asked = 0;
  page.on("request", (request) => (asked += request.url().endsWith("/replay")));
  for (let step = 0; step < 25; step++) await page.clock.runFor(100);
  await page.close();
  assert.ok(asked <= 4, `${asked} requests`);
});

test("a running application refreshes itself", async (t) => {
  const tab = await open(t, url, "/?showIncomplete=true");
  assert.deepEqual(await tab.column("Outcome"), ["running"]);
  await tab.go("/history/app-running/jobs/");
  await tab.lists("Job", ["0"]);
  running.job(1, [{ duration: 5, error: "it broke" }]).write(logs, ".inprogress");
  await tab.lists("Status", ["failed", "succeeded"]);
});

test("100,000 tasks are sorted, scrolled and filtered, a few at a time", async (t) => {
  const tab = await open(t, url);
  let received = 0;
  tab.page.on(
    "response",
    (reply) =>
      reply.url().includes("/api/") &&
      reply.body().then(
        (body) => (received += body.length),
        () => {},
      ),
  );
  await tab.go("/history/app-large/stages/stage/?id=0&attempt=0");
  await tab.shows("of 100,000");
  await tab.lists("Index", ["777"]);
  await tab.click("Task", "button");
  await tab.lists("Index", ["0", "1"]);
  await tab.page.getByRole("group", { name: "Tasks" }).evaluate((table) => table.scrollTo(0, table.scrollHeight));
  await eventually(async () => assert.equal((await tab.column("Index")).at(-1), `${WIDE - 1}`));
  await eventually(() => assert.match(tab.page.url(), /row=999\d\d/));
  await tab.page.getByLabel("Filter by task id").fill("host-17.");
  await tab.shows("of 2,500");
  await tab.lists("Index", ["17", "57"]);
  await tab.page.getByRole("link", { name: "1 attempt from 9.0 s" }).click();
  await tab.lists("Index", ["777"]);
  await tab.click("Timeline");
  assert.ok(received < 50 * WIDE, `${received} bytes`);
});

test("a plan of 2,000 nodes is drawn and searched", async (t) => {
  const tab = await open(t, url, "/history/app-large/SQL/execution/?id=0");
  await tab.shows("2,001 nodes");
  await tab.page.getByLabel("Find a node").fill("Step-93-7");
  await tab.shows("1 match");
  await tab.page.locator("[data-node].found").click();
  await eventually(async () => assert.deepEqual(await tab.texts("aside h2"), ["Step-93-7"]));
});
