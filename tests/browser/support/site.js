// A plain file server for the built site, and the paths that tests need.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { dirname, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
/** A benchmark times the release, and a test runs what `cargo test` built. */
const profile = dirname(process.argv[1] ?? "") === join(root, "benches") ? "release" : "debug";
export const program = process.env.LIGHTPRIOR ?? join(root, "target", profile, "lightprior");
const site = process.env.SITE ?? join(root, "dist");

/** @type {Record<string, string>} */
const mediaTypes = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * Serves `directory` from a sub-folder on loopback.
 *
 * @param {object} [options]
 * @param {Record<string, string | Buffer | object>} [options.files] more files; objects are JSON
 * @param {string} [options.directory]
 * @param {boolean} [options.gzip]
 * @param {(request: import("node:http").IncomingMessage, response: import("node:http").ServerResponse) => boolean} [options.intercept]
 *   answers a request itself, and says whether it did
 */
export async function serveSite({
  files = {},
  directory = site,
  gzip = false,
  intercept = () => false,
} = {}) {
  const folder = "/some/folder/";
  /** @type {Map<string, Buffer>} */
  const compressed = new Map();
  const server = createServer(async (request, response) => {
    if (intercept(request, response)) return;
    const { pathname } = new URL(request.url ?? "", "http://localhost");
    const name = pathname.slice(folder.length) || "index.html";
    const found = files[name] ?? (await readFile(join(directory, name)).catch(() => null));
    if (!pathname.startsWith(folder) || !found) return void response.writeHead(404).end();
    const body =
      typeof found === "string" || Buffer.isBuffer(found) ? found : JSON.stringify(found);
    response.setHeader("Content-Type", mediaTypes[extname(name)] ?? "application/octet-stream");
    if (!gzip) return void response.end(body);
    if (!compressed.has(name)) compressed.set(name, gzipSync(body));
    response.setHeader("Content-Encoding", "gzip").end(compressed.get(name));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${port}${folder}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
