// One device, an experimenter, and one participant after another.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { download, inspect, lastingProfile, newPage, phone } from "./support/browser.js";
import { nextScreen, play, rows } from "./support/participant.js";
import { startServer } from "./support/server.js";
import { program, root, serveSite } from "./support/site.js";
import { brief, browser, prepare, reaches, stored } from "./support/study.js";
import { unzip } from "./support/zip.js";

const study = { ...brief, id: "Clinic", in_person: true, conditions: ["left", "right"] };

async function start(page, identifier) {
  await page.fill('[name="desk.participant"]', identifier);
  await page.click('[data-action="continue"]');
}

async function openList(page) {
  await page.click('[data-action="list-runs"]');
  await page.fill('[name="desk.guard_name"]', "clinic");
  await page.click('[data-action="continue"]');
  await page.waitForSelector("#screen li");
}

const begun = (page) => page.waitForSelector('body:not([data-screen="desk"])');

test("a tablet tests new people with no server, keeps them apart, and sends later", async (t) => {
  const server = await startServer({ study });
  t.after(server.close);
  const first = await newPage(t, browser, phone);
  await first.goto(server.url);
  await first.waitForSelector('[data-offline="ready"]');
  await inspect(first, "desk");
  await first.evaluate(() => localStorage.setItem("lightprior.primed", "1"));
  await server.kill();

  const page = await first.context().newPage();
  await first.close();
  await page.goto(server.url);
  await page.selectOption('[name="desk.condition"]', "right");
  await start(page, "李雷");
  await begun(page);
  await play(page, { touch: true });
  await page.waitForSelector("[data-verdict]");
  await inspect(page, "hand-back");
  assert.equal(await page.locator('[data-action="delete"]').count(), 0);
  await page.click('[data-action="next-participant"]');
  await start(page, "李雷");
  await page.waitForSelector("text=nothing left to do");
  await start(page, "P2");
  await begun(page);
  assert.equal(await nextScreen(page), "consent");
  await play(page, { touch: true, trials: 3 });

  await page.goto("about:blank");
  await page.goto(server.url);
  page.once("dialog", (same) => same.accept());
  await start(page, "p2");
  await begun(page);
  assert.equal((await play(page, { touch: true })).length, 5);
  await page.click('[data-action="next-participant"]');

  await page.click('[data-action="list-runs"]');
  await page.fill('[name="desk.guard_name"]', "let me in");
  await page.click('[data-action="continue"]');
  await page.waitForSelector("text=That is not it");
  await inspect(page, "desk-guard");
  await page.click('[data-action="back"]');
  await openList(page);
  assert.match(
    await page.innerText("#screen"),
    /2 of 2.*P2.*Finished · Not all sent · left.*李雷/s,
  );
  await inspect(page, "desk-runs");
  const files = unzip((await download(page, '[data-action="download-runs"]')).bytes);
  const saved = Object.values(files).flatMap(rows);
  assert.match(Object.keys(files).join(), /Clinic_P2_.*Clinic_李雷_/);
  assert.deepEqual([saved.length, saved[8].condition], [16, "right"]);
  assert(saved.every((row) => row.primed === "0"));

  await server.restart();
  await page.waitForFunction(
    () => dispatchEvent(new Event("online")) && !document.body.textContent.includes("Not all sent"),
  );
  assert.equal((await server.exported()).flatMap(rows).length, 16);

  // One withdraws at the tablet, and the other is erased on the server.
  page.once("dialog", (sure) => sure.accept());
  await page.click('li:has-text("P2") button');
  await page.waitForSelector("text=1 of 1");
  execFileSync(program, ["withdraw", "--data", server.data, "李雷"]);
  await page.reload();
  await page.waitForSelector("text=erased on the server");
  assert.deepEqual([await stored(page, "runs"), await stored(page, "entries")], [[], []]);
});

test("someone who leaves before answering is handed back, and leaves no consent behind", async (t) => {
  const asking = { ...study, consent: "Form", questions: ["age"], show_result: false };
  const { page, link } = await prepare(t, asking, phone);
  await page.goto(link(""));
  for (const [age, screen] of [
    ["71", "instructions"],
    ["45", "paused"],
    ["23", "finished"],
  ]) {
    await start(page, "P1");
    await page.click("text=I agree");
    await page.fill('[name="age"]', age);
    if (screen === "paused") {
      await play(page, { touch: true, trials: 0 });
      await page.tap('[data-action="pause"]');
    }
    await play(page, { touch: true, until: [screen] });
    await inspect(page, `hand-back-${screen}`);
    await page.click('[data-action="next-participant"]');
  }
  await openList(page);
  const files = unzip((await download(page, '[data-action="download-runs"]')).bytes);
  const ages = Object.values(files).flatMap((file) => rows(file).map((row) => row.age));
  assert.deepEqual(ages, Array(8).fill("23"));
});

test("after the browser has restarted with no network, a run goes on", async (t) => {
  const server = await startServer({ study });
  t.after(server.close);
  const restart = await lastingProfile(t);
  const before = await restart();
  await before.goto(server.url);
  await before.waitForSelector('[data-offline="ready"]');
  await start(before, "P1");
  await begun(before);
  await play(before, { trials: 3 });
  await server.kill();

  const page = await restart();
  await page.goto(server.url);
  page.once("dialog", (same) => same.accept());
  await start(page, "P1");
  await begun(page);
  assert.equal((await play(page)).length, 5);
  await page.waitForSelector("[data-verdict]");
});

test("a new release replaces the offline copy only when all of it has come", async (t) => {
  const { page, site, files, link } = await prepare(t, study);
  const html = await readFile(join(root, "dist/index.html"), "utf8");
  const [build] = html.match(/participant-\w+(?=\.js)/);
  const kept = () =>
    page.evaluate(async () => {
      const cache = await caches.open((await caches.keys())[0]);
      return (await cache.keys()).flatMap(({ url }) => url.match(/participant-\w+\.js/) ?? []);
    });
  const load = async () => {
    await page.goto(link(""));
    await page.waitForSelector('[data-offline="ready"]');
    return kept();
  };
  assert.deepEqual(await load(), [`${build}.js`]);

  files["index.html"] = html.replaceAll(build, "participant-next");
  for (const ending of [".js", "_bg.wasm"]) {
    const code = await readFile(join(root, "dist", build + ending));
    files[`participant-next${ending}`] = code;
  }
  files["worker.js"] = "";
  assert.deepEqual(await load(), [`${build}.js`], "a file of the new release is missing");
  delete files["worker.js"];
  assert.deepEqual(await load(), ["participant-next.js"]);
  site.close();
  await page.reload();
  await reaches(page, "desk");
});

test("the offline copy serves both addresses of a page, whatever is wrong with the host", async (t) => {
  const html = await readFile(join(root, "dist/index.html"), "utf8");
  const inside = `<script type="application/json" id="study">${JSON.stringify(study)}</script>`;
  let fault;
  const site = await serveSite({
    files: { "index.html": html.replace("</main>", `${inside}</main>`) },
    intercept: (_, response) => Boolean(fault?.(response)),
  });
  t.after(site.close);
  const page = await newPage(t, browser);
  await page.goto(site.url);
  await page.waitForSelector('[data-offline="ready"]');
  for (fault of [
    (response) => response.writeHead(404).end(),
    (response) => response.end("Sign in to the school's network"),
    () => "hangs",
  ]) {
    await page.goto(`${site.url}index.html`);
    await page.waitForSelector('[data-offline="ready"]');
  }
  await start(page, "P1");
  await begun(page);
  await play(page);
  await page.waitForSelector("[data-verdict]");
});
