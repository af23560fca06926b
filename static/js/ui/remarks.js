// What is said, in passing, of a card that stays in the hand.

/** @import { State } from "../types.js" */

import { rankName, spokenRank } from "../board/faces.js";
import { either, fill } from "../dom.js";
import { RANKS, rankOf } from "../engine/cards.js";
import { pref } from "./prefs.js";

// Translators: The status line, when the other player's card has reached the pile first.
export const beaten = () => gettext("Beaten to it!");

/** @type {(state: State, pile: number | null) => string} */
export function misfit({ centre, strict }, pile) {
  const refusal = gettext("That card does not fit.");
  if (strict) return refusal;
  const tops = pile === null ? centre : [centre[pile]];
  const neighbours = tops.flatMap((top) => [-1, 1].map((step) => RANKS.at((rankOf(top) + step) % RANKS.length) ?? ""));
  const ranks = [...new Set(neighbours)].map(pref("byEar") ? spokenRank : rankName);
  // Translators: After "That card does not fit.". %(ranks)s is a list, such as "6, 8, or 9".
  return `${refusal} ${fill(gettext("You need %(ranks)s."), { ranks: either(ranks) })}`;
}

/** @type {(state: State, seat: number, ms: number) => string} */
export function frozen(state, seat, ms) {
  const values = { player: seat + 1, seconds: Math.round(ms / 1000) };
  // Translators: The status line in strict play. %(seconds)s is 1 or 2.
  const own = gettext("Frozen for %(seconds)s s: two wrong cards in a row.");
  // Translators: The status line in strict play on one device. %(player)s and %(seconds)s are each 1 or 2.
  const shared = gettext("Player %(player)s is frozen for %(seconds)s s: two wrong cards in a row.");
  return fill(state.mode === "local" ? shared : own, values);
}
