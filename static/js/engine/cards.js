// The cards, and the one relation between them that matters: the twin of cards.py. Every table uses it.

/** @import { Card } from "../types.js" */

export const RANKS = "A23456789TJQK";
export const PACK = [...RANKS].flatMap((rank) => [..."CDHS"].map((suit) => rank + suit));
export const HIDDEN = "??";

/** @type {(card: Card) => number} */
export const rankOf = (card) => RANKS.indexOf(card[0]);

/** @type {(card: Card | null, top: Card) => boolean} */
export const fits = (card, top) => !!card && card !== HIDDEN && [1, 12].includes(Math.abs(rankOf(card) - rankOf(top)));

/** @type {<T>(list: T[], index: number, value: T) => T[]} */
export const withSide = (list, index, value) => list.map((each, at) => (at === index ? value : each));
