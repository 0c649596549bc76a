// The teacher's page: a live class over plain HTTP, and result codes on a static site.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { request } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { download, inspect, launch, newPage, phone } from "./support/browser.js";
import { nextScreen, observer, play, rows } from "./support/participant.js";
import { startServer } from "./support/server.js";
import { root, serveSite } from "./support/site.js";

/** Unlike loopback's own names, this one makes the page an insecure context. */
const HALL = "hall.test";
const browser = await launch([`--host-resolver-rules=MAP ${HALL} 127.0.0.1`, "--no-proxy-server"]);
after(() => browser.close());

const fixture = await readFile(join(root, "tests/fixtures/released/class.csv"), "utf8");
const codes = rows(fixture).map((row) => row.result_code);
const inHall = (url) => url.replace("127.0.0.1", HALL);
const counted = (page, count) => page.waitForSelector(`.board[data-count="${count}"]`);
const invitation = (page) => page.getAttribute("[data-join]", "href");

async function serverFor(t, options) {
  const server = await startServer(options);
  t.after(server.close);
  return server;
}

/** Follows the link that the server prints, opens a class, and returns the class's code. */
async function openClass(page, url, secret) {
  await page.goto(`${url}class.html#secret=${secret}`);
  await page.click('[data-action="open-class"]');
  await page.waitForSelector('[data-action="close-class"]:enabled');
  return new URL(page.url()).searchParams.get("class");
}

/** Sends a result as a student's page does, and returns the HTTP status. */
async function submit(server, code, student) {
  const reply = await fetch(`${server.url}api/classes/${code}/result`, {
    method: "PUT",
    headers: { Authorization: `Bearer student${student}`, "Content-Type": "application/json" },
    body: JSON.stringify(codes[student]),
  });
  return reply.status;
}

async function inspectAtEachSize(page, name) {
  for (const viewport of [phone.viewport, { width: 1920, height: 1080 }, page.viewportSize()]) {
    await page.setViewportSize(viewport);
    await inspect(page, name);
  }
}

test("students finish by touch over plain HTTP, and the teacher sees their arrows", async (t) => {
  const server = await serverFor(t);
  const teacher = await newPage(t, browser);
  const code = await openClass(teacher, inHall(server.url), server.secret);
  const address = await invitation(teacher);
  assert.equal(address, `${inHall(server.url)}c/${code}`);
  assert.doesNotMatch(await teacher.textContent("main"), /light/i, "the effect is given away");
  await inspect(teacher, "class-empty");

  const takePart = async (bias, seed) => {
    const page = await newPage(t, browser, phone);
    await page.goto(address);
    assert.equal(await page.evaluate(() => isSecureContext), false);
    await play(page, { touch: true, sees: observer({ bias, kappa: 2, seed: seed + 1 }) });
    await page.waitForSelector("[data-standing]");
    return page;
  };
  const students = await Promise.all([15, 30, 45].map(takePart));
  await counted(teacher, 3);
  const mean = Number(await teacher.getAttribute(".board", "data-mean-bias-deg"));
  assert(Math.abs(mean - 30) < 15, `a mean of ${mean}°`);
  assert.match(await teacher.textContent("#headline"), /left of straight above/);

  await students[0].reload();
  await students[0].waitForSelector('[data-standing="3"]');
  await students[0].goto(`${address.toUpperCase().replace("HTTP", "http")}/`);
  await students[0].waitForSelector('[data-standing="3"]');
  assert.match(await students[0].innerText("#screen h1"), /You are counted/);
  await inspect(students[0], "class-student");
  const shown = students.map((page) => page.getAttribute("[data-result-code]", "data-result-code"));
  const saved = rows(String((await download(teacher, '[data-action="download-class"]')).bytes));
  assert.deepEqual(saved.map((row) => row.result_code).sort(), (await Promise.all(shown)).sort());
  assert.deepEqual(await server.exported(), [], "a class's trials stay on the phones");
});

test("a late student is warned, is counted by code or on reopening, and can be removed", async (t) => {
  const server = await serverFor(t);
  const teacher = await newPage(t, browser);
  await openClass(teacher, inHall(server.url), server.secret);
  const address = await invitation(teacher);
  await teacher.click('[data-action="close-class"]');
  await teacher.getByText("This class is closed").waitFor();

  const student = await newPage(t, browser, phone);
  await student.goto(address);
  await student.getByText("This class is closed").waitFor();
  await inspect(student, "class-student-warned");
  await play(student, { touch: true, sees: observer({ bias: 20, kappa: 2, seed: 5 }) });
  await student.getByRole("heading", { name: "You are not counted yet" }).waitFor();
  const shown = student.locator("[data-result-code]");
  const box = await shown.boundingBox();
  assert(box.y + box.height < phone.viewport.height / 2 && box.height < 70, JSON.stringify(box));
  await inspect(student, "class-student-late");

  await teacher.click('[data-action="reopen-class"]');
  await student.getByRole("heading", { name: "You are counted" }).waitFor();
  const own = await shown.textContent();
  await teacher.fill("#codes", `Anna: ${own}\nBo: ${codes[0]}\nCy: 6Q14-4FJX`);
  await teacher.click('[data-action="add-codes"]');
  await counted(teacher, 2);
  await teacher.getByText("Added 1. Already counted: 1.").waitFor();
  await teacher.getByText("The codes so far").click();
  await teacher.getByLabel(`Remove ${own}`).click();
  await student.getByText("The teacher has removed your result").waitFor();
  await counted(teacher, 1);
  await inspect(teacher, "class-live-codes");
});

test("a class outlives a reload and a crash, and closes and opens again", async (t) => {
  const server = await serverFor(t);
  const page = await newPage(t, browser);
  const code = await openClass(page, inHall(server.url), server.secret);
  for (const student of [0, 1, 2]) await submit(server, code, student);
  await counted(page, 3);
  await page.reload();
  await counted(page, 3);

  await server.kill();
  await page.getByText("The server cannot be reached.").waitFor();
  await page.fill("#codes", codes[3]);
  await page.keyboard.press("Enter");
  await page.getByText("Nothing was added. The server cannot be reached.").waitFor();
  await inspect(page, "class-unreachable");
  await server.restart();
  for (const student of [3, 4, 5, 6]) await submit(server, code, student);
  await counted(page, 7);
  await page.getByText("The server is back, so try again.").waitFor();
  await page.getByText("cannot be reached").waitFor({ state: "detached" });
  assert.match(await page.textContent(".board"), /7 results, 1 without a clear direction/);
  await inspectAtEachSize(page, "class-live");
  await page.getByLabel("Show the arrows").uncheck();
  await page.waitForSelector(".board canvas", { state: "detached" });
  assert.doesNotMatch(await page.textContent("main"), /left/);
  const projector = await newPage(t, browser);
  await projector.goto(`${page.url()}#secret=${server.secret}`);
  await counted(projector, 7);
  await page.reload();
  await counted(page, 7);
  await page.route("**/open", (route) => route.abort(), { times: 1 });
  await page.click('[data-action="close-class"]');
  await page.getByText("The class is still open").waitFor();
  for (const window of [page, projector]) assert.equal(await window.locator("canvas").count(), 0);

  await page.click('[data-action="close-class"]');
  await page.getByText("This class is closed").waitFor();
  await Promise.all([page, projector].map((window) => window.waitForSelector(".board canvas")));
  assert.equal(await submit(server, code, 7), 410);
  await inspect(page, "class-closed");
  await page.click('[data-action="reopen-class"]');
  await page.waitForSelector("[data-join]");
  assert.equal(await submit(server, code, 7), 200);
  await counted(page, 8);
  assert.equal(String((await download(page, '[data-action="download-class"]')).bytes), fixture);

  await page.getByRole("link", { name: "Class", exact: true }).click();
  await page.getByRole("link", { name: code }).waitFor();
  await inspectAtEachSize(page, "class-list");
});

test("the secret is asked for, checked, and kept off the projector", async (t) => {
  const server = await serverFor(t);
  const page = await newPage(t, browser);
  await page.goto(`${server.url}class.html`);
  await page.fill("#secret", "a guess – with a dash");
  await page.keyboard.press("Enter");
  await page.getByText("That is not this server’s secret.").waitFor();
  await inspectAtEachSize(page, "class-sign-in");
  await page.goto(`${server.url}class.html#secret=${server.secret}`);
  await page.waitForSelector('[data-action="open-class"]');
  assert.equal(page.url(), `${server.url}class.html`);
  assert.equal(await page.evaluate(() => localStorage.getItem("lightprior.primed")), "1");
  await page.goto(`${server.url}class.html?class=aaaaa`);
  await page.getByRole("heading", { name: "There is no class with this code" }).waitFor();
  await inspect(page, "class-unknown");
});

test("on loopback it says how to let phones in, and then offers the machine's addresses", async (t) => {
  const server = await serverFor(t);
  const page = await newPage(t, browser);
  const code = await openClass(page, server.url, server.secret);
  assert.match(await page.textContent("[data-loopback-only]"), /--host 0\.0\.0\.0/);
  assert.equal(await page.locator(".qr").count(), 0);
  await inspectAtEachSize(page, "class-loopback");

  // Tests listen on loopback only, so this stands in for the reply after such a restart.
  const addresses = ["http://192.0.2.20:8000/", "http://198.51.100.7:8000/"];
  await page.route("**/api/reach", (route) => route.fulfill({ json: { addresses } }));
  await server.restart();
  assert.equal(await invitation(page), `${addresses[0]}c/${code}`);
  const first = await page.getAttribute(".qr", "src");
  await page.selectOption(".choice select", addresses[1]);
  assert.equal(await invitation(page), `${addresses[1]}c/${code}`);
  assert.notEqual(await page.getAttribute(".qr", "src"), first);
  await inspectAtEachSize(page, "class-addresses");
});

test("behind a proxy's sub-path, students get the proxy's address", async (t) => {
  let upstream;
  const proxy = await serveSite({
    intercept(incoming, response) {
      const { method, headers, url } = incoming;
      const onward = request(upstream + url.replace("/some/folder/", ""), { method, headers });
      onward.on("response", (reply) =>
        reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
      );
      incoming.pipe(onward).on("error", () => response.destroy());
      return true;
    },
  });
  t.after(proxy.close);
  const server = await serverFor(t, { args: ["--public-url", inHall(proxy.url)] });
  upstream = server.url;
  const page = await newPage(t, browser);
  for (const url of [server.url, proxy.url]) {
    const code = await openClass(page, url, server.secret);
    assert.equal(await invitation(page), `${inHall(proxy.url)}c/${code}`);
  }
  const student = await newPage(t, browser, phone);
  await student.goto(await invitation(page));
  assert.equal(await nextScreen(student), "instructions");
  assert(student.url().startsWith(`${inHall(proxy.url)}?class=`));
});

test("a static site pools codes, leaves the other lines, and remembers", async (t) => {
  const site = await serveSite();
  t.after(site.close);
  const page = await newPage(t, browser);
  await page.goto(`${inHall(site.url)}class.html`);
  assert.equal(await invitation(page), `${inHall(site.url)}?try=demo`);

  await page.fill("#codes", codes[0].toLowerCase().replace("1", "l"));
  await page.keyboard.press("Enter");
  await counted(page, 1);
  const mistyped = `${codes[7].slice(0, -1)}X`;
  const chat = [...codes.slice(0, 7), mistyped].map((code, n) => `10:4${n} Student ${n}: ${code}`);
  await page.fill("#codes", chat.join("\n"));
  await page.click('[data-action="add-codes"]');
  await counted(page, 7);
  assert.match(
    await page.textContent(".report"),
    /Added 6\. Already counted: 1\. Left in the box: 1 line/,
  );
  await inspectAtEachSize(page, "class-codes");
  await page.reload();
  assert.equal(await page.inputValue("#codes"), `10:47 Student 7: ${mistyped}`);

  const projector = await page.context().newPage();
  await projector.goto(page.url());
  await counted(projector, 7);
  await page.fill("#codes", codes[7]);
  await page.keyboard.press("Enter");
  await counted(projector, 8);
  await page.getByLabel("Show the arrows").uncheck();
  await projector.waitForSelector(".board canvas", { state: "detached" });
  await projector.close();
  await page.reload();
  await counted(page, 8);
  assert.equal(await page.getByLabel("Show the arrows").isChecked(), false);
  assert.equal(String((await download(page, '[data-action="download-class"]')).bytes), fixture);

  await page.getByText("The codes so far").click();
  await page.getByLabel(`Remove ${codes[2]}`).click();
  await counted(page, 7);
  await inspectAtEachSize(page, "class-code-list");
  page.once("dialog", (dialog) => dialog.accept());
  await page.click('[data-action="clear-codes"]');
  await page.reload();
  await counted(page, 0);
});
