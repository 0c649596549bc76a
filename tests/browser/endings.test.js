// The last screen claims only what happened, and its ways out work wherever the page is.

import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect, newPage, phone } from "./support/browser.js";
import { standInForDataPipe } from "./support/datapipe.js";
import { nextScreen, play, rows } from "./support/participant.js";
import { startServer } from "./support/server.js";
import {
  brief,
  browser,
  delivery,
  open,
  prepare,
  reaches,
  savedRows,
  stored,
} from "./support/study.js";

const url = "https://app.prolific.com/submissions/complete?cc=C1";
const paid = { ...brief, show_result: false, completion: [{ code: "C1", url }] };

/** Presses Delete, says no, and gives the question. */
async function deletionWarning(page) {
  const asked = new Promise((resolve) =>
    page.once("dialog", (dialog) => dialog.dismiss().then(() => resolve(dialog.message()))),
  );
  await page.click('[data-action="delete"]');
  return asked;
}

test("a server restarted on another folder gets every answer before it gives a receipt", async (t) => {
  const first = await startServer({ study: paid });
  const page = await newPage(t, browser);
  await page.addInitScript("delete AbortSignal.timeout");
  await page.goto(`${first.url}?participant=p1`);
  const block = page.waitForResponse((r) => r.request().postData()?.includes("shaded-discs"));
  await play(page, { until: ["break"] });
  await block;
  await first.close();
  const second = await startServer({ study: paid, port: new URL(first.url).port });
  t.after(second.close);
  await play(page);
  await delivery(page, "arrived");
  assert.equal((await second.exported()).flatMap(rows).length, 8);
});

test("a withdrawn run stops, says so, and sends no more", async (t) => {
  const { page } = await open(t, { ...paid, delivery: { to: "server" } });
  let requests = 0;
  await page.route("**/api/runs/*", (route) =>
    route.fulfill({ status: requests++ ? 410 : 204, headers: { collection: "ours" } }),
  );
  await play(page, { until: ["withdrawn"] });
  await page.reload();
  await reaches(page, "withdrawn");
  await inspect(page, "withdrawn");
  assert.doesNotMatch(await page.innerText("#screen"), /arrived|C1/);
  assert.equal(requests, 2);
});

test("a hanging server holds the code back for seconds only", async (t) => {
  const { page } = await open(t, { ...paid, delivery: { to: "server" } });
  await page.route("**/api/runs/*", () => {});
  await play(page);
  await page.waitForSelector("text=code is C1", { timeout: 12_000 });
  assert.match(await deletionWarning(page), /have not reached/);
});

test("DataPipe's queue earns credit, and is not called an arrival", async (t) => {
  const delivering = { to: "datapipe", experiment_id: "exp1" };
  const { page, link } = await prepare(t, { ...paid, debrief: "Why", delivery: delivering });
  (await standInForDataPipe(page, "exp1")).faults.push("queued");
  await page.goto(link());
  await play(page);
  await delivery(page, "arrived");
  assert.match(await page.innerText("#screen"), /Why.*yet to pass them on.*C1.*get credit/s);
  await inspect(page, "queued");
  assert.match(await deletionWarning(page), /may have no copy/);
});

test("someone who declines is sent to the study's address for that", async (t) => {
  const decline_url = "https://panel.example/no?id={participant}";
  const { page } = await open(t, { ...paid, consent: "Form", decline_url });
  await page.route("https://panel.example/**", (route) => route.fulfill({ body: "Back" }));
  await page.click('[data-action="decline"]');
  await reaches(page, "declined");
  await inspect(page, "declined-return");
  await page.click('[data-action="continue"]');
  await page.waitForURL("https://panel.example/no?id=p1");
});

for (const sandbox of [null, "allow-scripts allow-same-origin"]) {
  test(`in a survey's frame ${sandbox ? "with" : "without"} a sandbox`, async (t) => {
    const { page, site, files, link } = await prepare(t, paid);
    const limits = sandbox ? `sandbox="${sandbox}"` : "";
    files["survey.html"] = `<iframe ${limits} width="900" height="700" src="${link()}"></iframe>`;
    await page.route(url, (route) => route.fulfill({ body: "Credited" }));
    await page.goto(`${site.url}survey.html`);
    const frame = Object.assign(page.frames()[1], { keyboard: page.keyboard });
    await play(frame);
    await frame.click('[data-action="download-trials"]');
    assert.equal(rows(await frame.inputValue("textarea")).length, 8);
    assert.doesNotMatch(await frame.innerText("[data-delivery]"), /C1/);
    await frame.click('[data-action="saved"]');
    await frame.click('[data-action="continue"]');
    await (sandbox ? frame.waitForSelector("text=Copy this address") : page.waitForURL(url));
  });
}

test("with storage refused, nothing advises coming back or reloading", async (t) => {
  const { page, link } = await prepare(t, brief);
  await page.addInitScript("IDBFactory.prototype.open = () => { throw new Error('denied') }");
  await page.route("**/results_bg.wasm", (route) => route.abort());
  await page.goto(link());
  await play(page, { until: ["break"] });
  await page.click('[data-action="stop"]');
  await page.waitForSelector("text=only from this page");
  await play(page);
  assert.doesNotMatch(await page.innerText("#screen"), /reload/i);
  assert.match(await deletionWarning(page), /may have no copy/);
  await page.unroute("**/results_bg.wasm");
  await page.click("text=Try again");
  await page.waitForSelector("[data-verdict]");
});

test("a result that comes after the trials have gone on is not shown, and primes nobody", async (t) => {
  const { page, site } = await prepare(t, {});
  const held = new Promise((resolve) => page.route("**/results_bg.wasm", resolve));
  await page.goto(`${site.url}?try=full`);
  await play(page, { trials: 1 });
  await page.keyboard.press("Escape");
  await page.click('[data-action="stop"]');
  await page.click('[data-action="partial-result"]');
  const holder = await page.waitForSelector(".result");
  await page.click('[data-action="continue"]');
  await reaches(page, "trial");
  await (await held).continue();
  await page.waitForFunction((result) => result.querySelector("[data-verdict]"), holder);
  assert.equal(await nextScreen(page), "trial");
  await play(page, { trials: 1 });
  await page.keyboard.press("Escape");
  assert.equal((await savedRows(page))[1].primed, "0");
});

test("a browser that could not finish a study is turned away before consent", async (t) => {
  for (const asOldBrowser of [
    "WebAssembly.validate = () => false",
    // Safari 16.3, and then Firefox 113.
    `RegExp = new Proxy(RegExp, { construct(real, parts) {
      if (String(parts[0]).includes("(?<=")) throw new SyntaxError();
      return new real(...parts);
    } })`,
    "Worker = class { terminate() {} }",
  ]) {
    const { page, link } = await prepare(t, { ...brief, consent: "Form" });
    await page.addInitScript(asOldBrowser);
    await page.goto(link(), { waitUntil: "networkidle" });
    assert.equal(await nextScreen(page), "failure");
    assert.match(await page.innerText("body"), /^This page could not run.*Safari 16.4/s);
  }
});

test("Samsung Internet goes on only once its dark mode is off", async (t) => {
  const userAgent = "Mozilla/5.0 (Linux; Android 14) SamsungBrowser/27.0 Chrome/125.0 Mobile";
  const { page } = await open(t, { ...brief, consent: "Form" }, { ...phone, userAgent });
  await page.tap('[data-action="dark"]');
  await page.waitForSelector("text=Turn it off");
  await inspect(page, "dark-mode-check");
  await page.tap("button:text('Light')");
  await reaches(page, "consent");
});

test("the last block arrives before the closing questions, and the replies after them", async (t) => {
  const questions = [{ name: "effort", text: "How hard?", type: "number", when: "after" }];
  const server = await startServer({ study: { ...paid, questions } });
  t.after(server.close);
  const page = await newPage(t, browser);
  const last = page.waitForResponse((r) => r.request().postData()?.includes(",1,2,8,"));
  await page.goto(`${server.url}?participant=p1`);
  await play(page, { until: ["questions"] });
  await last;
  const efforts = async () => (await server.exported()).flatMap(rows).map((row) => row.effort);
  assert.deepEqual(await efforts(), Array(8).fill(""));
  await page.fill('[name="effort"]', "3");
  await play(page);
  await delivery(page, "arrived");
  assert.deepEqual(await efforts(), [...Array(7).fill(""), "3"]);
});

test("a preview has the real ending, and neither stores, sends nor leaves", async (t) => {
  const { page, link } = await prepare(t, { ...paid, delivery: { to: "jatos" } });
  page.on("request", (request) => assert.equal(request.method(), "GET"));
  await page.goto(link("preview=1"));
  await play(page);
  assert.match(await page.innerText("main"), /Nothing is really.*Receipt.*C1/s);
  await page.click('[data-action="continue"]');
  await page.waitForSelector("text=would now be taken");
  assert.deepEqual(await stored(page, "runs"), []);
});
