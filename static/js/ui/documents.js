// What every page does about htmx, which fetches and receives its documents.

/** @import { Link } from "../types.js" */

import { all, localTimes, one, within } from "../dom.js";
import { emit, on } from "../events.js";
import { reach, token } from "../transport/site.js";
import { secureLinks } from "./share.js";

const PING_MS = 15_000;
const PONG_MS = 4000;
const CONNECT_MS = 10_000;
const NEVER_MS = 2 ** 31 - 1;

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
    Object.assign(htmx.config, { wsReconnectDelay: () => NEVER_MS });
    fetchNews();
  };
  for (const script of scripts) document.head.append(Object.assign(script, { async: false }));
}

// The extension neither notices a silent link nor comes back after the site's own close codes, so this does both.
let [everOpened, failures] = [false, 0];

/** @param {Link} link Shows the page's words for that state of its sockets, if it has any. */
function showLink(link) {
  for (const line of all(document, "[data-link-state]")) line.hidden = line.dataset.linkState !== link;
}

/** @type {(socket: {reconnect(): void}, code: number) => Promise<void>} As for a table, it asks by HTTP first. */
async function comeBack(socket, code) {
  if (code === 4404) return void (document.querySelector("[data-link-state]") && location.reload());
  await new Promise((resolve) =>
    setTimeout(resolve, Math.min(300 * 2 ** failures++, 5000) * (0.5 + Math.random() / 2)),
  );
  const answers = await reach();
  showLink(code === 4401 ? "no_key" : answers && !everOpened && failures > 2 ? "blocked" : "lost");
  return answers ? socket.reconnect() : comeBack(socket, code);
}

onHtmx("wsConnecting", () => setTimeout(async () => !everOpened && (await reach()) && showLink("blocked"), CONNECT_MS));
onHtmx("wsClose", ({ event, socketWrapper }, element) => element.isConnected && comeBack(socketWrapper, event.code));
onHtmx("wsAfterMessage", () => {
  failures = 0;
  showLink("open");
});
onHtmx("wsOpen", ({ event: { target: socket }, socketWrapper }) => {
  let heard = true;
  everOpened = true;
  socket.addEventListener("message", () => {
    heard = true;
  });
  function check() {
    if (socket.readyState !== WebSocket.OPEN) return;
    if (!heard) return comeBack(socketWrapper, Object.assign(socket, { onclose: null }).close());
    setTimeout(ping, PING_MS);
  }
  function ping() {
    heard = false;
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type: "ping", id: "" }));
    setTimeout(check, PONG_MS);
  }
  check();
});

/** @param {ParentNode} root */
function prepare(root) {
  localTimes(root);
  secureLinks(root);
  emit("documents");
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
