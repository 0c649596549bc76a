// The lab page, from a dropped folder to the export.

import assert from "node:assert/strict";
import { cp, mkdtemp, readdir, readFile, rm, truncate, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, relative, sep } from "node:path";
import { after, test } from "node:test";
import { desktop, download, inspect, launch, newPage, phone } from "./support/browser.js";
import { drop, headline, lightprior, openLab, settled } from "./support/lab.js";
import { serveSite } from "./support/site.js";
import { unzip } from "./support/zip.js";

/** @typedef {import("playwright-core").Page} Page */

const [browser, site] = await Promise.all([launch(), serveSite()]);
const scratch = await mkdtemp(join(tmpdir(), "lightprior-lab-"));
after(async () => {
  site.close();
  await browser.close();
  await rm(scratch, { recursive: true });
});

/**
 * A folder of simulated observers' trial files.
 *
 * @param {string} name
 * @param {string} options for `lightprior simulate`
 */
async function simulate(name, options) {
  await lightprior("simulate", ...options.split(" "), "--out", join(scratch, name));
  return join(scratch, name);
}

/**
 * @param {Page} page
 * @param {string} attribute
 */
async function numberIn(page, attribute) {
  return Number(await page.getAttribute(`[${attribute}]`, attribute));
}

/**
 * `text` with its numbers rounded, because a browser's logarithms may differ in their last bit.
 *
 * @param {Buffer} text
 */
function rounded(text) {
  return text.toString().replace(/\d+\.\d{8,}(e-?\d+)?/g, (number) => Number(number).toFixed(5));
}

test("a dropped folder gives the same export as the command line", async (t) => {
  const folder = await simulate("study", "--observers 3 --bias 25 --condition left --seed 1");
  await simulate("study/more", "--observers 3 --bias -20 --condition right --seed 2");
  await simulate("study", "--concavity 0.999 --condition left --seed 3");
  const page = await newPage(t, browser);
  /** @type {string[]} */
  const sent = [];
  page.context().on("request", (request) => {
    const ours = request.url().startsWith(site.url) || /^(blob|data):/.test(request.url());
    if (!ours || request.method() !== "GET") sent.push(request.url());
  });
  await openLab(page, site.url);
  await drop(page, folder);
  await settled(page, 7);

  await page.click('[data-part="participants"]');
  await page.check('[data-exclude="one_key"] input');
  await page.getByLabel("Include sim1-002").uncheck();
  await page.getByLabel("Private note on sim1-002").fill("=asked to withdraw");
  await page.click('[data-part="export"]');
  const archive = await download(page, '[data-export="all"]');
  const zip = unzip(archive.bytes);

  const out = join(scratch, "out");
  const choices = ["--exclude-flagged", "one_key", "--exclude", "sim1-002==asked to withdraw"];
  await lightprior("fit", folder, ...choices, "--out", out);
  const entries = await readdir(out, { recursive: true, withFileTypes: true });
  const paths = entries
    .filter((entry) => entry.isFile() && !entry.name.startsWith("."))
    .map((entry) => relative(out, join(entry.parentPath, entry.name)).replaceAll(sep, "/"));
  assert.deepEqual(Object.keys(zip).sort(), paths.sort());
  for (const path of paths) {
    const expected = await readFile(join(out, path));
    // The two draw type with different fonts, so only a PNG's header, with its size, is the same.
    if (path.endsWith(".png"))
      assert.deepEqual(zip[path].subarray(0, 24), expected.subarray(0, 24));
    else if (path.endsWith(".tiff")) assert.equal(zip[path].toString("latin1", 0, 4), "II*\0");
    else assert.equal(rounded(zip[path]), rounded(expected), path);
  }
  for (const name of ["report.html", "rows.csv"])
    assert.deepEqual((await download(page, `[data-export="${name}"]`)).bytes, zip[name]);

  await page.click('[data-part="result"]');
  const [finding] = (await headline(page)).split("(");
  assert(zip["report.html"].includes(finding), finding);
  assert(!paths.some((path) => path.startsWith("figures/observers/")));

  // The export holds every trial, so dropped as a zip it gives the same people.
  page.once("dialog", (dialog) => dialog.accept());
  await page.click('[data-action="clear"]');
  await page.waitForSelector('body[data-screen="analyse"]');
  await writeFile(join(scratch, archive.name), archive.bytes);
  await drop(page, join(scratch, archive.name));
  await settled(page, 7);
  await page.getByText("2 excluded").waitFor();
  assert.equal(await page.locator('[data-notice="joined"]:visible').count(), 0);
  assert.deepEqual(sent, [], "nothing is uploaded");
});

test("bad files are named, copies count once, and the user chooses between two runs", async (t) => {
  const folder = await simulate("messy", "--bias 30");
  const [name] = (await readdir(folder)).filter((own) => own.endsWith(".csv"));
  await cp(join(folder, name), join(folder, "copy.csv"));
  await simulate("messy/again", "--bias -30");
  const header = "participant,angle_deg,response\n";
  await writeFile(join(folder, "bad.csv"), `${header}p,90,convex\np,up,convex\n`);
  await writeFile(join(folder, "markup.csv"), `${header}<img src=x>,90,convex\n`);
  await writeFile(join(folder, "huge.csv"), "");
  await truncate(join(folder, "huge.csv"), 300 * 2 ** 20);
  const page = await newPage(t, browser);
  await openLab(page, site.url);
  await page.setInputFiles('[name="folder"]', folder);
  await settled(page, 3);

  const unreadable = await page.innerText('[data-notice="unreadable"]');
  assert.match(unreadable, /messy\/bad\.csv: line 3: angle_deg is "up"/);
  assert.match(unreadable, /messy\/huge\.csv: too large/);
  await page.click('[data-action="show-files"]');
  await page.getByText("the same trial was already read: 1152").waitFor();
  await inspect(page, "lab-messy");

  await page
    .locator('[data-notice="repeated"] li', { hasText: "again/" })
    .getByText("Keep")
    .click();
  await page.waitForSelector('[data-notice="repeated"]', { state: "detached" });
  await page.click('[data-part="participants"]');
  const kept = page.locator(".people tr:not(.excluded)", { hasText: "sim1-001" });
  assert.match(await kept.locator("td:nth-child(4)").innerText(), /^[−-]\d\d/);

  // Mended and added again, a file takes the place of its earlier version.
  await writeFile(join(folder, "bad.csv"), `${header}p,90,convex\n`);
  await page.setInputFiles('[name="folder"]', folder);
  await page.getByText("1 file that could not be read").waitFor();
  await page.getByText("from 6 files").waitFor();
  await page.click('[data-part="files"]');
  await page.getByRole("row", { name: "huge.csv" }).getByText("Remove").click();
  await page.waitForSelector('[data-notice="unreadable"]', { state: "detached" });
  await page.click('[data-part="participants"]');
  await page.getByRole("button", { name: "<img src=x>", exact: true }).click();
  await page.locator("[data-bias-deg]", { hasText: "too few answers" }).waitFor();
  assert.equal(await page.locator("img").count(), 0);
});

test("a large cohort is paged and sorted, and a cancelled refit changes nothing", async (t) => {
  const page = await newPage(t, browser);
  await openLab(page, site.url);
  await drop(page, await simulate("many", "--observers 30 --spread 10"));
  await settled(page, 30);
  const before = await headline(page);

  await page.click(".settings summary");
  await page.selectOption('[name="method"]', { label: "paper" });
  await page.fill('[name="sigma"]', "0");
  await page.click('[data-action="refit"]');
  await page.getByText("sigma must be from 0.1 to 20").waitFor();
  await page.fill('[name="sigma"]', "2");
  await page.fill('[name="bootstrap"]', "10000");
  await page.click('[data-action="refit"]');
  await page.getByText("0 of 30").waitFor();
  await page.click('[data-action="cancel"]');
  await settled(page, 30);
  assert.equal(await headline(page), before);

  await page.fill('[name="bootstrap"]', "0");
  await page.fill('[name="lambda"]', "400");
  await page.click('[data-action="refit"]');
  await page.getByText("Method paper, σ = 2 dB, λ = 400").waitFor();

  await page.click('[data-part="participants"]');
  await page.getByRole("button", { name: "Bias" }).click();
  const biases = () => page.locator(".people tbody td:nth-child(4)").allInnerTexts();
  const first = await biases();
  await page.click('[data-action="next-page"]');
  const all = [...first, ...(await biases())].map(Number.parseFloat);
  assert.deepEqual([first.length, all.length], [25, 30]);
  assert.deepEqual(
    all,
    all.toSorted((a, b) => a - b),
  );

  await page.getByRole("link", { name: "Design" }).click();
  await page.getByRole("link", { name: "Analyse" }).click();
  await page.getByText("26–30 of 30").waitFor();
});

test("the observer view draws a leftward prior on the left, and refits at once", async (t) => {
  const folder = await simulate("one", "--bias 30 --kappa 1");
  const page = await newPage(t, browser, phone);
  await openLab(page, site.url);
  await drop(page, folder);
  await settled(page, 1);
  await page.click('[data-part="participants"]');
  await page.click("[data-observer]");
  await page.waitForSelector("[data-suits-model]");

  const drawn = await page.$eval(".pair canvas", (/** @type {HTMLCanvasElement} */ canvas) => {
    const { width, height, clientWidth } = canvas;
    const pixels = canvas.getContext("2d")?.getImageData(0, 0, width, height).data ?? [];
    const blue = [];
    // The key lies below the square that holds the dial.
    for (let i = 0; i < width * width; i++) {
      if (pixels[4 * i] < 5 && pixels[4 * i + 2] > 170 && pixels[4 * i + 3] === 255) blue.push(i);
    }
    const mean = blue.reduce((sum, i) => sum + (i % width), 0) / blue.length;
    return { ratio: width / clientWidth, across: mean / width };
  });
  assert.equal(drawn.ratio, 2);
  assert(drawn.across < 0.47, `the prior's middle is at ${drawn.across} of the width`);

  await page.selectOption('[name="shown-method"]', { label: "paper" });
  await page.fill('[name="sigma-slider"]', "1");
  await page.fill('[name="lambda-slider"]', "3");
  await page.getByRole("cell", { name: "1000", exact: true }).waitFor();
  await page.waitForSelector('.estimates[aria-busy="false"]');
  const options = "--method paper --sigma 1 --lambda 1000 --json --no-checks".split(" ");
  const [expected] = JSON.parse(await lightprior("fit", folder, ...options)).observers;
  assert(Math.abs((await numberIn(page, "data-bias-deg")) - expected.bias_deg) < 1e-6);

  await page.check('[name="bootstrap-intervals"]');
  await page
    .locator(".estimates tbody tr:first-child td:last-child", { hasText: " to " })
    .waitFor();
  const png = await download(page, '.pair [aria-label$="prior as PNG"]');
  assert.equal(png.bytes.readUInt32BE(16), 1680);
});

test("adding a file costs one fit, in the worker that reads it", async (t) => {
  const page = await newPage(t, browser);
  await page.addInitScript(() => {
    const { postMessage } = Worker.prototype;
    Reflect.set(window, "asked", []);
    Worker.prototype.postMessage = function (/** @type {any} */ message) {
      Reflect.get(window, "asked").push(...message[2].map(() => message[1]));
      postMessage.call(this, message);
    };
  });
  const asked = () => page.evaluate(() => Reflect.get(window, "asked").splice(0));
  await openLab(page, site.url);
  await drop(page, await simulate("first", "--observers 21 --seed 4"));
  await settled(page, 21);
  assert.deepEqual(await asked(), Array(21).fill("read"));
  await drop(page, await simulate("late", "--seed 5"));
  await settled(page, 22);
  await page.click('[data-part="participants"]');
  await page.getByLabel("Include sim4-002").uncheck();
  await page.getByText("1 excluded").waitFor();
  assert.deepEqual(await asked(), ["read"]);
});

test("a folder that a command left half moved is not read as whole", async (t) => {
  const folder = await simulate("half", "--observers 2");
  const list = { version: 1, files: {}, arriving: { "late.csv": "0" } };
  await writeFile(join(folder, ".lightprior-by-export"), JSON.stringify(list));
  const page = await newPage(t, browser);
  await openLab(page, site.url);
  await drop(page, folder);
  await page.locator("[data-question]", { hasText: "was cut off" }).waitFor();
  assert.equal(await page.locator(".finding").count(), 0);
});

for (const device of [desktop, phone]) {
  test(`the example's screens are accessible at ${device.viewport.width} px`, async (t) => {
    const page = await newPage(t, browser, device);
    await openLab(page, site.url);
    await inspect(page, "lab-empty");
    await page.click('[data-action="example"]');
    await settled(page, 12);
    await page.getByText("12 simulated participants").waitFor();
    await inspect(page, "lab-headline");
    await page.click(".further summary");
    await page.click(".titles summary");
    await inspect(page, "lab-further");
    for (const part of ["plots", "files", "export", "participants"]) {
      await page.click(`[data-part="${part}"]`);
      await inspect(page, `lab-${part}`);
    }
    await page.click('[data-observer="sim-12"]');
    await page.check('[name="overlay"]');
    await page.waitForSelector("[data-suits-model]");
    await page.waitForSelector('.estimates[aria-busy="false"]');
    await inspect(page, "lab-observer");

    const canvases = await page.locator("canvas").count();
    await page.getByRole("button", { name: "Previous" }).click();
    await page.waitForSelector('h2:focus:text("sim-11")');
    await page.waitForSelector('.pair canvas[aria-label^="sim-11"]');
    assert.equal(await page.locator("canvas").count(), canvases);
    await page.uncheck('[name="included"]');
    await page.click('[data-action="back"]');
    await page.waitForSelector('[data-observer="sim-12"]:focus');
    assert(!(await page.getByLabel("Include sim-11").isChecked()));
    await inspect(page, "lab-excluded");
  });
}
