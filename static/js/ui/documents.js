// What every page does about htmx, which fetches and receives its documents.

import { all, localTimes, one, within } from "../dom.js";
import { on } from "../events.js";
import { reach, token } from "../transport/site.js";
import { secureLinks } from "./share.js";

const PING_MS = 15_000;
const PONG_MS = 4000;
const RETRIED_BY_HTMX = [1006, 1011, 1012, 1013];

/** @type {(name: string, listener: (detail: any, target: HTMLElement) => void) => void} */
export function onHtmx(name, listener) {
  addEventListener(`htmx:${name}`, (event) =>
    listener(Object(event).detail, /** @type {HTMLElement} */ (event.target)),
  );
}

const news = one(document, "#news");
export const fetchNews = () => "htmx" in window && htmx.trigger(news, "refresh");

/** htmx is loaded only now, so that no table waits for it. */
function loadHtmx() {
  const { content } = /** @type {HTMLTemplateElement} */ (one(document, "#htmx"));
  const scripts = [...document.importNode(content, true).querySelectorAll("script")];
  scripts[scripts.length - 1].onload = () => {
    htmx.config.wsReconnectDelay = (/** @type {number} */ tries) =>
      Math.min(300 * 2 ** tries, 8000) * (0.5 + Math.random() / 2);
    fetchNews();
  };
  for (const script of scripts) document.head.append(Object.assign(script, { async: false }));
}

/** The extension neither notices a link that has gone silent, nor comes back after the site's own close codes. */
onHtmx("wsOpen", ({ event: { target: socket }, socketWrapper }) => {
  let deadline = 0;
  function ping() {
    socket.send(JSON.stringify({ type: "ping", id: "" }));
    deadline ||= setTimeout(() => giveUp(0), PONG_MS);
  }
  /** @param {number} code */
  function giveUp(code) {
    clearInterval(pinging);
    clearTimeout(deadline);
    if (socket.onclose === null || RETRIED_BY_HTMX.includes(code) || code === 1005 || code === 4404) return;
    socket.onclose = null;
    setTimeout(socketWrapper.reconnect, code ? 2000 + Math.random() * 4000 : 0);
  }
  const pinging = setInterval(ping, PING_MS);
  socket.addEventListener("message", () => {
    clearTimeout(deadline);
    deadline = 0;
  });
  socket.addEventListener("close", (/** @type {CloseEvent} */ { code }) => giveUp(code));
});

/** @param {ParentNode} root */
function prepare(root) {
  localTimes(root);
  secureLinks(root);
  // It is replaced, so that Back never leads to a page that would only send the player on again.
  const next = all(root, "a[data-follow]")[0]?.getAttribute("href");
  if (next && next !== location.pathname) location.replace(next);
}

for (const name of ["afterSwap", "oobAfterSwap"]) onHtmx(name, () => prepare(document));
for (const name of ["sendError", "timeout", "responseError"]) onHtmx(name, reach);
onHtmx("configRequest", ({ headers }) => Object.assign(headers, { "X-CSRFToken": token() }));
// A proxy's own error page is not for showing.
onHtmx("beforeSwap", (swap) =>
  Object.assign(swap, { shouldSwap: swap.shouldSwap && !!swap.xhr.getResponseHeader("Speed-Release") }),
);
on("network", (online) => online && fetchNews());
addEventListener("click", (event) => within(event, "[data-closes]")?.parentElement?.classList.add("closed"));

// A page that was kept in memory since before Forget would show what has been deleted.
const tokenAtFirst = token();
addEventListener(
  "pageshow",
  ({ persisted }) => persisted && (token() === tokenAtFirst ? fetchNews() : location.reload()),
);

prepare(document);
if (document.readyState === "complete") loadHtmx();
else addEventListener("load", loadHtmx);
