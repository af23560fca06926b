/** @import { Card, Scene } from "../types.js" */

import { all, one, set } from "../dom.js";
import { HIDDEN } from "../engine/cards.js";
import { DRAW_MS, FLIP_MS, fly, slideBack } from "./anim.js";
import { newCard } from "./faces.js";
import { showStack, topOf } from "./stacks.js";

const PACK = 52;
const PILE_DEPTH = 7; // enough to take back a whole chain
const CUE_MS = 800;
const DEAL_MS = 260;
const DEAL_GAP_MS = 55;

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
    this.centre = one(table, ".centre");
    this.piles = all(table, ".pile");
    this.reserves = all(table, ".reserve");
    this.sides = ["bottom", "top"].map((side) => ({
      who: one(table, `.who.${side}`),
      hand: one(table, `.hand.${side}`),
      slots: all(table, `.hand.${side} .slot`),
      deck: one(table, `.who.${side} .deck`),
    }));
  }

  /** @param {Scene} scene */
  draw(scene) {
    if (!scene.dealt && layout(scene) === layout(this.#scene)) return;
    if (this.#scene) this.#measure();
    const showing = new Set([...scene.hands.flat(), ...scene.centre]);
    const refilled = scene.reserves[0] > (this.#scene?.reserves[0] ?? 0);
    for (const [card, element] of this.#cards) {
      const pile = this.piles.find((each) => each === element.parentElement);
      const deep = pile && !all(pile, ".card").slice(-PILE_DEPTH).includes(element);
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

  /** @type {(pile: number, length: number) => void} A chain's length stands by its player's name, clear of the cards. */
  cheer(pile, length) {
    this.#flash(this.piles[pile], "chain");
    this.#flash(this.sides[this.#scene?.mover ?? 0].who, `×${length}`);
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

  #measure() {
    const stacks = [...this.reserves, ...this.sides.map(({ deck }) => deck)];
    const slots = this.sides.flatMap((side) => side.slots);
    const backs = slots.flatMap((slot) => all(slot, ".face-down > .back"));
    const places = [...this.piles, ...stacks.map(topOf), ...slots, ...backs];
    this.#boxes = new Map([...places, ...this.#cards.values()].map((each) => [each, each.getBoundingClientRect()]));
  }

  /** @param {Element} element The first cards are not measured and do not fly, so that a visit is laid out only once. */
  #box(element) {
    if (!this.#scene) return new DOMRect();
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
    const turned = revealed ? place : (scene.dealt || scene.flipped) && topOf(this.reserves[pile]);
    const source = turned || known || this.#playedFrom(scene.mover ?? 1, scene);
    this.#throw(element, place, this.#box(source), this.#box(place), Boolean(turned));
  }

  /** @type {(element: HTMLElement, pile: HTMLElement, from: DOMRect, to: DOMRect, turning: boolean) => void} */
  #throw(element, pile, from, to, turning) {
    // A keyboard player keeps their place in the hand.
    if (element === document.activeElement) element.parentElement?.setAttribute("data-focus", "");
    pile.append(element);
    element.tabIndex = -1;
    fly(element, from, to, turning ? { turning, duration: FLIP_MS } : {});
  }

  /**
   * The slot of a hidden hand that has just emptied, or else any of its slots: which one is not ours to know.
   * @type {(side: number, scene: Scene) => HTMLElement}
   */
  #playedFrom(side, scene) {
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
    if (!card || this.element(card)?.parentElement === place) return;
    const back = one(place, ".back");
    const deck = this.#box(topOf(this.sides[side].deck));
    const home = this.#box(place);
    const known = this.element(card);
    const element = card === HIDDEN ? back : this.#putInSlot(known ?? newCard(card), card, place);
    if (known) slideBack(element, this.#box(known), home);
    else if (scene.dealt) fly(element, deck, home, { duration: DEAL_MS, delay: slot * DEAL_GAP_MS });
    else if (card !== HIDDEN && before === HIDDEN) fly(element, this.#box(back), home, { turning: true });
    else if (card !== HIDDEN || this.#drewInto(place, side, before, scene))
      fly(element, deck, home, { duration: DRAW_MS });
  }

  /** @type {(element: HTMLElement, card: Card, slot: HTMLElement) => HTMLElement} */
  #putInSlot(element, card, slot) {
    this.#cards.set(card, slot.appendChild(element));
    element.tabIndex = 0;
    if ("focus" in slot.dataset) element.focus({ preventScroll: true });
    delete slot.dataset.focus;
    return element;
  }

  /**
   * Whether the face-down card in a slot has just come from the deck, and has not only been turned over for a pause.
   * @type {(slot: HTMLElement, side: number, before: Card | null | undefined, scene: Scene) => boolean}
   */
  #drewInto(slot, side, before, scene) {
    if (scene.decks[side] >= (this.#scene?.decks[side] ?? 0)) return false;
    return before !== HIDDEN || slot === this.#playedFrom(side, scene);
  }

  /** @param {Scene} scene */
  #count({ hands, decks, reserves }) {
    this.sides.forEach(({ deck }, side) => {
      // Translators: what a screen reader calls a player's deck. %s is the number of cards.
      showStack(deck, decks[side], ngettext("%s card in the deck", "%s cards in the deck", decks[side]));
    });
    this.reserves.forEach((reserve, pile) => {
      const count = reserves[pile];
      // Translators: what a screen reader calls the face-down stack beside a pile. %s is the number of cards.
      showStack(reserve, count, ngettext("%s card in the reserve", "%s cards in the reserve", count));
    });
    const stacked = [...decks, ...reserves].reduce((sum, count) => sum + count);
    const inPiles = PACK - stacked - hands.flat().filter(Boolean).length;
    const drawn = this.piles.flatMap((pile) => all(pile, ".card")).length;
    this.centre.classList.toggle("deep", inPiles > Math.max(drawn, this.piles.length));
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
