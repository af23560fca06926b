// What every page does about htmx, which fetches and receives its documents.

import "../documents/failures.js";
import { news, onHtmx } from "../documents/htmx.js";
import { createWebSocket } from "../documents/sockets.js";
import { all, localTimes, one, within } from "../dom.js";
import { emit, on } from "../events.js";
import { reach, token } from "../transport/site.js";
import { keepAwake } from "./screen.js";
import { secureLinks } from "./share.js";

const NEVER_MS = 2 ** 31 - 1;
/** The page that is being opened. To ask for it again would start its loading afresh. */
let following = "";
/** @type {"absent" | "loading" | "ready"} */
let htmxState = "absent";

/** The first call loads htmx, which no table should wait for. */
export function fetchNews() {
  if (htmxState === "ready") htmx.trigger(news, "refresh");
  else loadHtmx();
}

function loadHtmx() {
  if (htmxState !== "absent") return;
  htmxState = "loading";
  const { content } = /** @type {HTMLTemplateElement} */ (one(document, "#htmx-scripts"));
  const [core, extension] = document.importNode(content, true).querySelectorAll("script");
  const ready = "htmx" in window ? Promise.resolve() : run(core);
  ready
    .then(() => run(extension))
    .then(() => {
      Object.assign(htmx, { createWebSocket });
      Object.assign(htmx.config, { wsReconnectDelay: () => NEVER_MS });
      htmxState = "ready";
      fetchNews();
    })
    .catch(() => {
      htmxState = "absent";
      // It is tried again when the site answers.
      reach();
    });
}

/** @type {(script: HTMLScriptElement) => Promise<unknown>} */
const run = (script) =>
  new Promise((onload, onerror) => document.head.append(Object.assign(script, { onload, onerror })));

function prepare() {
  localTimes(document);
  secureLinks(document);
  keepAwake(document.querySelector("[data-stay-awake]") !== null, "page");
  emit("documents");
  // It is replaced, so that Back never leads to a page that would only send the player on again.
  const next = all(document, "a[data-follow]")[0]?.getAttribute("href");
  if (next && next !== location.pathname && next !== following) {
    following = next;
    location.replace(next);
  }
}

for (const name of ["afterSwap", "wsAfterMessage"]) onHtmx(name, prepare);
onHtmx("configRequest", ({ headers }) => Object.assign(headers, { "X-CSRFToken": token() }));
on("network", (online) => online && fetchNews());
addEventListener("click", (event) => within(event, "[data-closes]")?.parentElement?.classList.add("closed"));

// A page that was kept in memory since before Forget would show what has been deleted.
const tokenAtFirst = token();
addEventListener(
  "pageshow",
  ({ persisted }) => persisted && (token() === tokenAtFirst ? fetchNews() : location.reload()),
);

prepare();
// A newcomer at the first page has no news, and downloads htmx only once they begin.
if (document.querySelector("#app:not([data-known]) [data-kind=solo]") && !news.matches("[hx-get*='party=']")) {
  on("dialog", loadHtmx);
  on("state", (_before, { phase }) => phase !== "waiting" && loadHtmx());
} else if (document.readyState === "complete") loadHtmx();
else addEventListener("load", loadHtmx);
