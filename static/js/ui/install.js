// Keeping the site for offline use, and hearing that a new release is ready to be loaded.

import { page } from "../dom.js";
import { emit, on } from "../events.js";
import "./language.js";

/** A site on plain http, as in a home network, has no service worker. */
const workers = /** @type {ServiceWorkerContainer | undefined} */ (navigator.serviceWorker);

const register = async () => workers?.register(`${page.dataset.workerUrl}?language=${page.lang}`).catch(() => null);

if (page.dataset.release) {
  if (document.readyState === "complete") register();
  else addEventListener("load", register);

  // While a worker has the old release, a reload would only bring that again.
  on("release", async () => {
    if (workers?.controller) (await register())?.update().catch(() => null);
    else emit("outdated");
  });
  workers?.addEventListener("message", ({ data, ports }) => {
    ports[0]?.postMessage("heard");
    if (data.release !== page.dataset.release) emit("outdated");
  });
  workers?.startMessages();
}
