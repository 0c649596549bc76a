// How much the lab and a student's result fetch, gzipped. `scripts/sizes` runs it.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { newPage } from "../browser/support/browser.js";
import { openLab, settled } from "../browser/support/lab.js";
import { root, serveSite } from "../browser/support/site.js";
import { browser } from "../browser/support/study.js";

/** The size of the files that `visit` asks for. Each counts once, since a browser caches it. */
async function fetched(t, visit, counts = () => true) {
  const names = new Set();
  const intercept = ({ url }) => void names.add(url.split("?")[0].split("/").at(-1));
  const site = await serveSite({ intercept });
  t.after(site.close);
  await visit(await newPage(t, browser), site.url);
  const files = [...names].filter(counts).map((name) => readFile(join(root, "dist", name)));
  const total = (await Promise.all(files)).reduce((sum, file) => sum + gzipSync(file).length, 0);
  t.diagnostic(`${total} bytes in ${[...names].filter(counts)}`);
  return total;
}

test("the lab, with its workers, fetches under 2.0 MB", async (t) => {
  const total = await fetched(t, async (page, site) => {
    await openLab(page, site);
    await page.click('[data-action="example"]');
    await settled(page, 12);
  });
  assert(total > 500_000 && total < 2_000_000, `${total} bytes`);
});

test("a result, with its worker, fetches under 350 KB beyond the experiment", async (t) => {
  const visit = async (page, site) => {
    await page.goto(`${site}index.html?example`);
    await page.waitForSelector("[data-bias-deg]");
  };
  const total = await fetched(t, visit, (name) => /^(load|results|worker)/.test(name));
  assert(total > 200_000 && total < 350_000, `${total} bytes`);
});
