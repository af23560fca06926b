// Asking the site for things, and knowing whether it can be reached. The page has `data-offline` while it cannot.

import { page } from "../dom.js";
import { emit } from "../events.js";

const SILENT_MS = 2000;
const GIVE_UP_MS = 12000;
const RETRY_MS = 3000;

/** Every button that posts belongs to the page's one form, which has the CSRF token. A page that posts nothing has none. */
const field = /** @type {HTMLInputElement} */ (
  document.querySelector("#post [name=csrfmiddlewaretoken]") ?? { value: "" }
);
let retry = 0;

/** Another tab may have changed the cookie, and a proxy may hide it from scripts. */
export const token = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? field.value;

/** @param {boolean} offline */
function note(offline) {
  clearTimeout(retry);
  if (offline) retry = setTimeout(() => (document.hidden ? note(true) : reach()), RETRY_MS);
  if (page.hasAttribute("data-offline") !== offline) emit("network", !page.toggleAttribute("data-offline", offline));
}

/** @type {(path: string, init?: RequestInit) => Promise<Response | null>} Null unless the site itself answered. */
export async function ask(path, init) {
  const patience = new AbortController();
  const timers = [setTimeout(() => note(true), SILENT_MS), setTimeout(() => patience.abort(), GIVE_UP_MS)];
  const response = await fetch(path, { ...init, signal: patience.signal }).catch(() => null);
  timers.forEach(clearTimeout);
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

addEventListener("offline", reach);
addEventListener("online", () => page.hasAttribute("data-offline") && reach());
