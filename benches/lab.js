// Times the lab page from the drop of a folder of full-length simulated trial files until the
// cohort's result is drawn, beside the time that R's mgcv takes only to fit the first folder.
//
//     node benches/lab.js [FILES...]      (by default, 200 2000)
//
// The page is loaded afresh for each folder, and the drop follows at once. So the time includes
// what is left of starting its workers, which begins when the page opens.

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launch } from "../tests/browser/support/browser.js";
import { drop, lightprior, openLab } from "../tests/browser/support/lab.js";
import { serveSite } from "../tests/browser/support/site.js";
import { secondsInR } from "./peer/r.js";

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

/** Runs in the page. Its `result` comes once a frame with the cohort's plots has been painted. */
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
      drawn = document.querySelector("[data-group-bias-deg] ~ .figures canvas") !== null;
      requestAnimationFrame(onFrame);
    };
    requestAnimationFrame(onFrame);
  });
  return { result };
}

const [browser, site] = await Promise.all([launch(), serveSite()]);
const scratch = await mkdtemp(join(tmpdir(), "lightprior-bench-"));
/** @type {Record<string, Record<string, number>>} */
const rows = {};
try {
  for (const files of sizes) {
    const folder = join(scratch, String(files));
    await lightprior("simulate", "--observers", String(files), "--lapse", "0.03", "--out", folder);
    const page = await browser.newPage();
    await page.addInitScript(watchMemory);
    await openLab(page, site.url);
    const watch = await page.evaluateHandle(watchDrop);
    await drop(page, folder);
    const { ms, stall, bytes } = await watch.evaluate(({ result }) => result);
    await page.waitForSelector(`[data-observers="${files}"]`);
    await page.close();
    rows[`lab page, ${files} files`] = {
      seconds: +(ms / 1000).toFixed(2),
      "ms each": +(ms / files).toFixed(1),
      "longest stall, ms": Math.round(stall),
      "page's wasm MB": Math.round(bytes / 2 ** 20),
    };
  }
  const seconds = await secondsInR("mgcv.R", join(scratch, String(sizes[0])));
  if (seconds) {
    rows[`mgcv, fits only, ${sizes[0]}`] = {
      seconds: +seconds.toFixed(2),
      "ms each": +((1000 * seconds) / sizes[0]).toFixed(1),
    };
  }
  console.table(rows);
} finally {
  await browser.close();
  site.close();
  await rm(scratch, { recursive: true });
}
