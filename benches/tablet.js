// Times an experimenter's tablet that holds 200 runs, none of them sent, with no network. One run is
// played, and its stored records are copied under other names. Memory is read from /proc.
//
//     node benches/tablet.js [SITE]

import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { crc32, deflateSync } from "node:zlib";
import { download, lastingProfile } from "../tests/browser/support/browser.js";
import { play } from "../tests/browser/support/participant.js";
import { serveSite } from "../tests/browser/support/site.js";

const RUNS = 200;

/** A PNG of noise, just under the limit of 2 MB. */
function backdrop() {
  const side = 810;
  const chunk = (/** @type {string} */ name, /** @type {Buffer} */ data) => {
    const whole = Buffer.concat([Buffer.alloc(4), Buffer.from(name), data, Buffer.alloc(4)]);
    whole.writeUInt32BE(data.length);
    whole.writeUInt32BE(crc32(whole.subarray(4, -4)), whole.length - 4);
    return whole;
  };
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  header.writeUInt32BE(side, 0);
  header.writeUInt32BE(side, 4);
  const rows = Array.from({ length: side }, () => [Buffer.alloc(1), randomBytes(3 * side)]);
  const file = Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(Buffer.concat(rows.flat()))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
  return `data:image/png;base64,${file.toString("base64")}`;
}

/** Copies the records of the one stored run, that of P000. It runs in the page. @param {number} runs */
async function copyRun(runs) {
  /** @type {(request: IDBRequest) => Promise<any>} */
  const done = (request) => new Promise((ok) => (request.onsuccess = () => ok(request.result)));
  const database = await done(indexedDB.open("lightprior"));
  const { run } = JSON.parse(
    (await done(database.transaction("runs").objectStore("runs").getAll()))[0],
  );
  for (const name of ["runs", "entries"]) {
    const store = database.transaction(name, "readwrite").objectStore(name);
    const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
    for (let copy = 1; copy < runs; copy++) {
      const renamed = (/** @type {string} */ text) =>
        text.replace(run, `${run}${copy}x`).replace('"P000"', `"P${copy}"`);
      for (const [place, key] of keys.entries()) {
        const own = renamed(JSON.stringify(key));
        if (own !== JSON.stringify(key)) store.add(renamed(values[place]), JSON.parse(own));
      }
    }
    await new Promise((ok) => (store.transaction.oncomplete = ok));
  }
}

/** The most memory that any page's process has held, in MB. @param {import("playwright-core").Page} page */
async function peakMb(page) {
  const session = await page.context().browser()?.newBrowserCDPSession();
  const { processInfo = [] } = (await session?.send("SystemInfo.getProcessInfo")) ?? {};
  const pages = processInfo.filter(({ type }) => type === "renderer");
  const states = await Promise.all(pages.map(({ id }) => readFile(`/proc/${id}/status`, "utf8")));
  return Math.max(
    ...states.map((state) => Math.round(Number(state.match(/VmHWM:\s*(\d+)/)?.[1]) / 1e3)),
  );
}

/** @param {() => Promise<unknown>} work */
async function milliseconds(work) {
  const start = performance.now();
  await work();
  return Math.round(performance.now() - start);
}

/** @param {object} design */
async function measure(design) {
  const common = { id: "kids", in_person: true, sessions: 1, pause_ms: [0, 0], show_result: false };
  const study = { ...common, conditions: ["a", "b"], delivery: { to: "server" }, ...design };
  const site = await serveSite({ directory: process.argv[2], files: { "study.json": study } });
  /** @type {(() => unknown)[]} */
  const tidying = [site.close];
  const restart = await lastingProfile({ after: (tidy) => void tidying.push(tidy) });
  let page = await restart();
  const start = async (/** @type {string} */ name) => {
    await page.goto(`${site.url}?study=study.json`);
    await page.fill('[name="desk.participant"]', name);
    await page.keyboard.press("Enter");
    await page.waitForSelector('body[data-screen="consent"]');
  };
  await start("P000");
  await play(page, { look: () => ({ angle: 90, position: "" }) });
  await page.goto(`${site.url}icon.svg`);
  await page.evaluate(copyRun, RUNS);

  page = await restart();
  await page.goto(`${site.url}icon.svg`);
  const times = {
    "load and start, ms": await milliseconds(() => start("new")),
    "its peak, MB": await peakMb(page),
  };
  await page.goto(`${site.url}?study=study.json`);
  await page.click('[data-action="list-runs"]');
  await page.fill('[name="desk.guard_name"]', "kids");
  const listed = () =>
    page.keyboard.press("Enter").then(() => page.waitForSelector(`text=of ${RUNS}`));
  const list = await milliseconds(listed);
  const zip = await milliseconds(() => download(page, '[data-action="download-runs"]'));
  const row = { ...times, "list, ms": list, "zip, ms": zip, "peak, MB": await peakMb(page) };
  for (const tidy of tidying) await tidy();
  return row;
}

console.table({
  "144 trials, 2 MB backdrop": await measure({ blocks: 4, stimulus: { backdrop: backdrop() } }),
  "576 trials": await measure({ blocks: 16 }),
});
