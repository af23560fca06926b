/** @import { Card, Move, State } from "./types.js" */

import { fits, HIDDEN } from "./engine/cards.js";

/** @type {(card: Card | null, centre: Card[], wanted?: number | null) => number} The pile it would go on, or -1. */
export function pileFor(card, centre, wanted = null) {
  return centre.findIndex((top, pile) => fits(card, top) && (wanted ?? pile) === pile);
}

/**
 * The state as it will be if the moves stand. Those that no longer can are left out, and named.
 * @param {State} confirmed
 * @param {Move[]} moves
 */
export function predict(confirmed, moves) {
  /** @type {Move[]} */
  const beaten = [];
  if (confirmed.phase !== "playing" || !moves.length) return { state: confirmed, beaten };
  const state = structuredClone(confirmed);
  for (const move of moves) {
    const player = state.players.find(({ hand }) => hand.includes(move.card));
    if (!player) continue;
    const pile = pileFor(move.card, state.centre, move.pile);
    if (pile < 0) {
      beaten.push(move);
      continue;
    }
    state.centre[pile] = move.card;
    player.hand[player.hand.indexOf(move.card)] = player.deck ? HIDDEN : null;
    player.deck = Math.max(0, player.deck - 1);
    state.blocked = false;
  }
  return { state, beaten };
}

/** @type {(state: State, seat: number) => Card[]} */
export function fitting({ players, centre }, seat) {
  return /** @type {Card[]} */ (players[seat].hand.filter((card) => pileFor(card, centre) >= 0));
}

/** @type {(state: State, seat: number) => number} */
export const cardsLeft = ({ players }, seat) => players[seat].deck + players[seat].hand.filter(Boolean).length;

/** @type {(state: State) => number[]} The seats below and on top. */
export const sides = (state) => (state.seat === 1 ? [1, 0] : [0, 1]);

/** @type {(state: State | null) => boolean} */
export const underWay = (state) => state?.phase === "countdown" || state?.phase === "playing";
