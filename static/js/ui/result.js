// The end of a round, in words.

/** @import { Picture, State } from "../types.js" */

import { pop } from "../board/anim.js";
import { fill, one, page, seconds, write } from "../dom.js";
import { cardsLeft } from "../predict.js";
import { playerName, rematchAsked, subject } from "./status.js";

const SETTLE_MS = 500;

/** @type {(state: State, setup: DOMStringMap) => string} */
export function outcome(state, setup) {
  const { winner, mode, seat } = state;
  if (winner === null) return state.ended === "called_off" ? gettext("Called off") : gettext("A draw");
  if (mode === "local" || seat === null) return fill(gettext("%s wins"), playerName(state, winner, setup));
  if (winner === seat) return gettext("You win!");
  return mode === "computer" ? gettext("The computer wins") : gettext("Your opponent wins");
}

/** @param {number} count */
export const pausesMade = (count) =>
  count ? fill(ngettext("%s pause", "%s pauses", count), count) : gettext("no pauses");

/** @type {(state: State, setup: DOMStringMap) => string} */
function how(state, setup) {
  const { winner, ended } = state;
  if (ended === "called_off") return gettext("Time ran out before the first card.");
  if (ended === "time") return gettext("Time ran out.");
  if (winner === null) return gettext("No flip could help either hand.");
  const lost = state.mode !== "local" && state.seat === 1 - winner;
  const loser = subject(state, 1 - winner, setup);
  if (ended === "resign") return lost ? gettext("You resigned.") : fill(gettext("%s resigned."), loser);
  if (state.forfeit_reason === "removed")
    return lost
      ? gettext("The host removed you from the party.")
      : gettext("The host removed the other player from the party.");
  if (state.forfeit_reason) return lost ? gettext("You left the party.") : gettext("The other player left the party.");
  if (ended === "forfeit") return lost ? gettext("Your time ran out.") : fill(gettext("%s ran out of time."), loser);
  const margin = cardsLeft(state, 1 - winner);
  if (lost) return fill(ngettext("Lost by %s card.", "Lost by %s cards.", margin), margin);
  return fill(ngettext("Won by %s card.", "Won by %s cards.", margin), margin);
}

/** @type {(result: HTMLElement, state: State | null, picture: Picture) => boolean} Says whether it has just appeared. */
export function drawResult(result, state, { setup, news, advice }) {
  const appearing = result.hidden;
  if (result.toggleAttribute("hidden", state?.phase !== "finished") || !state) return false;
  const time = seconds(state.time_ms ?? 0) + (state.day ? `, ${pausesMade(state.pauses ?? 0)}` : "");
  const took = state.ended === "called_off" ? "" : ` ${fill(gettext("The round took %s"), time)}`;
  const offline = !state.replay && !setup.socket && !setup.challenge && page.hasAttribute("data-offline");
  write(one(result, "h2"), outcome(state, setup));
  write(one(result, ".mirror"), `${outcome(state, setup)}. ${how(state, setup)}`);
  write(one(result, ".time"), state.caption ? "" : how(state, setup) + took);
  const waiting = offline && !state.caption ? [gettext("The replay will come when the network is back.")] : [];
  write(one(result, ".news"), [...news, advice, ...waiting, rematchAsked(state, setup)].join(" ").trim());
  result.classList.toggle("won", state.winner !== null && (state.mode === "local" || state.winner === state.seat));
  if (!appearing) return false;
  pop(one(result, "h2"));
  // Fingers that are still racing must not deal the result away.
  result.style.pointerEvents = "none";
  setTimeout(() => result.style.removeProperty("pointer-events"), SETTLE_MS);
  return true;
}
