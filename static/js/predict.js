/** @import { Card, Move, State } from "./types.js" */

export const RANKS = "A23456789TJQK";
export const HIDDEN = "??";

/**
 * The pile that a card would go on, or -1. This is the one rule that the page knows.
 * @param {Card | null} card
 * @param {Card[]} centre
 * @param {number | null} [wanted]
 */
export function pileFor(card, centre, wanted = null) {
  if (!card || card === HIDDEN) return -1;
  return centre.findIndex((top, pile) => {
    const apart = Math.abs(RANKS.indexOf(card[0]) - RANKS.indexOf(top[0]));
    return (apart === 1 || apart === 12) && (wanted ?? pile) === pile;
  });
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

/**
 * @param {State} state
 * @param {number} seat
 */
export function canPlay(state, seat) {
  return state.players[seat].hand.some((card) => pileFor(card, state.centre) >= 0);
}

/**
 * The seats below and on top.
 * @param {State} state
 */
export function sides(state) {
  return state.seat === 1 ? [1, 0] : [0, 1];
}

/** @param {State | null} state */
export function underWay(state) {
  return state?.phase === "countdown" || state?.phase === "playing";
}
