// Nothing is lost, and nothing that is not an answer counts as one.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { inspect, phone } from "./support/browser.js";
import { answer, goOn, nextScreen, play, readStimulus } from "./support/participant.js";
import { root } from "./support/site.js";
import { storeRun } from "./support/storage.js";
import { brief, open, prepare, reaches, savedRows, stored } from "./support/study.js";

const answersIn = async (page) =>
  (await stored(page, "entries")).filter((entry) => entry.includes('"answered"')).length;

test("each answer is stored before the next stimulus, and a crash resumes there", async (t) => {
  const { page, link } = await open(t, { ...brief, angles: 12 });
  for (let done = 1; done <= 5; done++) {
    await play(page, { trials: 1 });
    assert.equal(await answersIn(page), done);
  }
  const pending = await page.evaluate(readStimulus);
  const devtools = await page.context().newCDPSession(page);
  devtools.send("Page.crash").catch(() => {});
  await page.waitForEvent("crash");

  const again = await page.context().newPage();
  await again.goto(link());
  assert.equal(await nextScreen(again), "paused");
  const [first] = await play(again);
  assert.deepEqual([first.angle, first.position], [pending.angle, pending.position]);
  const file = await savedRows(again);
  assert.equal(file.length, 24);
  assert.deepEqual([file[5].interruptions, file[5].interrupted_by], ["1", "reload"]);
});

test("a second tab takes the run over, and the first cannot write to it", async (t) => {
  const { page, link } = await open(t, brief);
  await play(page, { trials: 2 });
  const second = await page.context().newPage();
  await second.goto(link());
  await play(second, { trials: 1 });
  await answer(page, true);
  await reaches(page, "elsewhere");
  await inspect(page, "elsewhere");
  assert.equal(await answersIn(page), 3);
  await play(second);
  const trials = (await savedRows(second)).map((row) => row.trial);
  assert.deepEqual(trials, ["1", "2", "3", "4", "5", "6", "7", "8"]);
});

test("two people at one computer stay apart", async (t) => {
  const { page, link } = await open(t, brief);
  await play(page, { trials: 3 });
  await page.goto(link("participant=p2"));
  assert.equal((await play(page)).length, 8);
  await page.goto(link("participant=p1"));
  assert.equal((await play(page)).length, 5);
});

test("refused storage is announced, and the run goes on in memory", async (t) => {
  const { page, link } = await prepare(t, brief);
  await page.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("denied", "SecurityError");
    };
  });
  await page.goto(link());
  await reaches(page, "instructions");
  assert.match(await page.innerText("#notice"), /not saving/);
  await inspect(page, "storage-refused");
  await play(page);
  assert.equal((await savedRows(page)).length, 8);
});

test("full storage pauses with the download, and catches up once there is room", async (t) => {
  const { page } = await open(t, { ...brief, angles: 12 });
  await play(page, { trials: 2 });
  await page.evaluate(() => {
    window.realAdd = IDBObjectStore.prototype.add;
    IDBObjectStore.prototype.add = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await play(page, { until: ["paused"] });
  assert.match(await page.innerText("#notice"), /not saving/);
  assert.equal((await savedRows(page)).length, 3);
  await play(page, { trials: 3 });
  await page.evaluate(() => {
    IDBObjectStore.prototype.add = window.realAdd;
  });
  await play(page, { trials: 1 });
  assert.equal(await answersIn(page), 7);
});

test("held keys, shortcuts and presses in the blank are not answers; any layout is", async (t) => {
  const { page } = await open(t, { ...brief, pause_ms: [1500, 1500] });
  await play(page, { until: ["trial"] });
  const devtools = await page.context().newCDPSession(page);
  const send = (key, code, more) =>
    devtools.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key, code, ...more });
  for (const shortcut of ["Control+f", "Meta+j", "Alt+f", "Space"])
    await page.keyboard.press(shortcut);
  await send("f", "KeyF", { autoRepeat: true });
  // On a Dvorak keyboard, the letter F is elsewhere.
  await send("f", "KeyY");
  assert.equal(await answersIn(page), 0);

  await send("А", "KeyF", { modifiers: 8 });
  await page.keyboard.press("j");
  assert.equal(await nextScreen(page), "trial");
  await send("h", "KeyJ");
  await reaches(page, "blank");
  await page.keyboard.press("Escape");
  assert.deepEqual(
    (await savedRows(page)).map((row) => row.response),
    ["convex", "concave"],
  );
});

test("hiding, lost focus, resizing, zoom and leaving full screen pause and are marked", async (t) => {
  const { page } = await open(t, { ...brief, angles: 12, full_screen: true });
  const devtools = await page.context().newCDPSession(page);
  const metrics = (width, deviceScaleFactor) => () =>
    devtools.send("Emulation.setDeviceMetricsOverride", {
      width,
      height: 700,
      deviceScaleFactor,
      mobile: false,
    });
  const disturbances = {
    hidden: () =>
      page.evaluate(() => {
        Object.defineProperty(document, "hidden", { value: true, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
        delete document.hidden;
      }),
    focus: () => page.evaluate(() => dispatchEvent(new Event("blur"))),
    full_screen: () => page.evaluate(() => document.exitFullscreen()),
    resize: metrics(1000, 1),
    zoom: metrics(800, 1.25),
  };
  for (const disturb of Object.values(disturbances)) {
    await play(page, { trials: 1 });
    const before = await page.evaluate(readStimulus);
    await disturb();
    await reaches(page, "paused");
    await goOn(page);
    await reaches(page, "trial");
    const after = await page.evaluate(readStimulus);
    assert(
      after.position === before.position &&
        Math.abs(Math.sin(((after.angle - before.angle) * Math.PI) / 360)) < 0.02,
    );
  }
  await play(page, { trials: 1 });
  await page.keyboard.press("Escape");
  const file = await savedRows(page);
  assert.deepEqual(
    file.map((row) => row.interrupted_by),
    ["", ...Object.keys(disturbances)],
  );
  assert.equal(file[0].full_screen, "1");
});

test("turning a phone pauses, and the display fits the new shape", async (t) => {
  const { page } = await open(t, brief, phone);
  await play(page, { touch: true, trials: 1 });
  await page.setViewportSize({ width: 740, height: 360 });
  await reaches(page, "paused");
  await play(page, { touch: true, trials: 0 });
  await inspect(page, "landscape-trial");
  await play(page, { touch: true });
  const [, turned] = await savedRows(page);
  assert.deepEqual([turned.interrupted_by, turned.viewport_width], ["rotation", "740"]);
});

test("the surround on the canvas is the page's own grey", async (t) => {
  const { page } = await open(t, brief);
  await play(page, { until: ["trial"] });
  const [corner, behind] = await page.evaluate(() => [
    document.querySelector("#stimulus").getContext("2d").getImageData(0, 0, 1, 1).data[0],
    getComputedStyle(document.querySelector("#stage")).backgroundColor,
  ]);
  // A quarter of white in linear light.
  assert.deepEqual([corner, behind], [137, "rgb(137, 137, 137)"]);
});

test("once the trials have begun, a run finishes and is plotted with no network", async (t) => {
  const { page, link } = await prepare(t, { ...brief, angles: 36 });
  const loaded = page
    .context()
    .waitForEvent("requestfinished", (r) => r.url().includes("worker.js"));
  await page.goto(link());
  await play(page, { trials: 3 });
  await loaded;
  await page.context().setOffline(true);
  await play(page, { until: ["break"] });
  assert.equal((await savedRows(page)).length, 36);
  await play(page);
  assert.match(await page.innerText("[data-bias-deg]"), /You expect light/);
});

test("without the plotting code, the data can still be saved", async (t) => {
  const { page, link } = await prepare(t, brief);
  await page.route("**/results_bg.wasm", (route) => route.abort());
  await page.goto(link());
  await play(page);
  assert.match(await page.innerText(".result"), /could not be shown/);
  assert.equal((await savedRows(page)).length, 8);
});

test("a failed download or a browser without WebAssembly gets a plain message", async (t) => {
  for (const broken of ["**/participant-*.wasm", "**/participant-*.js", null]) {
    const { page, link } = await prepare(t, brief);
    page.context().removeAllListeners("weberror");
    if (broken) await page.route(broken, (route) => route.fulfill({ status: 404 }));
    else await page.addInitScript("delete window.WebAssembly");
    await page.goto(link());
    await reaches(page, "failure");
    assert.match(await page.innerText("#failure"), /could not run/);
    await inspect(page, "failure");
  }
});

test("a run stored by release 0.1 goes on to its second session", async (t) => {
  const log = await readFile(join(root, "tests/fixtures/run-log-v1.jsonl"), "utf8");
  const records = log.trim().split("\n");
  const { study, participant, run } = JSON.parse(records[0]);
  const { page, site, link } = await prepare(t, JSON.parse(study));
  await storeRun(page, site.url, records);
  await page.goto(link(`participant=${participant}&session=2`));
  await play(page);
  const file = await savedRows(page);
  assert.deepEqual([file.length, file[0].run, file[15].run, file[15].session], [16, run, run, "2"]);
});

test("a pinched page is not shown a stimulus until it is pinched back", async (t) => {
  const { page } = await open(t, brief, phone);
  await play(page, { touch: true, trials: 1 });
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Emulation.setPageScaleFactor", { pageScaleFactor: 1.5 });
  await reaches(page, "paused");
  const firstPause = await page.locator("#screen h1").elementHandle();
  await page.keyboard.press("Enter");
  await firstPause.waitForElementState("hidden");
  assert.equal(await nextScreen(page), "paused");
  assert.match(await page.innerText("#screen"), /Pinch it back/);
  await devtools.send("Emulation.setPageScaleFactor", { pageScaleFactor: 1 });
  await play(page, { touch: true });
  assert.match((await savedRows(page))[1].interrupted_by, /^zoom/);
});

test("a tab whose run was deleted elsewhere says so, and stores nothing more", async (t) => {
  const { page, link } = await open(t, brief);
  await play(page, { trials: 2 });
  const second = await page.context().newPage();
  await second.goto(link());
  await second.click('[data-action="stop"]');
  second.once("dialog", (dialog) => dialog.accept());
  await second.click('[data-action="delete"]');
  await reaches(second, "deleted");
  await play(page, { until: ["paused"] });
  assert.match(await page.innerText("#notice"), /not saving/);
  assert.deepEqual(await stored(page, "entries"), []);
});
