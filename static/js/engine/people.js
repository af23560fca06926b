// What the page does about the person: the twins of fumbles.py and matching.py.

import { numbers } from "./numbers.js";

/** @typedef {{missedAt?: number, thawsAt?: number}} Fumbles In milliseconds of play. */
/** @typedef {{pace: number, rounds: number}} Estimate */

/** @type {(fumbles: Fumbles, now: number) => Fumbles} A hand that is not frozen has tried a card that does not fit. */
export function missed({ missedAt, thawsAt }, now) {
  const { window, freeze, longFreeze } = numbers.fumbles;
  if (now - (thawsAt ?? -Infinity) <= window) return { missedAt: now, thawsAt: now + longFreeze };
  return { missedAt: now, thawsAt: now - (missedAt ?? -Infinity) <= window ? now + freeze : thawsAt };
}

/** @type {(estimate: Estimate, paceMet: number, behind: number) => Estimate} */
export function afterRound({ pace, rounds }, paceMet, behind) {
  const { fastest, slowest, cardsPerE, leastWeight } = numbers.matching;
  const weight = Math.max(1 / (rounds + 2), leastWeight);
  const next = pace * Math.exp(weight * (Math.log(paceMet / pace) + behind / cardsPerE));
  return { pace: Math.min(Math.max(Math.round(next / 10) * 10, fastest), slowest), rounds: rounds + 1 };
}
