// The manual's pages on the site: their contents, search and tables.

import assert from "node:assert/strict";
import { test } from "node:test";
import { desktop, inspect, newPage, phone } from "./support/browser.js";
import { serveSite } from "./support/site.js";
import { browser } from "./support/study.js";

async function visit(t, address, device, options) {
  const site = await serveSite(options);
  t.after(site.close);
  const page = await newPage(t, browser, device);
  await page.goto(site.url + address);
  return page;
}

for (const [name, device] of Object.entries({ desktop, phone })) {
  test(`on a ${name}, a search leads to a section whose table needs no scrolling`, async (t) => {
    const page = await visit(t, "manual.html", device);
    await inspect(page, "manual");
    await page.fill("#search", "Live editing");
    const best = page.locator("#found a").first();
    assert.equal(await best.innerText(), "Study file: Editing a live study");
    await page.fill("#search", "rim_slope_deg");
    await inspect(page, "manual-search");
    await page.getByRole("link", { name: "Study file: Stimulus" }).click();
    await page.waitForURL(/manual\/study-file.html#stimulus$/);
    const spills = (tables) => tables.some((table) => table.scrollWidth > table.clientWidth);
    assert.equal(await page.$$eval("table", spills), false);
    await page.getByLabel("Sections").getByText("Parts").click();
    await inspect(page, "manual-page");
  });
}

test("a bookmark from release 0.2 opens its section, with its pictures", async (t) => {
  const page = await visit(t, "manual.html?page=reproduction#numbers");
  await page.waitForURL(/manual\/reproduction.html#numbers$/);
  const widths = await page.$$eval("img", (images) => images.map((image) => image.naturalWidth));
  assert(widths.length > 0 && !widths.includes(0));
});

test("a search says when it fails, and works at the next try", async (t) => {
  let isDown = true;
  const intercept = ({ url }, response) =>
    isDown && url.endsWith("online.html") && Boolean(response.writeHead(503).end());
  const page = await visit(t, "manual/glossary.html", desktop, { intercept });
  await page.fill("#search", "DataPipe");
  await page.getByText("could not be searched").waitFor();
  isDown = false;
  await page.fill("#search", "<b>nowhere");
  await page.getByText("Sections found: 0.").waitFor();
});
