/** @import { Card, State } from "./types.js" */
/** @import { Fumbles } from "./engine/people.js" */

import { numbers } from "./engine/numbers.js";
import { missed } from "./engine/people.js";
import { pileFor } from "./predict.js";
import { session } from "./transport/store.js";

const OFTEN = 10; // wrong cards from one hand in a round, after which strict play is offered

/** @param {number} round */
const newRound = (round) => ({ round, played: 0, hands: [{}, {}], misfits: [0, 0] });

/** Counts wrong cards, and in strict play says which hands are frozen. Its clock runs in play only, and outlasts a reload. */
export class Referee {
  /** @type {{round: number, played: number, hands: Fumbles[], misfits: number[]}} */
  #kept;
  /** @type {number | null} */
  #since = null;
  /** @type {{state: State, until: number}[]} What has been on the screen lately, the newest last. */
  #seen = [];

  /** @param {string} table */
  constructor(table) {
    this.key = `speed.fumbles.${table}`;
    this.#kept = { ...newRound(0), ...session.json(this.key) };
  }

  get #now() {
    return this.#kept.played + (this.#since === null ? 0 : performance.now() - this.#since);
  }

  /** @type {(state: State, playing: boolean) => void} */
  follow(state, playing) {
    if (state.round !== this.#kept.round || state.phase === "waiting") {
      this.#kept = newRound(state.round);
      this.#since = null;
    }
    const now = this.#now;
    this.#seen = this.#seen.map((each) => ({ ...each, until: Math.min(each.until, now) }));
    this.#seen = [
      ...this.#seen.filter(({ until }) => now - until < numbers.fumbles.beaten),
      { state, until: Infinity },
    ];
    if (playing === (this.#since !== null)) return;
    this.#kept.played = now;
    this.#since = playing ? performance.now() : null;
    this.#keep();
  }

  /** @param {number} seat In milliseconds. */
  frozenFor(seat) {
    return Math.max(0, (this.#kept.hands[seat].thawsAt ?? 0) - this.#now);
  }

  /** @type {(seat: number, card: Card, pile: number | null) => boolean} Whether it fitted a moment ago. */
  wasBeaten(seat, card, pile) {
    const lately = this.#seen.filter(({ until }) => this.#now - until < numbers.fumbles.beaten);
    return lately.some(
      ({ state }) => state.players[seat].hand.includes(card) && pileFor(card, state.centre, pile) >= 0,
    );
  }

  get fumbledOften() {
    return this.#kept.misfits.some((count) => count >= OFTEN);
  }

  /** @type {(seat: number, strict: boolean) => void} */
  missed(seat, strict) {
    this.#kept.misfits[seat] += 1;
    if (strict) this.#kept.hands[seat] = missed(this.#kept.hands[seat], this.#now);
    this.#keep();
  }

  #keep() {
    session.put(this.key, { ...this.#kept, played: this.#now });
  }
}
