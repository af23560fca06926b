/** @import { Game } from "../game.js" */
/** @import { State } from "../types.js" */

import { one } from "../dom.js";
import { on } from "../events.js";
import { pref, setPref } from "./prefs.js";

/** @param {Game} game Says when a win is quicker than every earlier one of its kind, here and by the server's count. */
export function watchBests(game) {
  /** @type {(before: State | null, state: State) => void} */
  function check(before, state) {
    const won = before && before.phase !== "finished" && state.ended === "cards" && state.winner === state.seat;
    if (!won || state.pauses || state.dealt || state.mode === "local" || state.caption) return;
    const kind = state.day ? "daily" : (state.easiest ?? state.mode);
    const time = state.time_ms ?? 0;
    const stored = JSON.parse(one(document, "#bests").textContent || "{}");
    const best = Math.min(pref("bests")[kind] ?? Infinity, stored[kind] ?? Infinity);
    if (time >= best) return;
    setPref("bests", { ...pref("bests"), [kind]: time });
    if (best === Infinity) return; // A first win has beaten nothing.
    game.viewer.news.push(
      state.strict ? gettext("A new best, in strict play!") : gettext("A new best, without strict play!"),
    );
  }
  on("state", check, game.signal);
}
