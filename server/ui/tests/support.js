// What the browser tests share: a server, Chromium, and ways to read a page.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
// Its version is the last that runs on Debian 12's Node 18.
import { chromium } from "playwright-core";

const ROOT = resolve(fileURLToPath(new URL("../../..", import.meta.url)));
const AFTERGLOW = process.env.AFTERGLOW ? resolve(ROOT, process.env.AFTERGLOW) : join(ROOT, "build/afterglow");
const PATIENCE = Number(process.env.PATIENCE_MS ?? 60_000); // Only a failing test waits this long.
export const SAMPLES = join(ROOT, "samples");

// Every program that a test starts inherits these, which keep afterglow on loopback.
Object.assign(process.env, JSON.parse(readFileSync(join(ROOT, "tests/harness/offline.json"), "utf8")));

const scratch = mkdtempSync(join(tmpdir(), "afterglow-ui-"));
export const newDirectory = () => mkdtempSync(join(scratch, "d-"));

function findChromium() {
  const paths = process.env.PATH.split(delimiter).map((directory) => join(directory, "chromium"));
  return process.env.CHROMIUM ?? paths.find(existsSync) ?? assert.fail("Install chromium, or name it in $CHROMIUM.");
}

const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
// One page serves all of a file's tests: starting another takes longer than most of them.
const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, timezoneId: "UTC", locale: "en-US" });
page.setDefaultTimeout(PATIENCE);
const servers = [];

after(async () => {
  await browser.close();
  for (const { child } of servers) child.kill();
  const endings = await Promise.all(servers.map(({ ended }) => ended));
  rmSync(scratch, { recursive: true });
  endings.forEach(([status], place) => assert.equal(status, 0, servers[place].log));
});

/** Tries a check until it passes. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE; ; await pause(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Serves a directory, which has that many applications if a number is given, until the file's tests end. Gives its URL. */
export async function serve(logs, applications, ...options) {
  const homes = ["--store", newDirectory(), "--data", newDirectory()];
  const child = spawn(AFTERGLOW, ["serve", logs, "--port", "0", "--scan-interval", "100ms", ...homes, ...options]);
  const server = { child, ended: once(child, "exit"), log: "" };
  servers.push(server);
  child.stderr.on("data", (text) => (server.log += text));
  const url = await eventually(() => /listening on (\S+)\//.exec(server.log)?.[1] ?? assert.fail(server.log));
  await eventually(async () => assert.ok((await fetch(`${url}/readyz`)).ok));
  if (applications !== undefined) assert.equal((await api(url, "applications")).length, applications);
  return url;
}

/** The header counts only on a server that was told to believe it. */
export const api = async (url, route) =>
  (await fetch(`${url}/api/v1/${route}`, { headers: { "X-User": "root" } })).json();

const squeezed = (text) => text.replace(/\s+/g, " ").trim();

/** A browser tab on one server. */
class Tab {
  constructor(page, url) {
    this.page = page;
    this.url = url;
  }

  async go(path) {
    await this.page.goto(this.url + path);
    await this.settle();
  }

  /** Waits until nothing loads, also after a page has reacted to what did. */
  async settle() {
    await this.page.waitForFunction(() => {
      const isCalm = document.querySelector("main") && !document.querySelector("[aria-busy=true]");
      window.calmFrames = isCalm ? (window.calmFrames ?? 0) + 1 : 0;
      return window.calmFrames > 3 && !(window.calmFrames = 0);
    });
  }

  async click(name, role = "link") {
    await this.page.getByRole(role, { name, exact: true }).first().click();
    await this.settle();
  }

  async texts(selector = "main") {
    return (await this.page.locator(selector).allInnerTexts()).map(squeezed);
  }

  /** Waits until the page has each of these texts or patterns. */
  shows(...parts) {
    return eventually(async () => {
      const [text] = await this.texts();
      for (const part of parts) assert.ok(part.test?.(text) ?? text.includes(part), `${part} is not in: ${text}`);
    });
  }

  /** Waits until a column of the first table that has it begins with these cells. */
  lists(heading, cells) {
    return eventually(async () => assert.deepEqual((await this.column(heading)).slice(0, cells.length), cells));
  }

  async column(heading) {
    const cells = await this.page.evaluate((wanted) => {
      const head = [...document.querySelectorAll("main thead th")].find((th) => th.innerText.startsWith(wanted));
      const rows = [...head.closest("table").tBodies[0].rows].filter((row) => row.cells.length > 1);
      return rows.map((row) => row.cells[head.cellIndex].innerText);
    }, heading);
    return cells.map(squeezed);
  }

  async download(control) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), control.click()]);
    return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
  }

  isAt(path) {
    return eventually(() => assert.equal(this.page.url(), this.url + path));
  }
}

/** Lends the page to one test, which fails on any console error, failed request or request to another place. */
export async function open(test, url, path, expectedError) {
  const problems = [];
  page.on("console", (message) => {
    const isProblem = ["error", "warning"].includes(message.type()) && !expectedError?.test(message.text());
    if (isProblem) problems.push(`${message.text()} ${message.location().url}`);
  });
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("request", (request) => request.url().startsWith(`${url}/`) || problems.push(request.url()));
  test.after(async () => {
    await page.evaluate(() => localStorage.clear());
    // Leaving cuts off what the page still loads, and the browser complains of that.
    for (const event of ["console", "pageerror", "request", "response"]) page.removeAllListeners(event);
    await page.goto("about:blank");
    await page.unrouteAll({ behavior: "ignoreErrors" });
    assert.deepEqual(problems, []);
  });
  const tab = new Tab(page, url);
  if (path) await tab.go(path);
  return tab;
}
