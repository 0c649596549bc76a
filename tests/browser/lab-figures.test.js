// The figures' sign and width in the lab, and what is saved.

import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { download, inspect, launch, newPage, phone } from "./support/browser.js";
import { drop, lightprior, openLab, settled } from "./support/lab.js";
import { serveSite } from "./support/site.js";

const [browser, site] = await Promise.all([launch(), serveSite()]);
const runs = await mkdtemp(join(tmpdir(), "lightprior-figures-"));
after(async () => {
  site.close();
  await browser.close();
  await rm(runs, { recursive: true });
});

test("figures are saved at the chosen width, sign and titles, which the analysis keeps", async (t) => {
  for (const [condition, bias] of Object.entries({ before: "10", אחרי: "35" })) {
    const people = `--observers 4 --adaptive 72 --spread 8 --bias ${bias}`.split(" ");
    await lightprior("simulate", ...people, "--condition", condition, "--out", runs);
  }
  const page = await newPage(t, browser);
  await openLab(page, site.url);
  await drop(page, runs);
  await settled(page, 8);

  await page.click("[data-figure-style] summary");
  await page.selectOption('[name="figure-left"]', "negative");
  const width = page.locator('[name="figure-width"]');
  await width.fill("8.5");
  await width.blur();
  await page.getByText("from 40 to 300").waitFor();
  await width.fill("85");
  await width.blur();
  await page.click('[data-figure="model-1-means"] summary');
  await page.fill('[name="title-x"]', "Reading direction");
  await page.keyboard.press("Tab");
  await page.waitForSelector('[data-busy="false"] [name="title-y"]:focus');

  /** @param {string} format */
  const saved = async (format) =>
    (await download(page, `[aria-label="Save model-1-means as ${format}"]`)).bytes;
  const svg = (await saved("SVG")).toString();
  for (const part of ['width="85mm"', "negative is left", "Reading direction"])
    assert(svg.includes(part), part);
  assert.match(await page.innerText(".finding .plot-caption"), /Simulated data/);
  // The Hebrew label is drawn by the browser, and set into the PDF as a mask.
  const pdf = (await saved("PDF")).toString("latin1");
  for (const part of ["MediaBox [0 0 240.94", "FontFile2", "SMask"])
    assert(pdf.includes(part), part);
  assert.equal((await saved("TIFF")).toString("latin1", 0, 4), "II*\0");
  const png = await saved("PNG");
  const mm = (1000 * png.readUInt32BE(16)) / png.readUInt32BE(png.indexOf("pHYs") + 4);
  assert(Math.abs(mm - 85) < 0.01, `${mm} mm`);
  await inspect(page, "lab-figures");

  await page.click('[data-part="export"]');
  const analysis = await download(page, '[data-export="analysis.json"]');
  assert.deepEqual(JSON.parse(analysis.bytes.toString()).figures, {
    left: "negative",
    width_mm: 85,
    titles: { "model-1-means": { x: "Reading direction" } },
  });
  await page.setViewportSize(phone.viewport);
  await inspect(page, "lab-figures-export-phone");
});

test("a participant who saw a scene has a weight, and the field's figure", async (t) => {
  const rows = ["participant,angle_deg,scene_light_deg,convex,trials"];
  const cos = (/** @type {number} */ deg) => Math.cos((deg * Math.PI) / 180);
  for (let light = 0; light < 360; light += 45) {
    for (let angle = 0; angle < 360; angle += 30) {
      const evidence = 1.5 * cos(angle - 105) + 3 * cos(angle - light);
      rows.push(["p1", angle, light, Math.round(12 / (1 + Math.exp(-evidence))), 12].join());
    }
  }
  const table = join(runs, "scene.csv");
  await writeFile(table, rows.join("\n"));
  const page = await newPage(t, browser);
  await openLab(page, site.url);
  await drop(page, table);
  await page.click('[data-part="participants"]');
  await page.click("[data-observer]");
  const weight = Number.parseFloat(await page.innerText("[data-weight] b"));
  assert(Math.abs(weight - 0.5) < 0.05, `${weight}`);
  await page.waitForSelector('[aria-label$="scene as SVG"]');
  await inspect(page, "lab-scene");
});
