// The service worker. It keeps one page, to say that there is no network, and touches nothing else.

const worker = /** @type {ServiceWorkerGlobalScope & {KEPT: string[]}} */ (/** @type {unknown} */ (self));
const [page, styles] = worker.KEPT;

worker.addEventListener("install", (event) => {
  // Chromium loses a closing page's beacon on its way through a worker, so posts go straight to the network.
  const { addRoutes } = /** @type {{addRoutes?: (rule: object) => Promise<void>}} */ (event);
  addRoutes?.call(event, { condition: { requestMethod: "POST" }, source: "network" });
  const renewed = caches.delete("offline").then(() => caches.open("offline"));
  event.waitUntil(renewed.then((cache) => cache.addAll(worker.KEPT)).then(() => worker.skipWaiting()));
});

worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const opening = request.mode === "navigate" && request.method === "GET";
  if (!opening && !request.url.endsWith(styles)) return;
  const kept = async () => (await caches.match(opening ? page : styles, { ignoreVary: true })) ?? Response.error();
  event.respondWith(fetch(request).catch(kept));
});
