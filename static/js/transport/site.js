// Asking the site for things, and knowing whether it can be reached. The page has `data-offline` while it cannot.

import { page } from "../dom.js";
import { emit } from "../events.js";
import { emptyStorage } from "./store.js";

const GIVE_UP_MS = 15_000;
const BUSY_MS = 5000;
const RETRY_MS = 3000;

/** Every button that posts belongs to the page's one form, which has the CSRF token. A page that posts nothing has none. */
const field = /** @type {HTMLInputElement} */ (
  document.querySelector("#post [name=csrfmiddlewaretoken]") ?? { value: "" }
);
let retry = 0;
let startingAfresh = false;
/** The site has answered this page while its player still stood. */
let hadPlayer = false;

/** Another tab may have changed the cookie, and a proxy may hide it from scripts. */
export const token = () => document.cookie.match(/(?:^|; )speed_csrf=(\w+)/)?.[1] ?? field.value;

export const isOffline = () => page.hasAttribute("data-offline");

/** @param {boolean} offline */
function note(offline) {
  clearTimeout(retry);
  if (offline) retry = setTimeout(() => (document.hidden ? note(true) : reach()), RETRY_MS);
  if (isOffline() !== offline) emit("network", !page.toggleAttribute("data-offline", offline));
}

/** @type {(path: string, init?: RequestInit) => Promise<Response | null>} Null unless the site itself answered. */
export async function ask(path, init) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), GIVE_UP_MS);
  const response = await fetch(path, { ...init, signal: patience.signal }).catch(() => null);
  clearTimeout(timer);
  if (response?.headers.has("Speed-Busy")) {
    await new Promise((resolve) => setTimeout(resolve, BUSY_MS));
    return ask(path, init);
  }
  if (response?.headers.has("Speed-Forgotten")) startAfresh();
  const release = response && response.status < 500 && response.headers.get("Speed-Release");
  note(!release);
  if (release && release !== page.dataset.release) emit("release");
  return release ? response : null;
}

/**
 * It outlives a page that is closing, where the browser has `keepalive`. Elsewhere a save is sent on the next visit.
 * @type {(path?: string, body?: string | URLSearchParams) => Promise<Response | null>}
 */
export async function post(path = "", body) {
  const type = typeof body === "string" ? "application/json" : "application/x-www-form-urlencoded";
  const send = () =>
    ask(path, { method: "POST", body, keepalive: true, headers: { "X-CSRFToken": token(), "Content-Type": type } });
  const response = await send();
  return response?.status === 403 && (await reach()) ? send() : response;
}

/** Renews the cookies and the form's token, and says whether the site answered. */
export async function reach() {
  const response = await ask(`${page.dataset.newsUrl}?new`);
  field.value = response?.headers.get("Speed-Token") ?? field.value;
  return Boolean(response?.ok);
}

/** The player was forgotten on a linked device. The site takes no upload from this one until it says that it is empty. */
async function startAfresh() {
  if (startingAfresh) return;
  startingAfresh = true;
  emptyStorage();
  // A room that was open at the time is left, since loading it again would take the seat that has just been freed.
  if (hadPlayer && document.querySelector("[data-mode=online]")) return location.replace(page.dataset.homeUrl ?? "");
  if ((await post(`${page.dataset.forgetUrl}done/`, new URLSearchParams()))?.ok) location.reload();
  else startingAfresh = false;
}

addEventListener("htmx:afterRequest", (event) => {
  const { xhr } = /** @type {CustomEvent} */ (event).detail;
  if (xhr?.getResponseHeader("Speed-Forgotten")) startAfresh();
  else if (xhr?.getResponseHeader("Speed-Token")) hadPlayer = true;
});
addEventListener("offline", reach);
addEventListener("online", () => isOffline() && reach());
