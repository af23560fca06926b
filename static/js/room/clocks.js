/** @import { Game } from "../game.js" */
/** @import { State } from "../types.js" */

import { one, seconds, write } from "../dom.js";
import { on } from "../events.js";
import { sides } from "../predict.js";
import { sound } from "../ui/sound.js";

const LAST_SECONDS_MS = 10_000;

/** @param {Game} game Each clock is shown for its last ten seconds. */
export function watchClocks(game) {
  /** @type {(state: State | null, since: number) => void} */
  function tick(state, since) {
    const seats = state ? sides(state) : [0, 1];
    const lefts = seats.map((seat) => (state?.clocks?.[seat] ?? Infinity) - (performance.now() - since));
    lefts.forEach((left, side) => {
      const face = one(game.table, `.who.${side ? "top" : "bottom"} .clock`);
      if (face.toggleAttribute("hidden", left > LAST_SECONDS_MS)) return;
      const text = seconds(Math.max(0, Math.ceil(left / 1000)) * 1000, 0);
      if (!side && text !== face.textContent && state?.seat !== null) sound("tick");
      write(face, text);
    });
    const soonest = Math.min(...lefts);
    const hurry = state?.phase === "playing" && soonest <= LAST_SECONDS_MS;
    if (hurry !== game.viewer.hurry) game.show({ hurry });
    game.later("clocks", soonest < Infinity ? Math.max(200, soonest - LAST_SECONDS_MS) : null, () =>
      tick(state, since),
    );
  }
  on("state", (_before, state) => tick(state, performance.now()));
  on("connection", (connection) => connection === "open" || tick(null, 0));
}
