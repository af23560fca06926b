/** @import { Game } from "../game.js" */
/** @import { Recipe } from "../sound/recipes.js" */
/** @import { State } from "../types.js" */

import { on } from "../events.js";
import { cardsLeft, sides } from "../predict.js";
import { RECIPES } from "../sound/recipes.js";
import { strike, wake } from "../sound/synth.js";
import { pref } from "./prefs.js";

/** A browser allows sound and vibration only once the page has been touched. One that came by a link may have been. */
let touched = Boolean(navigator.userActivation?.hasBeenActive);

function wakeIfWanted() {
  if (touched && pref("sound") && "AudioContext" in window) wake();
}

// Browsers differ in which of these count as a touch.
for (const name of ["pointerup", "touchend", "click", "keydown"]) {
  addEventListener(name, noteTouch, true);
}
document.addEventListener("visibilitychange", () => document.hidden || wakeIfWanted());

/** @param {Event} event */
function noteTouch(event) {
  touched ||= navigator.userActivation?.hasBeenActive ?? event.isTrusted;
  wakeIfWanted();
}

/** @type {(name: keyof typeof RECIPES, pitch?: number) => void} */
export function sound(name, pitch = 1) {
  if (!touched || !pref("sound")) return;
  /** @type {Recipe} */
  const { strokes, buzz } = RECIPES[name];
  if (buzz) navigator.vibrate?.(buzz);
  wakeIfWanted();
  strike(strokes, pitch);
}

const LONG_CHAIN = 3;
const LAST_CARDS = 3;

/** @param {Game} game Sounds each change, but for one's own play, which was heard when it was made. */
export function watchSounds(game) {
  let chain = 0;
  /** @type {(before: State | null, after: State) => void} */
  function hear(before, after) {
    if (!before) return;
    const [other, { last }] = [sides(after)[1], after];
    const mover = [0, 1].find(
      (seat) => after.round === before.round && cardsLeft(after, seat) < cardsLeft(before, seat),
    );
    if (mover !== undefined) chain = before.last?.type === "play" && before.last.seat === mover ? chain + 1 : 1;
    const ours = after.mode === "local" || mover === after.seat;
    if (before.phase !== "finished" && after.phase === "finished") {
      sound(after.winner !== null && (after.mode === "local" || after.winner === after.seat) ? "win" : "end");
    } else if (before.phase !== "playing" && after.phase === "playing") sound("go");
    else if (after.flips > before.flips) sound("flip");
    else if (after.players[other].connected && !before.players[other].connected) sound("arrival");
    else if (mover !== undefined) {
      const long = ours && chain >= LONG_CHAIN;
      if (long) game.board.cheer(last?.pile ?? 0, chain);
      if (!ours) sound("theirs");
      if (cardsLeft(after, mover) <= LAST_CARDS) sound("last", ours ? 1 : 0.5);
      else if (long) sound("chain", 1.12 ** Math.min(8, chain - LONG_CHAIN));
    }
  }
  wakeIfWanted();
  on("state", hear, game.signal);
}
