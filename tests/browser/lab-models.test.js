// Models in the lab, built by ticking.

import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { download, inspect, launch, newPage, phone } from "./support/browser.js";
import { drop, fitJson, headline, lightprior, openLab, settled } from "./support/lab.js";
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
  await fitted("bias ~ part");
  assert.match(await headline(page), /further left in “after”.*11 participants/);
  await inspect(page, "lab-models-proposed");
  await page.getByLabel("By part", { exact: true }).uncheck();
  await fitted("bias ~ 1");
  await page.getByLabel("By part", { exact: true }).check();

  await page.setInputFiles('input[name="people"]', study);
  await page.getByText("study.json cannot be joined").waitFor();
  await drop(page, people);
  await page.getByText("joined by its column “Participant id” to 10 participants").waitFor();
  await page.getByLabel("By first language").check();
  await page.getByLabel("By age").check();
  const formula = "bias ~ part * first_language + age";
  await fitted(formula);
  await page.getByText("Order of levels, and the formula").click();
  await page.getByLabel("Move after earlier").click();
  await page.click(".further summary");
  await page.getByRole("cell", { name: "before − after", exact: true }).first().waitFor();
  await page.fill('[name="smallest"]', "900");
  await page.keyboard.press("Enter");
  await page.getByText("at most 180").waitFor();
  await page.fill('[name="smallest"]', "5");
  await page.keyboard.press("Enter");
  await page.getByRole("columnheader", { name: "Equivalence" }).first().waitFor();

  await page.click('[data-action="add-model"]');
  const second = page.locator(".model").nth(1);
  await second.getByLabel("Outcome").selectOption("concavity");
  await second.getByLabel("By session").check();
  await fitted("concavity ~ session");
  await page.click('[data-action="reliability"]');
  await page.getByText("ICC(3,1)").first().waitFor();
  await inspect(page, "lab-models");
  await page.setViewportSize(phone.viewport);
  await inspect(page, "lab-models-phone");

  await second.getByText("Order of levels, and the formula").click();
  const typed = second.getByLabel("Formula");
  for (const [text, cause] of [
    ["bias ~ part +", "the formula ends too soon"],
    ["bias ~ shoe_size", "This model is not possible"],
  ]) {
    await typed.fill(text);
    await typed.press("Enter");
    await page.getByText(cause).waitFor();
  }
  const remove = second.locator('[data-action="remove-model"]');
  page.once("dialog", (dialog) => dialog.dismiss());
  await remove.click();
  assert.equal(await typed.inputValue(), "bias ~ shoe_size");
  page.once("dialog", (dialog) => dialog.accept());
  await remove.click();

  const ours = await fitJson(page);
  const asked = ["--people", people, "--levels", "part=after", "--model", formula];
  const theirs = JSON.parse(await lightprior("fit", runs, "--json", ...asked));
  assert.equal(ours.models.length, 1);
  for (const [index, term] of theirs.models[0].terms.entries())
    assert(Math.abs(ours.models[0].terms[index].estimate - term.estimate) < 1e-4, term.term);
});

test("the page asks which column names people, leaves out who returned, and shares what is ticked", async (t) => {
  const [runs, form, prolific] = ["few", "form.csv", "prolific.csv"].map((n) => join(scratch, n));
  await lightprior("simulate", "--observers", "4", "--adaptive", "72", "--out", runs);
  const id = (/** @type {number} */ n) => `sim1-00${n}`;
  const rows = [1, 2, 3, 4].map((n) => `${id(n)},${id(5 - n)},${20 + n}`);
  await writeFile(form, ["Code,Referred by,Age", ...rows].join("\n"));
  await writeFile(prolific, `Participant id,Status\n${id(1)},RETURNED\n${id(2)},APPROVED`);
  const page = await newPage(t, browser);
  await openLab(page, site.url);
  await drop(page, runs, prolific);
  await settled(page, 3);
  await page.getByText(`Returned their submission, and in no result or export: ${id(1)}`).waitFor();

  await page.setInputFiles('input[name="people"]', form);
  await page.locator("[data-question]", { hasText: "Which column of form.csv" }).waitFor();
  assert.equal(await page.locator(".finding").count(), 0);
  await inspect(page, "lab-question");
  await page.locator("[data-question]").getByRole("button", { name: "Referred by" }).click();
  await settled(page, 3);
  await page.click('[data-part="files"]');
  await page.selectOption('[data-people="form.csv"] select', "Code");
  await page.locator('[data-people="form.csv"]', { hasText: "“Code” to 3" }).waitFor();
  await page.check('[name="keep-returned"]');
  await settled(page, 4);
  await page.setViewportSize(phone.viewport);
  await inspect(page, "lab-people");

  await page.click('[data-part="export"]');
  const long = async () => (await download(page, '[data-export="long.csv"]')).bytes.toString();
  assert.doesNotMatch(await long(), /\bage\b/);
  await page.getByText("Share more columns").click();
  await page.getByLabel("age", { exact: true }).check();
  assert.match(await long(), /\bage\b/);
});

test("a preregistered plan is followed, and what changed is said", async (t) => {
  const [runs, plan] = ["planned", "analysis.json"].map((name) => join(scratch, name));
  await lightprior("simulate", "--observers", "4", "--adaptive", "72", "--out", runs);
  const models = ["bias ~ 1"];
  await writeFile(plan, JSON.stringify({ models, planned: { participants: 4, models } }));
  const page = await newPage(t, browser);
  await openLab(page, site.url);
  await drop(page, runs, plan);
  await page.getByText("Nothing was changed or added").waitFor();
  await page.getByLabel("Outcome").selectOption("concavity");
  await page.getByText("Added, and so exploratory").waitFor();
  await drop(page, plan);
  await page.click('[data-action="follow"]');
  await page.getByText("Nothing was changed or added").waitFor();
});

test("a dropped table can be called one of people, and its codes are not guessed", async (t) => {
  const [runs, form] = ["coded", "coded.csv"].map((name) => join(scratch, name));
  await lightprior("simulate", "--observers", "9", "--adaptive", "72", "--out", runs);
  const rows = Array.from({ length: 9 }, (_, n) => `sim1-00${n + 1},${1 + (n % 3)}`);
  await writeFile(form, ["Q1,Group", ...rows].join("\n"));
  const page = await newPage(t, browser);
  await openLab(page, site.url);
  await drop(page, runs, form);
  await page.click('[data-notice="unmapped"] [data-action="join"]');
  await page.locator("[data-question]").getByRole("button", { name: "Q1" }).click();
  await page.getByLabel("By group, as levels").check();
  await page.waitForSelector('[data-fitted="bias ~ factor(group)"]');
  await page.getByLabel("By group, as a slope").check();
  await page.waitForSelector('[data-fitted="bias ~ number(group)"]');
  assert.equal(await page.locator('[data-notice="unmapped"]').count(), 0);

  await page.click('[data-part="files"]');
  await page.getByRole("row", { name: "coded.csv" }).getByText("Remove").click();
  await page.waitForSelector("[data-people]", { state: "detached" });
});
