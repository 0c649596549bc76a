// Reading a zip archive with the system's `unzip`, which shares no code with what wrote it.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/**
 * @param {Buffer} archive
 * @returns {Record<string, Buffer>} its files by path
 */
export function unzip(archive) {
  const folder = mkdtempSync(join(tmpdir(), "lightprior-"));
  const [file, contents] = [join(folder, "archive.zip"), join(folder, "contents")];
  try {
    writeFileSync(file, archive);
    execFileSync("unzip", ["-q", file, "-d", contents]);
    const names = execFileSync("unzip", ["-Z1", file], { encoding: "utf8" }).trim().split("\n");
    return Object.fromEntries(names.map((name) => [name, readFileSync(join(contents, name))]));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
