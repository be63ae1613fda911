// Sizes, settings and costs, on runs of real Spark.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { api, eventually, newDirectory, open, serve } from "./support.js";

const logs = newDirectory();
const fixtures = join(import.meta.dirname, "../../../tests/fixtures");
const files = ["sizes/even-on-4", "sizes/even-on-8", "tuning/few-executors-before", "tuning/few-executors-after"];
for (const file of [...files, "faults/dataSkew", "faults/outOfMemory"]) {
  cpSync(join(fixtures, `${file}.zstd`), join(logs, `${file.split("/")[1]}.zstd`));
}
const url = await serve(logs, 6, "--prewarm", "--price", "core=36", "--currency", "USD");
await eventually(async () => assert.equal((await api(url, "fleet")).covered, 6));

test("the slider moves along the curve, and gives the settings for that size", async (t) => {
  const tab = await open(t, url, "/history/even-on-8/");
  await tab.click("What if");
  await tab.shows("8 cores in 1 executor", "learnt from this job's runs on 4 and 8 cores", "spark.master=local[8]");
  assert.equal(await tab.page.getByRole("figure", { name: /real runs/ }).count(), 2);
  await tab.page.getByRole("slider").press("ArrowRight");
  await tab.isAt("/history/even-on-8/whatif/?cores=10");
  const { duration } = await api(url, "applications/even-on-8/whatif?cores=10");
  await tab.shows(`Time ${(duration / 1000).toFixed(1)} s (`, "spark.master=local[10]", /Cost 0\.\d+ USD/);
});

test("a deadline picks a size and the settings for it", async (t) => {
  const tab = await open(t, url, "/history/even-on-4/whatif/");
  await tab.shows("No setting is worth changing for cost");
  await tab.page.getByRole("searchbox", { name: /Deadline/ }).fill("8s");
  await tab.shows(/For the deadline [78] cores/, /spark.master local\[4\] local\[\d+\]/);
  const { bytes } = await tab.download(tab.page.getByRole("link", { name: "Save as properties" }));
  assert.match(bytes.toString(), /^spark.master local\[\d+\]$/m);
});

test("advice that was taken is shown with what it brought", async (t) => {
  const tab = await open(t, url, "/history/few-executors-after/whatif/");
  await tab.shows("few-executors-after took the advice for few-executors-before", /Predicted time .* Measured time/);
});

test("a failed run has no curve, but the settings for its retry and its cost", async (t) => {
  const tab = await open(t, url, "/history/outOfMemory/whatif/");
  await tab.shows(
    "cannot be predicted. It was stopped, or its last work failed",
    "--conf spark.executor.memory=2g",
    /In all .* USD/,
    "no price for gib",
  );
});

test("a run whose log was cleaned away still has its diagnosis and cost", async (t) => {
  const data = newDirectory();
  cpSync(join(fixtures, "summary-1"), join(data, "summaries"), { recursive: true });
  const tab = await open(t, await serve(newDirectory(), 0, "--data", data), "/", /status of 404/);
  await tab.click("Flaky ingest");
  await tab.shows("The log has been cleaned away", "record 13 has no customer", "What it held");
});

test("the fleet says what to mend first, and saves the chargeback table", async (t) => {
  const tab = await open(t, url, "/fleet/");
  await tab.shows(/What to mend first .* Data skew .* USD/);
  const { bytes } = await tab.download(tab.page.getByRole("link", { name: "Save the chargeback table" }));
  assert.match(bytes.toString(), /^month,team,user,runs,.*\r\n\d{4}-\d\d,.*demo,6,0,.*USD/);
});
