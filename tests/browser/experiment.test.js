// The whole experiment, from the first screen to the plot.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { desktop, download, inspect, phone } from "./support/browser.js";
import { nextScreen, observer, play, rows } from "./support/participant.js";
import { program } from "./support/site.js";
import { brief, open, prepare, reaches, savedRows } from "./support/study.js";

const turn = (a, b) => Math.abs(((a - b + 540) % 360) - 180);

function countBy(list, ...columns) {
  const counts = new Map();
  for (const row of list) {
    const key = columns.map((column) => row[column]).join();
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return [counts.size, [...new Set(counts.values())]];
}

function assertRecorded(file, given) {
  assert.equal(file.length, given.length);
  file.forEach((row, i) => {
    assert(turn(Number(row.angle_deg), given[i].angle) < 2, `the angle of row ${i + 1}`);
    assert.equal(row.position, given[i].position);
    assert.equal(row.response, given[i].convex ? "convex" : "concave");
  });
}

test("1152 trials read from pixels, with reloads, recover a 25° leftward bias", async (t) => {
  const { page, link } = await prepare(t, { pause_ms: [0, 0] });
  // With the schedule's seed fixed too, the sampling error is the same in every run of this test.
  await page.addInitScript(() => {
    crypto.getRandomValues = (bytes) => bytes.fill(7);
  });
  await page.goto(link());
  const sees = observer({ bias: 25 });
  const given = [];
  for (const trials of [1, 35, 200, 400, 333]) {
    given.push(...(await play(page, { sees, trials, until: [] })));
    await page.reload();
  }
  given.push(...(await play(page, { sees })));
  assert.equal(await nextScreen(page), "results");

  const { bytes } = await download(page, '[data-action="download-trials"]');
  const file = rows(bytes);
  assert.equal(file.length, 1152);
  assertRecorded(file, given);
  assert.deepEqual(countBy(file, "session", "trial"), [1152, [1]]);
  assert.deepEqual(countBy(file, "session", "block", "angle_deg"), [1152, [1]]);
  assert.deepEqual(countBy(file, "session", "block", "light_deg"), [1152, [1]]);
  assert.deepEqual(countBy(file, "session", "position", "configuration", "light_deg"), [576, [2]]);
  assert.equal(file.filter((row) => row.interrupted_by === "reload").length, 5);

  const shown = Number(await page.getAttribute("[data-bias-deg]", "data-bias-deg"));
  // The standard error is about 2°.
  assert(Math.abs(shown - 25) < 6, `the page reports ${shown}°`);
  assert.equal(
    await page.innerText("[data-bias-deg]"),
    `You expect light from ${Math.round(shown)}° left of straight above.`,
  );

  const folder = await mkdtemp(join(tmpdir(), "lightprior-"));
  t.after(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, "trials.csv"), bytes);
  const fit = (...flags) => JSON.parse(execFileSync(program, ["fit", folder, "--json", ...flags]));
  assert(Math.abs(fit().observers[0].boundary_bias_deg - shown) < 1e-6);

  await page.click("summary");
  await page.check('input[value="paper"]');
  const [saved] = JSON.parse(
    (await download(page, '[data-action="download-fit"]')).bytes,
  ).observers;
  const [native] = fit("--method", "paper").observers;
  assert(Math.abs(saved.lambda - native.lambda) < 1e-6);
  assert(Math.abs(saved.objective - native.objective) < 1e-6);
});

test("a short run by touch on a phone keeps real timing and device resolution", async (t) => {
  const { page } = await open(t, { sessions: 1, blocks: 1, practice_trials: 2 }, phone);
  const onScreen = async (screen) => {
    if (screen !== "trial") return;
    const box = await page.locator("#stimulus").boundingBox();
    assert.equal(await page.getAttribute("#stimulus", "width"), String(2 * box.width));
    assert(box.x >= 0 && box.x + box.width <= 360 && Number.isInteger(2 * box.y));
  };
  const given = await play(page, { touch: true, onScreen });
  const file = await savedRows(page);
  assertRecorded(file, given);
  for (const row of file) {
    assert(row.blank_asked_ms >= 500 && row.blank_asked_ms <= 1000);
    // How late a blank ends depends on the machine, and is the benchmark's business.
    assert(Number(row.blank_ms) >= row.blank_asked_ms - 500 / row.refresh_hz - 1);
    assert(row.rt_ms > 0 && row.scale < 1);
    assert.deepEqual([row.input, row.pixel_ratio, row.key_check], ["touch", "2", "passed"]);
  }
});

test("the demo goes from the welcome page to a plot, and homes in on the boundary", async (t) => {
  const { page, site } = await prepare(t, {}, phone);
  await page.goto(site.url);
  const sees = observer({ bias: -40, kappa: 1.2 });
  await play(page, { touch: true, sees, trials: 29 });
  await page.goto(site.url);
  await page.waitForSelector("#earlier a");
  await inspect(page, "welcome-unfinished");
  await page.tap("#earlier a");
  await reaches(page, "paused");
  await play(page, { touch: true, sees });
  await inspect(page, "demo-result");

  const file = await savedRows(page);
  assert.deepEqual(countBy(file, "design", "primed"), [1, [72]]);
  assert.equal(file[0].primed, "0");
  const near = (row) => [50 + 90, 50 - 90].some((edge) => turn(Number(row.angle_deg), edge) <= 30);
  assert(file.slice(24).filter(near).length > 24, "an even design would put 19 there");
  const boundary = await page.getAttribute("[data-bias-deg]", "data-boundary-bias-deg");
  assert(Math.abs(boundary - -40) < 20, `the boundary bias is ${boundary}°`);
  assert.match(await page.innerText(".result"), /right of straight above[\s\S]*95% interval/);
  await page.tap("details:has([data-result-code]) summary");
  assert.match(await page.innerText("[data-result-code]"), /\w{4}-\w{4}/);
});

test("an adaptive session ends at its target precision", async (t) => {
  const { page } = await open(t, {
    ...brief,
    angles: 36,
    adaptive: { trials: 720, target_deg: 15 },
  });
  await play(page, { sees: observer({ kappa: 1.2 }) });
  const { length } = await savedRows(page);
  assert(length < 300 && length % 8 === 0, `${length} trials`);
});

for (const device of [desktop, phone]) {
  test(`every screen is accessible at ${device.viewport.width} px`, async (t) => {
    const study = {
      ...brief,
      sessions: 2,
      angles: 18,
      practice_trials: 1,
      consent: "This study is about seeing shape.\nYou may stop at any time.",
      debrief: "Thank you. Most people assume that light comes from above.",
      questions: ["age", "handedness", "reading_direction"],
      calibrate: true,
    };
    const { page, site } = await open(t, study, device);
    const touch = device === phone;
    const onScreen = (screen) => inspect(page, screen);
    await play(page, { touch, onScreen, trials: 3 });
    await inspect(page, "real-trial");
    await page.keyboard.press("Escape");
    await reaches(page, "paused");
    await inspect(page, "paused");
    await page.click('[data-action="stop"]');
    await play(page, { touch, onScreen, until: ["results"] });

    await page.goto(site.url);
    await reaches(page, "welcome");
    await inspect(page, "welcome");
    await page.click("text=See an example result");
    await reaches(page, "results");
    assert.match(await page.innerText("h1"), /simulated/);
    await inspect(page, "example");
    await page.click("summary");
    await page.check('input[value="both"]');
    await page.waitForSelector("[data-suits-model]");
    await inspect(page, "example-statistics");
  });
}

test("the plot is sharp, described and downloadable, and an example primes later runs", async (t) => {
  const { page, site } = await prepare(t, {}, { ...desktop, deviceScaleFactor: 2 });
  await page.goto(`${site.url}?example`);
  await reaches(page, "results");
  const canvas = page.locator(".result canvas").first();
  assert((await canvas.getAttribute("width")) >= 2 * (await canvas.boundingBox()).width);
  assert.match(await canvas.getAttribute("aria-label"), /polar plot.*left of straight above/);
  const svg = await download(page, '[data-action="download-svg"]');
  assert.match(svg.bytes.toString(), /^<svg[\s\S]*Simulated prior/);
  const png = await download(page, '[data-action="download-png"]');
  assert.equal(png.bytes.subarray(1, 4).toString(), "PNG");

  await page.goto(`${site.url}?try=full`);
  await play(page, { trials: 1 });
  await page.keyboard.press("Escape");
  await page.click('[data-action="stop"]');
  await page.click('[data-action="partial-result"]');
  await page.waitForSelector('[data-verdict="too_few_answers"]');
  assert.deepEqual(
    (await savedRows(page)).map((row) => row.primed),
    ["1"],
  );
});

test("one key throughout gets an explanation, not a direction", async (t) => {
  const { page } = await open(t, { ...brief, angles: 36 });
  await play(page, { sees: () => true });
  assert.equal(await page.getAttribute("[data-bias-deg]", "data-verdict"), "one_key");
  assert.doesNotMatch(await page.innerText(".result"), /You expect/);
});
