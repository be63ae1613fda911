// A plan's times, stages, findings and views.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { api, eventually, open, SAMPLES, serve } from "./support.js";

const url = await serve(join(SAMPLES, "../tests/fixtures/faults"));
const [{ links }] = (await api(url, "applications/missedBroadcast/diagnosis")).findings;
const PLAN = `/history/missedBroadcast/SQL/execution/?id=${links[0].sqlExecutionId}`;
const drawn = (tab, selector) => tab.page.locator(`.canvas > svg ${selector}`).allTextContents();

test("a plan has its stages as boxes, rows on its edges, and a finding on its node", async (t) => {
  const tab = await open(t, url, `${PLAN}&node=${links[0].nodeId}`);
  await tab.shows("Join that could be broadcast.", "Left keys shop", /Own time ~.*\d+%/, "Rows out 3,000,000");
  assert.equal((await drawn(tab, ".group text")).filter((title) => /^stage \d+$/.test(title)).length, 3);
  assert.ok((await drawn(tab, "text.rows")).includes("3M rows"));
  assert.match((await drawn(tab, ".node.warn")).join(), /▲ Join that could be broadcast/);
});

test("the simple view folds trivial operators, and keeps the rest joined", async (t) => {
  const tab = await open(t, url, PLAN);
  const all = (await drawn(tab, ".node")).length;
  await tab.click("Simple", "button");
  await eventually(async () => {
    const kept = (await drawn(tab, ".node")).length;
    assert.ok(kept < all);
    assert.equal((await drawn(tab, ".edge")).length, kept - 1);
  });
});

test("pan and zoom are in the address, and the minimap moves them", async (t) => {
  const tab = await open(t, url, PLAN);
  const view = () => tab.page.locator(".canvas > svg > g").getAttribute("transform");
  for (let step = 0; step < 3; step++) await tab.click("Zoom in", "button");
  const zoomed = await view();
  await tab.page.locator(".minimap svg").click({ position: { x: 60, y: 10 } });
  const moved = await view();
  assert.notEqual(moved, zoomed);
  const numbers = (text) => text.match(/-?[\d.]+/g).map(Number);
  await tab.page.waitForTimeout(400);
  await tab.go(tab.page.url().slice(url.length));
  numbers(await view()).forEach((value, place) => assert.ok(Math.abs(value - numbers(moved)[place]) < 5));
});

test("the first plan stands beside the last, and the run has a profile", async (t) => {
  const tab = await open(t, url, `${PLAN}&view=adaptive`);
  await tab.shows(/It merged the 200 partitions of node \d+ into \d/, "First plan", "Last plan");
  await tab.go("/history/repeatedWork/diagnosis/");
  await tab.shows(/Task time by operator.*Scan csv/, /Task time by table.*file:\/data\/visits/, "Tables and paths");
});
