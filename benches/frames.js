// Counts the frames of each fixation, stimulus and mask, with a full-screen picture or scene at pixel ratio 3.
// Usage: node benches/frames.js [TRIALS], a multiple of 36, and [picture|scene].

import { download, launch, phone } from "../tests/browser/support/browser.js";
import { goOn, nextScreen, rows } from "../tests/browser/support/participant.js";
import { serveSite } from "../tests/browser/support/site.js";

/** @typedef {{ at: number, shown: string }} Frame */

const trials = Number(process.argv[2] ?? 216);
const asked = { fixation: 200, stimulus: 100, mask: 100 };
const devices = {
  "phone, 390 × 844": { ...phone, viewport: { width: 390, height: 844 }, deviceScaleFactor: 3 },
  "window, 1280 × 800": { viewport: { width: 1280, height: 800 }, deviceScaleFactor: 3 },
};

/** A colourful bump of the largest size allowed. It runs in a page. */
function drawPicture() {
  const canvas = Object.assign(document.createElement("canvas"), { width: 2048, height: 2048 });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.arc(1024, 1024, 1024, 0, 2 * Math.PI);
  context.clip();
  for (let row = 0; row < 2048; row++) {
    context.fillStyle = `hsl(30 40% ${90 - row / 26}%)`;
    context.fillRect(0, row, 2048, 1);
  }
  return canvas.toDataURL();
}

/**
 * Notes what each frame shows, and answers once the mask has gone. It runs in the page. A resize
 * observer fires after every animation callback and before the paint.
 */
function installProbe() {
  /** @type {Frame[]} */
  const seen = [];
  Object.assign(window, { seen });
  const marker = document.createElement("div");
  let at = 0;
  new ResizeObserver(() => {
    const canvases = [...document.querySelectorAll("#field canvas")];
    const shown = canvases.find((c) => c.checkVisibility({ visibilityProperty: true }))?.id ?? "";
    if (!shown && seen.at(-1)?.shown === "mask") {
      setTimeout(() => document.dispatchEvent(new KeyboardEvent("keydown", { code: "KeyF" })), 100);
    }
    seen.push({ at, shown });
  }).observe(marker);
  /** @param {number} now */
  const onFrame = (now) => {
    at = now;
    if (!marker.isConnected) document.documentElement?.append(marker);
    marker.style.cssText = `position:fixed;height:1px;width:${1 + (seen.length % 2)}px`;
    requestAnimationFrame(onFrame);
  };
  requestAnimationFrame(onFrame);
}

/**
 * @param {Frame[]} seen
 * @param {Record<string, string>[]} file
 */
function score(seen, file) {
  const gaps = seen.slice(1).map((frame, i) => frame.at - seen[i].at);
  const period = gaps.toSorted((a, b) => a - b)[gaps.length >> 1];
  const changes = seen.filter((frame, i) => frame.shown !== seen[i - 1]?.shown);
  const stays = changes.slice(1).map(({ at }, i) => ({ ...changes[i], ms: at - changes[i].at }));
  const exact = Object.entries(asked).map(([name, ms]) => {
    const own = stays.filter(({ shown }) => shown === name);
    const right = own.filter((stay) => Math.round(stay.ms / period) === Math.round(ms / period));
    return [name, `${right.length} of ${own.length}`];
  });
  const late = file.filter((row) => Number(row.blank_ms) - Number(row.blank_asked_ms) > period);
  const firstBlank = Math.round(Number(file[0].blank_ms));
  return {
    ...Object.fromEntries(exact),
    "late blanks": late.length,
    "first blank, ms": firstBlank,
  };
}

const browser = await launch();
const looks =
  process.argv[3] === "scene"
    ? { scene: {} }
    : { figure: await (await browser.newPage()).evaluate(drawPicture) };
const study = {
  sessions: 1,
  blocks: trials / 36,
  practice_trials: 0,
  show_result: false,
  check_keys: false,
  check_screen: false,
  fixation_ms: asked.fixation,
  viewing_ms: asked.stimulus,
  mask_ms: asked.mask,
  stimulus: { ...looks, layout: "one", disc_deg: 60 },
};
const site = await serveSite({ files: { "study.json": study } });
/** @type {Record<string, object>} */
const table = {};
for (const [name, device] of Object.entries(devices)) {
  const page = await (await browser.newContext(device)).newPage();
  await page.addInitScript(installProbe);
  await page.goto(`${site.url}?study=study.json&participant=bench`);
  while ((await nextScreen(page)) !== "finished") {
    await goOn(page);
    await page.waitForSelector("#screen h1", { timeout: 0 });
  }
  const file = rows((await download(page, '[data-action="download-trials"]')).bytes);
  table[name] = score(await page.evaluate("seen"), file);
  await page.context().close();
}
console.table(table);
console.log("Above: pictures that lasted the frames asked for, by the browser's own timestamps.");
await browser.close();
site.close();
