// Asking the site for things, and knowing whether it can be reached. The page has `data-offline` while it cannot.

import { one } from "../dom.js";

const SILENT_MS = 2000;
const GIVE_UP_MS = 12000;
const RETRY_MS = 3000;

const page = document.documentElement;
let lastToken = "";
let retry = 0;

/** Another tab may have changed the cookie, and a proxy may hide it from scripts. */
export const token = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? lastToken;

/** @param {boolean} offline */
function note(offline) {
  clearTimeout(retry);
  if (offline) retry = setTimeout(() => (document.hidden ? note(true) : fetchNews()), RETRY_MS);
  if (page.hasAttribute("data-offline") === offline) return;
  page.toggleAttribute("data-offline", offline);
  document.dispatchEvent(new Event(offline ? "offline" : "online"));
}

/** @type {(path: string, init?: RequestInit) => Promise<Response | null>} Null unless the site itself answered. */
export async function ask(path, init) {
  const patience = new AbortController();
  const timers = [setTimeout(() => note(true), SILENT_MS), setTimeout(() => patience.abort(), GIVE_UP_MS)];
  const response = await fetch(path, { ...init, signal: patience.signal }).catch(() => null);
  timers.forEach(clearTimeout);
  const release = response && response.status < 500 && response.headers.get("Speed-Release");
  note(!release);
  if (release && release !== page.dataset.release) document.dispatchEvent(new Event("release"));
  return release ? response : null;
}

/** @type {(path: string, body?: string) => Promise<Response | null>} It outlives a page that is closing. */
export async function post(path, body) {
  const headers = () => ({ "X-CSRFToken": token(), "Content-Type": "application/json" });
  const send = () => ask(path, { method: "POST", body, keepalive: true, headers: headers() });
  const response = await send();
  return response?.status === 403 && (await fetchNews()) ? send() : response;
}

/** @param {boolean} [briefly] Renews the cookies, and unless `briefly`, passes the rest on as a `news` event. */
export async function fetchNews(briefly = false) {
  const response = await ask(briefly ? "/news/?new" : "/news/");
  const text = response?.ok && (await response.text().catch(() => ""));
  if (!text) return null;
  const news = one(new DOMParser().parseFromString(text, "text/html"), "[data-token]");
  lastToken = news.dataset.token ?? "";
  if (!briefly) document.dispatchEvent(new CustomEvent("news", { detail: news }));
  return news;
}

addEventListener("offline", () => fetchNews(true));
addEventListener("online", () => page.hasAttribute("data-offline") && fetchNews());
