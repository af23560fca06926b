/** @import { Game } from "../game.js" */
/** @import { State } from "../types.js" */

import { one } from "../dom.js";
import { on } from "../events.js";
import { pref, setPref } from "./prefs.js";

/** @param {Game} game Says when a win is the quickest of its kind, here or by the server's count. */
export function watchBests(game) {
  /** @type {(before: State | null, state: State) => void} */
  function check(before, state) {
    const won = before && before.phase !== "finished" && state.ended === "cards" && state.winner === state.seat;
    if (!won || state.pauses || state.mode === "local" || state.caption) return;
    const [kind, time] = [state.day ? "daily" : (state.easiest ?? state.mode), state.time_ms ?? 0];
    const stored = JSON.parse(one(document, "#bests").textContent || "{}");
    if (time >= Math.min(pref("bests")[kind] ?? Infinity, stored[kind] ?? Infinity)) return;
    game.picture.news.push(gettext("A new best!"));
    setPref("bests", { ...pref("bests"), [kind]: time });
  }
  on("state", check, game.signal);
}
