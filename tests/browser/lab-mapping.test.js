// Other tools' tables, through the lab's mapping form.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { desktop, download, inspect, launch, newPage, phone } from "./support/browser.js";
import { drop, fitJson, headline, lightprior, openLab, settled } from "./support/lab.js";
import { root, serveSite } from "./support/site.js";

/** @typedef {import("playwright-core").Page} Page */

const samples = join(root, "../shared/samples");
const needsSamples = { skip: !existsSync(samples) && "../shared is absent" };
const [browser, site] = await Promise.all([launch(), serveSite()]);
const scratch = await mkdtemp(join(tmpdir(), "lightprior-mapping-"));
after(async () => {
  site.close();
  await browser.close();
  await rm(scratch, { recursive: true });
});

/**
 * Drops a table and opens the form for it.
 *
 * @param {Page} page
 * @param {string} path
 */
async function openForm(page, path) {
  await openLab(page, site.url);
  await drop(page, path);
  await page.click('[data-notice="unmapped"] [data-action="map"]');
  await page.waitForSelector('body[data-screen="mapping"]');
}

/**
 * @param {Page} page
 * @param {Record<string, string>} choices the option to pick, by the name of each list
 */
async function pick(page, choices) {
  for (const [name, label] of Object.entries(choices)) {
    await page.selectOption(`select[name="${name}"]`, { label });
  }
}

/**
 * @param {Page} page
 * @param {number} observers how many the mapping should give
 */
async function applyAndExport(page, observers) {
  await page.click('[data-action="apply-mapping"]');
  await settled(page, observers);
  return fitJson(page);
}

for (const device of [desktop, phone]) {
  test(`the form guesses no convention, and previews it at ${device.viewport.width} px`, async (t) => {
    // An observer who expects light from 11 o'clock.
    const rows = Array.from({ length: 120 }, (_, i) => {
      const hour = (i + 11) % 12;
      return `s1;${hour};${hour >= 9 || hour <= 1 || (i % 24 < 12 && hour % 6 === 2) ? "b" : "d"}`;
    });
    const table = join(scratch, "clock.csv");
    await writeFile(table, ["who;hour;key", ...rows, "s1;3;timeout"].join("\n"));
    const page = await newPage(t, browser, device);
    await openForm(page, table);
    await pick(page, { response: "key", "response:b": "Convex", "response:d": "Concave" });
    await page.fill('[name="add-response"]', "bump");
    await page.keyboard.press("Enter");
    await pick(page, { "response:bump": "Convex", participant: "who", angle: "hour" });
    const convention = { zero: "Up", direction: "Clockwise", of: "The bright side" };
    for (const [name, label] of Object.entries({ ...convention, unit: "Numbered steps" })) {
      assert.equal(await page.inputValue(`[name="${name}"]`), "");
      await pick(page, { [name]: label });
      assert(await page.isDisabled('[data-action="apply-mapping"]'));
    }
    await page.fill('[name="step"]', "30");
    await page.waitForSelector('[data-angle-deg="120"]');
    await inspect(page, "lab-mapping");
    const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
    await Promise.all([asked, page.click('[data-action="close-mapping"]')]);

    const picture = () =>
      page.$eval("canvas.stimulus", (c) => /** @type {HTMLCanvasElement} */ (c).toDataURL());
    const clockwise = await picture();
    await pick(page, { direction: "Anticlockwise" });
    await page.waitForSelector('[data-angle-deg="60"]');
    assert.notEqual(await picture(), clockwise);
    await pick(page, convention);

    const mapping = join(scratch, "mapping.json");
    await writeFile(mapping, (await download(page, '[data-action="save-mapping"]')).bytes);
    await openForm(page, table);
    await page.click('[data-action="close-mapping"]');
    await page.click('[data-notice="unmapped"] [data-action="map"]');
    await page.setInputFiles('[name="mapping"]', table);
    await page.getByText("clock.csv is not a mapping").waitFor();
    await page.setInputFiles('[name="mapping"]', mapping);
    const [inPage] = (await applyAndExport(page, 1)).observers;
    const [native] = JSON.parse(
      await lightprior("fit", table, "--mapping", mapping, "--json"),
    ).observers;
    assert(Math.abs(inPage.bias_deg - 30) < 2);
    assert(Math.abs(inPage.bias_deg - native.bias_deg) < 1e-6);
    await page.getByText("1 row left out").waitFor();
  });
}

test(
  "real face choices load as 4 people with 8 angles, and are checked",
  needsSamples,
  async (t) => {
    const page = await newPage(t, browser);
    await openForm(page, join(samples, "face-choices/data.csv"));
    await pick(page, {
      response: "response",
      "response:LeftArrow": "Convex",
      "response:RightArrow": "Concave",
    });
    await page.getByText("My task is not about").click();
    await page.fill('[name="first-label"]', "Face A");
    await page.fill('[name="second-label"]', "Face B");
    await pick(page, {
      angle: "pos",
      zero: "Right",
      direction: "Anticlockwise",
      unit: "Numbered steps",
    });
    await page.fill('[name="step"]', "45");
    await pick(page, {
      of: "The bright side",
      participant: "subject",
      rt: "rt",
      "rt-unit": "Seconds",
    });
    await page.click('[data-action="add-filter"]');
    await pick(page, { filter: "morph", "filter:50": "Keep only" });
    await inspect(page, "lab-faces-mapping");

    const { observers } = await applyAndExport(page, 4);
    for (const { answers, checks } of observers) {
      assert.equal(answers.length, 8);
      assert(checks.goodness_of_fit.p_value > 0);
    }
    await page.click('[data-part="files"]');
    assert.match(await page.getByRole("region", { name: "Rows left out" }).innerText(), /reject/);
    await page.click('[data-part="result"]');
    const misfits = observers.some((/** @type {any} */ o) => o.quality.flags.includes("misfit"));
    const verdict = misfits ? /does not suit/ : /no conflict/;
    await page.getByText("must imply directions 180° apart").waitFor();
    assert.match(await page.innerText('[data-checks="true"]'), verdict);
    await inspect(page, "lab-faces");
  },
);

test("both jsPsych samples give the same counts through one mapping", needsSamples, async (t) => {
  const page = await newPage(t, browser);
  await openForm(page, join(samples, "jspsych/discs.csv"));
  await pick(page, { response: "response", "response:f": "Convex", "response:j": "Concave" });
  await pick(page, { angle: "angle", zero: "Up", direction: "Clockwise", unit: "Degrees" });
  await pick(page, {
    of: "The light",
    shape: "shape",
    "shape:convex": "Convex",
    "shape:concave": "Concave",
  });
  await pick(page, { participant: "subject_id" });
  // The first trial is a convex disc, lit from 10° clockwise of up.
  await page.waitForSelector('[data-angle-deg="80"]');
  const { bytes } = await download(page, '[data-action="save-mapping"]');
  const [fromCsv] = (await applyAndExport(page, 1)).observers;

  // The first tab would keep the mapping through a reload.
  const other = await newPage(t, browser);
  await openForm(other, join(samples, "jspsych/discs.json"));
  await other.setInputFiles('[name="mapping"]', { name: "m.json", mimeType: "", buffer: bytes });
  const [fromJson] = (await applyAndExport(other, 1)).observers;
  assert.equal(fromCsv.trials, 72);
  assert.deepEqual(fromJson.answers, fromCsv.answers);
});

test("several mappings live together", async (t) => {
  const tools = join(root, "tests/fixtures/import/tools");
  const page = await newPage(t, browser, phone);
  await openLab(page, site.url);
  await drop(page, join(tools, "clockwise.csv"), join(tools, "swapped-keys.csv"));
  await settled(page, 1);
  await inspect(page, "lab-assumed");

  await page.click('[data-notice="assumed"] [data-action="map"]');
  assert.equal(await page.inputValue('[name="scope"]'), "clockwise.csv");
  assert.equal(await page.locator('[name="response"], [name="participant"]').count(), 0);
  await pick(page, { zero: "Up", direction: "Clockwise", unit: "Degrees", of: "The bright side" });
  await page.click('[data-action="apply-mapping"]');
  await page.waitForSelector('[data-notice="assumed"]', { state: "detached" });

  await page.click('[data-notice="unmapped"] [data-action="map"]');
  await page.setInputFiles('[name="mapping"]', join(tools, "plain.mapping.json"));
  await page.waitForSelector("[data-angle-deg]");
  await page.getByText("The keys were counterbalanced").click();
  await pick(page, {
    participant: "who",
    condition: "bump_key",
    counterbalance: "bump_key",
    "counterbalance:f": "As above",
    "counterbalance:j": "Swapped",
  });
  await inspect(page, "lab-counterbalance");
  const { observers } = await applyAndExport(page, 3);
  for (const [index, expected] of [35, 15, 20].entries()) {
    assert(Math.abs(observers[index].bias_deg - expected) < 8, observers[index].id);
  }
  await page.click('[data-part="files"]');
  assert.equal(await page.locator('[data-action="remove-mapping"]').count(), 2);
  await inspect(page, "lab-mappings");
});

test("a column that varies within people divides them once it is ticked", async (t) => {
  const rows = Array.from({ length: 48 }, (_, i) => {
    const angle = (i % 12) * 30;
    return `p1,${angle},${angle < 180 ? "convex" : "concave"},${i < 24 ? "pre" : "post"},${i}`;
  });
  const table = join(scratch, "phases.csv");
  await writeFile(table, ["participant,angle_deg,response,phase,trial", ...rows].join("\n"));
  const page = await newPage(t, browser);
  await openLab(page, site.url);
  await drop(page, table);
  await settled(page, 1);
  await page.getByLabel("phase (pre, post)").click();
  await settled(page, 2);
  await inspect(page, "lab-within");
  await page.getByLabel("phase (pre, post)").click();
  await settled(page, 1);
});

test("a mapping is not lost unasked by cancelling the reading that it starts", async (t) => {
  const tools = join(root, "tests/fixtures/import/tools");
  const page = await newPage(t, browser);
  await openForm(page, join(tools, "drop-out.txt"));
  await page.setInputFiles('[name="mapping"]', join(tools, "who.mapping.json"));
  await page.waitForSelector('[data-action="apply-mapping"]:enabled');
  page.once("dialog", (dialog) => dialog.dismiss());
  // In one go, so that the reading cannot end in between.
  await page.$$eval('[data-action="apply-mapping"], [data-action="cancel"]', (buttons) => {
    for (const button of /** @type {HTMLElement[]} */ (buttons)) button.click();
  });
  await settled(page, 3);
});

test("a header that comes again is asked about, and a dropped mapping is used", async (t) => {
  const block = (/** @type {number} */ turn) =>
    Array.from({ length: 24 }, (_, i) => `${15 * i},${(15 * i + turn) % 360 < 180 ? "f" : "j"}`);
  const [table, mapping] = ["blocks.csv", "dropped.json"].map((name) => join(scratch, name));
  await writeFile(table, [0, 15, 0, 345].flatMap((turn) => ["deg,key", ...block(turn)]).join("\n"));
  const response = { column: "key", convex: ["f"], concave: ["j"] };
  const convention = { zero: "right", direction: "anticlockwise", unit: "degrees" };
  const angle = { column: "deg", of: "bright_side", ...convention };
  await writeFile(mapping, JSON.stringify({ response, angle }));
  const page = await newPage(t, browser);
  await openLab(page, site.url);
  await drop(page, table, mapping);
  await page.locator("[data-question]", { hasText: "the header comes again" }).waitFor();
  await page.click('[data-notice="unmapped"] [data-action="map"]');
  assert(await page.isDisabled('[data-action="apply-mapping"]'));
  await pick(page, { person: "The file is one participant" });
  await page.click('[data-action="apply-mapping"]');
  await settled(page, 1);
  assert.match(await headline(page), /^The prior of blocks/);
});
