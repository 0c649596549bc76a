// The service worker that lets a study run in person without a network.
// The network comes first, so a new release is taken as soon as it can be reached. The kept copy
// is replaced all at once or not at all, so what works offline is always one whole release.

/** How long a file may take before its kept copy serves instead. */
const PATIENCE_MS = 3000;
/** The participant's program, whose file names hold a hash of the build. */
const PROGRAM = /participant-\w+(?:\.js|_bg\.wasm)/g;

const worker = /** @type {any} */ (self);
const shelf = () => caches.open(`lightprior ${worker.registration.scope}`);

/** Whether the latest page came from the kept copy. Its files then do too, and do not wait. */
let hostIsDown = false;

/**
 * What `work` gives, unless it fails or takes too long.
 *
 * @template T
 * @param {Promise<T>} work
 * @returns {Promise<T | undefined>}
 */
function inTime(work) {
  /** @type {Promise<undefined>} */
  const silence = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  return Promise.race([work.catch(() => undefined), silence]);
}

/** The other address of a page: `/kids/` for `/kids/index.html`, and the reverse. @param {string} page */
function twin(page) {
  const url = new URL(page);
  const folder = url.pathname.replace(/\/index\.html$/, "/");
  url.pathname = folder.endsWith("/") && folder === url.pathname ? `${folder}index.html` : folder;
  return url.href;
}

/**
 * Whether a page can run offline with its `files`, after the `renewal` of their copies.
 *
 * @param {{ page: string, files: string[] }} wanted
 * @param {Promise<unknown>} renewal
 */
async function isReady({ page, files }, renewal) {
  const cache = await shelf();
  const isKept = async () => {
    const kept = [findPage(cache, page), ...files.map((url) => find(cache, url))];
    return (await Promise.all(kept)).every(Boolean);
  };
  // The copy from before still serves, however long the host takes.
  await ((await isKept()) ? inTime(renewal) : renewal);
  return isKept();
}

/** Keeps a page, its program and `files`. @param {{ page: string, files: string[] }} wanted */
async function renew({ page, files }) {
  const cache = await shelf();
  const fresh = (/** @type {string} */ url) => new Request(url, { cache: "no-cache" });
  const reply = await fetch(fresh(page));
  const program = new Set((await reply.clone().text()).match(PROGRAM));
  if (!reply.ok || program.size === 0) return;
  await cache.addAll([...program, ...files].map(fresh));
  await cache.put(page, reply);
  if (twin(page) !== page) await cache.delete(twin(page));
  await dropOldPrograms(cache);
}

/** @param {Cache} cache */
async function dropOldPrograms(cache) {
  const pages = (await cache.matchAll()).filter((r) =>
    r.headers.get("Content-Type")?.includes("html"),
  );
  const used = (await Promise.all(pages.map((page) => page.text()))).join();
  for (const { url } of await cache.keys()) {
    const name = url.match(PROGRAM)?.[0];
    if (name && !used.includes(name)) await cache.delete(url);
  }
}

/**
 * @param {Cache} cache
 * @param {string} url
 */
async function find(cache, url) {
  const exact = await cache.match(url, { ignoreVary: true });
  return exact ?? cache.match(url, { ignoreVary: true, ignoreSearch: true });
}

/**
 * @param {Cache} cache
 * @param {string} url
 */
async function findPage(cache, url) {
  return (await find(cache, url)) ?? find(cache, twin(url));
}

/**
 * The host's whole reply, if that is the file. In its place a host may give an error, and the
 * sign-in of a school's network a page of its own.
 *
 * @param {Request} request
 */
async function fromHost(request) {
  const reply = await fetch(request);
  const body = await reply.clone().blob();
  const isFile = request.mode !== "navigate" || (await body.text()).match(PROGRAM);
  return reply.ok && isFile ? reply : undefined;
}

/** @param {Request} request */
async function answer(request) {
  const isPage = request.mode === "navigate";
  const kept = await (isPage ? findPage : find)(await shelf(), request.url);
  if (isPage) hostIsDown = false;
  if (!kept) return fetch(request);
  const asksHost = !hostIsDown && !request.url.match(PROGRAM);
  const reply = asksHost ? await inTime(fromHost(request)) : undefined;
  if (isPage) hostIsDown = !reply;
  // A copy takes the request's address, whose query a module may read.
  return reply ?? new Response(kept.body, kept);
}

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (/** @type {any} */ event) =>
  event.waitUntil(worker.clients.claim()),
);
worker.addEventListener("message", (/** @type {any} */ event) => {
  const renewal = renew(event.data).catch(() => {});
  event.waitUntil(renewal);
  event.waitUntil(isReady(event.data, renewal).then((ready) => event.ports[0].postMessage(ready)));
});
worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const { method, url } = event.request;
  const { scope } = worker.registration;
  if (method === "GET" && url.startsWith(scope) && !url.startsWith(`${scope}api/`)) {
    event.respondWith(answer(event.request));
  }
});
