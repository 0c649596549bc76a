// Times the lab page from the drop of a folder of full-length simulated trial files until the
// result is drawn, and then the adding of one more file. For the first folder it also times the
// page's export beside the command line's, and R: mgcv's fits alone, and with read.csv.
//
//     node benches/lab.js [FILES...]      (by default, 200 2000)
//
// Each run has a new browser, and the drop follows the page's load at once. So the time includes
// what is left of starting its workers, which begins when the page opens.

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { download, launch } from "../tests/browser/support/browser.js";
import { drop, lightprior, openLab, settled } from "../tests/browser/support/lab.js";
import { serveSite } from "../tests/browser/support/site.js";
import { medians, seconds } from "./measure.js";
import { secondsInR, secondsToReadInR } from "./peer/r.js";

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [200, 2000];

/** Runs in the page before it loads, and keeps hold of its module's memory. */
function watchMemory() {
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (...args) => {
    const made = await instantiate(...args);
    Reflect.set(window, "memory", made.instance.exports.memory);
    return made;
  };
}

/** Runs in the page. Its `result` comes once a frame with the result's figure has been painted. */
function watchDrop() {
  let [start, last, stall] = [0, performance.now(), 0];
  addEventListener("drop", () => (start = performance.now()), { capture: true });
  const result = new Promise((resolve) => {
    let drawn = false;
    const onFrame = () => {
      const now = performance.now();
      [stall, last] = [Math.max(stall, now - last), now];
      const bytes = Reflect.get(window, "memory").buffer.byteLength;
      if (drawn) return resolve({ ms: now - start, stall, bytes });
      drawn = document.querySelector(".finding canvas") !== null;
      requestAnimationFrame(onFrame);
    };
    requestAnimationFrame(onFrame);
  });
  return { result };
}

/**
 * Times the export of what `page` shows, and the peers of its `taken` seconds for `folder`.
 *
 * @param {import("playwright-core").Page} page
 * @param {string} folder
 * @param {number} taken
 */
async function compare(page, folder, taken) {
  const out = await mkdtemp(`${folder}-out`);
  const native = await seconds(() => lightprior("fit", folder, "--out", out));
  await page.click('[data-part="export"]');
  const exported = await seconds(() => download(page, '[data-export="all"]'));
  await page.click('[data-part="result"]');
  const fits = await secondsInR("mgcv.R", folder);
  const whole = fits && fits + secondsToReadInR(folder);
  return {
    "fit --out, s": native,
    "the page's export, s": exported,
    "the page's export, × fit --out": exported / native,
    "mgcv's fits alone, s": fits,
    "mgcv's fits alone, × the page": fits && fits / taken,
    "R with read.csv, s": whole,
    "R with read.csv, × the page": whole && whole / taken,
  };
}

/**
 * @param {import("playwright-core").Page} page
 * @param {string} folder
 * @param {number} files how many it holds
 */
async function open(page, folder, files) {
  page.setDefaultTimeout(600_000);
  await page.addInitScript(watchMemory);
  await openLab(page, site.url);
  const watch = await page.evaluateHandle(watchDrop);
  await drop(page, folder);
  const { ms, stall, bytes } = await watch.evaluate(({ result }) => result);
  await settled(page, files);
  return {
    "the page, s": ms / 1000,
    "longest stall, ms": stall,
    "the page's wasm, MB": bytes / 2 ** 20,
    "one more file, s": await seconds(() => drop(page, late).then(() => settled(page, files + 1))),
    ...(files === sizes[0] && (await compare(page, folder, ms / 1000))),
  };
}

const site = await serveSite();
const scratch = await mkdtemp(join(tmpdir(), "lightprior-bench-"));
const late = join(scratch, "late");
try {
  await lightprior("simulate", "--seed", "2", "--out", late);
  for (const files of sizes) {
    const folder = join(scratch, String(files));
    await lightprior("simulate", "--observers", String(files), "--lapse", "0.03", "--out", folder);
    const figures = await medians(async () => {
      const browser = await launch();
      return open(await browser.newPage(), folder, files).finally(() => browser.close());
    });
    console.table({ files, ...figures });
  }
} finally {
  site.close();
  await rm(scratch, { recursive: true });
}
