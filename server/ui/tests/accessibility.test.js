// Every page, checked by axe-core in both themes, on a laptop and on a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { api, open, SAMPLES, serve } from "./support.js";

const url = await serve(SAMPLES, 6, "--prewarm");
const [{ runId }] = await api(url, "applications/app-streaming/streaming-queries");
const [{ sessionId }] = await api(url, "applications/app-connect/connect/sessions");
const [{ id: rdd }] = await api(url, "applications/app-etl/storage/summaries");

const within = (app, ...pages) => pages.map((page) => `/history/${app}/${page}`);
const PAGES = [
  "/",
  "/fleet/",
  "/news/?from=2020-01-01&to=2100-01-01",
  `/query/?sql=${encodeURIComponent("SELECT id, job, end_time, duration FROM runs")}`,
  ...within("app-failures", "", "diagnosis/", "executors/?executor=0", "search/?q=record", "compare/?before=app-etl"),
  ...within("app-etl", "jobs/", "jobs/job/?id=8", "stages/", "stages/stage/?id=0", "stages/stage/?id=0&view=timeline"),
  ...within("app-etl", "SQL/", "SQL/execution/?id=4&node=3", "storage/", `storage/rdd/?id=${rdd}`, "environment/"),
  ...within("app-etl", "whatif/"),
  ...within("app-streaming", "StreamingQuery/", `StreamingQuery/statistics/?id=${runId}`),
  ...within("app-connect", "connect/", `connect/session/?id=${sessionId}`),
];

async function faultsOn(page) {
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  return [
    ...violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 120)} ${nodes[0].any[0]?.message ?? ""}`),
    ...(overflow > 0 ? [`${overflow} px too wide`] : []),
  ];
}

test("no page has a serious fault, or is wider than the screen", async (t) => {
  const tab = await open(t, url);
  const faults = [];
  for (const path of PAGES) {
    await tab.go(path);
    await tab.page.evaluate(axe.source);
    for (const [width, colorScheme] of [
      [1280, "light"],
      [390, "dark"],
    ]) {
      await tab.page.setViewportSize({ width, height: 800 });
      await tab.page.emulateMedia({ colorScheme });
      await tab.settle();
      if (process.env.SCREENSHOTS) {
        await tab.page.screenshot({
          path: `${process.env.SCREENSHOTS}/${PAGES.indexOf(path)}-${width}-${colorScheme}.png`,
        });
      }
      faults.push(...(await faultsOn(tab.page)).map((fault) => `${path} ${width} ${colorScheme}: ${fault}`));
    }
  }
  assert.deepEqual(faults, []);
});
