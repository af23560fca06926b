/** @import { Card } from "./types.js" */

/** @param {number} count Values past the last whole multiple are drawn again, so that none is favoured. */
export function below(count) {
  for (;;) {
    const [value] = crypto.getRandomValues(new Uint32Array(1));
    if (value < 2 ** 32 - (2 ** 32 % count)) return value % count;
  }
}

/** @param {Card[]} cards */
export function shuffle(cards) {
  const left = [...cards];
  return cards.map(() => left.splice(below(left.length), 1)[0]);
}
