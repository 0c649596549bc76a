// Follows docs/tutorial.md, with its own commands. `scripts/pictures` runs it to make its pictures.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { download, inspect, newPage, phone } from "./support/browser.js";
import { action, builderIn, field } from "./support/builder.js";
import { drop, settled } from "./support/lab.js";
import { play } from "./support/participant.js";
import { serve } from "./support/server.js";
import { program, root, serveSite } from "./support/site.js";
import { browser, delivery } from "./support/study.js";

const tutorial = await readFile(join(root, "docs/tutorial.md"), "utf8");
const commands = [...tutorial.matchAll(/^lightprior (.*)$/gm)].map(([, line]) => line.split(" "));

async function picture(subject, name) {
  assert(tutorial.includes(`images/tutorial-${name}.png`));
  await subject.waitFor();
  if (process.env.PICTURES)
    await subject.screenshot({ path: join(process.env.PICTURES, `tutorial-${name}.png`) });
}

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
  return download(page, action("download-study"));
}

test("the tutorial can be followed, and says what it finds", async (t) => {
  const [cwd, site] = [await mkdtemp(join(tmpdir(), "lightprior-")), await serveSite()];
  t.after(() => Promise.all([rm(cwd, { recursive: true }), site.close()]));
  const next = (name) => {
    assert.equal(commands[0][0], name);
    return commands.shift();
  };
  const run = (name) => execFileSync(program, next(name), { cwd, encoding: "utf8", stdio: "pipe" });
  const lab = await newPage(t, browser, { viewport: { width: 1100, height: 700 } });

  const { name, bytes } = await design(lab, site.url);
  await writeFile(join(cwd, name), bytes);

  const pilot = await lab.context().newPage();
  await pilot.goto(await lab.getByRole("link", { name: "Try it yourself" }).getAttribute("href"));
  await play(pilot, { until: ["key-check"] });

  const server = await serve([...next("serve").slice(1), "--port", "0"], cwd);
  t.after(server.kill);
  await pilot.goto(`${server.url}?participant=pilot&order=1`);
  await play(pilot, { trials: 0 });
  await picture(pilot.locator("#stage"), "trial");
  await play(pilot, { trials: 2, look: () => ({ angle: 90 }) });
  await pilot.keyboard.press("Escape");
  await pilot.click(action("stop"));
  await delivery(pilot, "arrived");
  await lab.goto(`${server.url}lab.html#collect`);
  await lab.fill("#secret", (await readFile(join(cwd, "glimpse-data/secret.txt"), "utf8")).trim());
  await lab.click(action("sign-in"));
  await lab.getByRole("cell", { name: "pilot", exact: true }).waitFor();
  await picture(lab.locator("main"), "collect");
  run("export");
  assert((await readdir(join(cwd, "pilot"))).some((file) => file.startsWith("glimpse_pilot_")));

  run("simulate");
  await drop(lab, join(cwd, "runs"));
  await settled(lab, 40);
  await lab.getByRole("button", { name: "Observers", exact: true }).click();
  await lab.click('[data-exclude="failed_catch_trials"]');
  await picture(lab.locator("section:has([data-exclude])").last(), "exclude");
  await lab.getByRole("button", { name: "Result", exact: true }).click();
  const effect = lab.locator('[aria-busy="false"] [data-fitted="bias ~ part"]');
  await picture(lab.locator(".model", { has: lab.locator("[data-fitted]") }), "effect");

  const quoted = tutorial
    .match(/^> .*$/gm)
    .map((line) => line.slice(2))
    .join(" ");
  for (const shown of [await effect.innerText(), run("fit"), run("fit")])
    assert(shown.includes(quoted), `the tutorial is stale:\n${shown}`);
  assert.deepEqual(commands, []);
});

test("the site serves the manual, and each view of the lab links to its page", async (t) => {
  const site = await serveSite();
  t.after(site.close);
  const page = await newPage(t, browser);
  for (const [tab, heading] of [
    ["design", "Designing a study"],
    ["plan", "Analysing results in the lab"],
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
