// What a tap on a card, or its key, does. With Steady taps a repeat is ignored, and the player chooses between two piles.

/** @import { Game } from "../game.js" */
/** @import { Card } from "../types.js" */

import { all } from "../dom.js";
import { speak } from "../ear/voice.js";
import { on } from "../events.js";
import { pileFor } from "../predict.js";
import { pref } from "../ui/prefs.js";
import { REPEAT_MS } from "../ui/repeats.js";

export class Taps {
  /** @type {WeakMap<Game, Taps>} */
  static #ofGames = new WeakMap();
  /** @type {Map<Element | null, number>} By the slot. */
  #tappedAt = new Map();
  /** @type {Card[]} The cards that wait for a pile, the oldest first. Each hand has one at most. */
  #waiting = [];
  #game;

  /** @param {Game} game The pointer and the keys share one, so that a card chosen with either is laid with either. */
  static of(game) {
    const taps = Taps.#ofGames.get(game) ?? new Taps(game);
    Taps.#ofGames.set(game, taps);
    return taps;
  }

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
    on("draw", () => this.#waiting.length && this.#show(), game.signal);
  }

  get awaitPile() {
    return this.#waiting.length > 0;
  }

  /** @type {(card: Card, pile?: number | null) => void} */
  card(card, pile = null) {
    const game = this.#game;
    if (!pref("steady")) return game.play(card, pile, false);
    const slot = game.board.element(card)?.parentElement ?? null;
    if (performance.now() - (this.#tappedAt.get(slot) ?? -Infinity) < REPEAT_MS) return;
    this.#tappedAt.set(slot, performance.now());
    const hand = slot?.closest("[data-hand]");
    this.#waiting = this.#waiting.filter((other) => !hand?.contains(game.board.element(other) ?? null));
    if (pile === null && this.#fits(card, 0) && this.#fits(card, 1)) {
      this.#waiting.push(card);
      // Translators: Spoken when a card fits both piles, and waits for the player to choose one.
      speak(pgettext("spoken", "Left or right?"));
    } else game.play(card, pile, false);
    this.#show();
  }

  /** @param {number} pile */
  pile(pile) {
    const card = this.#waiting.find((each) => this.#fits(each, pile));
    if (!card) return;
    this.#waiting = this.#waiting.filter((other) => other !== card);
    // This is no second tap on the card's slot, however soon it follows the first.
    this.#game.play(card, pile, true);
    this.#show();
  }

  /** @type {(card: Card, pile: number) => boolean} */
  #fits(card, pile) {
    const state = this.#game.own;
    if (state?.phase !== "playing" || !state.players.some(({ hand }) => hand.includes(card))) return false;
    return pileFor(card, state.centre, pile) === pile;
  }

  #show() {
    const { table, board } = this.#game;
    this.#waiting = this.#waiting.filter((card) => this.#fits(card, 0) || this.#fits(card, 1));
    for (const element of all(table, ".card")) {
      element.classList.toggle("chosen", this.#waiting.includes(element.dataset.card ?? ""));
    }
    for (const [pile, place] of board.piles.entries()) {
      const offered = this.#waiting.some((card) => this.#fits(card, pile));
      place.classList.toggle("choice", offered);
      for (const element of all(place, ".card")) element.tabIndex = offered ? 0 : -1;
    }
  }
}
