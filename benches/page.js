// Times what a participant waits for outside the trials, with a finished run in storage: the
// paper's 1152 answers, and ten times as many.
//
//     node benches/page.js

import { download, launch } from "../tests/browser/support/browser.js";
import { observer } from "../tests/browser/support/participant.js";
import { serveSite } from "../tests/browser/support/site.js";
import { storeRun } from "../tests/browser/support/storage.js";

/**
 * The stored log of a simulated observer who did all of `study`.
 *
 * @param {{ sessions: number, blocks: number }} study
 */
function log(study) {
  const sees = observer();
  const timing = {
    rt_ms: 600,
    blank_asked_ms: 750,
    blank_ms: 750,
    viewed_ms: null,
    refresh_hz: 60,
  };
  const events = [];
  for (let session = 1; session <= study.sessions; session++) {
    events.push({ began: session });
    for (let block = 0; block < study.blocks; block++) {
      events.push("continued", { keys_checked: "passed" });
      for (let light = 0; light < 360; light += 10) {
        const trial = { light, position: "top_left", shape: "convex" };
        const response = sees({ angle: light, position: trial.position }) ? "convex" : "concave";
        events.push({ answered: { trial, response, input: "key", ...timing } });
      }
    }
  }
  const names = {
    run: "bench",
    secret: "",
    participant: "p",
    condition: "",
    recruitment: ["", ""],
  };
  const header = { version: 1, ...names, seed: 1, simulated: true, study: JSON.stringify(study) };
  return [header, ...events.map((event) => [0, event])].map((record) => JSON.stringify(record));
}

const browser = await launch();
/** @type {Record<string, Record<string, number>>} */
const rows = {};
for (const [sessions, blocks] of [
  [2, 16],
  [10, 32],
]) {
  const study = { sessions, blocks, practice_trials: 0 };
  const site = await serveSite({ files: { "study.json": study } });
  const page = await browser.newPage();
  await storeRun(page, site.url, log(study));
  let last = performance.now();
  const lap = () => {
    const from = last;
    last = performance.now();
    return Math.round(last - from);
  };
  await page.goto(`${site.url}?study=study.json&participant=p`);
  await page.waitForFunction(() => document.querySelector("#screen h1"));
  const resume = lap();
  await page.waitForFunction(() => document.querySelector("[data-bias-deg]"));
  const plot = lap();
  await download(page, '[data-action="download-trials"]');
  rows[`${sessions * blocks * 36} answers`] = {
    "load and resume, ms": resume,
    "then the plot": plot,
    "save the file": lap(),
  };
  site.close();
}
console.table(rows);
await browser.close();
