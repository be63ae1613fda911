// SQL over all runs, and the fleet's news.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Log, operator } from "./logs.js";
import { api, eventually, newDirectory, open, serve } from "./support.js";

const MARKUP = `<b class="made">"&amp;'</b>`;
const HOUR = 3_600_000;
const FIRST_DAY = Date.parse("2024-06-01T02:00:00Z");
const logs = newDirectory();

/** Two nightly jobs of an hour. From day 6 on one takes three, and on day 7 the other fails. */
for (let day = 0; day < 8; day++) {
  const now = FIRST_DAY + day * 24 * HOUR;
  const isSlow = day >= 6;
  new Log(`app-${day}`, { name: "nightly", now })
    .add("EnvironmentUpdate", { "Spark Properties": { "spark.note": isSlow ? MARKUP : "none" } })
    .executor("1", "host")
    .query(0, operator(isSlow ? "SortMergeJoin" : "BroadcastHashJoin"))
    .job(0, [{ duration: isSlow ? 3 * HOUR : HOUR }])
    .end()
    .write(logs);
  new Log(`load-${day}`, { name: "load", now })
    .executor("1", "host")
    .job(0, [{ duration: HOUR, error: day === 7 ? `java.lang.Error: ${MARKUP}` : undefined }])
    .end()
    .write(logs);
}
const url = await serve(logs, 16, "--prewarm");
await eventually(async () => assert.equal((await api(url, "summaries")).summarised, 16));

const asking = (sql) => `/query/?${new URLSearchParams({ sql })}`;
const hasNoMarkup = async (tab) => assert.equal(await tab.page.locator("b.made").count(), 0);

test("a typed statement runs, has an address, and its ids lead to their pages", async (t) => {
  const tab = await open(t, url, "/");
  await tab.click("Query");
  const sql = "SELECT run_id, stage_id FROM stages WHERE run_id = 'app-6' /* g l jk? */";
  await tab.page.getByRole("textbox").pressSequentially(sql);
  await tab.page.keyboard.press("Control+Enter");
  await tab.isAt(asking(sql));
  await tab.lists("run_id", ["app-6"]);
  const file = await tab.download(tab.page.getByRole("link", { name: "CSV" }));
  assert.deepEqual([file.name, String(file.bytes)], ["query.csv", "run_id,stage_id\r\napp-6,0\r\n"]);
  await tab.click("0");
  await tab.isAt("/history/app-6/stages/stage/?id=0");
});

test("a standard question fills the editor, and is drawn as bars or over time", async (t) => {
  const tab = await open(t, url, "/query/");
  await tab.click("How long does each job take, usually and at worst?");
  await tab.lists("job", ["ann/nightly", "ann/load"]);
  assert.match(await tab.page.getByRole("textbox").inputValue(), /median\(duration\)/);
  const bars = tab.page.getByRole("figure", { name: "max_duration by job" }).locator("span span");
  const widths = await bars.evaluateAll((all) => all.map((bar) => Math.round(parseFloat(bar.style.width))));
  assert.deepEqual(widths, [100, 33]);
  await tab.click("How does the cost develop from day to day?");
  await tab.page.getByRole("figure", { name: "core_hours" }).locator("canvas").waitFor();
  await tab.page.getByRole("combobox", { name: "Column to draw" }).selectOption("runs");
  await tab.page.getByRole("figure", { name: "runs" }).locator("canvas").waitFor();
});

test("a mistake is selected in the editor, and the schema has the right name", async (t) => {
  const tab = await open(t, url, asking("SELECT '𝄞',\n '𝄞', nme FROM runs LIMIT 1"), /status of 400/);
  await tab.shows("line 2, column 7: no such column: nme; did you mean name?");
  const editor = tab.page.getByRole("textbox");
  const selected = () => editor.evaluate((area) => area.value.slice(area.selectionStart, area.selectionEnd));
  await eventually(async () => assert.equal(await selected(), "nme"));
  await tab.page.locator("summary", { hasText: /^runs$/ }).click();
  await tab.click("name", "button");
  await tab.click("Run", "button");
  await tab.lists("name", ["nightly"]);
});

test("a long statement can be stopped", async (t) => {
  const tab = await open(t, url, "/query/");
  await tab.page
    .getByRole("textbox")
    .fill("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT max(i) FROM n");
  const asked = tab.page.waitForRequest(/api\/v1\/query\?/);
  await tab.page.getByRole("button", { name: "Run" }).click();
  const request = await asked;
  await tab.click("Stop", "button");
  await eventually(() => assert.equal(request.failure()?.errorText, "net::ERR_ABORTED"));
});

test("text from a log stays text in an answer", async (t) => {
  const tab = await open(t, url, asking("SELECT value, count(*) AS runs FROM settings GROUP BY value"));
  await tab.lists("value", [MARKUP, "none"]);
  await hasNoMarkup(tab);
});

test("the news has each change with its first run and what differed", async (t) => {
  const tab = await open(t, url, "/");
  await tab.click("News");
  await tab.shows("No run started in this span.");
  await tab.go("/news/?from=2024-06-05&to=2024-06-08");
  await tab.shows(
    "8 runs from 2024-06-05 00:00:00 to 2024-06-09 00:00:00",
    /failing\s*ann\/load 1 run failed, after 7 good runs/,
    /slower\s*ann\/nightly 2 runs took 3 h each, against a usual 1 h\. Extra so far: 12 core-hours\. First run: app-6/,
    `spark.note: none → ${MARKUP}`,
    "SortMergeJoin in its plans: 0 → 1",
    `java.lang.Error: ${MARKUP}`,
  );
  await hasNoMarkup(tab);
  await tab.click("slower", "button");
  assert.equal(await tab.page.locator("article").count(), 1);
  await tab.click("compare in full");
  await tab.isAt("/history/app-6/compare/?before=app-5");
});
