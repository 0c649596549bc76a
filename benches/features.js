// Times the lab's and the command line's other features, each on a small input and on one ten times
// as large. A time runs from the click or the command until the result is on the page or the disk.
//
//     node benches/features.js [FEATURE...]

import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { download, launch } from "../tests/browser/support/browser.js";
import { action, builderIn, field } from "../tests/browser/support/builder.js";
import { drop, lightprior, openLab, settled } from "../tests/browser/support/lab.js";
import { root, serveSite } from "../tests/browser/support/site.js";
import { medians, seconds } from "./measure.js";
import { secondsInR } from "./peer/r.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {(page: Page, times: number) => Promise<Record<string, number | undefined>>} Feature */

const [browser, site] = await Promise.all([launch(), serveSite()]);
const scratch = await mkdtemp(join(tmpdir(), "lightprior-bench-"));
let made = 0;
const fresh = () => join(scratch, String(made++));

/** @param {object} json */
async function saved(json) {
  const file = `${fresh()}.json`;
  await writeFile(file, JSON.stringify(json));
  return file;
}

/** @param {string} name */
const preset = async (name) =>
  JSON.parse(await readFile(join(root, `www/presets/${name}.json`), "utf8"));

const TWO_PARTS = { sessions: 1, blocks: 4, parts: [{ name: "before" }, { name: "after" }] };

/**
 * A folder of simulated people who differ, of whom some are careless.
 *
 * @param {object} study
 * @param {number} people
 */
async function simulated(study, people) {
  const [file, folder] = [await saved(study), fresh()];
  const kinds = "--spread 15 --kappa-spread 0.6 --lapse 0.04 --careless 0.12 --seed 17".split(" ");
  await lightprior("simulate", "--study", file, `--observers=${people}`, ...kinds, "--out", folder);
  return folder;
}

/**
 * Drops `folder` on a lab whose workers have started, and waits for `result`.
 *
 * @param {Page} page
 * @param {string} folder
 * @param {string} result
 */
async function inLab(page, folder, result) {
  await openLab(page, site.url);
  await page.waitForTimeout(1000);
  const start = await page.evaluate(() => performance.now());
  await drop(page, folder);
  const shown = (/** @type {string} */ it) => document.querySelector(it) && performance.now();
  return (Number(await (await page.waitForFunction(shown, result)).jsonValue()) - start) / 1000;
}

/** A PNG of grey noise, which hardly compresses. It runs in a page. @param {number} side */
function noise(side) {
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const pixels = new ImageData(side, side);
  for (let at = 0; at < pixels.data.length; at += 4) {
    pixels.data.fill(255 * Math.random(), at, at + 3)[at + 3] = 255;
  }
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  return canvas.toDataURL().split(",")[1];
}

/** Interpretations, each a special case of the one before. @param {number} count */
function chain(count) {
  const places = Array.from({ length: count }, (_, place) => place);
  const likelihood = (/** @type {number} */ first) =>
    Object.fromEntries(places.slice(first).map((image) => [`i${image}`, 1 / (count - first)]));
  return { interpretations: Object.fromEntries(places.map((n) => [`S${n}`, likelihood(n)])) };
}

/** @type {Record<string, Feature>} */
const features = {
  /** 40 people with 144 trials each, from their files to the population's mean. */
  async cohort(page, times) {
    const folder = await simulated({ sessions: 1, blocks: 4 }, 40 * times);
    return {
      "command line": await seconds(() => lightprior("fit", folder)),
      page: await inLab(page, folder, ".finding canvas"),
      "glmer, 40 people at a time": await secondsInR("lme4.R", folder),
    };
  },

  /** 40 people in two parts, from their files to the test of the difference. */
  async model(page, times) {
    const folder = await simulated(TWO_PARTS, 40 * times);
    return {
      "command line": await seconds(() => lightprior("fit", folder, "--compare", "part")),
      page: await inLab(page, folder, ".finding canvas"),
    };
  },

  /** 40 people with 144 trials each, from their files to the bias's slope over blocks. */
  async trend(_, times) {
    const folder = await simulated({ sessions: 1, blocks: 4 }, 40 * times);
    return {
      "command line": await seconds(() => lightprior("fit", folder, "--model", "bias ~ block")),
    };
  },

  /** 40 people in the preset with a scene, from their files to the mean weight. */
  async scene(page, times) {
    const folder = await simulated(await preset("scene"), 40 * times);
    return {
      "command line": await seconds(() => lightprior("fit", folder)),
      page: await inLab(page, folder, ".finding canvas"),
    };
  },

  /** 1000 studies of 40 people in two parts. rehearse.js times the page. */
  async rehearse(_, times) {
    const flags = ["--study", await saved(TWO_PARTS), "--spread=15", "--bias=after=24"];
    const size = ["--observers=40", `--studies=${1000 * times}`];
    return { "command line": await seconds(() => lightprior("rehearse", ...flags, ...size)) };
  },

  /** The whole export of 25 full-length runs. The command line also has to read and fit them. */
  async export(page, times) {
    const folder = await simulated({}, 25 * times);
    await openLab(page, site.url);
    await drop(page, folder);
    await settled(page, 25 * times);
    await page.click('[data-part="export"]');
    return {
      "command line": await seconds(() => lightprior("fit", folder, "--out", fresh())),
      page: await seconds(() => download(page, '[data-export="all"]')),
    };
  },

  /** The builder's two archives, of a study with a picture of 60,000 pixels. */
  async archive(page, times) {
    await builderIn(page, site.url);
    await page.getByRole("radio", { name: "A file that" }).check();
    const png = await page.evaluate(noise, Math.round(Math.sqrt(60_000 * times)));
    const file = { name: "own.png", mimeType: "image/png", buffer: Buffer.from(png, "base64") };
    await page.locator(field("picture")).first().setInputFiles(file);
    await page.waitForTimeout(1000);
    const zip = await seconds(() => download(page, action("download-zip")));
    await page.getByRole("radio", { name: /JATOS/ }).check();
    return { zip, JATOS: await seconds(() => download(page, action("download-jatos"))) };
  },

  /** A space of 100 interpretations, from its file to the report. */
  async interpret(page, times) {
    const file = await saved(chain(100 * times));
    await page.goto(`${site.url}rule.html`);
    const open = async () => {
      await page.setInputFiles('input[name="space-file"]', file);
      await page.locator("#own .headline", { hasText: /\bS0\b/ }).waitFor();
    };
    return {
      "command line": await seconds(() => lightprior("interpret", file, "--image", "i99")),
      page: await seconds(open),
    };
  },
};

/** @type {Record<string, Record<string, number>>} */
const rows = {};
try {
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(features)) {
    for (const times of [1, 10]) {
      const taken = await medians(async () => {
        const page = await browser.newPage();
        page.setDefaultTimeout(300_000);
        return features[name](page, times).finally(() => page.close());
      });
      for (const [way, median] of Object.entries(taken)) {
        rows[`${name}: ${way}`] = { ...rows[`${name}: ${way}`], [`seconds, ×${times}`]: median };
      }
    }
  }
} finally {
  console.table(rows);
  await browser.close();
  site.close();
  await rm(scratch, { recursive: true });
}
