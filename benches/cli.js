// Measures `lightprior fit` on folders of full-length trial files, with and without `--out`: time,
// cores kept busy and peak memory. Cores and memory are read from /proc, so they need Linux.
// 10,000 observers take about 5 GB of temporary disk.
//
//     node benches/cli.js [OBSERVERS...]

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { program } from "../tests/browser/support/site.js";
import { medians } from "./measure.js";

const TICKS_PER_SECOND = 100;
const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [500, 2000];

/**
 * What a running process has used so far, or nothing if it cannot be read.
 *
 * @param {number | undefined} pid
 */
async function usage(pid) {
  const read = (/** @type {string} */ name) => readFile(`/proc/${pid}/${name}`, "utf8");
  const [stat, status] = await Promise.all([read("stat"), read("status")]).catch(() => ["", ""]);
  const peakKb = /VmHWM:\s*(\d+)/.exec(status)?.[1];
  const [user, system] = stat.split(" ").slice(13, 15).map(Number);
  return peakKb && { cpuSeconds: (user + system) / TICKS_PER_SECOND, peakMb: +peakKb / 1024 };
}

/** @param {string[]} args */
async function measure(...args) {
  const start = performance.now();
  const child = spawn(program, args, { stdio: "ignore" });
  let used = { cpuSeconds: Number.NaN, peakMb: Number.NaN };
  const sampler = setInterval(async () => {
    used = (await usage(child.pid)) || used;
  }, 20);
  const [status] = await once(child, "exit");
  clearInterval(sampler);
  assert.equal(status, 0, `lightprior ${args.join(" ")}`);
  return { seconds: (performance.now() - start) / 1000, ...used };
}

/** @type {Record<string, Record<string, number>>} */
const rows = {};
for (const observers of sizes) {
  const folder = await mkdtemp(join(tmpdir(), "lightprior-"));
  const [runs, out] = [join(folder, "runs"), join(folder, "out")];
  try {
    await measure("simulate", "--observers", String(observers), "--lapse", "0.03", "--out", runs);
    for (const flags of [["--json"], ["--out", out]]) {
      rows[`${observers} ${flags[0]}`] = await medians(async () => {
        await rm(out, { recursive: true, force: true });
        const { seconds, cpuSeconds, peakMb } = await measure("fit", runs, ...flags);
        return { seconds, "cores busy": cpuSeconds / seconds, "peak MB": peakMb };
      });
    }
  } finally {
    await rm(folder, { recursive: true });
  }
}
console.table(rows);
