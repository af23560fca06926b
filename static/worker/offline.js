// The service worker. It keeps one whole release: the solo table's page, its files, and a page for no network.

const worker = /** @type {ServiceWorkerGlobalScope & {KEPT: {release: string, language: string, files: string[]}}} */ (
  /** @type {unknown} */ (self)
);
const { release, language, files } = worker.KEPT;
const CACHE = `speed-${release}`;
const SOLO = ["/", "/ru/", "/computer/", "/local/"];
const SILENT_MS = 2000;
const PATIENT_MS = 30_000;
let patientUntil = 0;

/** @type {(tongue: string, table: boolean) => string} */
const pageKey = (tongue, table) => `/offline/?language=${tongue}${table ? "&table" : ""}`;

/** Nothing is stored unless all of it came, and from this release: in an upgrade, another server may answer. */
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
  const { pathname } = new URL(request.url);
  const solo = SOLO.includes(pathname);
  const spare = (pathname === "/ru/" && (await kept(pageKey("ru", true)))) || (await kept(pageKey(language, solo)));
  if (!spare) return fetch(request);
  const patience = !solo && Date.now() < patientUntil ? PATIENT_MS : SILENT_MS;
  /** @type {Response | null} */
  const response = await Promise.race([
    fetch(request).catch(() => null),
    new Promise((resolve) => setTimeout(resolve, patience, null)),
  ]);
  if (!response) return spare;
  const theirs = response.headers.get("Speed-Release");
  if (response.status >= 500) return solo || !theirs ? spare : response;
  // A new release's table waits until its files are all here.
  return solo && response.ok && theirs !== release ? spare : response;
}

worker.addEventListener("install", (event) => {
  // Chromium loses a closing page's last request on its way through a worker, so posts go straight to the network.
  const { addRoutes } = /** @type {{addRoutes?: (rule: object) => Promise<void>}} */ (event);
  addRoutes?.call(event, { condition: { requestMethod: "POST" }, source: "network" });
  event.waitUntil(keepRelease().then(() => worker.skipWaiting()));
});

worker.addEventListener("activate", (event) => {
  const takeOver = async () => {
    for (const name of await caches.keys()) if (name !== CACHE) await caches.delete(name);
    await worker.clients.claim();
    for (const client of await worker.clients.matchAll()) client.postMessage({ release });
  };
  event.waitUntil(takeOver());
});

worker.addEventListener("message", () => {
  patientUntil = Date.now() + PATIENT_MS;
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
