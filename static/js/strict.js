/** @import { Card, State } from "./types.js" */
/** @import { Fumbles } from "./engine/people.js" */

import { numbers } from "./engine/numbers.js";
import { missed } from "./engine/people.js";
import { pileFor } from "./predict.js";
import { session } from "./transport/store.js";

/** Strict play: which hands are frozen. Its clock runs in play only, and outlasts a reload. */
export class Referee {
  /** @type {{round: number, played: number, hands: Fumbles[]}} */
  #kept;
  /** @type {number | null} */
  #since = null;
  /** @type {{state: State, until: number}[]} What has been on the screen lately, the newest last. */
  #seen = [];

  /** @param {string} table */
  constructor(table) {
    this.key = `speed.fumbles.${table}`;
    this.#kept = session.json(this.key) ?? { round: 0, played: 0, hands: [{}, {}] };
  }

  get #now() {
    return this.#kept.played + (this.#since === null ? 0 : performance.now() - this.#since);
  }

  /** @type {(state: State, playing: boolean) => void} */
  follow(state, playing) {
    if (state.round !== this.#kept.round || state.phase === "waiting") {
      this.#kept = { round: state.round, played: 0, hands: [{}, {}] };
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

  /** @param {number} seat */
  missed(seat) {
    this.#kept.hands[seat] = missed(this.#kept.hands[seat], this.#now);
    this.#keep();
  }

  #keep() {
    session.put(this.key, { ...this.#kept, played: this.#now });
  }
}
