// Times fits in the browser's worker, messages included, beside R's mgcv on the same answers.
// It needs the built site and program, and for the comparison `Rscript`, with mgcv, on the PATH.
//
//     node benches/worker.js [OBSERVERS]

import { launch } from "../tests/browser/support/browser.js";
import { simulate, startWorker } from "../tests/browser/support/jobs.js";
import { serveSite } from "../tests/browser/support/site.js";
import { secondsInR } from "./peer/r.js";

const observers = process.argv[2] ?? "200";
const { folder, tallies, remove } = simulate("--lapse", "0.03", "--observers", observers);

const mgcvMs = (1000 * Number(await secondsInR("mgcv.R", folder))) / tallies.length;
remove();
const [browser, site] = await Promise.all([launch(), serveSite()]);
const run = await startWorker(await browser.newPage(), site.url);

/** @param {string} method */
const fits = (method) => tallies.map((tally) => ["fit", [tally, { method, sigma_db: 2 }]]);
/** @type {[string, any[][], boolean][]} */
const cases = [
  ["robust, with intervals", fits("robust"), true],
  ["paper, with cross-validation", fits("paper"), true],
  ["model checks", tallies.slice(0, 10).map((tally) => ["check", tally]), false],
  [
    "adaptive choice",
    tallies.map((tally) => ["suggest", { tally, angles: 36, lights: [], seed: 1 }]),
    false,
  ],
];
/** @type {Record<string, Record<string, number>>} */
const rows = { mgcv: { "ms per observer": +mgcvMs.toFixed(2) } };
for (const [name, jobs, compared] of cases) {
  const passes = [];
  for (let pass = 0; pass < 3; pass++) passes.push((await run(jobs)).ms / jobs.length);
  const ms = passes.sort((a, b) => a - b)[1];
  rows[name] = { "ms per observer": +ms.toFixed(2) };
  if (compared) rows[name]["times mgcv's speed"] = +(mgcvMs / ms).toFixed(1);
}
console.table(rows);
await browser.close();
site.close();
