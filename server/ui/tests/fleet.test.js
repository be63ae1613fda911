// Comparing runs, and the fleet.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Log, operator } from "./logs.js";
import { api, eventually, newDirectory, open, serve } from "./support.js";

const MARKUP = `<b class="made">"&amp;'</b>`;
const HOUR = 3_600_000;
const FIRST_DAY = Date.parse("2024-06-01T02:00:00Z");
const logs = newDirectory();

/** A nightly job of an hour on two cores. It is slow on day 5 and fails on day 6. */
for (let day = 0; day < 8; day++) {
  const isSlow = day === 5;
  const log = new Log(`app-${day}`, { name: "nightly", now: FIRST_DAY + day * 24 * HOUR })
    .add("EnvironmentUpdate", {
      "Spark Properties": { "spark.app.id": `app-${day}`, "spark.note": isSlow ? MARKUP : "none", password: `${day}` },
    })
    .executor("1", "host")
    .query(day, operator(isSlow ? "SortMergeJoin" : "BroadcastHashJoin"), { description: MARKUP })
    .job(0, [{ duration: isSlow ? 3 * HOUR : HOUR, error: day === 6 ? "broken" : undefined }], {
      stage: { "Stage Name": "save" },
    });
  if (isSlow) log.job(1, [{ duration: 0 }], { stage: { "Stage Name": "extra" } });
  log.end().write(logs);
}
new Log("app-markup", { name: MARKUP, user: MARKUP, now: FIRST_DAY })
  .executor("1", "host")
  .job(0, [{ duration: HOUR / 2 }])
  .end()
  .write(logs);
new Log("app-running", { now: FIRST_DAY }).write(logs, ".inprogress");

const url = await serve(logs, 10, "--prewarm");
await eventually(async () => assert.equal((await api(url, "fleet")).covered, 9));

const hasNoMarkup = async (tab) => assert.equal(await tab.page.locator("b.made").count(), 0);

test("an application's tab compares it with the last good run", async (t) => {
  const tab = await open(t, url, "/history/app-5/");
  await tab.click("Compare");
  await tab.shows(
    /Before Run app-4 .* After Run app-5/,
    "duration 1 h 3 h +2 h (+200%)",
    `spark.note none ${MARKUP}`,
    "password *********(redacted) *********(redacted)",
    "Left out: 1 setting",
    "BroadcastHashJoin became SortMergeJoin",
    "only after 1 extra",
  );
  await hasNoMarkup(tab);
  await tab.page.getByRole("region", { name: "Stages" }).getByRole("link", { name: "0", exact: true }).first().click();
  await tab.isAt("/history/app-4/stages/stage/?id=0&attempt=0");
});

test("another run can be chosen, and the two swapped", async (t) => {
  const tab = await open(t, url, "/history/app-7/compare/");
  await tab.shows("Before Run app-5");
  await tab.page.locator("main select").selectOption("app-6");
  await tab.isAt("/history/app-7/compare/?before=app-6");
  await tab.shows("status failed → complete");
  await tab.page.getByRole("searchbox", { name: "Offer other runs" }).fill("markup");
  await tab.page.locator("main select").selectOption("app-markup");
  await tab.shows("Before Run app-markup");
  await tab.click("Swap the two");
  await tab.isAt("/history/app-markup/compare/?before=app-7");
});

test("a run with no earlier one says so, and a run equals itself", async (t) => {
  const tab = await open(t, url, "/history/app-0/compare/", /404/);
  await tab.shows('no run of the job "ann/nightly" succeeded before app-0');
  await tab.go("/history/app-0/compare/?before=app-0");
  await tab.shows("No change above the noise floor.");
  await tab.click("Unchanged pairs too", "button");
  await tab.lists("Stage", ["save"]);
});

test("runs that are ticked in the list are compared, the earlier with the later", async (t) => {
  const tab = await open(t, url, "/");
  await tab.page.getByRole("checkbox", { name: "Compare app-1" }).check();
  await tab.shows("Compare with its last good run");
  await tab.page.getByRole("checkbox", { name: "Compare app-3" }).check();
  await tab.click("Compare the two");
  await tab.isAt("/history/app-3/compare/?before=app-1");
});

test("the fleet has its coverage, totals and groups", async (t) => {
  const tab = await open(t, url, "/");
  await tab.click("Fleet");
  await tab.shows("Covers 9 of 10 applications. Still running: 1.", "Core-hours held 21 Used 10.5 50%");
  await tab.lists("Job", ["ann/nightly", `${MARKUP}/${MARKUP}`]);
  await tab.click("By name");
  await tab.lists("Name", ["nightly", MARKUP]);
  await tab.click("By user");
  await tab.lists("User", ["ann", MARKUP]);
  await hasNoMarkup(tab);
  await tab.click("By day");
  await tab.click("2024-06-06");
  await tab.shows("Covers 1 of 1 application.", "Core-hours held 6 ");
  await tab.go("/fleet?user=nobody");
  await tab.shows("There is no summarised application to sum up.");
});

test("a job whose latest run is slow is a regression, even if the period has no other run", async (t) => {
  const tab = await open(t, url, "/fleet/?from=2024-06-06&to=2024-06-06");
  await tab.shows("1 job costing more than usual", "duration 3 h, usually 1 h");
});

test("a job leads to its trend, and an outlier to its comparison", async (t) => {
  const tab = await open(t, url, "/fleet/");
  await tab.click("ann/nightly");
  await tab.shows("8 runs, 1 outlier");
  await tab.page.getByRole("figure", { name: "duration, outlier, failed" }).locator("canvas").waitFor();
  await tab.click("Core time", "button");
  await tab.page.getByRole("figure", { name: "core time, outlier, failed" }).locator("canvas").waitFor();
  await tab.click("Outliers only", "button");
  assert.deepEqual(await tab.column("Outlier"), ["duration 3 h, usually 1 h; core time held 6 h, usually 2 h"]);
  await tab.click("compare");
  await tab.isAt("/history/app-5/compare/");
});

test("the list has each run's cost and its change against the usual, and can show each job once", async (t) => {
  const tab = await open(t, url, "/?text=nightly");
  await tab.lists("Core-hours", ["2", "2", "6"]);
  await tab.lists("Against usual", ["+0%", "+0%", "+200%"]);
  await tab.click("Latest of each job", "button");
  await eventually(async () => assert.deepEqual(await tab.column("ID"), ["app-7"]));
});

test("at 1280 px the list shows every column, with prices and with long ids", async (t) => {
  const yarn = newDirectory();
  for (let day = 0; day < 5; day++)
    new Log(`application_1724877841851_001${day}`, {
      name: "nightly",
      user: "a-long-service-account",
      now: FIRST_DAY + day * 24 * HOUR,
    })
      .executor("1", "host")
      .executor("2", "host")
      .job(0, [{ duration: (day + 1) * HOUR }])
      .end()
      .write(yarn);
  const tab = await open(t, await serve(yarn, 5, "--price", "core=0.04"), "/");
  const usual = tab.page.viewportSize();
  t.after(() => tab.page.setViewportSize(usual));
  await tab.page.setViewportSize({ width: 1280, height: 800 });
  await tab.shows("Against usual", "Cost", "Top finding", "application_1724877841851_0014");
  assert.equal(await tab.page.locator("main .table").evaluate((table) => table.scrollWidth - table.clientWidth), 0);
});

test("the fleet's figures and findings lead to the runs behind them", async (t) => {
  const tab = await open(t, url, "/fleet/?name=nightly");
  await tab.page.locator(".facts div", { hasText: "Failed or abandoned" }).getByRole("link").click();
  await eventually(async () => assert.deepEqual(await tab.column("ID"), ["app-6"]));
  const [{ title, applications }] = (await api(url, "fleet")).totals.findings;
  await tab.go("/fleet/");
  await tab.page.getByRole("region", { name: "Top findings" }).getByRole("link", { name: title }).first().click();
  await eventually(async () => assert.equal((await tab.column("ID")).length, applications));
});
