// The computer, one device and the lesson. The address says which, so one page serves all three with no network.

/** @import { Game } from "../game.js" */
/** @import { Actions } from "../ui/controls.js" */

import "../challenge/offer.js";
import { all, one, page, set, within } from "../dom.js";
import { on } from "../events.js";
import { underWay } from "../predict.js";
import { app, mount } from "../table.js";
import { watchBests } from "../ui/bests.js";
import { closeDialogs } from "../ui/dialogs.js";
import { pref, setPref } from "../ui/prefs.js";
import { bringCalls, showTable } from "../ui/review.js";
import { Lesson } from "./lesson.js";
import { chooseLevel, tryLevel, watchPace } from "./matching.js";
import { Saved } from "./saved.js";
import { seekStranger, watchKeptGame } from "./search.js";

const blank = /** @type {HTMLElement} */ (one(app, ".table").cloneNode(true));
for (const call of all(blank, "[data-call]")) call.remove();
const { localUrl, strangerUrl } = page.dataset;
let life = new AbortController();
let search = new AbortController();
let outdated = false;
let begun = false;

function wanted() {
  if (location.hash === "#learn") return "lesson";
  return location.pathname === localUrl ? "local" : "computer";
}

/** @type {(game: Game) => Actions} */
function solo(game) {
  watchBests(game);
  if (wanted() === "computer") {
    watchPace(game);
    watchKeptGame(game);
  }
  return {
    "ready-top": () => game.ready(1),
    level: (button) => chooseLevel(game, button.getAttribute("value") ?? ""),
    "play-meanwhile": () => game.ready(),
    "try-level": (button) => tryLevel(game, button.getAttribute("value") ?? ""),
    turn: () => setPref("turned", !pref("turned")),
  };
}

function start() {
  const mode = wanted();
  one(app, ".table").dataset.mode = mode;
  for (const link of all(app, "nav a")) set(link, "aria-current", link.dataset.modeLink === mode && "page");
  /** @type {Parameters<typeof mount>[0]} */
  const open = (listener, signal) =>
    mode === "lesson" ? new Lesson(listener, signal) : new Saved(mode, "known" in app.dataset, listener, signal);
  return mount(open, solo, life.signal);
}

/** @param {boolean} [again] Make the page agree with its address, and with `again`, start the same table afresh. */
function follow(again) {
  search.abort();
  search = new AbortController();
  if (wanted() !== game.table.dataset.mode || again) {
    life.abort();
    life = new AbortController();
    const fresh = /** @type {HTMLElement} */ (blank.cloneNode(true));
    bringCalls(one(fresh, ".notices"));
    game.table.replaceWith(fresh);
    game = start();
  }
  if (location.pathname === strangerUrl) seekStranger(game, search.signal);
}

/** A page that was kept for offline use moves to a new release between rounds. */
function moveToNewRelease() {
  if (!outdated || !app.isConnected || app.querySelector("dialog[open]")) return;
  game.rematchAt = -Infinity;
  location.reload();
}

on("state", (before, state) => {
  begun ||= underWay(state);
  if (before && before.round !== state.round) moveToNewRelease();
});
on("outdated", () => {
  outdated = true;
  if (game.own?.phase === "waiting" || (game.own?.phase === "paused" && !begun)) moveToNewRelease();
});

let game = start();
follow();
addEventListener("popstate", () => showTable() && follow());
app.addEventListener("click", (event) => {
  const link = within(event, "[data-mode-link]");
  const address = link?.getAttribute("href");
  if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  closeDialogs();
  if (address !== location.pathname + location.hash) history.pushState(null, "", address);
  follow(link?.dataset.modeLink === "lesson");
  game.table.focus({ preventScroll: true });
});
