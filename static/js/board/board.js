/** @import { Card, Scene } from "../types.js" */

import { all, one, set, write } from "../dom.js";
import { HIDDEN } from "../engine/cards.js";
import { fly, pop, slideBack } from "./anim.js";
import { newCard } from "./faces.js";

const CARDS_EACH = 20;
const PILE_DEPTH = 7; // enough to take back a whole chain
const CUE_MS = 800;
export const LAST_CARDS = 3;

/** Draws the cards. Each face-up card keeps one element for as long as it is in sight. */
export class Board {
  /** @type {Map<Card, HTMLElement>} */
  #cards = new Map();
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Map<HTMLElement, number>} */
  #cues = new Map();
  /** @type {Map<Element, DOMRect>} Read before anything is changed, so that the page is laid out once. */
  #boxes = new Map();

  /** @param {HTMLElement} table */
  constructor(table) {
    this.piles = all(table, ".pile");
    this.reserves = all(table, ".reserve");
    this.sides = ["bottom", "top"].map((side) => ({
      hand: one(table, `.hand.${side}`),
      slots: all(table, `.hand.${side} .slot`),
      deck: one(table, `.who.${side} .deck`),
      race: one(table, `.who.${side} .race`),
    }));
  }

  /** @param {Scene} scene */
  draw(scene) {
    if (!scene.dealt && layout(scene) === layout(this.#scene)) return;
    const places = [...this.piles, ...this.reserves, ...this.sides.flatMap(({ slots, deck }) => [...slots, deck])];
    this.#boxes = new Map([...places, ...this.#cards.values()].map((each) => [each, each.getBoundingClientRect()]));
    const showing = new Set([...scene.hands.flat(), ...scene.centre]);
    const refilled = scene.reserves[0] > (this.#scene?.reserves[0] ?? 0);
    for (const [card, element] of this.#cards) {
      const pile = this.piles.find((each) => each === element.parentElement);
      const deep = pile && [...pile.children].indexOf(element) < pile.children.length - PILE_DEPTH;
      const gone = !showing.has(card) && (!pile || deep || scene.centre[0] === HIDDEN);
      if (scene.dealt || gone || (refilled && pile && !element.dataset.card)) {
        element.remove();
        this.#cards.delete(card);
      }
    }
    scene.centre.forEach((card, pile) => {
      this.#layOnPile(card, pile, scene);
    });
    scene.hands.forEach((hand, side) => {
      hand.forEach((card, slot) => {
        this.#layInHand(card, side, slot, scene);
      });
    });
    for (const [card, element] of this.#cards) showAs(element, showing.has(card) ? card : null);
    this.#count(scene);
    this.#scene = scene;
  }

  /** @type {(card: Card, pile: number) => void} Start one card on its way. The next `draw` does all the rest. */
  lay(card, pile) {
    const [element, place] = [this.element(card), this.piles[pile]];
    if (!element || !this.#scene) return;
    const [from, to] = [element, place].map((each) => each.getBoundingClientRect());
    for (const covered of all(place, "[data-card]")) showAs(covered, null);
    this.#throw(element, place, from, to, false);
    // The scene no longer says what is drawn, even if the move is refused and it comes again.
    this.#scene = { ...this.#scene, centre: [] };
  }

  /** @param {Card} card */
  element(card) {
    return this.#cards.get(card);
  }

  /** @param {(Card | null)[]} cards */
  mark(cards) {
    for (const [card, element] of this.#cards) element.classList.toggle("marked", cards.includes(card));
  }

  /** @type {(card: Card, why: "misfit" | "beaten") => void} Outline its slot, to say why the card is still in it. */
  cue(card, why) {
    const slot = this.element(card)?.closest(".slot");
    if (slot instanceof HTMLElement) this.#flash(slot, why);
  }

  /** @type {(pile: number, length: number) => void} */
  cheer(pile, length) {
    this.#flash(this.piles[pile], `×${length}`);
  }

  /** @type {(place: HTMLElement, cue: string) => void} */
  #flash(place, cue) {
    place.dataset.cue = cue;
    clearTimeout(this.#cues.get(place));
    this.#cues.set(
      place,
      setTimeout(() => delete place.dataset.cue, CUE_MS),
    );
  }

  /** @param {Element} element */
  #box(element) {
    return this.#boxes.get(element) ?? element.getBoundingClientRect();
  }

  /** @type {(card: Card, pile: number, scene: Scene) => void} */
  #layOnPile(card, pile, scene) {
    const place = this.piles[pile];
    const revealed = place.classList.contains("face-down");
    if (place.classList.toggle("face-down", card === HIDDEN)) return;
    const known = this.element(card);
    if (known?.parentElement === place) {
      // Uncovered by a move that was taken back.
      if (known.nextSibling) place.append(known);
      return;
    }
    const element = known ?? newCard(card);
    this.#cards.set(card, element);
    const turned = revealed ? place : (scene.dealt || scene.flipped) && this.reserves[pile];
    this.#throw(element, place, this.#box(turned || known || this.#hiddenSource(scene)), this.#box(place), !!turned);
  }

  /** @type {(element: HTMLElement, pile: HTMLElement, from: DOMRect, to: DOMRect, turning: boolean) => void} */
  #throw(element, pile, from, to, turning) {
    // A keyboard player keeps their place in the hand.
    if (element === document.activeElement) element.parentElement?.setAttribute("data-focus", "");
    pile.append(element);
    element.tabIndex = -1;
    fly(element, from, to, { turning });
  }

  /** @param {Scene} scene The slot that has just emptied, or else any of the mover's: which one is not ours to know. */
  #hiddenSource(scene) {
    const side = scene.mover ?? 1;
    const before = this.#scene?.hands[side] ?? [];
    const emptied = scene.hands[side].findIndex((card, slot) => !card && before[slot]);
    return this.sides[side].slots[emptied < 0 ? scene.decks[side] % 5 : emptied];
  }

  /** @type {(card: Card | null, side: number, slot: number, scene: Scene) => void} */
  #layInHand(card, side, slot, scene) {
    const place = this.sides[side].slots[slot];
    const before = this.#scene?.hands[side][slot];
    place.classList.toggle("face-down", card === HIDDEN);
    place.classList.toggle("empty", !card);
    if (!card || (card === HIDDEN ? before && !scene.dealt : this.element(card)?.parentElement === place)) return;
    const known = this.element(card);
    const element = card === HIDDEN ? one(place, ".back") : (known ?? newCard(card));
    if (card !== HIDDEN) {
      this.#cards.set(card, place.appendChild(element));
      element.tabIndex = 0;
      if ("focus" in place.dataset) element.focus({ preventScroll: true });
      delete place.dataset.focus;
    }
    const [deck, home] = [this.#box(this.sides[side].deck), this.#box(place)];
    if (known) slideBack(element, this.#box(known), home);
    else if (scene.dealt) fly(element, deck, home, { duration: 260, delay: slot * 55 });
    else fly(element, before === HIDDEN ? home : deck, home, { turning: before === HIDDEN });
  }

  /** @param {Scene} scene */
  #count(scene) {
    this.sides.forEach(({ deck, race }, side) => {
      const count = scene.decks[side];
      const left = count + scene.hands[side].filter(Boolean).length;
      showCount(deck, count, ngettext("%s card in the deck", "%s cards in the deck", count));
      const label = interpolate(ngettext("%s card left", "%s cards left", left), [left]);
      if (race.getAttribute("aria-label") === label) return;
      set(race, "aria-label", label);
      one(race, "i").style.transform = `scaleX(${Math.min(1, left / CARDS_EACH)})`;
      if (race.classList.toggle("last", left <= LAST_CARDS) && !scene.dealt) pop(race);
    });
    this.reserves.forEach((reserve, pile) => {
      const count = scene.reserves[pile];
      showCount(reserve, count, ngettext("%s card in the reserve", "%s cards in the reserve", count));
    });
  }
}

/** @type {(element: HTMLElement, card: Card | null) => void} A covered card stays in its pile, but has no name. */
function showAs(element, card) {
  if ((element.dataset.card ?? null) === card) return;
  if (card) element.dataset.card = card;
  else delete element.dataset.card;
  set(element, "aria-hidden", !card);
  element.toggleAttribute("disabled", !card);
}

/** @type {(scene: Scene | null) => string} */
const layout = (scene) => String(scene && [scene.hands, scene.decks, scene.centre, scene.reserves]);

/** @type {(stack: HTMLElement, count: number, label: string) => void} */
function showCount(stack, count, label) {
  write(one(stack, "b"), String(count));
  set(stack, "aria-label", interpolate(label, [count]));
  stack.classList.toggle("empty", count === 0);
}
