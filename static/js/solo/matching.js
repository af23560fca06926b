// The computer's level, and the pace of Match me, which follows this browser's results.

/** @import { Game } from "../game.js" */
/** @import { Flags, Picture, State } from "../types.js" */

import { fill, one, seconds, write } from "../dom.js";
import { paceOf } from "../engine/lifecycle.js";
import { numbers } from "../engine/numbers.js";
import { afterRound } from "../engine/people.js";
import { on } from "../events.js";
import { cardsLeft } from "../predict.js";
import { pref, setPref } from "../ui/prefs.js";

const estimate = () => pref("estimate") ?? { pace: numbers.matching.first, rounds: 0 };

/** @type {(game: Game, name: string) => void} */
export function chooseLevel({ transport, own }, name) {
  if (name !== "match") transport.send({ type: "level", level: name });
  else if (!own?.pace_ms) transport.send({ type: "level", level: "medium", pace_ms: estimate().pace });
}

/** @param {Game} game Someone who keeps losing to Easy is offered this, so it starts slower than Easy. */
export function tryMatch(game) {
  setPref("estimate", { ...estimate(), pace: Math.max(estimate().pace, Math.round(numbers.paces.easy * 1.2)) });
  chooseLevel(game, "match");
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
    const next = afterRound(estimate(), paceOf(state), cardsLeft(state, 0) - cardsLeft(state, 1));
    setPref("estimate", next);
    setPref("easyLosses", state.easiest === "easy" && state.winner === 1 ? pref("easyLosses") + 1 : 0);
    if (state.pace_ms)
      game.picture.news.push(fill(gettext("Next pace: %s a card. Bring it down!"), seconds(next.pace, 2)));
  }

  /** @type {(picture: Picture, flags: Flags) => void} */
  function draw({ own }, flags) {
    flags.losingToEasy = pref("easyLosses") >= 2 && own?.easiest === "easy" && !own.pace_ms;
    write(one(game.table, ".who.top small"), own?.pace_ms ? fill(gettext("%s a card"), seconds(own.pace_ms, 2)) : "");
  }

  on("state", follow, game.signal);
  on("draw", draw, game.signal);
}
