/** @import { State } from "../types.js" */

import { numbers } from "../engine/numbers.js";

/**
 * How long that seat's page waits before it sends a move, in milliseconds, to even out the two round trips.
 * @type {(state: State, roundTrips: number[], seat: number) => number}
 */
export function heldFor({ hidden_start, players }, roundTrips, seat) {
  if (!players[1 - seat].connected || !roundTrips[seat]) return 0;
  const { least, most, mostFixed } = numbers.evening;
  const difference = roundTrips[1 - seat] - roundTrips[seat];
  return difference < least ? 0 : Math.min(difference, hidden_start ? mostFixed : most);
}
