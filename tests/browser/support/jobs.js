// Sends jobs straight to the site's fitting worker, with answers from the program's simulator.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { program } from "./site.js";

/** @typedef {{ angle: number, folds: { convex: number, trials: number }[] }} AngleTally */
/** @typedef {{ angles: AngleTally[], scenes: object[], catch_trials: object }} Tally */

/** @param {string[]} args */
export function lightprior(...args) {
  return execFileSync(program, args, { encoding: "utf8", stdio: "pipe" });
}

/**
 * Runs `lightprior simulate` into a temporary folder, and counts each file's answers.
 *
 * @param {string[]} args
 */
export function simulate(...args) {
  const folder = mkdtempSync(join(tmpdir(), "lightprior-"));
  lightprior("simulate", ...args, "--out", folder);
  const names = readdirSync(folder).filter((name) => name.endsWith(".csv"));
  const tallies = names.sort().map((name) => tally(readFileSync(join(folder, name), "utf8")));
  return { folder, tallies, remove: () => rmSync(folder, { recursive: true }) };
}

/**
 * @param {string} csv a trial file without quoted cells
 * @returns {Tally}
 */
function tally(csv) {
  const [header, ...rows] = csv
    .trim()
    .split(/\r?\n/)
    .map((row) => row.split(","));
  const [angle, response] = ["angle_deg", "response"].map((name) => header.indexOf(name));
  const angles = [...new Set(rows.map((row) => Number(row[angle])))].sort((a, b) => a - b);
  const counted = angles.map((degrees) => {
    const shown = rows.filter((row) => Number(row[angle]) === degrees);
    const folds = [0, 1, 2, 3].map((fold) => shown.filter((_, index) => index % 4 === fold));
    const count = (/** @type {string[][]} */ fold) => ({
      convex: fold.filter((row) => row[response] === "convex").length,
      trials: fold.length,
    });
    return { angle: degrees, folds: folds.map(count) };
  });
  return { angles: counted, scenes: [], catch_trials: { answered: 0, failed: 0 } };
}

/**
 * Starts the worker in `page`, on the site at `url`. The function that it returns sends requests,
 * each `[name, request]`, one after another, and gives their replies or refusals and the time taken.
 *
 * @param {import("playwright-core").Page} page
 * @param {string} url
 */
export async function startWorker(page, url) {
  await page.goto(`${url}icon.svg`);
  const worker = await page.evaluateHandle(async () => {
    const worker = new Worker("load.js?start=worker", { type: "module" });
    await new Promise((onmessage, onerror) => Object.assign(worker, { onmessage, onerror }));
    return worker;
  });
  /** @type {(jobs: any[][]) => Promise<{ outcomes: any[], ms: number }>} */
  return async (jobs) => {
    const reply = await worker.evaluate(async (worker, json) => {
      const [jobs, start] = [JSON.parse(json), performance.now()];
      const outcomes = [];
      for (const [name, request] of jobs) {
        worker.postMessage([1, name, [request]]);
        const { data } = await new Promise((onmessage, onerror) =>
          Object.assign(worker, { onmessage, onerror }),
        );
        outcomes.push(data[1].Ok ? data[1].Ok[0] : data[1].Err);
      }
      return JSON.stringify({ outcomes, ms: performance.now() - start }, (_, v) => v ?? null);
    }, JSON.stringify(jobs));
    return JSON.parse(reply);
  };
}
