/** @import { Card, Scene } from "../types.js" */

import { all, one, write } from "../dom.js";
import { HIDDEN } from "../predict.js";
import { fly, slideBack } from "./anim.js";
import { newCard } from "./faces.js";

const CARDS_EACH = 20;
const PILE_DEPTH = 7; // enough to take back a whole chain
const CUE_MS = 800;

/** Draws the cards. Each face-up card keeps one element for as long as it is in sight. */
export class Board {
  /** @type {Map<Card, HTMLElement>} */
  #cards = new Map();
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Map<HTMLElement, number>} */
  #cues = new Map();

  /** @param {HTMLElement} table */
  constructor(table) {
    this.piles = all(table, ".pile");
    this.reserves = all(table, ".reserve");
    this.sides = ["bottom", "top"].map((side) => ({
      slots: all(table, `.hand.${side} .slot`),
      deck: one(table, `.who.${side} .deck`),
      race: one(table, `.race.${side}`),
    }));
  }

  /** @param {Scene} scene */
  draw(scene) {
    if (scene.dealt) this.#sweep(() => true);
    const showing = new Set([...scene.hands.flat(), ...scene.centre]);
    const refilled = scene.reserves[0] > (this.#scene?.reserves[0] ?? 0);
    this.#sweep((card, element) => {
      const pile = this.piles.find((each) => each === element.parentElement);
      const onTop = element.dataset.card;
      if (refilled && pile && !onTop) return true;
      return !showing.has(card) && (!pile || [...pile.children].indexOf(element) < pile.children.length - PILE_DEPTH);
    });
    scene.centre.forEach((card, pile) => {
      this.#layOnPile(card, pile, scene);
    });
    scene.hands.forEach((hand, side) => {
      hand.forEach((card, slot) => {
        this.#layInHand(card, side, slot, scene);
      });
    });
    for (const [card, element] of this.#cards) {
      const covered = !showing.has(card);
      if (covered) delete element.dataset.card;
      else element.dataset.card = card;
      element.inert = covered;
      element.ariaHidden = covered ? "true" : null;
    }
    this.#count(scene);
    this.#scene = scene;
  }

  /** @param {Card} card */
  element(card) {
    return this.#cards.get(card);
  }

  /** @param {(Card | null)[]} cards */
  mark(cards) {
    for (const [card, element] of this.#cards) element.classList.toggle("marked", cards.includes(card));
  }

  /**
   * Outline a card's slot for a moment, to say why the card is still in it.
   * @param {Card} card
   * @param {"misfit" | "beaten"} why
   */
  cue(card, why) {
    const slot = this.element(card)?.closest(".slot");
    if (!(slot instanceof HTMLElement)) return;
    slot.dataset.cue = why;
    clearTimeout(this.#cues.get(slot));
    this.#cues.set(
      slot,
      setTimeout(() => delete slot.dataset.cue, CUE_MS),
    );
  }

  /** @param {(card: Card, element: HTMLElement) => boolean} unwanted */
  #sweep(unwanted) {
    for (const [card, element] of this.#cards) {
      if (unwanted(card, element)) {
        element.remove();
        this.#cards.delete(card);
      }
    }
  }

  /**
   * Returns the card's element, and where it was seen last.
   * @param {Card} card
   * @param {HTMLElement} place
   */
  #put(card, place) {
    const known = this.#cards.get(card);
    const from = known?.getBoundingClientRect();
    const element = known ?? newCard(card);
    this.#cards.set(card, element);
    place.append(element);
    return { element, from };
  }

  /**
   * @param {Card} card
   * @param {number} pile
   * @param {Scene} scene
   */
  #layOnPile(card, pile, scene) {
    const place = this.piles[pile];
    const known = this.element(card);
    if (known?.parentElement === place) {
      // Uncovered by a move that was taken back.
      if (known.nextSibling) place.append(known);
      return;
    }
    const focused = known === document.activeElement ? known?.parentElement : null;
    const { element, from } = this.#put(card, place);
    element.tabIndex = -1;
    // A keyboard player keeps their place in the hand.
    if (focused) focused.dataset.focus = "";
    if (scene.dealt || scene.flipped) fly(element, this.reserves[pile].getBoundingClientRect(), { turning: true });
    else fly(element, from ?? this.#hiddenSource(scene).getBoundingClientRect());
  }

  /**
   * The slot that has just emptied, or else any of the mover's: which one is not ours to know.
   * @param {Scene} scene
   */
  #hiddenSource(scene) {
    const side = scene.mover ?? 1;
    const before = this.#scene?.hands[side] ?? [];
    const emptied = scene.hands[side].findIndex((card, slot) => !card && before[slot]);
    return this.sides[side].slots[emptied < 0 ? scene.decks[side] % 5 : emptied];
  }

  /**
   * @param {Card | null} card
   * @param {number} side
   * @param {number} slot
   * @param {Scene} scene
   */
  #layInHand(card, side, slot, scene) {
    const place = this.sides[side].slots[slot];
    const awaited = place.classList.contains("face-down");
    place.classList.toggle("face-down", card === HIDDEN);
    if (!card || (card === HIDDEN ? awaited && !scene.dealt : this.element(card)?.parentElement === place)) return;
    const { element, from } = card === HIDDEN ? { element: one(place, ".back"), from: null } : this.#put(card, place);
    if (card !== HIDDEN) {
      element.tabIndex = 0;
      if ("focus" in place.dataset) element.focus({ preventScroll: true });
      delete place.dataset.focus;
    }
    const deck = this.sides[side].deck;
    if (from) slideBack(element, from);
    else if (scene.dealt) fly(element, deck.getBoundingClientRect(), { duration: 260, delay: slot * 55 });
    else if (awaited) fly(element, place.getBoundingClientRect(), { turning: true });
    else fly(element, deck.getBoundingClientRect());
  }

  /** @param {Scene} scene */
  #count(scene) {
    this.sides.forEach(({ deck, race }, side) => {
      const count = scene.decks[side];
      const left = count + scene.hands[side].filter(Boolean).length;
      showCount(deck, count, ngettext("%s card in the deck", "%s cards in the deck", count));
      race.ariaLabel = interpolate(ngettext("%s card left", "%s cards left", left), [left]);
      one(race, "i").style.transform = `scaleX(${Math.min(1, left / CARDS_EACH)})`;
    });
    this.reserves.forEach((reserve, pile) => {
      const count = scene.reserves[pile];
      showCount(reserve, count, ngettext("%s card in the reserve", "%s cards in the reserve", count));
    });
  }
}

/**
 * @param {HTMLElement} stack
 * @param {number} count
 * @param {string} label
 */
function showCount(stack, count, label) {
  write(one(stack, "b"), String(count));
  stack.ariaLabel = interpolate(label, [count]);
  stack.classList.toggle("empty", count === 0);
}
