// Starting Chromium, and checks that apply to any page.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

export const desktop = { viewport: { width: 1280, height: 800 } };
export const phone = {
  viewport: { width: 360, height: 740 },
  deviceScaleFactor: 2,
  hasTouch: true,
  isMobile: true,
};

/** @param {string[]} names */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** @param {string[]} args more command-line flags */
function launchOptions(args) {
  const executablePath =
    process.env.CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome");
  assert(executablePath, "Chromium is not on the PATH, and CHROMIUM does not name it");
  return { executablePath, args: ["--disable-gpu", "--disable-quic", ...args] };
}

/** @param {string[]} [args] more command-line flags */
export function launch(args = []) {
  return chromium.launch(launchOptions(args));
}

/** A browser that keeps pages for Back and Forward, as people's do. Playwright turns that off. */
export function launchWithHistory() {
  const ignoreDefaultArgs = ["--disable-back-forward-cache"];
  return chromium.launch({ ...launchOptions([]), ignoreDefaultArgs });
}

/**
 * A profile on disk. The function that this gives quits its browser, starts another, and opens a page.
 *
 * @param {{ after: (tidy: () => Promise<void>) => void }} test
 */
export async function lastingProfile(test) {
  const folder = await mkdtemp(join(tmpdir(), "lightprior-profile-"));
  /** @type {import("playwright-core").BrowserContext | undefined} */
  let running;
  test.after(async () => {
    await running?.close();
    await rm(folder, { recursive: true });
  });
  return async () => {
    await running?.close();
    running = await chromium.launchPersistentContext(folder, launchOptions([]));
    return running.newPage();
  };
}

/**
 * A page in a fresh profile, closed when the test ends. An uncaught error in it fails the test.
 *
 * @param {import("node:test").TestContext} test
 * @param {import("playwright-core").Browser} browser
 * @param {import("playwright-core").BrowserContextOptions} [device]
 */
export async function newPage(test, browser, device = desktop) {
  const context = await browser.newContext(device);
  /** @type {string[]} */
  const errors = [];
  context.on("weberror", (error) => errors.push(String(error.error())));
  test.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  return context.newPage();
}

/**
 * Asserts that axe-core finds no violation and that nothing spills sideways. If SCREENSHOTS names
 * a folder, it also saves a picture there.
 *
 * @param {Page} page
 * @param {string} name
 */
export async function inspect(page, name) {
  const width = page.viewportSize()?.width ?? 0;
  if (process.env.SCREENSHOTS) {
    await mkdir(process.env.SCREENSHOTS, { recursive: true });
    const path = join(process.env.SCREENSHOTS, `${name}-${width}.png`);
    const fullPage = await page.evaluate(() => document.body.scrollHeight > innerHeight);
    await page.screenshot({ path, fullPage });
  }
  await page.evaluate(axe.source);
  /** @type {axe.AxeResults} */
  const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
  const found = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
  assert.deepEqual(found, [], `accessibility of ${name}`);
  const used = await page.evaluate(() => document.documentElement.scrollWidth);
  assert(used <= width, `${name} is ${used} px wide in a window of ${width}`);
}

/**
 * Clicks `selector` and returns the file that it saves.
 *
 * @param {Page} page
 * @param {string} selector
 */
export async function download(page, selector) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.click(selector)]);
  return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
}
