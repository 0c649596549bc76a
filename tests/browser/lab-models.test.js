// Models in the lab, built by ticking.

import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { download, inspect, launch, newPage, phone } from "./support/browser.js";
import { drop, lightprior, openLab, settled } from "./support/lab.js";
import { serveSite } from "./support/site.js";

const [browser, site] = await Promise.all([launch(), serveSite()]);
const scratch = await mkdtemp(join(tmpdir(), "lightprior-models-"));
after(async () => {
  site.close();
  await browser.close();
  await rm(scratch, { recursive: true });
});

test("the design's model is changed by ticking, and agrees with the command line", async (t) => {
  const [study, runs, people] = ["study.json", "runs", "people.csv"].map((n) => join(scratch, n));
  const parts = [{ name: "before" }, { name: "after" }];
  await writeFile(study, JSON.stringify({ sessions: 2, blocks: 3, angles: 24, parts }));
  const planted = "--observers 11 --spread 12 --bias after=35".split(" ");
  await lightprior("simulate", "--study", study, ...planted, "--out", runs);
  const row = (/** @type {number} */ n) => `sim1-${String(n).padStart(3, "0")},${20 + n},x${n % 2}`;
  const rows = Array.from({ length: 10 }, (_, index) => row(index + 1));
  await writeFile(people, ["Participant id,Age,First language", ...rows].join("\n"));

  const page = await newPage(t, browser);
  /** @param {string} formula */
  const fitted = (formula) =>
    page.waitForSelector(`[aria-busy="false"] [data-fitted="${formula}"]`);
  await openLab(page, site.url);
  await drop(page, runs);
  await settled(page, 22);
  assert.match(await (await fitted("bias ~ part")).innerText(), /depends on part/);
  await inspect(page, "lab-models-proposed");

  await page.setInputFiles('input[name="people"]', study);
  await page.getByText("study.json cannot be joined").waitFor();
  await page.setInputFiles('input[name="people"]', people);
  await page.getByText("people.csv has no row for 1 participant").waitFor();
  await page.getByLabel("By first language").check();
  await page.getByLabel("By age").check();
  const formula = "bias ~ part * first_language + age";
  await fitted(formula);
  await page.getByText("Order of levels, and the formula").click();
  await page.getByLabel("Move after earlier").click();
  await page.getByRole("cell", { name: "before − after", exact: true }).waitFor();

  await page.click('[data-action="add-model"]');
  const second = page.locator(".model").nth(1);
  await second.getByLabel("Outcome").selectOption("strength");
  await second.getByLabel("By session").check();
  await fitted("strength ~ session");
  await page.getByRole("region", { name: "Test–retest reliability" }).waitFor();
  await inspect(page, "lab-models");
  await page.setViewportSize(phone.viewport);
  await inspect(page, "lab-models-phone");

  await second.getByText("Order of levels, and the formula").click();
  const typed = second.getByLabel("Formula");
  for (const [text, cause] of [
    ["bias ~ part +", "the formula ends too soon"],
    ["bias ~ block", "to measure learning, compare parts"],
    ["bias ~ factor(age)", "it would fit its 10 participants exactly"],
  ]) {
    await typed.fill(text);
    await typed.press("Enter");
    await second.getByRole("alert").getByText(cause).waitFor();
  }
  const remove = second.locator('[data-action="remove-model"]');
  page.once("dialog", (dialog) => dialog.dismiss());
  await remove.click();
  assert.equal(await typed.inputValue(), "bias ~ factor(age)");
  page.once("dialog", (dialog) => dialog.accept());
  await remove.click();

  await page.click('[data-part="export"]');
  const ours = JSON.parse((await download(page, '[data-export="fit.json"]')).bytes.toString());
  const asked = ["--people", people, "--levels", "part=after", "--model", formula];
  const theirs = JSON.parse(await lightprior("fit", runs, "--json", ...asked));
  assert.equal(ours.models.length, 1);
  for (const [index, term] of theirs.models[0].terms.entries())
    assert(Math.abs(ours.models[0].terms[index].estimate - term.estimate) < 1e-4, term.term);
});
