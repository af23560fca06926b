// What a caller would say of the table. Suits do not matter in Speed, so they are left out.

/** @import { Card } from "../types.js" */

import { spokenRank } from "../board/faces.js";
import { fill } from "../dom.js";
import { HIDDEN } from "../engine/cards.js";

/**
 * @typedef {object} Sight What the player at the bottom could see.
 * @property {Card[]} tops
 * @property {(Card | null)[]} hand It has no slots for a watcher.
 * @property {boolean} blocked
 *
 * @typedef {string} Subject Something to speak of: "pile 0", "slot 3", "hand" or "block".
 */

export const PILES = ["pile 0", "pile 1"];

/** @type {(before: Sight, after: Sight) => Subject[]} The most urgent comes first. */
export function changes(before, after) {
  const subjects = PILES.filter((_, pile) => before.tops[pile] !== after.tops[pile]);
  for (const [slot, card] of after.hand.entries()) {
    if (card !== before.hand[slot]) subjects.push(`slot ${slot}`);
  }
  // A flip can leave the centre blocked, and that is news too.
  if (after.blocked && (subjects.length || !before.blocked)) subjects.push("block");
  return subjects;
}

/** @type {(subject: Subject, sight: Sight) => string} Empty if there is nothing to say of it, or it is face down. */
export function call(subject, { tops, hand, blocked }) {
  const [kind, number] = subject.split(" ");
  if (kind === "pile") return callPile(Number(number), tops[Number(number)]);
  if (kind === "slot") return callSlot(Number(number), hand[Number(number)]);
  if (kind === "hand") return callHand(hand);
  // Translators: Spoken when neither player can play, so that the centre cards must be flipped. Keep it short.
  return blocked ? pgettext("spoken", "Blocked: flip.") : "";
}

/** @type {(pile: number, card: Card) => string} */
function callPile(pile, card) {
  if (card === HIDDEN) return "";
  // Translators: Spoken in play. %s is the rank on top of the left pile, such as "seven". Keep it short.
  const left = pgettext("spoken", "Left %s.");
  // Translators: Spoken in play. %s is the rank on top of the right pile, such as "seven". Keep it short.
  const right = pgettext("spoken", "Right %s.");
  return fill(pile ? right : left, spokenRank(card));
}

/** @type {(slot: number, card: Card | null) => string} */
function callSlot(slot, card) {
  if (card === HIDDEN) return "";
  const calls = [
    // Translators: Spoken when the hand's first slot gets a new card. %s is its rank, or "empty".
    pgettext("spoken", "One: %s."),
    // Translators: Spoken when the hand's second slot gets a new card. %s is its rank, or "empty".
    pgettext("spoken", "Two: %s."),
    // Translators: Spoken when the hand's third slot gets a new card. %s is its rank, or "empty".
    pgettext("spoken", "Three: %s."),
    // Translators: Spoken when the hand's fourth slot gets a new card. %s is its rank, or "empty".
    pgettext("spoken", "Four: %s."),
    // Translators: Spoken when the hand's fifth slot gets a new card. %s is its rank, or "empty".
    pgettext("spoken", "Five: %s."),
  ];
  return fill(calls[slot], inSlot(card));
}

/** @param {(Card | null)[]} hand */
function callHand(hand) {
  if (!hand.length) return "";
  // A card that has been drawn is not known until the server has answered, so the others are called by their slots.
  if (hand.includes(HIDDEN)) return sentences(hand.map((card, slot) => callSlot(slot, card)));
  // Translators: Spoken at the start. %s is the five ranks in the player's hand, with commas between them.
  return fill(pgettext("spoken", "Hand: %s."), hand.map(inSlot).join(", "));
}

/** @param {Card | null} card */
function inSlot(card) {
  // Translators: Spoken in place of a rank, for a slot of the hand that holds no card.
  return card ? spokenRank(card) : pgettext("spoken", "empty");
}

/** @type {(calls: string[]) => string} */
export const sentences = (calls) => calls.filter(Boolean).join(" ");
