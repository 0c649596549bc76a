// The browser's worker gives the numbers that the native program gives.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, newPage } from "./support/browser.js";
import { lightprior, simulate, startWorker } from "./support/jobs.js";
import { serveSite } from "./support/site.js";

const [browser, site] = await Promise.all([launch(), serveSite()]);
const { folder, tallies, remove } = simulate("--bias", "25", "--lapse", "0.03", "--observers", "3");
after(async () => {
  await browser.close();
  site.close();
  remove();
});

const robust = { method: "robust", sigma_db: 2 };
const native = (...flags) => JSON.parse(lightprior("fit", folder, "--json", ...flags));

/** Asserts that `expected` has everything in `found`, with numbers equal but for rounding. */
function assertAgrees(found, expected, path = "result") {
  if (typeof found === "number") {
    assert(Math.abs(found - expected) < 1e-7, `${path}: ${found} is not ${expected}`);
  } else if (found && typeof found === "object") {
    assert.equal(found.length, expected.length, path);
    for (const key in found) assertAgrees(found[key], expected[key], `${path}.${key}`);
  } else {
    assert.equal(found, expected, path);
  }
}

for (const [settings, flags] of [
  [robust, []],
  [{ method: "paper", sigma_db: 2 }, ["--method", "paper"]],
  [
    { method: "paper", sigma_db: 1, lambda: 700, bootstrap: 200 },
    ["--method", "paper", "--sigma", "1", "--lambda", "700", "--bootstrap", "200"],
  ],
]) {
  test(`fits agree with: fit ${flags.join(" ")}`, async (t) => {
    const run = await startWorker(await newPage(t, browser), site.url);
    const { outcomes: fits } = await run(tallies.map((tally) => ["fit", [tally, settings]]));
    const expected = native(...flags);
    assert(Math.abs(fits[0].bias_deg - 25) < 8);
    assertAgrees(fits, expected.observers);
  });
}

test("the simulated checks agree", async (t) => {
  const run = await startWorker(await newPage(t, browser), site.url);
  const { outcomes } = await run([["check", tallies[0]]]);
  assert.equal(outcomes[0].simulations, 199);
  assertAgrees(outcomes[0], native("--checks").observers[0].checks);
});

test("it suggests axes, stops at a target, and refuses a job without dying", async (t) => {
  const run = await startWorker(await newPage(t, browser), site.url);
  const [tally] = tallies;
  const offGrid = {
    ...tally,
    angles: [3, 41, 100].map((angle) => ({ ...tally.angles[0], angle })),
  };
  const { outcomes } = await run([
    ["fit", [offGrid, { method: "paper", sigma_db: 2 }]],
    ["suggest", { tally, angles: 12, lights: [], seed: 1 }],
    ["suggest", { tally, angles: 12, lights: [], seed: 1, target_deg: 20 }],
  ]);
  assert.match(outcomes[0], /even grid/);
  assert.deepEqual(
    outcomes[1].axes.map((axis) => axis % 30),
    [0, 0, 0, 0],
  );
  assert.equal(outcomes[2], null);
});
