// Times a peer in R on the answers that lightprior reads from a folder.

import { execFileSync } from "node:child_process";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { findProgram } from "../../tests/browser/support/browser.js";
import { lightprior } from "../../tests/browser/support/lab.js";
import { root } from "../../tests/browser/support/site.js";

/**
 * The seconds that `script` spends on its fits alone, from counts that are ready made, if R is there.
 *
 * @param {string} script its name in crates/fit/benches
 * @param {string} folder
 */
export async function secondsInR(script, folder) {
  const rscript = findProgram("Rscript");
  if (!rscript) return void console.log(`Rscript is not on the PATH, so ${script} is left out.`);
  const { observers } = JSON.parse(await lightprior("fit", folder, "--json", "--no-checks"));
  const rows = ["participant,angle_deg,convex,trials"];
  for (const [number, { answers }] of observers.entries()) {
    for (const at of answers) rows.push([number, at.angle_deg, at.convex, at.trials].join());
  }
  const counts = `${folder}.csv`;
  await writeFile(counts, `${rows.join("\n")}\n`);
  const env = { ...process.env, OPENBLAS_NUM_THREADS: "1", OMP_NUM_THREADS: "1" };
  const path = join(root, "crates/fit/benches", script);
  const seconds = execFileSync(rscript, [path, counts], { env });
  await rm(counts);
  return Number(seconds);
}

/**
 * The seconds that R takes to read the trial files in `folder` and count their answers.
 *
 * @param {string} folder
 */
export function secondsToReadInR(folder) {
  return Number(execFileSync("Rscript", [join(root, "benches/peer/read-csv.R"), folder]));
}
