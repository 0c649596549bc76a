// Steps that the lab page's tests and benchmark share.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { download } from "./browser.js";
import { program } from "./site.js";

/** @typedef {import("playwright-core").Page} Page */

/**
 * Runs the command line and returns what it prints.
 *
 * @param {string[]} args
 */
export async function lightprior(...args) {
  return (await promisify(execFile)(program, args, { maxBuffer: 1 << 28 })).stdout;
}

/**
 * @param {Page} page
 * @param {string} site the site's address
 */
export async function openLab(page, site) {
  await page.goto(`${site}lab.html`);
  await page.waitForSelector('body[data-screen="analyse"]');
}

/**
 * Drags files or folders from the disk onto the page, as a file manager would.
 *
 * @param {Page} page
 * @param {string[]} files
 */
export async function drop(page, ...files) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
    await session.send("Input.dispatchDragEvent", { type, x: 150, y: 250, data });
  }
  await session.detach();
}

/**
 * Waits until the page shows this many observers and has no more to do.
 *
 * @param {Page} page
 * @param {number} observers
 */
export async function settled(page, observers) {
  const selector = `[data-busy="false"] [data-observers="${observers}"]`;
  await page.waitForSelector(selector, { state: "attached" });
}

/**
 * The first result's headline, once the page has no more to do.
 *
 * @param {Page} page
 */
export function headline(page) {
  return page.locator('[data-busy="false"] .finding .headline').first().innerText();
}

/**
 * What the page exports as `fit.json`. It leaves the Export view open.
 *
 * @param {Page} page
 */
export async function fitJson(page) {
  await page.click('[data-part="export"]');
  return JSON.parse((await download(page, '[data-export="fit.json"]')).bytes.toString());
}
