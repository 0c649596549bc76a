// The study builder: a study is designed in the form, and each thing that it gives is started.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { desktop, download, inspect, launch, newPage, phone } from "./support/browser.js";
import { action, builderIn, field, savedStudy, unfold } from "./support/builder.js";
import { serveJatos } from "./support/jatos.js";
import { play, rows } from "./support/participant.js";
import { startServer } from "./support/server.js";
import { root, serveSite } from "./support/site.js";
import { unzip } from "./support/zip.js";

const CONSENT = "Pilot <b>study</b> </script> of ליבון & light";
const fixture = join(root, "tests/fixtures/study-v1.json");
const [browser, site] = await Promise.all([launch(), serveSite()]);
after(() => Promise.all([browser.close(), site.close()]));

/** @param {string} link */
const fromProlific = (link) => link.replace(/\{\{%(\w+)%\}\}/g, "the_$1");

/** @param {import("node:test").TestContext} t */
async function openBuilder(t, device = desktop, url = site.url) {
  const page = await builderIn(await newPage(t, browser, device), url);
  await unfold(page);
  return page;
}

/**
 * A builder holding a study of two sessions of four trials.
 *
 * @param {import("node:test").TestContext} t
 */
async function designTinyStudy(t, route = "A file that", url = site.url) {
  const page = await openBuilder(t, desktop, url);
  if (route) await page.getByRole("radio", { name: route }).check();
  const typed = {
    id: "Tiny pilot",
    angles: "4",
    blocks: "1",
    practice_trials: "0",
    "pause_ms[0]": "0",
    "pause_ms[1]": "20",
    consent: CONSENT,
  };
  for (const [key, text] of Object.entries(typed)) await page.fill(field(key), text);
  await page.fill("#wording-search", "i agree");
  await page.fill(field("text.consent.agree"), "Count me in");
  return page;
}

/**
 * Opens `url` in a fresh browser, and asserts that it is the tiny study.
 *
 * @param {import("node:test").TestContext} t
 * @param {string} url
 */
async function arrive(t, url) {
  const page = await newPage(t, browser);
  await page.goto(url);
  await play(page, { until: ["consent"] });
  await page.getByText(CONSENT).waitFor();
  await page.getByRole("button", { name: "Count me in" }).waitFor();
  return page;
}

test("the form writes a study file with only what was changed", async (t) => {
  const page = await openBuilder(t);
  const paper = await page.textContent("[data-minutes]");
  await page.getByRole("button", { name: /^Short/ }).click();
  await page.getByRole("button", { name: /^Short/, pressed: true }).waitFor();
  assert.notEqual(await page.textContent("[data-minutes]"), paper);

  await page.fill(field("viewing_ms"), "200");
  await page.selectOption(field("keys.convex"), "KeyD");
  await page.getByLabel("Swap the keys").check();
  await page.getByRole("checkbox", { name: "Handedness" }).check();
  await page.getByRole("radio", { name: "Right to left" }).check();
  await page.fill(field("conditions"), "seated\nstanding\n");
  assert.deepEqual(await savedStudy(page), {
    format_version: 1,
    sessions: 1,
    blocks: 4,
    viewing_ms: 200,
    keys: { convex: "KeyD", concave: "KeyJ" },
    counterbalance_keys: true,
    conditions: ["seated", "standing"],
    questions: ["handedness"],
    delivery: { to: "server" },
    direction: "rtl",
  });
});

test("a mistake is explained, blocks saving, and survives a reload", async (t) => {
  const page = await openBuilder(t);
  await page.fill(field("consent"), CONSENT);
  await page.fill(field("sessions"), "two");
  await page.fill(field("stimulus.rim_slope_deg"), "50");
  await page.reload();
  assert.equal(await page.inputValue(field("consent")), CONSENT);
  assert.equal(await page.inputValue(`${field("sessions")}[aria-invalid]`), "two");
  assert(await page.isDisabled(action("download-study")));
  await inspect(page, "builder-mistakes");

  await page.getByRole("button", { name: "Slope at the rim (°) must be from 1 to 30." }).click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("20.5");
  await page.fill(field("sessions"), "3");
  const { sessions, stimulus } = await savedStudy(page);
  assert.deepEqual([sessions, stimulus.rim_slope_deg], [3, 20.5]);
});

test("a study file opens whole, a bad one loses nothing, and opening can be undone", async (t) => {
  const page = await openBuilder(t);
  await page.fill(field("id"), "Mine");
  const bad = { name: "bad.json", mimeType: "application/json", buffer: Buffer.from('{"blok":1}') };
  await page.setInputFiles(field("study-file"), bad);
  await page.getByText(/Could not open bad.json.*blok/).waitFor();
  const windows1252 = Buffer.from('{"text": {"consent": "Einverständnis"}}', "latin1");
  await page.setInputFiles(field("study-file"), { ...bad, buffer: windows1252 });
  await page.getByText("Could not open bad.json: it is not UTF-8 text.").waitFor();
  assert.equal(await page.inputValue(field("id")), "Mine");

  await page.setInputFiles(field("study-file"), fixture);
  await page.getByText("Opened study-v1.json.").waitFor();
  assert.equal(await page.inputValue(field("keys.convex")), "ArrowLeft");
  // An adaptive run has no blocks.
  const { blocks, sessions, ...expected } = JSON.parse(await readFile(fixture, "utf8"));
  assert.deepEqual(await savedStudy(page), expected);

  await page.click(action("undo"));
  assert.equal((await savedStudy(page)).id, "Mine");
});

test("the preview follows the form and the light", async (t) => {
  const page = await openBuilder(t);
  // The marked bump is at the top left, with its centre 0.22 of the way across and down.
  const grey = (x, y) =>
    page.$eval(
      ".preview canvas",
      (canvas, [x, y]) =>
        canvas.getContext("2d").getImageData(x * canvas.width, y * canvas.width, 1, 1).data[0],
      [x, y],
    );
  assert((await grey(0.22, 0.14)) > (await grey(0.22, 0.3)) + 30, "lit from above");
  await page.fill(field("preview-light"), "180");
  assert((await grey(0.14, 0.22)) > (await grey(0.3, 0.22)) + 30, "lit from the left");
  assert.equal(await grey(0.5, 0.5), 137);
  await page.fill(field("stimulus.surround"), "0.5");
  assert.equal(await grey(0.5, 0.5), 188);
});

test("the link starts the study, and Prolific's links name each session", async (t) => {
  const page = await designTinyStudy(t);
  await arrive(t, await page.inputValue("#design-link"));

  await page.getByRole("radio", { name: "Prolific" }).check();
  await page.fill(field("session1.prolific"), "FIRST");
  await page.fill(field("session2.prolific"), "SECOND");
  await page.getByText("No data will reach you").waitFor();
  await page.getByText("works only on this computer").waitFor();
  const link = await page.inputValue("#session-link-2");
  const participant = await arrive(t, fromProlific(link));
  await play(participant);
  const trials = rows((await download(participant, action("download-trials"))).bytes);
  const sessions = trials.map((row) => `${row.participant} ${row.session}`);
  assert.deepEqual(sessions, Array(4).fill("the_PROLIFIC_PID 2"));
  await participant.getByText("Your completion code is SECOND").waitFor();

  await page.fill(field("address"), "example.org/pilot");
  await page.getByText("Enter the whole address").waitFor();
  await page.fill(field("address"), "https://example.org/pilot/");
  assert.match(await page.inputValue("#session-link-1"), /^https:..example.org.pilot.\?PROL.*=1$/);
});

test("the zip runs the study to its result on a plain file server", async (t) => {
  const page = await designTinyStudy(t);
  await page.fill(field("sessions"), "1");
  assert(await page.isDisabled(action("download-jatos")));
  const { name, bytes } = await download(page, action("download-zip"));
  assert.equal(name, "Tiny-pilot.zip");
  const host = await serveSite({ files: unzip(bytes), directory: join(root, "no-such-folder") });
  t.after(host.close);
  const participant = await arrive(t, host.url);
  await play(participant);
  await participant.waitForSelector("[data-verdict]");
});

test("the JATOS archive imports, runs the study and delivers its trials", async (t) => {
  const page = await designTinyStudy(t);
  await page.fill(field("sessions"), "1");
  await page.getByRole("radio", { name: "JATOS" }).check();
  await page.getByRole("radio", { name: "Prolific" }).check();
  await page.fill(field("session1.prolific"), "ONLY");
  const jatos = await serveJatos({
    archive: (await download(page, action("download-jatos"))).bytes,
  });
  t.after(jatos.close);

  await page.fill(field("address"), jatos.url);
  const link = await page.inputValue("#session-link-1");
  const participant = await arrive(t, fromProlific(link));
  await play(participant);
  await participant.waitForSelector("[data-verdict]");
  await participant.getByText("Your data have arrived").waitFor();
  const trials = jatos.data().flatMap(rows);
  assert.deepEqual(
    trials.map((row) => row.participant),
    Array(4).fill("the_PROLIFIC_PID"),
  );
});

test("the study file runs on our server, from the link that the builder gives", async (t) => {
  const page = await designTinyStudy(t, "");
  await page.getByText("enter the server's address").waitFor();
  assert.equal(await page.locator("#design-link").count(), 0, "it would deliver nothing here");
  const server = await startServer({ study: await savedStudy(page) });
  t.after(server.close);
  await page.fill(field("address"), server.url);
  const participant = await arrive(t, await page.inputValue("#session-link-1"));
  await play(participant);
  await participant.getByText("Your data have arrived").waitFor();
  assert.equal((await server.exported()).flatMap(rows).length, 4);
});

test("in a lab that our server hosts, the link that needs no upload delivers to it", async (t) => {
  const server = await startServer();
  t.after(server.close);
  const page = await designTinyStudy(t, "", server.url);
  await page.getByRole("radio", { name: "Prolific" }).check();
  for (const session of [1, 2]) await page.fill(field(`session${session}.prolific`), "SAME");
  await page.getByText("Sessions 1 and 2 have the same completion code").waitFor();
  await inspect(page, "builder-cautions");
  const participant = await arrive(t, fromProlific(await page.inputValue("#session-link-1")));
  await play(participant);
  await participant.getByText("Your data have arrived").waitFor();
  assert.equal((await server.exported()).flatMap(rows).length, 4);
});

test("a file that does not load gives a message and no archive", async (t) => {
  const broken = await serveSite({
    intercept: ({ url }, response) =>
      !!url?.endsWith("results.js") && !!response.writeHead(503).end(),
  });
  t.after(broken.close);
  const page = await openBuilder(t, desktop, broken.url);
  await page.getByRole("radio", { name: "A file that" }).check();
  page.on("download", () => assert.fail("a partial archive was saved"));
  await page.click(action("download-zip"));
  await page.getByText("Could not make lightprior.zip: results.js did not load").waitFor();
});

test("a preview shows the real consent, runs to its result, and sends nothing", async (t) => {
  const page = await designTinyStudy(t, "DataPipe");
  await page.fill(field("sessions"), "1");
  await page.fill(field("delivery.experiment_id"), "abc");
  /** @type {string[]} */
  const sent = [];
  await page.context().route("**", (route) => {
    const request = route.request();
    const isOwnFile = request.method() === "GET" && request.url().startsWith(site.url);
    if (isOwnFile) return route.continue();
    sent.push(`${request.method()} ${request.url()}`);
    return route.abort();
  });
  const preview = async (name) => {
    const [tab] = await Promise.all([
      page.context().waitForEvent("page"),
      page.click(action(name)),
    ]);
    return tab;
  };
  const rehearsal = await preview("try-study");
  await rehearsal.getByText("through DataPipe").waitFor();
  await play(rehearsal);
  await rehearsal.waitForSelector("[data-verdict]");
  for (const route of ["A lightprior server", "JATOS"]) {
    await page.getByRole("radio", { name: route }).check();
    await (await preview("test-run")).waitForSelector("[data-verdict]");
  }
  assert.deepEqual(sent, []);
});

test("every part of the builder is accessible and fits the screen", async (t) => {
  for (const device of [desktop, phone]) {
    const page = await openBuilder(t, device);
    await inspect(page, "builder");
    await page.setInputFiles(field("study-file"), fixture);
    await page.fill("#wording-search", "completion");
    await page.fill(field("text.completion.code"), "הקוד שלך");
    await page.getByText("Without {code}").waitFor();
    await inspect(page, "builder-full");
  }
});
