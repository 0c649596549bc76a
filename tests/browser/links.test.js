// Whose run a link opens, on a computer that many people use.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { inspect, launchWithHistory, newPage, phone } from "./support/browser.js";
import { standInForDataPipe } from "./support/datapipe.js";
import { goOn, nextScreen, play, rows } from "./support/participant.js";
import { startServer } from "./support/server.js";
import { root } from "./support/site.js";
import { storeRecords } from "./support/storage.js";
import { brief, browser, delivery, prepare, reaches, savedRows } from "./support/study.js";

const distinct = (file, ...columns) => [
  ...new Set(file.map((row) => columns.map((column) => row[column]).join(" "))),
];

test("a run that the released page stored on an anonymous link opens whole and finishes", async (t) => {
  const fixture = (name) => readFile(join(root, "tests/fixtures/released", name), "utf8");
  const text = await fixture("browser-run.json");
  const study = JSON.parse(JSON.parse(text).runs[0][1]).study;
  const { page, site, link } = await prepare(t, study);
  const stores = JSON.parse(text.replaceAll(/http:[^"]*?folder\//g, site.url));
  await storeRecords(page, site.url, stores);
  // That release overlooked a name in lower case.
  await page.goto(`${stores.address}&prolific_pid=abc`);
  await page.click('[data-action^="resume"]');
  await reaches(page, "instructions");
  await page.goto(stores.address);
  assert.equal((await play(page, { until: ["results"] })).length, 11);
  const file = await savedRows(page);
  rows(await fixture("browser-run.csv")).forEach((row, i) => {
    assert.deepEqual({ ...file[i], ...row }, file[i]);
  });
  assert.deepEqual(distinct(file, "participant", "condition"), ["anon-rrbozlim tilted"]);

  await page.goto(link("participant=p2"));
  await reaches(page, "refused");
});

test("a half-finished run with parts from release 0.2.0 is offered, and finishes whole", async (t) => {
  const fixture = (name) => readFile(join(root, "tests/fixtures/released-0.2", name), "utf8");
  const text = await fixture("browser-runs.json");
  const { page, site, link } = await prepare(t, JSON.parse(JSON.parse(text).runs[0][1]).study);
  const pipe = await standInForDataPipe(page, "exp1");
  const stores = JSON.parse(text.replaceAll(/http:[^"]*?folder\//g, site.url));
  await storeRecords(page, site.url, stores);
  await page.goto(link(""));
  await page.click('[data-action^="resume"]');
  assert.equal((await play(page, { until: ["questions"] })).length, 6);
  await page.fill('[name="effort"]', "4");
  await play(page);
  await delivery(page, "arrived");
  const file = await savedRows(page);
  rows(await fixture("browser-runs.csv")).forEach((row, i) => {
    assert.deepEqual({ ...file[i], ...row }, file[i]);
  });
  assert.deepEqual([...pipe.files.values()].flatMap(rows).at(-1), file[15]);
  assert.match([...pipe.files.keys()].join(), /^\S*trials-5-16.csv,\S*_replies.csv$/);
});

/** Does a session as somebody new, and gives their personal code. */
async function newcomer(page, url, options) {
  await page.goto(url);
  await play(page, { until: ["personal-code"] });
  const code = await page.innerText("[data-personal-code]");
  await play(page, options);
  return code;
}

async function typeCode(page, url, code) {
  await page.goto(url);
  await page.fill('[name="who.code"]', code);
  await page.keyboard.press("Enter");
}

test("three people at one computer each reach their own run by its code, and no other", async (t) => {
  const completion = [{ code: "ONE" }, { code: "TWO" }];
  const study = {
    ...brief,
    sessions: 2,
    blocks: 1,
    completion,
    show_result: false,
    language: "de",
  };
  const { page, link } = await prepare(t, study, phone);
  const codes = [];
  for (const _ of "ABC") codes.push(await newcomer(page, link("")));
  assert.match(await page.innerText("#screen"), new RegExp(codes[2]));
  await inspect(page, "session-end-personal-code");

  await typeCode(page, link(""), codes[0].slice(1));
  await page.waitForSelector("text=not a personal code");
  assert.equal(await page.locator("#screen li").count(), 0);
  await inspect(page, "who");
  await typeCode(page, link(""), codes[0].toLowerCase());
  await reaches(page, "session-end");
  assert.deepEqual(distinct(await savedRows(page), "participant"), [codes[0]]);
  await page.waitForSelector("text=code is ONE");
  await play(page, { until: ["finished"] });
  assert.equal(distinct(await savedRows(page), "participant", "session")[1], `${codes[0]} 2`);

  const elsewhere = await newPage(t, browser);
  await typeCode(elsewhere, link(""), codes[1]);
  await reaches(elsewhere, "which-session");
  await inspect(elsewhere, "which-session");
  await play(elsewhere, { until: ["personal-code"] });
  await elsewhere.check('[name="code.remember"]');
  await inspect(elsewhere, "personal-code");
  await play(elsewhere);
  assert.deepEqual(distinct(await savedRows(elsewhere), "participant", "session"), [
    `${codes[1]} 2`,
  ]);
  await elsewhere.goto(link(""));
  await reaches(elsewhere, "earlier-runs");
  assert.match(await elsewhere.innerText("#screen li"), /\d\d\.\d\d\.\d{4}/, "a German date");
  await elsewhere.click('[data-action^="resume"]');
  await reaches(elsewhere, "finished");
});

test("Back shows neither a deleted run nor the person before", async (t) => {
  const caching = await launchWithHistory();
  t.after(() => caching.close());
  const { site, link } = await prepare(t, {});
  const page = await caching.newPage();
  page.on("dialog", (dialog) => dialog.accept());
  await page.addInitScript(() =>
    addEventListener("pageshow", (event) => event.persisted && sessionStorage.setItem("cached", 1)),
  );
  const back = async (steps, screen) => {
    await page.evaluate((steps) => history.go(-steps), steps);
    await page.waitForFunction(() => sessionStorage.getItem("cached"));
    await reaches(page, screen);
    await page.evaluate(() => sessionStorage.removeItem("cached"));
  };
  await page.goto(link("participant=another"));
  await reaches(page, "instructions");
  await page.goto(`${site.url}?try=demo`);
  await play(page, { trials: 1 });
  await page.keyboard.press("Escape");
  await page.click('[data-action="stop"]');
  await page.click('[data-action="partial-result"]');
  await page.waitForSelector("[data-verdict]");
  assert.equal(await page.locator("[data-result-code]").count(), 0, "no code for half a run");
  await page.click("text=Back to the start");
  await page.click("#earlier a");
  await page.click('[data-action="delete"]');
  await reaches(page, "deleted");
  assert.match(await page.innerText("#screen"), /no longer holds that run.*other runs/s);
  await inspect(page, "deleted");
  await back(2, "instructions");
});

test("a link that carries its design starts afresh when it is entered again", async (t) => {
  const { page, site } = await prepare(t, {});
  const design = Buffer.from(JSON.stringify({ ...brief, blocks: 1 })).toString("base64url");
  const url = `${site.url}#design=${design}`;
  await newcomer(page, url);
  await page.reload();
  await reaches(page, "results");
  await page.goto(url);
  await reaches(page, "earlier-runs");
  await goOn(page);
  await reaches(page, "instructions");
});

test("a student who does the demo again is led to their first code for the class", async (t) => {
  const { page, site } = await prepare(t, {}, phone);
  // Frames that claim to be far apart get through the demo's blanks quickly.
  await page.addInitScript(() => {
    const request = requestAnimationFrame;
    let frames = 0;
    window.requestAnimationFrame = (callback) => request(() => callback(-1e6 + 1000 * frames++));
  });
  const demo = async () => {
    await page.goto(`${site.url}?try=demo`);
    await play(page);
    await page.click(".for-class summary");
  };
  await demo();
  const first = await page.innerText("[data-result-code]");
  await demo();
  assert.equal(await page.locator("[data-result-code]").count(), 0);
  await inspect(page, "class-repeat");
  await page.click('[data-action="own-class-code"]');
  assert.notEqual(await page.textContent("[data-result-code]"), first);
  await page.reload();
  await page.click(".for-class summary");
  await page.click("text=Open that run");
  assert.equal(await page.textContent("[data-result-code]"), first);
});

test("sessions opened in any order keep their place, their own link and their code", async (t) => {
  const completion = [{ code: "ONE" }, { code: "TWO" }];
  const study = { ...brief, sessions: 2, conditions: ["upright", "tilted"], completion };
  const { page, files, link } = await prepare(t, { ...study, show_result: false });
  const first = link("prolific_pid=p1&session=1&condition=upright&SESSION_ID=a");
  const second = link("PROLIFIC_PID=p1&session=2&condition=tilted&SESSION_ID=b");
  await page.goto(link("participant=p1&condition=Upright"));
  await page.waitForSelector('text=no condition "Upright"');
  await page.goto(first);
  await play(page, { trials: 6 });
  await page.goto(second);
  await play(page, { trials: 1 });
  await page.goto(first);
  assert.equal((await play(page)).length, 2);
  await savedRows(page);
  await page.waitForSelector("text=code is ONE");
  await page.goto(second);
  assert.equal((await play(page)).length, 7);

  const keys = { convex: "KeyA", concave: "KeyL" };
  files["study.json"] = { ...study, sessions: 3, blocks: 1, completion: [], keys };
  await page.goto(link("participant=p1"));
  assert.equal((await play(page, { until: ["results"] })).length, 4);
  assert.deepEqual(
    distinct(await savedRows(page), "session", "condition", "prolific_session", "convex_key"),
    ["1 upright a KeyF", "2 tilted b KeyF", "3 tilted  KeyA"],
  );
});

test("the next person at a bare link consents, is not primed, and reaches nobody's result", async (t) => {
  const server = await startServer({ study: brief });
  t.after(server.close);
  const page = await newPage(t, browser, phone);
  const arrive = async () => {
    await page.goto(server.url);
    return nextScreen(page);
  };
  await page.route("**/api/runs/*", (route) => route.abort());
  assert.equal(await arrive(), "consent");
  await play(page, { touch: true, trials: 2 });
  await page.reload();
  assert.equal((await play(page, { touch: true })).length, 6);
  assert.equal(page.url(), server.url);

  // The second person's page also sends what the first could not.
  await page.unroute("**/api/runs/*");
  assert.equal(await arrive(), "earlier-runs");
  await typeCode(page, server.url, await newcomer(page, server.url, { trials: 3 }));
  await reaches(page, "paused");
  assert.equal((await play(page, { touch: true })).length, 5);
  await delivery(page, "arrived");
  const all = (await server.exported()).flatMap(rows);
  assert.deepEqual([all.length, distinct(all, "participant").length], [16, 2]);
  assert.deepEqual(distinct(all, "primed"), ["0"]);
  await page.tap('[data-action="next-participant"]');
  await reaches(page, "consent");
});

test("a hand-over sends what the last person could not", async (t) => {
  const server = await startServer({ study: { ...brief, show_result: false } });
  t.after(server.close);
  const page = await newPage(t, browser);
  let down = true;
  await page.route("**/api/runs/*", (route) => (down ? route.abort() : route.continue()));
  await page.goto(server.url);
  await play(page);
  const last = page.waitForResponse((r) => r.request().postData()?.includes('"finished":true'));
  page.once("framenavigated", () => {
    down = false;
  });
  await page.click('[data-action="next-participant"]');
  await last;
  await reaches(page, "consent");
  assert.equal((await server.exported()).flatMap(rows).length, 8);
});

test("a hand-over asks first while nobody has the file", async (t) => {
  const { page, link } = await prepare(t, { ...brief, show_result: false });
  const asked = [];
  page.on("dialog", (dialog) => asked.push(dialog.message()) && dialog.dismiss());
  await page.goto(link(""));
  await play(page);
  await page.click('[data-action="next-participant"]');
  assert.equal((await savedRows(page)).length, 8);
  await page.click('[data-action="next-participant"]');
  await reaches(page, "instructions");
  assert.equal(asked.length, 1);
  assert.match(asked[0], /no copy of these answers/);
});

test("the full experiment, pressed again, offers to carry on", async (t) => {
  const { page, site } = await prepare(t, {});
  await page.goto(`${site.url}?try=full`);
  await play(page, { trials: 1 });
  await page.goto(site.url);
  await reaches(page, "welcome");
  assert.match(
    await page.innerText("#earlier"),
    /The full experiment.*, \d+:\d\d\s.M, session 1 of 2. Answers: 1/s,
  );
  await inspect(page, "welcome-runs");
  await page.click("text=Do the full experiment");
  await page.click('[data-action^="resume"]');
  await reaches(page, "paused");
});

test("a hosted study shows its own words, and no controls, before its program has come", async (t) => {
  const server = await startServer({ study: { ...brief, consent: "Our <own> form" } });
  t.after(server.close);
  const page = await newPage(t, browser);
  const held = new Promise((resolve) => page.route("**/participant-*.wasm", resolve));
  await page.goto(`${server.url}?participant=p1`, { waitUntil: "commit" });
  await page.waitForSelector("text=Our <own> form");
  assert.equal(await page.locator(":is(a, button, input):visible").count(), 0);
  await inspect(page, "opening");
  await (await held).continue();
  await reaches(page, "consent");
  assert.equal(await page.locator("text=Our <own> form").count(), 1);
});
