// Keeping the site for offline use.

import { page } from "../dom.js";
import { on } from "../events.js";

const register = () =>
  navigator.serviceWorker.register(`${page.dataset.workerUrl}?language=${page.lang}`).catch(() => null);

if (navigator.serviceWorker && page.dataset.release) {
  if (document.readyState === "complete") register();
  else addEventListener("load", register);
  on("release", () => register().then((installed) => installed?.update().catch(() => null)));
}
