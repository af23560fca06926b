// The two moves: the twin of position.py and rules.py. Nothing is changed in place.

/** @import { Card, Position, Shuffle } from "../types.js" */

import { fits, PACK, withSide } from "./cards.js";

/** @type {(position: Position) => Card[]} */
export const tops = ({ centre }) => centre.map((pile) => pile[pile.length - 1]);

/** @type {(position: Position) => Card[]} */
export const buried = ({ centre }) => centre.flatMap((pile) => pile.slice(0, -1));

/** @type {(hand: (Card | null)[], cards: Card[]) => boolean} */
export const anyFits = (hand, cards) => hand.some((card) => cards.some((top) => fits(card, top)));

/** @type {(position: Position) => boolean} */
export const blocked = (position) => !anyFits(position.hands.flat(), tops(position));

/** @param {Position} position */
export function winner({ hands }) {
  const seat = hands.findIndex((hand) => !hand.some(Boolean));
  return seat < 0 ? null : seat;
}

/** @type {(position: Position, seat: number) => number} */
export const cardsLeft = ({ hands, decks }, seat) => decks[seat].length + hands[seat].filter(Boolean).length;

/** @param {Position} position Won, or drawn: no flip could ever bring a card that either hand can use. */
export function over(position) {
  return (
    winner(position) !== null || !anyFits(position.hands.flat(), [...position.centre, ...position.reserves].flat())
  );
}

/** @type {(shuffle: Shuffle) => Position} */
export function deal(shuffle) {
  const cards = [...shuffle(PACK)];
  const pair = (/** @type {number} */ count) => [cards.splice(0, count), cards.splice(0, count)];
  return { hands: pair(5), decks: pair(15), centre: pair(1), reserves: pair(5) };
}

/**
 * Lay a card on `pile`, or on the first pile from the left that it fits. A string is a refusal.
 * @type {(position: Position, seat: number, card: Card, pile: number | null) => Position | string}
 */
export function play(position, seat, card, pile) {
  const { hands, decks, centre } = position;
  if (!hands[seat].includes(card)) return "not_in_hand";
  pile ??= fits(card, tops(position)[0]) ? 0 : 1;
  if (!fits(card, tops(position)[pile])) return "does_not_fit";
  return {
    ...position,
    hands: withSide(hands, seat, withSide(hands[seat], hands[seat].indexOf(card), decks[seat].at(-1) ?? null)),
    decks: withSide(decks, seat, decks[seat].slice(0, -1)),
    centre: withSide(centre, pile, [...centre[pile], card]),
  };
}

/** @type {(position: Position, shuffle: Shuffle) => Position | string} */
export function flip(position, shuffle) {
  if (!blocked(position)) return "not_blocked";
  let { centre, reserves } = position;
  if (reserves.some((reserve) => !reserve.length)) {
    const cards = shuffle([...buried(position), ...reserves.flat()]);
    const half = Math.ceil(cards.length / 2);
    centre = tops(position).map((top) => [top]);
    reserves = [cards.slice(0, half), cards.slice(half)];
  }
  return {
    ...position,
    centre: centre.map((pile, side) => [...pile, ...reserves[side].slice(-1)]),
    reserves: reserves.map((reserve) => reserve.slice(0, -1)),
  };
}
