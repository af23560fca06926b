// The computer's level, and the pace of Match me, which follows this browser's results.

/** @import { Game } from "../game.js" */
/** @import { State } from "../types.js" */

import { fill, seconds } from "../dom.js";
import { paceOf } from "../engine/lifecycle.js";
import { numbers } from "../engine/numbers.js";
import { afterRound } from "../engine/people.js";
import { on } from "../events.js";
import { cardsLeft } from "../predict.js";
import { noteSoloRound } from "../ui/offers.js";
import { pref, setPref } from "../ui/prefs.js";

const SLOWER = 1.2;

const estimate = () => pref("estimate") ?? { pace: numbers.matching.first, rounds: 0 };

/** @type {(game: Game, name: string) => void} */
export function chooseLevel({ transport, own }, name) {
  if (name !== "match") transport.send({ type: "level", level: name });
  else if (!own?.pace_ms) transport.send({ type: "level", level: "medium", pace_ms: estimate().pace });
}

/** @type {(game: Game, name: string) => void} Takes up a result's offer of another level. */
export function tryLevel(game, name) {
  if (name === "match" && game.own) {
    // It is offered to someone who keeps losing, so it starts slower than what beat them.
    const slower = Math.min(Math.round(paceOf(game.own) * SLOWER), numbers.matching.slowest);
    setPref("estimate", { ...estimate(), pace: Math.max(estimate().pace, slower) });
  }
  chooseLevel(game, name);
  game.rematch();
}

/** @param {Game} game */
export function watchPace(game) {
  /** @type {(before: State | null, state: State) => void} */
  function follow(before, state) {
    // The pace is set between rounds, and never within one.
    if (state.phase === "waiting" && state.pace_ms && state.pace_ms !== estimate().pace)
      game.transport.send({ type: "level", level: "medium", pace_ms: estimate().pace });
    if (!before || before.phase === "finished" || state.easiest !== (state.pace_ms ? "match" : state.level)) return;
    const behind = cardsLeft(state, 0) - cardsLeft(state, 1);
    const next = afterRound(estimate(), paceOf(state), behind);
    setPref("estimate", next);
    noteSoloRound(game, state);
    if (!state.pace_ms) return;
    // Translators: In the result of a round against Match me. %s is a time, such as "1.25 s".
    game.viewer.news.push(fill(gettext("Next pace: %s a card. Bring it down!"), seconds(next.pace, 2)));
  }

  on("state", follow, game.signal);
}
