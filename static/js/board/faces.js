// What a card looks like and what it is called.

/** @import { Card } from "../types.js" */

import { fill, one } from "../dom.js";
import { RANKS, rankOf } from "../engine/cards.js";
import { on } from "../events.js";
import { pref } from "../ui/prefs.js";

/** @type {Record<string, string>} */
const LETTERS = {
  // Translators: The letter on a jack. Keep it unless your cards have another.
  J: pgettext("letter on a card", "J"),
  // Translators: The letter on a queen. Keep it unless your cards have another.
  Q: pgettext("letter on a card", "Q"),
  // Translators: The letter on a king. Keep it unless your cards have another.
  K: pgettext("letter on a card", "K"),
  // Translators: The letter on an ace. Keep it unless your cards have another.
  A: pgettext("letter on a card", "A"),
};

/** @type {Record<string, string>} */
const SPOKEN_RANKS = {
  // Translators: A card's rank, read aloud to someone who plays by ear. Keep it short.
  A: pgettext("rank", "ace"),
  // Translators: A card's rank, read aloud to someone who plays by ear. Keep it short.
  2: pgettext("rank", "two"),
  // Translators: A card's rank, read aloud to someone who plays by ear. Keep it short.
  3: pgettext("rank", "three"),
  // Translators: A card's rank, read aloud to someone who plays by ear. Keep it short.
  4: pgettext("rank", "four"),
  // Translators: A card's rank, read aloud to someone who plays by ear. Keep it short.
  5: pgettext("rank", "five"),
  // Translators: A card's rank, read aloud to someone who plays by ear. Keep it short.
  6: pgettext("rank", "six"),
  // Translators: A card's rank, read aloud to someone who plays by ear. Keep it short.
  7: pgettext("rank", "seven"),
  // Translators: A card's rank, read aloud to someone who plays by ear. Keep it short.
  8: pgettext("rank", "eight"),
  // Translators: A card's rank, read aloud to someone who plays by ear. Keep it short.
  9: pgettext("rank", "nine"),
  // Translators: A card's rank, read aloud to someone who plays by ear. Keep it short.
  T: pgettext("rank", "ten"),
  // Translators: A card's rank, read aloud to someone who plays by ear. Keep it short.
  J: pgettext("rank", "jack"),
  // Translators: A card's rank, read aloud to someone who plays by ear. Keep it short.
  Q: pgettext("rank", "queen"),
  // Translators: A card's rank, read aloud to someone who plays by ear. Keep it short.
  K: pgettext("rank", "king"),
};

/** @type {Record<string, string>} */
const OF_SUIT = {
  // Translators: A card's name for a screen reader. %s is its rank: a number, or a word such as "queen".
  C: gettext("%s of clubs"),
  // Translators: A card's name for a screen reader. %s is its rank: a number, or a word such as "queen".
  D: gettext("%s of diamonds"),
  // Translators: A card's name for a screen reader. %s is its rank: a number, or a word such as "queen".
  H: gettext("%s of hearts"),
  // Translators: A card's name for a screen reader. %s is its rank: a number, or a word such as "queen".
  S: gettext("%s of spades"),
};

/** @type {(rank: string) => string} As it is printed on the card. */
export const rankName = (rank) => (pref("letters") && LETTERS[rank]) || rank.replace("T", "10");

/** @type {(card: Card) => string} In one word, such as "seven". */
export const spokenRank = (card) => SPOKEN_RANKS[card[0]];

/** @type {(card: Card) => string} Such as "7 of hearts". */
export const spokenName = (card) => fill(OF_SUIT[card[1]], card[0] in LETTERS ? spokenRank(card) : rankName(card[0]));

/** @param {ParentNode} root Its cards get the language's own letters, or the usual ones, as the player has chosen. */
function printLetters(root) {
  for (const shape of root.querySelectorAll(".rank")) {
    const rank = shape.getAttribute("href")?.slice(-1) ?? "";
    if (rank in LETTERS) shape.setAttribute("href", rankName(rank) === rank ? `#r${rank}` : `#letter${rank}`);
  }
}

on("prefs", () => printLetters(document));

/** @param {Card} card */
export function newCard(card) {
  const faces = /** @type {HTMLTemplateElement} */ (one(document, "#faces")).content.children;
  const element = document.createElement("button");
  element.className = `card ${card[1]} tilt-${(rankOf(card) * 5 + card.charCodeAt(1)) % 4}`;
  element.setAttribute("aria-label", spokenName(card));
  element.append(faces[rankOf(card) + (pref("large") ? RANKS.length : 0)].cloneNode(true));
  for (const pip of element.querySelectorAll("[href='#sS']")) pip.setAttribute("href", `#s${card[1]}`);
  printLetters(element);
  return element;
}
