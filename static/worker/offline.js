// The service worker. It keeps one whole release: the solo table's page, its files, and a page for no network.

/**
 * @typedef {object} Kept What the site says of its release.
 * @property {string} release
 * @property {string} language The one that the pages are kept in.
 * @property {string[]} files
 * @property {Record<string, string>} tables Each address of the solo table, and the language that it is shown in.
 */

const worker = /** @type {ServiceWorkerGlobalScope & {KEPT: Kept}} */ (/** @type {unknown} */ (self));
const { release, language, files, tables } = worker.KEPT;
const CACHE = `speed-${release}`;
/** The kept table plays as well as a fresh one, so it is not worth a long wait. */
const TABLE_MS = 2000;
/** A busy server may queue a page for 8 s, and a poor network adds to that. */
const PAGE_MS = 15_000;
/** For a page that was given up on, though the site has answered since. */
const SECOND_TRY_MS = 60_000;
const ANSWER_MS = 3000;
const ASK_AGAIN_MS = 2000;
let secondTryUntil = 0;

/** @type {(ms: number) => Promise<null>} */
const after = (ms) => new Promise((resolve) => setTimeout(resolve, ms, null));

/** @type {(tongue: string, table: boolean) => string} */
const pageKey = (tongue, table) => `/offline/?language=${tongue}${table ? "&table" : ""}`;

/** Nothing is stored unless all of it came, and from this release: the site may be upgraded meanwhile. */
async function keepRelease() {
  const pages = [pageKey(language, true), pageKey(language, false)];
  const fetched = await Promise.all(
    [...pages, ...files].map(async (path) => {
      const response = await fetch(path);
      const hashed = response.headers.get("Cache-Control")?.includes("immutable");
      if (!response.ok || !(hashed || response.headers.get("Speed-Release") === release)) throw new Error(path);
      // Read at once: a browser has few connections, and an unread body holds one.
      return { path, response: new Response(await response.blob(), response) };
    }),
  );
  const cache = await caches.open(CACHE);
  await Promise.all(fetched.map(({ path, response }) => cache.put(path, response)));
}

/** @param {string} path */
const kept = (path) => caches.match(path, { cacheName: CACHE, ignoreVary: true });

/** @param {Request} request */
async function open(request) {
  const tableLanguage = tables[new URL(request.url).pathname];
  const sameTable = tableLanguage && (await kept(pageKey(tableLanguage, true)));
  const spare = sameTable || (await kept(pageKey(language, Boolean(tableLanguage))));
  if (!spare) return fetch(request);
  const patience = sameTable ? TABLE_MS : Date.now() < secondTryUntil ? SECOND_TRY_MS : PAGE_MS;
  const response = await Promise.race([fetch(request).catch(() => null), after(patience)]);
  if (!response) return spare;
  const theirs = response.headers.get("Speed-Release");
  if (response.status >= 500) {
    // The site's own errors say what is wrong. A proxy's only mean that the site cannot be reached.
    const fromSite = theirs || response.headers.has("Speed-Busy");
    return fromSite && !sameTable ? response : spare;
  }
  // A new release's table waits until its files are all here.
  return sameTable && response.ok && theirs !== release ? spare : response;
}

/** @type {(client: WindowClient) => Promise<unknown>} Tells a page which release is now kept. Resolves if it answers. */
function announce(client) {
  const { port1, port2 } = new MessageChannel();
  client.postMessage({ release }, [port2]);
  return new Promise((resolve) => Object.assign(port1, { onmessage: resolve }));
}

/**
 * A page that answers chooses its own moment to reload. The earliest releases' pages do not, and if their table is on
 * the server, the moment is now: the upgrade has just paused their round.
 */
async function retireEarlierReleases() {
  const earlier = (await caches.keys()).filter((name) => name !== CACHE);
  const pages = await worker.clients.matchAll({ type: "window" });
  const silent = new Set();
  const asked = pages.map(async (client) => {
    const answer = announce(client);
    if (!earlier.length || !/^\/(r\/\w+|daily)\/$/.test(new URL(client.url).pathname)) return;
    if (!(await Promise.race([answer, after(ANSWER_MS)]))) silent.add(client);
  });
  await Promise.all(asked);
  // Chromium loses a page that starts to load just as its worker is replaced. The next worker will find the earlier
  // caches still there, and do this itself.
  if (worker.registration.installing || worker.registration.waiting) return;
  for (const client of silent) client.navigate(client.url).catch(() => null);
  for (const name of earlier) await caches.delete(name);
}

function takeOver() {
  // Chromium stops the old worker to make way, and goes on waiting if a request starts it again in that instant.
  setTimeout(() => worker.skipWaiting(), ASK_AGAIN_MS);
  return worker.skipWaiting();
}

worker.addEventListener("install", (event) => {
  // Chromium loses a closing page's last request on its way through a worker, so posts go straight to the network.
  const { addRoutes } = /** @type {{addRoutes?: (rule: object) => Promise<void>}} */ (event);
  addRoutes?.call(event, { condition: { requestMethod: "POST" }, source: "network" });
  event.waitUntil(keepRelease().then(takeOver));
});

worker.addEventListener("activate", (event) => {
  const claimed = worker.clients.claim();
  event.waitUntil(claimed);
  // No page can load until activation has ended, so it does not wait for the pages' answers.
  claimed.then(retireEarlierReleases);
});

worker.addEventListener("message", () => {
  secondTryUntil = Date.now() + SECOND_TRY_MS;
});

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname } = new URL(request.url);
  if (request.method !== "GET" || pathname.startsWith("/admin/")) return;
  if (request.mode === "navigate") event.respondWith(open(request));
  else if (files.includes(pathname) || pathname.startsWith("/words/")) {
    event.respondWith(kept(pathname).then((response) => response ?? fetch(request)));
  }
});
