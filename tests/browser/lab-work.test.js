// The lab keeps the user's work, and repeats an analysis.

import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { download, inspect, launch, newPage } from "./support/browser.js";
import { drop, lightprior, openLab, settled } from "./support/lab.js";
import { serveSite } from "./support/site.js";
import { unzip } from "./support/zip.js";

const [browser, site] = await Promise.all([launch(), serveSite()]);
const scratch = await mkdtemp(join(tmpdir(), "lightprior-work-"));
after(async () => {
  site.close();
  await browser.close();
  await rm(scratch, { recursive: true });
});

/** The same three simulated people, in two conditions. */
const [upright, tilted] = await Promise.all(
  ["upright", "tilted"].map(async (condition, index) => {
    const folder = join(scratch, condition);
    const options = `--observers 3 --bias ${20 * index} --condition ${condition} --seed 1`;
    await lightprior("simulate", ...options.split(" "), "--out", folder);
    return folder;
  }),
);

/**
 * The lab with `folder` in it, and the questions that it asks, each of which is accepted.
 *
 * @param {import("node:test").TestContext} t
 * @param {string} folder
 */
async function labWith(t, folder) {
  const page = await newPage(t, browser);
  /** @type {string[]} */
  const asked = [];
  page.on("dialog", (dialog) => {
    asked.push(dialog.message() || dialog.type());
    dialog.accept();
  });
  await openLab(page, site.url);
  await drop(page, folder);
  return { page, asked };
}

test("an exclusion outlasts new fits, a second condition, Back, the header and a reload", async (t) => {
  const { page, asked } = await labWith(t, upright);
  await page.click('[data-part="participants"]');
  await page.getByLabel("Include sim1-002").uncheck();
  await page.getByLabel("Why sim1-002 is excluded").selectOption("inattention");
  await page.getByLabel("Private note on sim1-002").pressSequentially("fell ");
  await drop(page, upright);
  await settled(page, 3);
  await page.keyboard.type("asleep");
  assert.equal(await page.getByLabel("Private note on sim1-002").inputValue(), "fell asleep");

  await drop(page, tilted);
  await settled(page, 6);
  await page.getByText("3 simulated participants from 6 files, 1 excluded").waitFor();
  await page.click('[data-observer="sim1-002 (tilted)"]');
  await page.waitForSelector(".sessions canvas");
  await inspect(page, "lab-excluded-person");
  await page.click('[data-action="exclude-only"]');
  await page.goBack();
  await page.waitForSelector('body[data-screen="cohort"]');
  await page.click("nav.site [aria-current]");
  await page.getByText("1 partly excluded").waitFor();
  assert.deepEqual(asked, []);

  await page.reload();
  assert.deepEqual(asked, ["beforeunload"]);
  await page.getByText("kept, with 1 exclusion").waitFor();
  await inspect(page, "lab-kept");
  await drop(page, upright, tilted);
  await page.click('[data-part="participants"]');
  await page.getByText("1 partly excluded").waitFor();
  const reason = page.getByLabel("Why sim1-002 (tilted) is excluded");
  assert.equal(await reason.inputValue(), "inattention");
  await page.getByLabel("Include sim1-002 (tilted)").check();
  assert.match(asked[1], /forget the note “fell asleep”/);
});

test("a saved figure names nobody", async (t) => {
  const { page } = await labWith(t, upright);
  await page.click('[data-part="participants"]');
  await page.click('[data-observer="sim1-002"]');
  await page.waitForSelector("[data-bias-deg]");
  const { name, bytes } = await download(page, '.pair [aria-label$="prior as SVG"]');
  assert.match(name, /^anon-00\d_prior\.svg$/);
  assert(bytes.includes(name.split("_")[0]) && !bytes.includes("sim1-"));
});

test("the simulated example is never pooled with the user's own files", async (t) => {
  const page = await newPage(t, browser);
  await openLab(page, site.url);
  await page.click('[data-action="example"]');
  await page.click('[data-part="participants"]');
  await page.getByLabel("Include sim-01").uncheck();
  await page.getByText("1 excluded").waitFor();
  await drop(page, upright);
  await page.getByText(/^3 simulated participants from 3 files$/).waitFor();
  assert.equal(await page.locator('[data-notice="simulated"]').count(), 0);
});

test("an erased person is in no export, and the export and its analysis repeat the rest", async (t) => {
  const { page } = await labWith(t, upright);
  await settled(page, 3);
  await page.click('[data-part="participants"]');
  await page.getByLabel("Include sim1-003").uncheck();
  await page.click('[data-observer="sim1-001"]');
  await page.click('[data-action="erase"]');
  await settled(page, 2);
  await inspect(page, "lab-erased");
  await page.click('[data-part="export"]');
  const archive = await download(page, '[data-export="all"]');
  const zip = unzip(archive.bytes);
  for (const [path, bytes] of Object.entries(zip)) assert(!bytes.includes("sim1-001"), path);

  const [zipped, analysis] = [archive.name, "analysis.json"].map((name) => join(scratch, name));
  await writeFile(zipped, archive.bytes);
  await writeFile(analysis, zip["analysis.json"]);
  for (const files of [[zipped], [upright, analysis]]) {
    await page.click('[data-action="clear"]');
    await page.waitForSelector('body[data-screen="analyse"]');
    await drop(page, ...files);
    await settled(page, 2);
    await page.getByText("1 excluded").first().waitFor();
    const warnings = page.locator('.analyse [role="alert"], [data-notice="unmapped"]');
    assert.deepEqual(await warnings.allInnerTexts(), []);
  }
  await page.click('[data-part="export"]');
  assert.deepEqual((await download(page, '[data-export="fit.json"]')).bytes, zip["fit.json"]);

  await page.click('[data-action="clear"]');
  await drop(page, upright);
  await settled(page, 2);
  await page.click('[data-action="unerase"]');
  await settled(page, 3);
});
