/** @import { Card } from "../types.js" */

import { one } from "../dom.js";
import { RANKS, rankOf } from "../engine/cards.js";
import { inCyrillic, pref } from "../ui/prefs.js";

/** @type {(rank: string) => string} As it is printed on the card. */
export const rankName = (rank) => (inCyrillic() && { J: "В", Q: "Д", K: "К", A: "Т" }[rank]) || rank.replace("T", "10");

/** @param {Card} card */
export function spokenName(card) {
  const rank = { A: gettext("ace"), T: "10", J: gettext("jack"), Q: gettext("queen"), K: gettext("king") }[card[0]];
  const suit = {
    C: gettext("%s of clubs"),
    D: gettext("%s of diamonds"),
    H: gettext("%s of hearts"),
    S: gettext("%s of spades"),
  }[card[1]];
  return interpolate(suit ?? "", [rank ?? card[0]]);
}

/** @param {Card} card */
export function newCard(card) {
  const faces = /** @type {HTMLTemplateElement} */ (one(document, "#faces")).content.children;
  const element = document.createElement("button");
  element.className = `card ${card[1]} tilt-${(rankOf(card) * 5 + card.charCodeAt(1)) % 4}`;
  element.setAttribute("aria-label", spokenName(card));
  element.append(faces[rankOf(card) + (pref("large") ? RANKS.length : 0)].cloneNode(true));
  for (const pip of element.querySelectorAll("[href='#sS']")) pip.setAttribute("href", `#s${card[1]}`);
  return element;
}
