// Measures the main thread's work for each frame while a handle of a teaching page is dragged:
// from the pointer event until that frame has been laid out and painted. A frame has 16.7 ms.
//
//     node benches/drag.js [CPU_SLOWDOWN]

import { launch } from "../tests/browser/support/browser.js";
import { serveSite } from "../tests/browser/support/site.js";
import { hold, press } from "../tests/browser/support/teaching.js";

const MOVES = 120;
const slowdown = Number(process.argv[2] ?? 1);

/** Page, lesson, handle, and a button to press first. */
const DRAGS = [
  ["rule", "choose", "Move the blue line"],
  ["rule", "choose", "Bend", "A solid (geon)"],
  ["rule", "observers", "Observer"],
  ["rule", "bridge", "Prior"],
  ["learn", "turn", "Light"],
  ["learn", "evidence", "Prior"],
];

/** Runs in the page. Returns a list that gains one duration for each move. */
function recordFrames() {
  /** @type {number[]} */
  const durations = [];
  const record = () => {
    const start = performance.now();
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => durations.push(performance.now() - start);
    // A message posted from a frame's callback arrives once the frame has been painted.
    requestAnimationFrame(() => port2.postMessage(null));
  };
  addEventListener("pointermove", record, { capture: true });
  return durations;
}

const [browser, site] = await Promise.all([launch(), serveSite()]);
/** @type {Record<string, Record<string, number>>} */
const rows = {};
for (const [name, id, handle, button] of DRAGS) {
  const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
  await page.goto(`${site.url}${name}.html`);
  await page.click('[data-action="reveal"]');
  await page.waitForFunction(() => !document.querySelector("#noise")?.textContent?.includes("…"));
  const lesson = page.locator(`#${id}`);
  if (button) await press(lesson, button);
  const session = await page.context().newCDPSession(page);
  await session.send("Emulation.setCPUThrottlingRate", { rate: slowdown });

  const hand = await hold(lesson, handle);
  const recorded = await page.evaluateHandle(recordFrames);
  for (let move = 0; move < MOVES; move++) {
    await hand.move(0.4 * Math.cos(move / 5), 0.4 * Math.sin(move / 7));
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
  const durations = (await recorded.jsonValue()).sort((a, b) => a - b);
  /** @param {number} share */
  const quantile = (share) => +durations[Math.floor(share * (durations.length - 1))].toFixed(1);
  rows[`${name}: ${id}, ${handle}`] = {
    frames: durations.length,
    "median ms": quantile(0.5),
    "95% ms": quantile(0.95),
    "worst ms": quantile(1),
  };
  await page.close();
}
console.table(rows);
await browser.close();
site.close();
