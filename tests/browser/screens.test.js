// The screen shows what the data say it did, and every way of answering works.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { desktop, download, inspect, phone } from "./support/browser.js";
import { goOn, nextScreen, play } from "./support/participant.js";
import { root } from "./support/site.js";
import { brief, open, prepare, reaches, savedRows } from "./support/study.js";

const unchecked = { ...brief, check_keys: false, check_screen: false };

/** The grey level that a person would see at a point of the window, after any filter. */
async function seenAt(page, x, y) {
  const png = await page.screenshot({ clip: { x, y, width: 1, height: 1 } });
  return page.evaluate(async (bytes) => {
    const context = new OffscreenCanvas(1, 1).getContext("2d");
    context.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
    return context.getImageData(0, 0, 1, 1).data[0];
  }, Array.from(png));
}

async function nameWhatLooksWhite(page) {
  await reaches(page, "screen-check");
  const { x, y, width, height } = await page.locator("canvas#stimulus").boundingBox();
  const left = await seenAt(page, x + width / 4, y + height / 2);
  await page.click(`[data-action="${left > 127 ? "circle" : "square"}"]`);
}

test("an inverted stimulus is caught, helped and recorded in each session", async (t) => {
  const { page } = await open(t, { ...brief, sessions: 3, blocks: 1 });
  const invert = () => page.addStyleTag({ content: "#stimulus { filter: invert(1) }" });
  await play(page, { until: ["screen-check"] });
  const filter = await invert();
  await nameWhatLooksWhite(page);
  assert.equal(await nextScreen(page), "screen-check-help");
  await inspect(page, "screen-check-help");
  await filter.evaluate((style) => style.remove());
  await page.click('[data-action="check-again"]');
  await nameWhatLooksWhite(page);
  await reaches(page, "key-check");

  await play(page, { until: ["screen-check"] });
  await goOn(page);
  await play(page, { until: ["screen-check"] });
  await invert();
  await nameWhatLooksWhite(page);
  await play(page);
  const outcomes = (await savedRows(page)).map((row) => row.screen_check);
  assert.deepEqual([outcomes[0], outcomes[4], outcomes[8]], ["fixed", "skipped", "failed"]);
});

test("breaks keep the surround, in high-contrast and dark mode too", async (t) => {
  const themed = { ...desktop, forcedColors: "active", colorScheme: "dark" };
  const { page } = await open(t, { ...brief, stimulus: { surround: 0.1 } }, themed);
  const greys = {};
  const onScreen = async (screen) => {
    greys[screen] = await seenAt(page, 5, 790);
    assert.doesNotMatch(await page.innerText("#screen"), /tilt/);
  };
  await play(page, { onScreen, trials: 5 });
  const screens = ["instructions", "screen-check", "key-check", "trial", "break"];
  assert.deepEqual(greys, Object.fromEntries(screens.map((screen) => [screen, 89])));
  assert.equal(await page.locator('meta[name="darkreader-lock"]').count(), 1);
  await play(page);
  const plot = page.locator(".result canvas").first();
  await plot.scrollIntoViewIfNeeded();
  const { x, y } = await plot.boundingBox();
  assert((await seenAt(page, x + 2, y + 2)) > 240, "the plot's dark ink has its paper");
});

test("a mouse can answer, and a key puts the pads and the cursor away", async (t) => {
  const { page } = await open(t, { ...brief, blocks: 1 });
  const click = (shape) => page.click(`[data-answer="${shape}"]:visible`);
  const cursor = () => page.locator("#stage").evaluate((stage) => getComputedStyle(stage).cursor);
  await play(page, { until: ["key-check"] });
  for (let i = 0; i < 2; i++) await click(await page.getAttribute(".specimen", "data-shape"));
  await reaches(page, "trial");
  await inspect(page, "mouse-trial");
  assert.notEqual(await cursor(), "none");
  await click("concave");
  await reaches(page, "trial");

  await page.evaluate(() =>
    addEventListener("keydown", (event) => {
      window.cancelled = event.defaultPrevented;
    }),
  );
  await page.keyboard.press("f");
  assert.deepEqual([await page.evaluate("cancelled"), await cursor()], [true, "none"]);
  await reaches(page, "trial");
  await page.mouse.click(20, 20);
  await click("convex");
  await play(page);
  const file = await savedRows(page);
  assert.deepEqual(
    file.slice(0, 3).map((row) => [row.input, row.response, row.key_check].join()),
    ["mouse,concave,passed", "key,convex,passed", "mouse,convex,passed"],
  );
});

test("a finger can pause, and a double tap on Continue answers nothing", async (t) => {
  const { page } = await open(t, brief, phone);
  await play(page, { touch: true, trials: 1 });
  await page.tap('[data-action="pause"]');
  await reaches(page, "paused");
  await play(page, { touch: true, until: ["break"] });
  // Wherever the second tap lands, a pad is there.
  await page.addStyleTag({
    content: '[data-screen="key-check"] #screen [data-answer] { position: fixed; inset: 0 }',
  });
  const button = page.locator('[data-action="continue"]');
  await button.tap({ trial: true });
  const { x, y } = await button.boundingBox();
  await page.touchscreen.tap(x + 20, y + 20);
  const first = await page.getAttribute(".specimen", "data-shape");
  await page.touchscreen.tap(x + 24, y + 22);
  await page.waitForSelector(".shield", { state: "detached" });
  assert.equal(await page.getAttribute(".specimen", "data-shape"), first);
  assert.equal(await page.innerText(".correction"), "");
  await page.reload();
  await play(page, { touch: true });
  assert.equal((await savedRows(page))[1].interrupted_by, "pause");
});

test("a double tap on the last answer presses nothing on the last screen", async (t) => {
  const { page, link } = await prepare(t, { ...unchecked, show_result: false }, phone);
  await page.goto(link(""));
  await play(page, { touch: true, trials: 7 });
  // Wherever the second tap lands, the hand-over is there.
  await page.addStyleTag({
    content: '[data-action="next-participant"] { position: fixed; inset: 0 }',
  });
  page.on("dialog", () => assert.fail("the hand-over was pressed"));
  await page.waitForSelector(".shield", { state: "detached" });
  const { x, y } = await page.locator('#stage [data-answer="convex"]').boundingBox();
  // However slow this machine is, the second tap comes in time.
  await page.evaluate(() => {
    window.setTimeout = () => 0;
  });
  await page.touchscreen.tap(x + 20, y + 20);
  await page.waitForSelector('[data-action="next-participant"]');
  await page.touchscreen.tap(x + 70, y + 60);
  await page.waitForTimeout(300);
  assert.equal(await nextScreen(page), "finished");
});

test("Enter goes on from a field and from instructions, but gives no consent", async (t) => {
  const study = { ...unchecked, consent: "Do you agree?", questions: ["age"], calibrate: true };
  const { page } = await open(t, study);
  await reaches(page, "consent");
  await page.keyboard.press("Enter");
  await page.click("text=I agree");
  await page.fill('[name="age"]', "34");
  await page.keyboard.press("Enter");
  await page.fill('[name="calibrate.distance"]', "57.5");
  await page.keyboard.press("Enter");
  await reaches(page, "instructions");
  await page.keyboard.press("Enter");
  await reaches(page, "trial");
  await play(page);
  const [{ age, viewing_distance_cm, calibrated, key_check }] = await savedRows(page);
  assert.deepEqual([age, viewing_distance_cm, calibrated, key_check], ["34", "57.5", "0", ""]);
});

test("a zoom that leaves the pixel ratio alone is noticed after calibration", async (t) => {
  const { page } = await open(t, { ...unchecked, calibrate: true });
  await page.click('[type="range"]');
  await play(page, { trials: 1 });
  await page.evaluate(() => {
    window.innerWidth /= 1.25;
    dispatchEvent(new Event("resize"));
  });
  await reaches(page, "paused");
  assert.match(await page.innerText("#screen"), /set the zoom back/);
  await play(page);
  const [before, after] = await savedRows(page);
  assert.deepEqual([before.calibrated, after.calibrated], ["1", "0"]);
});

test("stacked pads favour no side, and the up and down arrows answer", async (t) => {
  const keys = { convex: "ArrowUp", concave: "ArrowDown" };
  const tablet = { ...phone, viewport: { width: 1024, height: 700 } };
  const { page } = await open(t, { ...unchecked, stack_pads: true, keys }, tablet);
  await play(page, { touch: true, trials: 1 });
  await inspect(page, "stacked-pads");
  const box = (selector) => page.locator(`#stage ${selector}`).boundingBox();
  const [figures, top, bottom] = await Promise.all(
    ["#stimulus", "[data-answer=convex]", "[data-answer=concave]"].map(box),
  );
  assert(figures.y + figures.height <= top.y && top.y + top.height <= bottom.y);
  assert.deepEqual([top.x + top.width / 2, bottom.x], [512, top.x]);
  await page.keyboard.press("ArrowDown");
  await play(page);
  assert.equal((await savedRows(page))[1].response, "concave");
});

test("with every text replaced, no English is left on any screen", async (t) => {
  const file = readFileSync(join(root, "www/text.txt"), "utf8");
  const english = file.matchAll(/^(?!child\.)(\S+) = (.*)$/gm);
  const hebrew = (line) => `מילה ${(line.match(/{\w+}/g) ?? []).join(" ")}`;
  const text = Object.fromEntries([...english].map(([, key, line]) => [key, hebrew(line)]));
  const study = { ...brief, angles: 36, conditions: ["a"], language: "he", direction: "rtl", text };
  const { page, link } = await prepare(t, study, phone);
  const noEnglish = async (part) => assert.doesNotMatch(await page.innerText(part), /[a-z]{3}/i);
  await page.goto(link("participant=1"));
  await play(page, { touch: true, onScreen: () => noEnglish("body") });
  await page.click("summary");
  await page.check('input[value="both"]');
  await noEnglish("body");
  await inspect(page, "right-to-left-result");
  const style = (selector) => page.$eval(selector, (e) => getComputedStyle(e).direction);
  assert.equal(await style("#stage [data-answer] b"), "rtl");
  const svg = await download(page, '[data-action="download-svg"]');
  assert.match(svg.bytes.toString(), /\u2067מילה\s*\u2069/);
  await page.evaluate(() => window.showFailure(""));
  await noEnglish("#failure");

  await page.goto(link("participant=2&condition=b"));
  await reaches(page, "refused");
  await noEnglish("#refusal");
});

test("the example is not about you, explains its scale, and saves both methods", async (t) => {
  const { page, site } = await prepare(t, {});
  await page.goto(`${site.url}?example`);
  await reaches(page, "results");
  assert.doesNotMatch(await page.innerText(".result"), /\byour?\b/i);
  assert.match(
    await page.innerText(".result"),
    /orange dot.*arrow.*flat prior.*no direction.*rim marks [\d.]+ times/,
  );
  await page.click("summary");
  await page.check('input[value="both"]');
  const { observers } = JSON.parse((await download(page, '[data-action="download-fit"]')).bytes);
  assert.deepEqual(
    observers.map((fit) => fit.method),
    ["robust", "paper"],
  );
  const cells = page.locator("tr", { hasText: "Boundary bias" }).locator("td");
  await cells.nth(1).waitFor();
  const shown = await cells.allInnerTexts();
  assert.equal(shown.length, 2);
  shown.forEach((cell, i) => {
    assert(Math.abs(Number.parseFloat(cell) - observers[i].boundary_bias_deg) <= 0.5, cell);
  });
});

test("failed downloads of the result's code and of its worker are tried again", async (t) => {
  const { page, link } = await prepare(t, unchecked);
  const failed = new Set();
  await page.context().route(/(load|results|worker)(_bg\.wasm|\.js)/, (route) => {
    const { pathname } = new URL(route.request().url());
    return failed.has(pathname) ? route.continue() : failed.add(pathname) && route.abort();
  });
  await page.goto(link());
  await play(page, { sees: () => page.waitForTimeout(100).then(() => true) });
  if (await page.isVisible("text=could not be shown")) await page.click(".result button");
  await page.waitForSelector("[data-verdict]");
  assert.equal(failed.size, 5);
});
