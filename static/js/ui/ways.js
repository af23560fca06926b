// The ways to play that need the network, and the news that goes with them.

/** @import { Game } from "../game.js" */

import { all, localTimes, one, within, write } from "../dom.js";
import { fetchNews, post, token } from "../transport/site.js";
import { Socket } from "../transport/socket.js";
import { session, store } from "../transport/store.js";
import { noteBests } from "./progress.js";
import { sound } from "./sound.js";

/** @param {HTMLElement} app */
export function watchWays(app) {
  let going = false;
  /** @param {() => void} leave Only if the site answers, with fresh cookies: otherwise the page says so, and stays. */
  async function go(leave) {
    if (going) return;
    going = true;
    if (await fetchNews(true)) leave();
    else going = false;
  }
  addEventListener("pageshow", () => {
    going = false;
  });
  app.addEventListener("click", (event) => {
    const link = within(event, "a[data-online]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(() => location.assign(link.getAttribute("href") ?? ""));
  });
  app.addEventListener("submit", (event) => {
    const form = within(event, "form[data-online]");
    if (!(form instanceof HTMLFormElement)) return;
    event.preventDefault();
    form.querySelector("[name=next]")?.setAttribute("value", location.pathname.replace("/ru/", "/") + location.search);
    go(() => {
      form.querySelector("[name=csrfmiddlewaretoken]")?.remove();
      form.append(
        Object.assign(document.createElement("input"), { type: "hidden", name: "csrfmiddlewaretoken", value: token() }),
      );
      form.submit();
    });
  });
  app.addEventListener("htmx:configRequest", (event) => {
    const given = app.querySelector("[name=csrfmiddlewaretoken]")?.getAttribute("value");
    /** @type {CustomEvent} */ (event).detail.headers["X-CSRFToken"] = token() || given;
  });
  one(app, "[data-forgets]").onclick = async () => {
    if (!(await post("/forget/"))?.ok) return;
    for (const each of [store, session]) for (const key of each.keys("speed")) each.remove(key);
    location.replace("/");
  };
  document.addEventListener("dialog", (event) => /** @type {CustomEvent} */ (event).detail === "ways" && fetchNews());
  document.addEventListener("news", (event) => {
    const news = /** @type {CustomEvent<HTMLElement>} */ (event).detail;
    localTimes(news);
    noteBests(JSON.parse(news.dataset.bests ?? "{}"));
    for (const place of all(app, "[data-news]")) {
      const { innerHTML } = one(news, `[data-news=${place.dataset.news}]`);
      if (place.innerHTML !== innerHTML) place.innerHTML = innerHTML;
    }
  });
}

/** @param {HTMLElement} strip Says when a friend has come to one of this browser's rooms, if any is awaited. */
export function awaitFriends(strip) {
  let listening = false;
  one(strip, "button").onclick = () => strip.toggleAttribute("hidden", true);
  /** @param {{rooms: string[]}} news */
  function message({ rooms }) {
    if (strip.toggleAttribute("hidden", !rooms.length)) return;
    write(one(strip, "p"), gettext("Your friend is here!"));
    one(strip, "a").setAttribute("href", rooms[0]);
    sound("arrival");
  }
  document.addEventListener("news", (event) => {
    if (listening || !(/** @type {CustomEvent} */ (event).detail.querySelector("[data-awaiting]"))) return;
    listening = true;
    new Socket("/ws/friends/", {}, { message, link() {} }, new AbortController().signal);
  });
}

/** @type {(strip: HTMLElement, game: () => Game, signal: AbortSignal) => void} A hidden tab is not paired. */
export function seekStranger(strip, game, signal) {
  const line = one(strip, "p");
  const looking = gettext("Looking for a person. Play the computer while you wait.");
  let life = new AbortController();
  function follow() {
    life.abort();
    life = new AbortController();
    if (document.hidden || signal.aborted) return;
    /** @type {Record<string, string>} */
    const faults = {
      lost: gettext("No connection. The search will go on when it is back."),
      too_much: gettext("Too many searches from your network. Try again within the hour."),
      superseded: gettext("You are now looking in another tab."),
      no_key: gettext("Speed needs cookies to know your seat. Allow them for this site, then reload."),
    };
    /** @param {{room?: string}} news */
    function message({ room }) {
      if (!room) return;
      const { phase = "waiting" } = game().own ?? {};
      if (phase !== "waiting" && phase !== "finished") session.put("speed.kept", `/ws${room}`);
      game().pause("left");
      // Back should lead to the game that was kept, and not to another search.
      history.replaceState(null, "", "/computer/");
      location.assign(room);
    }
    new Socket("/ws/stranger/", {}, { message, link: (link) => write(line, faults[link] ?? looking) }, life.signal);
  }
  document.addEventListener("visibilitychange", follow, { signal });
  signal.addEventListener("abort", follow);
  follow();
}
