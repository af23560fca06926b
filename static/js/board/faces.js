/** @import { Card } from "../types.js" */

import { RANKS } from "../predict.js";

/**
 * For each number: the heights of the pairs of pips, then of the single ones between them.
 * @type {Record<string, number[][]>}
 */
const PIPS = {
  2: [[], [40, 100]],
  3: [[], [32, 70, 108]],
  4: [[40, 100], []],
  5: [[36, 104], [70]],
  6: [[32, 70, 108], []],
  7: [[28, 70, 112], [49]],
  8: [
    [28, 70, 112],
    [49, 91],
  ],
  9: [[25, 55, 85, 115], [70]],
  T: [
    [25, 55, 85, 115],
    [40, 100],
  ],
};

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
  const [rank, suit] = card;
  /** @type {(x: number, y: number, size: number) => string} */
  const pip = (x, y, size) =>
    `<use href="#s${suit}" transform="translate(${x} ${y}) scale(${y > 70 ? -size : size})"/>`;
  const index = `<use class="rank" href="#r${rank}" x="8" y="9"/>${pip(18, 52, 0.85)}`;
  const figure = "JQK".includes(rank) ? `<use href="#c${rank}"/>` : "";
  const [pairs, singles] = PIPS[rank] ?? [[], []];
  const pips = [
    ...pairs.flatMap((y) => [pip(43, y, 0.72), pip(65, y, 0.72)]),
    ...singles.map((y) => pip(54, y, pairs.length ? 0.72 : 1.05)),
    rank === "A" ? pip(52, 70, 2.1) : "",
  ];
  // The far index is smaller, so that the eye never takes a 6 for a 9.
  const far = `<g transform="rotate(180 50 70)">${figure}<g transform="scale(.66)">${index}</g></g>`;
  const element = document.createElement("button");
  element.className = `card ${suit}`;
  element.setAttribute("aria-label", spokenName(card));
  element.style.setProperty("--tilt", `${((RANKS.indexOf(rank) * 5 + suit.charCodeAt(0)) % 11) - 5}deg`);
  element.innerHTML = `<svg viewBox="0 0 100 140" aria-hidden="true">${figure}${index}${far}${pips.join("")}</svg>`;
  return element;
}
