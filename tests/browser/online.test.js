// What a study adds round the trials: consent, questions, sessions, text and untrusted links.

import assert from "node:assert/strict";
import { test } from "node:test";
import { download, inspect, newPage, phone } from "./support/browser.js";
import { answer, goOn, nextScreen, play } from "./support/participant.js";
import { brief, browser, open, prepare, reaches, savedRows, stored } from "./support/study.js";

const design = (study) => `#design=${Buffer.from(JSON.stringify(study)).toString("base64url")}`;

test("declined consent stores and sends nothing", async (t) => {
  const { page } = await open(t, { ...brief, delivery: { to: "server" } });
  const sent = [];
  page.on("request", (request) => request.method() !== "GET" && sent.push(request.url()));
  await reaches(page, "consent");
  assert.match(await page.innerText("#screen"), /server:\s+127\.0\.0\.1/);
  await page.click('[data-action="decline"]');
  await reaches(page, "declined");
  await inspect(page, "declined");
  assert.deepEqual([sent, await stored(page, "runs"), await stored(page, "entries")], [[], [], []]);
});

test("replies, calibration by touch, condition and Prolific's identifiers reach the file", async (t) => {
  const study = {
    ...brief,
    questions: ["age", "handedness"],
    calibrate: true,
    conditions: ["a", "b"],
  };
  const { page, link } = await prepare(t, study, phone);
  await page.goto(link("PROLIFIC_PID=5f1&STUDY_ID=st&SESSION_ID=se&condition=b"));
  await page.fill('[name="age"]', "340");
  await page.click('[data-action="continue"]');
  await page.fill('[name="age"]', "34");
  await page.selectOption('[name="handedness"]', "left");
  await goOn(page);
  await page.tap('[type="range"]');
  const height = (await page.locator(".card").boundingBox()).height;
  await page.fill('[name="calibrate.distance"]', "30");
  await play(page, { touch: true });
  const [row] = await savedRows(page);
  const { participant, prolific_study, prolific_session, condition, age, handedness } = row;
  assert.deepEqual(
    [participant, prolific_study, prolific_session, condition, age, handedness],
    ["5f1", "st", "se", "b", "34", "left"],
  );
  assert.deepEqual([row.calibrated, row.viewing_distance_cm], ["1", "30"]);
  assert(Math.abs(row.pixels_per_degree - (height / 5.398) * 30 * (Math.PI / 180)) < 0.01);
});

test("someone who cannot calibrate goes on at the default scale", async (t) => {
  const { page } = await open(t, { ...brief, calibrate: true });
  await page.click('[data-action="skip"]');
  await reaches(page, "instructions");
  await play(page);
  const [row] = await savedRows(page);
  assert.deepEqual([row.calibrated, row.pixels_per_degree, row.scale], ["0", "38", "1"]);
});

test("a wrong key in the check is corrected and recorded", async (t) => {
  const { page } = await open(t, brief);
  await play(page, { until: ["key-check"] });
  await answer(page, (await page.getAttribute(".specimen", "data-shape")) !== "convex");
  await page.waitForSelector("text=Try again");
  await inspect(page, "key-check-wrong");
  await play(page);
  const outcomes = (await savedRows(page)).map((row) => row.key_check);
  assert.deepEqual([outcomes[3], outcomes[4]], ["failed", "passed"]);
});

test("session two starts on another device with the same keys, and shows its own result", async (t) => {
  const study = { ...brief, sessions: 2, counterbalance_keys: true };
  const { link } = await prepare(t, study);
  const keys = new Set();
  for (const person of ["p1", "p2", "p3", "p4"]) {
    const files = [];
    for (const session of [1, 2]) {
      const page = await newPage(t, browser);
      await page.goto(link(`participant=${person}&session=${session}`));
      const given = await play(page);
      assert.equal(await nextScreen(page), session === 1 ? "session-end" : "results");
      assert.equal(await page.locator("[data-bias-deg]").count(), session - 1);
      const file = await savedRows(page);
      assert.deepEqual(
        file.map((row) => row.response === "convex"),
        given.map((g) => g.convex),
      );
      assert(file.every((row) => row.session === String(session)));
      files.push(file);
    }
    assert.equal(files[0][0].convex_key, files[1][0].convex_key);
    keys.add(files[0][0].convex_key);
  }
  assert.deepEqual([...keys].sort(), ["KeyF", "KeyJ"]);
});

test("the next session waits for its hour, and an edit cannot change a run under way", async (t) => {
  const study = { ...brief, sessions: 2, hours_between_sessions: 12, show_result: false };
  const { page, files, link } = await open(t, study);
  await play(page);
  await page.goto(link("participant=p1&session=2"));
  assert.equal(await nextScreen(page), "session-end");
  assert.equal(await page.locator('[data-action="continue"]:visible').count(), 0);
  files["study.json"] = { ...study, blocks: 5 };
  await page.clock.setFixedTime(Date.now() + 13 * 3_600_000);
  await page.reload();
  assert.equal((await play(page)).length, 8);
  assert.equal(await nextScreen(page), "finished");
  await inspect(page, "finished");
});

test("a participant can delete the local copy", async (t) => {
  const { page } = await open(t, brief);
  await play(page);
  page.once("dialog", (dialog) => dialog.accept());
  await page.click('[data-action="delete"]');
  await reaches(page, "deleted");
  assert.deepEqual([await stored(page, "runs"), await stored(page, "entries")], [[], []]);
});

test("right-to-left text mirrors neither the pads nor the stimulus", async (t) => {
  const text = { "instructions.title": "בליטה או שקע?", convex: "בליטה", concave: "שקע" };
  const { page } = await open(t, { ...brief, language: "he", direction: "rtl", text }, phone);
  await reaches(page, "instructions");
  assert.equal(await page.innerText("#screen h1"), text["instructions.title"]);
  await inspect(page, "right-to-left");
  const left = async (shape) =>
    (await page.locator(`#screen [data-answer=${shape}]`).boundingBox()).x;
  assert((await left("convex")) < (await left("concave")));
  await play(page, { touch: true, until: ["trial"] });
  const box = await page.locator("#stimulus").boundingBox();
  assert(Math.abs(box.x + box.width / 2 - 180) <= 0.5);
});

test("a link's text stays text, on the page and in a spreadsheet", async (t) => {
  const markup = '<img src=x onerror="document.title=1">';
  const { page, site } = await prepare(t, {});
  const study = {
    ...brief,
    consent: markup,
    debrief: markup,
    text: { continue: markup, "plot.up": markup },
  };
  // A recruiter may put its query after the fragment.
  await page.goto(`${site.url}${design(study)}?participant=${encodeURIComponent("=1+é")}`);
  await reaches(page, "consent");
  assert((await page.innerText("#screen")).includes(markup));
  await play(page);
  assert.equal(await page.locator("img").count(), 0);
  const { name, bytes } = await download(page, '[data-action="download-trials"]');
  assert.match(name, /^lightprior_-1-é_[a-z]+\.csv$/);
  assert.match(bytes.toString(), /^\ufeffformat_version.*\n1,lightprior,'=1\+é,/);
});

test("a link cannot reach the runs of another study with the same id", async (t) => {
  const { page, site } = await open(t, brief);
  await play(page, { trials: 5 });
  await page.goto(`${site.url}?participant=p1${design(brief)}`);
  assert.equal((await play(page)).length, 8);
});

test("a bad study or link is refused with its cause", async (t) => {
  const { page, site, files, link } = await prepare(t, {});
  const refusal = async (address) => {
    await page.goto("about:blank");
    await page.goto(address);
    await reaches(page, "refused");
    return page.innerText("#screen");
  };
  for (const [study, cause] of [
    [{ block: 2 }, /unknown field `block`/],
    [{ stimulus: { disc: 2 } }, /`stimulus`: unknown field `disc`/],
    [{ blocks: "two" }, /`blocks`: invalid type: "two", expected a whole number/],
    [{ blocks: 1.5 }, /`blocks`: invalid type: 1\.5, expected a whole number/],
    [{ pause_ms: [1, 2, 3] }, /`pause_ms`: expected a list of 2/],
    [{ pause_ms: [900, 500] }, /`pause_ms\[1\]` must be from 900/],
    [{ delivery: { to: "pigeon" } }, /unknown variant `pigeon`/],
    [{ sessions: 1, completion: [{ url: "javascript:alert(1)" }] }, /https address/],
    [{ sessions: 1, completion: [{ url: "https://good.example@bad.example/" }] }, /https address/],
    ['{"blocks": 2,}', /not valid/],
    [`{"text":${"[".repeat(90_000)}${"]".repeat(90_000)}}`, /not valid/],
  ]) {
    files["study.json"] = study;
    assert.match(await refusal(link()), cause);
  }
  await inspect(page, "refused");
  files["study.json"] = brief;
  assert.match(await refusal(link("session=2")), /no session 2/);
  assert.match(await refusal(`${site.url}?study=missing.json`), /could not be loaded/);
  assert.match(await refusal(`${site.url}?study=http://127.0.0.1:1/study.json`), /same site/);
  assert.match(await refusal(`${site.url}#design=e30x$`), /damaged/);
});

test("a test run plays itself, and stores and sends nothing", async (t) => {
  const delivery = { to: "server" };
  const study = { ...brief, sessions: 2, angles: 12, hours_between_sessions: 24, delivery };
  const { page, site } = await prepare(t, {});
  page.on("request", (request) => assert.equal(request.method(), "GET"));
  await page.goto(`${site.url}?simulate=1${design(study)}`);
  await reaches(page, "results");
  const file = await savedRows(page);
  assert(file.length === 48 && file.every((row) => row.simulated === "1"));
  assert.deepEqual(await stored(page, "runs"), []);
});

test("a session's link gives that session's code, and no other", async (t) => {
  const completion = [{ code: "ONE" }, { code: "TWO" }];
  const study = { ...brief, sessions: 2, hours_between_sessions: 1, completion };
  const { page, link } = await prepare(t, study);
  const ending = async (session) => {
    await page.goto(link(`participant=p1&session=${session}`));
    await play(page);
    await savedRows(page);
    return page.innerText("#screen");
  };
  assert.match(await ending(1), /has its own link.*code is ONE/s);
  assert.doesNotMatch(await ending(2), /code is/);
  await page.clock.setFixedTime(Date.now() + 2 * 3_600_000);
  assert.match(await ending(2), /code is TWO/);
  assert.match(await ending(1), /Session 1 of 2 is done.*code is ONE/s);
});

test("a stalled download of the plot holds up neither the file nor the code", async (t) => {
  const { page, link } = await prepare(t, { ...brief, completion: [{ code: "C1" }] });
  await page.route("**/results_bg.wasm", () => {});
  await page.goto(link());
  await play(page, { trials: 7 });
  await answer(page, true);
  assert.equal((await savedRows(page)).length, 8);
  assert.match(await page.innerText("#screen"), /code is C1.*Working out/s);
});
