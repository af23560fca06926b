// A head start: the twin of head_start.py.

/** @import { Position } from "../types.js" */
/** @import { HeadStart } from "./types.js" */

import { numbers } from "./numbers.js";
import { cardsLeft } from "./rules.js";

const DECK = 15;

/** @type {HeadStart} */
export const EVEN = { seat: 0, cards: 0 };

/** @type {(headStart: HeadStart) => HeadStart} */
export const opposite = ({ seat, cards }) => ({ seat: 1 - seat, cards });

/** @type {(position: Position, headStart: HeadStart) => Position} From the bottom of one deck to that of the other. */
export function given(position, { seat, cards }) {
  if (!position.decks[1 - seat].length) return position;
  const moved = position.decks[seat].slice(0, cards);
  const decks = position.decks.map((deck, side) => (side === seat ? deck.slice(cards) : [...moved, ...deck]));
  return { ...position, decks };
}

/** @type {(headStart: HeadStart, end: Position, loser: number) => HeadStart} */
export function afterWin({ seat, cards }, end, loser) {
  const before = seat === loser ? cards : -cards;
  const favour = Math.min(before + Math.ceil(cardsLeft(end, loser) / 2), numbers.mostHeadStart);
  if (favour === 0) return EVEN;
  return favour > 0 ? { seat: loser, cards: favour } : { seat: 1 - loser, cards: -favour };
}

/** @param {Position} deal How many cards each player has, if it was dealt with a head start. */
export function unevenCounts(deal) {
  const [first, second] = deal.decks.map((deck) => deck.length);
  const uneven = first + second === 2 * DECK && first !== DECK && Math.abs(first - DECK) <= numbers.mostHeadStart;
  return uneven ? [cardsLeft(deal, 0), cardsLeft(deal, 1)] : null;
}
