// What every page does about htmx, which fetches and receives its documents.

import "../documents/failures.js";
import { news } from "../documents/htmx.js";
import { createWebSocket } from "../documents/sockets.js";
import { all, localTimes, one, within } from "../dom.js";
import { emit, on } from "../events.js";
import { token } from "../transport/site.js";
import { keepAwake } from "./screen.js";
import { secureLinks } from "./share.js";

const NEVER_MS = 2 ** 31 - 1;
/** The page that is being opened. To ask for it again would start its loading afresh. */
let following = "";

/** @type {(name: string, listener: (detail: any, target: HTMLElement) => void) => void} */
export function onHtmx(name, listener) {
  addEventListener(`htmx:${name}`, (event) => listener(Object(event).detail, Object(event.target)));
}
export const fetchNews = () => "htmx" in window && htmx.trigger(news, "refresh");

/** htmx is loaded only now, so that no table waits for it. */
function loadHtmx() {
  const { content } = /** @type {HTMLTemplateElement} */ (one(document, "#htmx"));
  const scripts = [...document.importNode(content, true).querySelectorAll("script")];
  scripts[scripts.length - 1].onload = () => {
    Object.assign(htmx, { createWebSocket });
    Object.assign(htmx.config, { wsReconnectDelay: () => NEVER_MS });
    fetchNews();
  };
  for (const script of scripts) document.head.append(Object.assign(script, { async: false }));
}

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
if (document.readyState === "complete") loadHtmx();
else addEventListener("load", loadHtmx);
