// A page follows a real Spark driver from its start to its end. tests/e2e/catalog/test_following.py runs this.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { eventually, newDirectory, open, serve } from "./support.js";

test("a driver's jobs appear as it runs them, and then its end", async (t) => {
  const logs = newDirectory();
  const tab = await open(t, await serve(logs), "/");
  const { PYSPARK_PYTHON: python, DRIVER_PROGRAM: program } = process.env;
  const driver = spawn(python, ["-c", program, logs], { cwd: newDirectory(), stdio: ["pipe", "ignore", "ignore"] });
  t.after(() => driver.kill());
  const ended = once(driver, "exit");
  await tab.lists("Outcome", ["running"]);
  await tab.page.locator("main tbody a").first().click();
  await tab.click("Jobs");
  for (const ids of [["0"], ["1", "0"]]) {
    driver.stdin.write("\n");
    await tab.lists("Job", ids);
  }
  driver.stdin.end();
  assert.deepEqual(await ended, [0, null]);
  await eventually(async () => assert.match((await tab.texts(".identity"))[0], /succeeded/));
  await tab.lists("Status", ["succeeded", "succeeded"]);
});
