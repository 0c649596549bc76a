// The site inside `lightprior serve`, and the lab's view of what it has collected.

import assert from "node:assert/strict";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { download, inspect, launch, newPage, phone } from "./support/browser.js";
import { lightprior } from "./support/lab.js";
import { play, rows } from "./support/participant.js";
import { startServer } from "./support/server.js";
import { root, serveSite } from "./support/site.js";
import { unzip } from "./support/zip.js";

const study = {
  id: "pilot",
  sessions: 1,
  blocks: 2,
  angles: 8,
  practice_trials: 0,
  pause_ms: [0, 0],
};
const [browser, server] = await Promise.all([launch(), startServer({ study })]);
after(() => Promise.all([browser.close(), server.close()]));

test("files are compressed on request, and revalidated", async () => {
  const name = "class_bg.wasm";
  const get = (headers) => fetch(server.url + name, { headers });
  const original = await readFile(join(root, "dist", name));
  const offers = { "br, gzip": "gzip", "gzip;q=0": null, identity: null };
  for (const [offer, encoding] of Object.entries(offers)) {
    const reply = await get({ "Accept-Encoding": offer });
    assert.equal(reply.headers.get("Content-Encoding"), encoding);
    assert.equal(reply.headers.get("Content-Type"), "application/wasm");
    assert.equal(reply.headers.get("Cache-Control"), "no-cache");
    assert(original.equals(Buffer.from(await reply.arrayBuffer())));
    assert.equal((await get({ "If-None-Match": reply.headers.get("ETag") })).status, 304);
  }
  const stale = await get({ "If-None-Match": 'W/"an-older-release"' });
  assert.equal((await stale.arrayBuffer()).byteLength, original.length);
  for (const path of ["missing.html", "secret.txt", "..%2FCargo.toml"]) {
    assert.equal((await fetch(server.url + path)).status, 404, path);
  }
});

test("the bare address and a link with a query carry the study, whose data come to the server", async () => {
  const embedded = async (path) => {
    const page = await (await fetch(server.url + path)).text();
    return JSON.parse(page.match(/id="study">(.*?)<\/script>/s)?.[1] ?? "null");
  };
  for (const path of ["index.html", "lab.html?x"]) assert.equal(await embedded(path), null);
  for (const path of ["", "?participant=P01", "index.html?PROLIFIC_PID=1"]) {
    assert.deepEqual(await embedded(path), {
      format_version: 1,
      ...study,
      delivery: { to: "server" },
    });
  }
});

test("the lab shows who has started and finished, and downloads and analyses it", async (t) => {
  const page = await newPage(t, browser);
  await page.goto(`${server.url}lab.html#collect`);
  await page.fill("#secret", ` ${server.secret} `);
  await inspect(page, "collect-sign-in");
  await page.keyboard.press("Enter");
  await page.waitForSelector("[data-nobody]");
  await inspect(page, "collect-nobody");

  const marked = "P02 &amp; co";
  for (const [participant, trials] of Object.entries({ P01: Infinity, [marked]: 10 })) {
    const visitor = await newPage(t, browser);
    await visitor.goto(`${server.url}?${new URLSearchParams({ participant })}`);
    await play(visitor, { trials });
  }
  const row = (region, name) =>
    page.getByRole("region", { name: region }).getByRole("row", { name });
  await row("Totals", "pilot 1 2 1 24").waitFor();
  await row("Sessions", "P01 pilot 1 Finished 16").waitFor();
  await row("Sessions", `${marked} pilot 1 Started 8`).waitFor();
  for (const viewport of [phone.viewport, page.viewportSize()]) {
    await page.setViewportSize(viewport);
    await inspect(page, "collect");
  }
  await page.reload();
  await page.getByLabel("Find a participant").fill("p02");
  await row("Sessions", "P01").waitFor({ state: "detached" });

  const { bytes } = await download(page, '[data-action="download-collected"]');
  const files = Object.values(unzip(bytes)).map(String).sort();
  assert.deepEqual(files, (await server.exported()).sort());
  assert.equal(files.flatMap(rows).length, 24);

  await page.click('[data-action="analyse-collected"]');
  await page.waitForSelector('body[data-screen="cohort"] .analyse[data-busy="false"]');
  assert.match(await page.innerText(".analyse"), /2 participants/);

  const latecomer = await newPage(t, browser);
  await latecomer.goto(`${server.url}?participant=P03`);
  await play(latecomer);
  await page.getByRole("link", { name: "Collect" }).click();
  await page.getByLabel("Find a participant").fill("");
  await row("Sessions", "P03 pilot 1 Finished 16").waitFor();
  await page.click('[data-action="analyse-collected"]');
  // The new zip and study file take the places of the old.
  await page.getByText("3 participants from 2 files").waitFor();
});

/** Opens Collect in a new tab, signed in. */
async function collect(t, { url, secret }) {
  const page = await newPage(t, browser);
  await page.goto(`${url}lab.html#collect`);
  await page.fill("#secret", secret);
  await page.keyboard.press("Enter");
  return page;
}

test("someone found by their receipt is erased, and leaves the open analysis", async (t) => {
  const own = await startServer({ study });
  t.after(own.close);
  const put = (run, participant, trials) =>
    fetch(`${own.url}api/runs/${run}`, {
      method: "PUT",
      headers: { Authorization: "Bearer own", "Content-Type": "application/json" },
      body: JSON.stringify({ study: "pilot", participant, session: 1, finished: true, trials }),
    });
  const released = join(root, "tests/fixtures/released/export");
  for (const name of await readdir(released)) {
    const [, participant, run] = name.split(/[_.]/);
    await put(run, participant, await readFile(join(released, name), "utf8"));
  }
  for (const run of ["a", "b"])
    await put(run, `junk-${run}`, "study,participant,run,session,trial");
  await put("c", "broken", "not a trial file");
  const page = await collect(t, own);
  assert.match(await page.innerText("[data-refused]"), /1 time.*no column/s);
  await page.click('[data-action="analyse-collected"]');
  await page.waitForSelector('body[data-screen="cohort"] .analyse[data-busy="false"]');
  await page.getByRole("link", { name: "Collect" }).click();

  await page.getByLabel("Find a participant").fill("Receipt: jqptolfixmamknhl-16");
  await page.click('[data-tab="collect"] [data-action="erase"]');
  assert.match(await page.innerText("[data-erase]"), /sim1-002.*16 trials/s);
  for (const viewport of [phone.viewport, page.viewportSize()]) {
    await page.setViewportSize(viewport);
    await inspect(page, "collect-erase");
  }
  await page.click('[data-erase] [data-action="erase-participant"]');
  await page.getByText("Erased 1 run.").waitFor();
  await page.getByLabel("Find a participant").fill("junk");
  await page.click('[data-action="erase-found"]');
  assert.match(await page.innerText("[data-erase]"), /2 participants: “junk-a”, “junk-b”/);
  await page.click('[data-action="erase-runs"]');
  await page.getByText("Erased 2 runs.").waitFor();
  await inspect(page, "collect-erased");
  assert.equal((await own.exported()).length, 2);
  await page.getByRole("link", { name: "Analyse", exact: true }).click();
  await page.getByText(/^2 simulated participants/).waitFor();
  await page.getByText("Erased, and in no result or export: sim1-002.").waitFor();

  await own.kill();
  await lightprior("withdraw", "sim1-003", "--data", own.data);
  await own.restart();
  await page.getByText(/^1 simulated participant/).waitFor();
});

test("Collect says that a study is not collected here, and asks for a changed secret", async (t) => {
  const own = await startServer({ study: { delivery: { to: "download" } } });
  t.after(own.close);
  const page = await collect(t, own);
  assert.match(await page.innerText("[data-elsewhere]"), /download their trials/);
  assert.equal(await page.locator("[data-nobody]").count(), 0);
  await inspect(page, "collect-elsewhere");
  await writeFile(join(own.data, "secret.txt"), "another-secret-of-the-lab");
  await own.restart();
  await page.fill("#secret", "another-secret-of-the-lab");
  await page.keyboard.press("Enter");
  await page.waitForSelector("[data-elsewhere]");
});

test("on a static host the tab explains itself", async (t) => {
  const site = await serveSite();
  t.after(site.close);
  const page = await newPage(t, browser, phone);
  await page.goto(`${site.url}lab.html#collect`);
  assert.match(await page.textContent("[data-without-server]"), /lightprior serve/);
  await inspect(page, "collect-static");
});
