// Follows docs/tutorial.md with only the site. `scripts/pictures` runs it to draw its pictures.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { download, inspect, newPage, phone } from "./support/browser.js";
import { action, builderIn, field } from "./support/builder.js";
import { headline } from "./support/lab.js";
import { play } from "./support/participant.js";
import { root, serveSite } from "./support/site.js";
import { browser } from "./support/study.js";

const TUTORIAL = join(root, "docs/tutorial.md");
const tutorial = await readFile(TUTORIAL, "utf8");

// Pixels differ with a machine's fonts. So each picture is recorded with what a screen reader found
// in it: every word, value and figure's description. The product must still show the same.
const RECORD = join(root, "tests/fixtures/tutorial-pictures.json");
const drawn = process.env.PICTURES ? {} : JSON.parse(await readFile(RECORD, "utf8"));

async function picture(subject, name) {
  const file = `images/tutorial-${name}.png`;
  const path = join(root, "docs", file);
  assert(tutorial.includes(file));
  await subject.waitFor();
  if (process.env.PICTURES) await subject.screenshot({ path });
  const sha256 = createHash("sha256")
    .update(await readFile(path))
    .digest("hex");
  const shown = { sha256, shows: (await subject.ariaSnapshot()).split("\n") };
  if (process.env.PICTURES) {
    drawn[name] = shown;
    await writeFile(RECORD, `${JSON.stringify(drawn, null, 2)}\n`);
  }
  assert.deepEqual(shown, drawn[name], `${file} is stale: run scripts/pictures`);
}

/** Asserts that the tutorial quotes just these sentences, or else makes it do so. */
async function quotes(...sentences) {
  const current = tutorial.replace(/^> .*$/gm, () => `> ${sentences.shift()}`);
  assert.deepEqual(sentences, []);
  if (process.env.PICTURES) await writeFile(TUTORIAL, current);
  else assert.equal(tutorial, current, "the quotations are stale: run scripts/pictures");
}

const open = (page, tab) => page.getByRole("link", { name: tab, exact: true }).click();

async function design(page, site) {
  await builderIn(page, site);
  await page.fill(field("id"), "glimpse");
  await page.getByRole("button", { name: /^Short/ }).click();
  await page.getByLabel("Catch trials in a block", { exact: true }).fill("2");
  await page.getByRole("button", { name: "Divide the study into parts" }).click();
  await page.fill(field("parts[0].name"), "free");
  await page.fill(field("parts[1].name"), "brief");
  const brief = page.getByRole("region", { name: "Part 2" });
  for (const [label, text] of Object.entries({ "Viewing time (ms)": "200", "Mask (ms)": "100" })) {
    await page.selectOption(field("parts[1].change"), { label });
    await brief.getByLabel(label, { exact: true }).fill(text);
  }
  await page.getByRole("radio", { name: "Counterbalanced" }).check();
  await picture(page.locator(".builder-section", { has: brief }), "design");
  await page.fill(field("consent"), "You will judge shaded discs for ten minutes.");
}

/** Returns the headline. The tables under it are still to come, and are not waited for. */
async function rehearse(page) {
  await open(page, "Rehearse");
  await page.getByLabel("Bias (° left): brief").fill("25");
  await page.getByLabel("Exclude for “failed catch trials”").check();
  const answer = page.locator(".outlook [data-people]");
  await answer.waitFor({ timeout: 900_000 });
  await page.click(action("cancel-rehearsal"));
  await picture(page.locator(".outlook .plot"), "power");
  assert.equal((await download(page, action("preregister"))).name, "glimpse_preregistration.zip");
  return answer.innerText();
}

async function pilot(lab) {
  await open(lab, "Design");
  const link = await lab.getByRole("link", { name: "Try it yourself" }).getAttribute("href");
  const page = await lab.context().newPage();
  // In the first order the stimulus stays, and so can be photographed.
  await page.goto(link.replace("?", "?order=1&"));
  await play(page, { trials: 0 });
  await picture(page.locator("#stage"), "trial");
  await page.close();
}

/** Returns the headline. */
async function readTheEffect(page) {
  await open(page, "Rehearse");
  await page.click(action("one-study"));
  const found = await headline(page);
  await picture(page.locator(".finding .plot").first(), "effect");
  return found;
}

test("the tutorial can be followed, and its pictures and numbers are the product's", async (t) => {
  const site = await serveSite();
  t.after(site.close);
  const lab = await newPage(t, browser, { viewport: { width: 1100, height: 700 } });
  lab.context().setDefaultTimeout(120_000);

  await design(lab, site.url);
  const needed = await rehearse(lab);
  await pilot(lab);
  const found = await readTheEffect(lab);
  await lab.getByRole("button", { name: "Export", exact: true }).click();
  const { bytes } = await download(lab, '[data-export="all"]');
  for (const [, path] of tutorial.matchAll(/^\| `(.*?)` \|/gm)) assert(bytes.includes(path), path);
  await quotes(needed, found);
});

test("the site serves the manual, and each view of the lab links to its page", async (t) => {
  const site = await serveSite();
  t.after(site.close);
  const page = await newPage(t, browser);
  for (const [tab, heading] of [
    ["design", "Designing a study"],
    ["rehearse", "Rehearsing a study"],
    ["analyse", /^Tutorial/],
  ]) {
    await page.goto(`${site.url}lab.html#${tab}`);
    await page.waitForSelector(`body[data-screen="${tab}"]`);
    await page.goto(
      site.url + (await page.getByRole("link", { name: "Help" }).getAttribute("href")),
    );
    await page.getByRole("heading", { name: heading, level: 1 }).waitFor();
  }
  await page.$$eval("img", (images) => Promise.all(images.map((image) => image.decode())));
  await inspect(page, "manual");
  await page.setViewportSize(phone.viewport);
  await page.getByRole("link", { name: "glossary", exact: true }).click();
  await page.getByRole("heading", { name: "Glossary" }).waitFor();
  await inspect(page, "manual-glossary");
});
