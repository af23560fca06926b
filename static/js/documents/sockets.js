// The sockets that wait for news. htmx's extension neither notices a silent one nor comes back after the site's own
// close codes, so this does both, and says on the page what is wrong.

import { all } from "../dom.js";
import { reach } from "../transport/site.js";
import { onHtmx } from "./htmx.js";
import { afterPress } from "./presses.js";
import { withPlaces } from "./updates.js";

const PING_MS = 15_000;
const PONG_MS = 4000;
const CONNECT_MS = 10_000;
/** So many sockets in a row have brought nothing, though pages come: the network blocks them. */
const BLOCKED_AFTER = 3;
const GONE = 4404;
/** @type {Record<number, string>} */
const SAID_BY_THE_SITE = { 4401: "no_key", 4429: "too_many", 4503: "unavailable" };

/** @type {Map<Element, {tries: number, unheard: number, state: string}>} By the element that owns the socket. */
const troubles = new Map();
/** @type {WeakMap<WebSocket, "heard" | "hung">} */
const fates = new WeakMap();

/** Shows the page's words for the state of its sockets, if it has any. */
function showState() {
  const trouble = [...troubles].find(([owner, { state }]) => owner.isConnected && state)?.[1];
  for (const line of all(document, "[data-connection-state]"))
    line.hidden = line.dataset.connectionState !== trouble?.state;
}

/** @param {WebSocket} socket A silent socket would not report its own closing for minutes. */
function giveUp(socket) {
  socket.dispatchEvent(new CloseEvent("close", { code: 1000 }));
  socket.onclose = null;
  socket.close();
}

/** @param {WebSocket} socket */
function watchSilence(socket) {
  let timer = setTimeout(() => {
    fates.set(socket, "hung");
    giveUp(socket);
  }, CONNECT_MS);
  function ping() {
    socket.send(JSON.stringify({ type: "ping", id: "" }));
    timer = setTimeout(giveUp, PONG_MS, socket);
  }
  function heard() {
    clearTimeout(timer);
    if (socket.readyState === WebSocket.OPEN) timer = setTimeout(ping, PING_MS);
  }
  socket.addEventListener("open", heard);
  socket.addEventListener("message", heard);
  socket.addEventListener("close", () => clearTimeout(timer));
}

/** @param {string} address htmx opens its sockets with this, and so hears each message only when it is passed on. */
export function createWebSocket(address) {
  const socket = new WebSocket(address);
  const passedOn = new WeakSet();
  watchSilence(socket);
  // A close follows every error, and is dealt with below. htmx would only log this.
  socket.addEventListener("error", (event) => event.stopImmediatePropagation());
  socket.addEventListener("message", (event) => {
    if (passedOn.has(event)) return;
    event.stopImmediatePropagation();
    fates.set(socket, "heard");
    afterPress(() => {
      const message = new MessageEvent("message", { data: withPlaces(event.data, ":scope > *") });
      passedOn.add(message);
      socket.dispatchEvent(message);
    });
  });
  return socket;
}

/** @type {(owner: Element, closing: CloseEvent, reconnect: () => void) => Promise<void>} */
async function comeBack(owner, { code, target }, reconnect) {
  const trouble = troubles.get(owner) ?? { tries: 0, unheard: 0, state: "" };
  const fate = fates.get(/** @type {WebSocket} */ (target));
  troubles.set(owner, trouble);
  if (code in SAID_BY_THE_SITE || fate === "heard") trouble.unheard = 0;
  else trouble.unheard += fate === "hung" ? BLOCKED_AFTER : 1;
  // Firefox delays each socket that follows failed ones, so the site is asked by HTTP until it answers.
  for (let answers = false; !answers; ) {
    const wait = Math.min(300 * 2 ** trouble.tries++, 5000) * (0.5 + Math.random() / 2);
    await new Promise((resolve) => setTimeout(resolve, wait));
    answers = await reach();
    if (!answers) trouble.unheard = 0;
    trouble.state = SAID_BY_THE_SITE[code] ?? (trouble.unheard >= BLOCKED_AFTER ? "blocked" : "lost");
    showState();
  }
  if (owner.isConnected) reconnect();
}

onHtmx("wsClose", ({ event, socketWrapper }, owner) => {
  if (event.code !== GONE) comeBack(owner, event, socketWrapper.reconnect);
});

onHtmx("wsAfterMessage", (_, owner) => {
  troubles.delete(owner);
  showState();
});

// What an action has done is shown by the socket. Without one, only a new page can show it.
onHtmx("afterRequest", ({ xhr }) => {
  if (xhr.status === 204 && document.querySelector("[data-connection-state]:not([hidden])")) location.reload();
});
