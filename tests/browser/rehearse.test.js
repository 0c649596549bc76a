// The Rehearse tab's wiring. Its numbers and words are tested in crates/rehearsal.

import assert from "node:assert/strict";
import { test } from "node:test";
import { download, inspect, newPage, phone } from "./support/browser.js";
import { action, builderIn } from "./support/builder.js";
import { settled } from "./support/lab.js";
import { serveSite } from "./support/site.js";
import { browser } from "./support/study.js";

test("the open study is rehearsed, cancelled, shown once and preregistered", async (t) => {
  const site = await serveSite();
  t.after(site.close);
  const page = await builderIn(await newPage(t, browser), site.url);
  page.setDefaultTimeout(120_000);
  const open = (/** @type {string} */ name) =>
    page.getByRole("link", { name, exact: true }).click();
  const type = async (/** @type {string} */ label, /** @type {string} */ text) => {
    await page.locator(".rehearsal").getByLabel(label, { exact: true }).fill(text);
    await page.keyboard.press("Enter");
  };
  await page.getByRole("button", { name: /^Short/ }).click();
  await page.getByRole("button", { name: "Divide the study into parts" }).click();
  await open("Rehearse");

  await page.waitForSelector(".outlook canvas");
  await page.click(action("cancel-rehearsal"));
  await page.waitForSelector('.rehearsal[data-busy="false"]');
  assert(await page.isDisabled(action("preregister")), "a part of a rehearsal is no plan");

  await type("Studies of each size", "some");
  await page.getByRole("alert").getByText("“Studies of each size” needs a number").waitFor();
  assert.equal(await page.locator(".outlook canvas").count(), 0);
  await type("Studies of each size", "20");
  await type("People to recruit", "10");
  await page.waitForSelector('.rehearsal[data-busy="false"] [data-people="10"]');
  assert.equal(await page.locator('[data-table="rivals"] tbody tr').count(), 5);
  assert.equal(await page.locator('[data-table="lengths"] tbody tr').count(), 4);
  await inspect(page, "lab-rehearse");

  const { name, bytes } = await download(page, action("preregister"));
  assert.match(name, /_preregistration\.zip$/);
  for (const file of ["preregistration.md", "study.json", "analysis.json"])
    assert(bytes.includes(file), file);

  await page.click(action("one-study"));
  await settled(page, 20);
  assert.match(await page.locator('[data-tab="analyse"]').innerText(), /simulated/i);

  await open("Rehearse");
  await page.setViewportSize(phone.viewport);
  await inspect(page, "lab-rehearse");
  await page.reload();
  assert.equal(await page.getByLabel("People to recruit").inputValue(), "10");
});
