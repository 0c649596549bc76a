// Times the participant's page beside the same task in jsPsych, with one probe for both.
// Usage: node benches/timing.js [TRIALS], a multiple of 36.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { desktop, download, launch, phone } from "../tests/browser/support/browser.js";
import { observer, play, rows } from "../tests/browser/support/participant.js";
import { startServer } from "../tests/browser/support/server.js";
import { root, serveSite } from "../tests/browser/support/site.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {{ shown: number[], hidden: number[], presses: number[], frames: number[] }} Probe */
/** @typedef {{ rt: number, blank: number }} Recorded */

const trials = Number(process.argv[2] ?? 216);
const read = (/** @type {string} */ path) => readFileSync(join(root, path), "utf8");
const bundle = (/** @type {string} */ name) =>
  read(`node_modules/${name}/dist/index.browser.min.js`);
const css = read("node_modules/jspsych/css/jspsych.css");
const peer = read("benches/peer/jspsych.html");
// The screen check is drawn on the stimulus's canvas, and the probe would take it for a trial.
const design = { sessions: 1, blocks: trials / 36, practice_trials: 0, check_screen: false };
const site = await serveSite({
  gzip: true,
  files: {
    "study.json": { ...design, show_result: false },
    "jspsych.html": peer,
    "lean.html": peer.replace("jspsych.css", "lean.css"),
    "jspsych.css": css,
    "lean.css": css.replace(/@font-face\s*{[^}]*}/g, ""),
    "jspsych.js": bundle("jspsych"),
    "html-keyboard-response.js": bundle("@jspsych/plugin-html-keyboard-response"),
    "canvas-keyboard-response.js": bundle("@jspsych/plugin-canvas-keyboard-response"),
  },
});
const browser = await launch();

/**
 * Notes the frames at which `selector` appears and goes. It runs in the page. A resize observer
 * fires after every animation callback and before the paint, so it sees what the frame will show.
 *
 * @param {string} selector
 */
function installProbe(selector) {
  /** @type {Probe} */
  const probe = { shown: [], hidden: [], presses: [], frames: [] };
  Object.assign(window, { probe });
  const marker = document.createElement("div");
  new ResizeObserver(() => {
    const visible = document.querySelector(selector)?.checkVisibility({ visibilityProperty: true });
    if (!!visible === probe.shown.length > probe.hidden.length) return;
    (visible ? probe.shown : probe.hidden).push(probe.frames[probe.frames.length - 1]);
  }).observe(marker);
  /** @param {number} at */
  const onFrame = (at) => {
    document.documentElement?.append(marker);
    marker.style.cssText = `position:fixed;height:1px;width:${1 + (probe.frames.push(at) % 2)}px`;
    requestAnimationFrame(onFrame);
  };
  requestAnimationFrame(onFrame);
  /** @param {KeyboardEvent} event */
  const onKey = (event) =>
    probe.shown.length > probe.presses.length && probe.presses.push(event.timeStamp);
  addEventListener("keydown", onKey, true);
}

/**
 * @param {string} path
 * @param {string} selector
 * @param {boolean} [slow] at 1.6 Mbit/s with 150 ms of latency
 */
async function visit(path, selector, slow = false) {
  const page = await (await browser.newContext(desktop)).newPage();
  await page.addInitScript(installProbe, selector);
  if (slow) {
    const devtools = await page.context().newCDPSession(page);
    const link = { offline: false, latency: 150, downloadThroughput: 2e5, uploadThroughput: 2e5 };
    await devtools.send("Network.emulateNetworkConditions", link);
  }
  await page.goto(new URL(path, site.url).href);
  return page;
}

/**
 * @param {number[]} values
 * @param {number} share
 */
const quantile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))];

/**
 * @param {string} path
 * @param {string} selector what counts as the first screen
 */
async function firstScreen(path, selector) {
  const times = [];
  for (let load = 0; load < 5; load++) {
    const page = await visit(path, selector, true);
    times.push(Number(await (await page.waitForFunction("probe.shown[0]")).jsonValue()));
    await page.context().close();
  }
  return Math.round(quantile(times, 0.5));
}

/**
 * Answers `count` more stimuli, each after a varying delay.
 *
 * @param {Page} page
 * @param {number} count
 */
async function respond(page, count) {
  for (let i = 0; i < count; i++) {
    await page.waitForFunction("probe.shown.length > probe.presses.length", null, { polling: 50 });
    await sleep(100 + 50 * Math.random());
    await page.keyboard.press("f");
  }
}

/**
 * @param {Page} page
 * @param {Recorded[]} recorded
 */
async function score(page, recorded) {
  /** @type {Probe} */
  const { shown, hidden, presses, frames } = await page.evaluate("probe");
  await page.context().close();
  assert.equal(shown.length, recorded.length, "the probe saw each trial, and nothing else");
  const period = quantile(
    frames.slice(1).map((at, i) => at - frames[i]),
    0.5,
  );
  // A block's first blank follows another screen, so the probe does not see it start.
  const inBlock = recorded.map((_, i) => i).filter((i) => i % 36 > 0);
  const blankErrors = inBlock.map((i) => Math.abs(shown[i] - hidden[i - 1] - recorded[i].blank));
  const originErrors = recorded.map(({ rt }, i) => Math.abs(presses[i] - rt - shown[i]));
  // Timestamps are rounded to 0.1 ms.
  const nearest = blankErrors.filter((error) => error <= period / 2 + 0.2).length;
  const spread = (/** @type {number[]} */ errors) =>
    [0.5, 1].map((q) => quantile(errors, q).toFixed(1)).join(" / ");
  return {
    "blank on nearest frame": `${nearest} of ${inBlock.length}`,
    "blank error, median / worst ms": spread(blankErrors),
    "clock origin error, median / worst ms": spread(originErrors),
  };
}

async function ours() {
  const page = await visit("?study=study.json&participant=bench", "#stimulus");
  for (let block = 0; block < trials / 36; block++) {
    await play(page, { until: ["trial"] });
    await respond(page, 36);
  }
  const file = rows((await download(page, '[data-action="download-trials"]')).bytes);
  return score(
    page,
    file.map((row) => ({ rt: Number(row.rt_ms), blank: Number(row.blank_asked_ms) })),
  );
}

async function theirs() {
  const page = await visit(`jspsych.html?trials=${trials}`, "canvas");
  await page.waitForSelector("#hello");
  await page.keyboard.press("Space");
  await respond(page, trials);
  return score(
    page,
    /** @type {Recorded[]} */ (await (await page.waitForFunction("window.recorded")).jsonValue()),
  );
}

/** Seconds from the welcome page to the plot, for someone who reads and answers at a stated pace. */
async function firstVisit() {
  const page = await (await browser.newContext(phone)).newPage();
  const [wordsPerSecond, answerMs] = [4, 1000];
  const sees = observer();
  const start = performance.now();
  await page.goto(site.url);
  await play(page, {
    touch: true,
    async sees(sight) {
      await sleep(answerMs);
      return sees(sight);
    },
    async onScreen(screen) {
      const words = (await page.innerText("main")).split(/\s+/).length;
      if (screen !== "results") await sleep((1000 * words) / wordsPerSecond);
    },
  });
  return Math.round((performance.now() - start) / 1000);
}

const hosted = await startServer({ study: {} });
const link = `${hosted.url}?participant=bench`;
console.table({
  "lightprior, its opening text": await firstScreen(link, "#opening h1, #screen h1"),
  "lightprior, its first button": await firstScreen(link, "#screen button"),
  jsPsych: await firstScreen("jspsych.html?trials=1152", "#hello"),
  "jsPsych without its fonts": await firstScreen("lean.html?trials=1152", "#hello"),
});
await hosted.close();
console.log("Above: milliseconds to the first screen at 1.6 Mbit/s, median of 5.");
console.table({ lightprior: await ours(), jsPsych: await theirs() });
console.log(
  `Welcome page to plot, at 240 words a minute and 1 s an answer: ${await firstVisit()} s`,
);
await browser.close();
site.close();
