// Times the Rehearse tab on a design of two parts of 144 trials, from the click on its tab.
//
//     node benches/rehearse.js

import { launch } from "../tests/browser/support/browser.js";
import { action, builderIn } from "../tests/browser/support/builder.js";
import { serveSite } from "../tests/browser/support/site.js";
import { medians } from "./measure.js";

const [browser, site] = await Promise.all([launch(), serveSite()]);

/** The seconds until each stage. The sizes are eight, up to 80 people, with 1000 studies of each. */
async function rehearse() {
  const page = await builderIn(await browser.newPage(), site.url);
  page.setDefaultTimeout(600_000);
  await page.getByRole("button", { name: /^Short/ }).click();
  await page.getByRole("button", { name: "Divide the study into parts" }).click();
  let start = performance.now();
  const until = async (/** @type {string} */ selector) => {
    await page.waitForSelector(selector);
    return (performance.now() - start) / 1000;
  };
  await page.getByRole("link", { name: "Rehearse", exact: true }).click();
  const seconds = {
    "a first curve": await until(".outlook canvas"),
    "1000 studies of each size": await until("[data-people]"),
    "rivals and other lengths too": await until('.rehearsal[data-busy="false"]'),
  };
  await page.fill('[name="largest"]', "40");
  start = performance.now();
  await page.keyboard.press("Enter");
  await page.waitForSelector("[data-people]", { state: "detached" });
  const again = await until("[data-people]");
  start = performance.now();
  await page.click(action("cancel-rehearsal"));
  const cancel = await until(action("resume-rehearsal"));
  await page.close();
  return { ...seconds, "again, with sizes up to 40": again, cancel };
}

try {
  console.table(await medians(rehearse));
} finally {
  await browser.close();
  site.close();
}
