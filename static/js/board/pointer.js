/** @import { Game } from "../game.js" */

import { within } from "../dom.js";
import { underWay } from "../predict.js";
import { pref } from "../ui/prefs.js";
import { halt, slideBack } from "./anim.js";
import { Taps } from "./taps.js";

const TAP_SLOP = 0.4; // in card widths
const SHORT_DRAG = 1; // in card widths: one that stays within this and misses the piles was meant as a tap
const DROP_REACH = 0.45; // beyond a pile's edge, in its widths

/**
 * @typedef {object} Grip One finger's hold on one card.
 * @property {HTMLElement} element
 * @property {string} card
 * @property {DOMRect} home
 * @property {Element | null} slot
 * @property {number} startX
 * @property {number} startY
 * @property {number} dx
 * @property {number} dy
 * @property {number} furthest From where it began, in card widths.
 */

/** @param {Grip} grip */
const isDrag = (grip) => grip.furthest > TAP_SLOP;

/**
 * Taps and drags, for any number of fingers.
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export function watchPointers(game, signal) {
  const { table, board } = game;
  /** @type {Map<number, Grip>} */
  const grips = new Map();
  /** @type {Map<number, string>} With Steady taps, the card that each finger came down on. */
  const touches = new Map();
  const taps = Taps.of(game);
  let frame = 0;

  function repaint() {
    if (!frame) frame = requestAnimationFrame(paint);
  }

  /** @param {Grip} grip */
  function pileUnder({ home, dx, dy }) {
    const gaps = board.piles.map((pile) => {
      const box = pile.getBoundingClientRect();
      const x = Math.abs(home.x + home.width / 2 + dx - box.x - box.width / 2);
      const y = Math.abs(home.y + home.height / 2 + dy - box.y - box.height / 2);
      const reach = box.width * DROP_REACH;
      return x < box.width / 2 + reach && y < box.height / 2 + reach ? x : Infinity;
    });
    const nearest = Math.min(...gaps);
    return nearest < Infinity ? gaps.indexOf(nearest) : -1;
  }

  function paint() {
    frame = 0;
    // A key may have played the card from under the finger.
    for (const [id, { element, slot }] of grips) if (element.parentElement !== slot) grips.delete(id);
    // One that was refused before it could be drawn as played is still in the air.
    const gripped = [...grips.values()].map(({ element }) => element);
    for (const held of table.querySelectorAll(".held")) {
      if (held instanceof HTMLElement && !gripped.includes(held)) slideBack(held);
    }
    const targets = [...grips.values()].filter(isDrag).map(pileUnder);
    for (const { element, dx, dy } of grips.values()) {
      element.style.transform = `translate(${dx}px, ${dy - 4}px) scale(1.06)`;
    }
    board.piles.forEach((pile, index) => {
      pile.classList.toggle("target", targets.includes(index));
    });
  }

  /** @param {PointerEvent} event */
  function follow(event) {
    const grip = grips.get(event.pointerId);
    if (!grip) return null;
    grip.dx = event.clientX - grip.startX;
    grip.dy = event.clientY - grip.startY;
    grip.furthest = Math.max(grip.furthest, Math.hypot(grip.dx, grip.dy) / grip.home.width);
    repaint();
    return grip;
  }

  /** @param {number} id Its release never came: the button went up outside the window. */
  function letGo(id) {
    const grip = grips.get(id);
    if (!grips.delete(id) || !grip) return;
    if (grip.element.parentElement === grip.slot) slideBack(grip.element);
    repaint();
  }

  /** @param {PointerEvent} event */
  function press(event) {
    if (event.button !== 0) return;
    if (within(event, ".reserve")) return game.flip();
    const pile = within(event, "[data-pile]");
    if (pile) return taps.pile(Number(pile.dataset.pile));
    const element = within(event, ".slot")?.querySelector("[data-card]");
    if (!(element instanceof HTMLElement) || !underWay(game.own)) return;
    event.preventDefault();
    letGo(event.pointerId);
    if (element.classList.contains("held") || element.closest("[data-frozen]")) return;
    if (pref("steady")) return void touches.set(event.pointerId, element.dataset.card ?? "");
    const home = (element.parentElement ?? element).getBoundingClientRect();
    halt(element);
    element.classList.add("held");
    grips.set(event.pointerId, {
      element,
      card: element.dataset.card ?? "",
      home,
      slot: element.parentElement,
      startX: event.clientX,
      startY: event.clientY,
      dx: 0,
      dy: 0,
      furthest: 0,
    });
    repaint();
  }

  /** @param {PointerEvent} event */
  function release(event) {
    const touched = touches.get(event.pointerId);
    touches.delete(event.pointerId);
    if (touched && event.type === "pointerup") taps.card(touched);
    const grip = follow(event);
    grips.delete(event.pointerId);
    if (!grip || grip.element.parentElement !== grip.slot) return;
    const pile = isDrag(grip) ? pileUnder(grip) : -1;
    if (event.type === "pointercancel" || !game.own) slideBack(grip.element);
    else if (pile >= 0) game.play(grip.card, pile, true);
    else if (grip.furthest <= SHORT_DRAG) taps.card(grip.card);
    else slideBack(grip.element);
  }

  /** A phone that is turned lays the table out anew, and the finger is then no longer where its card is. */
  function letGoOfMoved() {
    for (const [id, { slot, home }] of grips) {
      const now = slot?.getBoundingClientRect();
      if (now?.x !== home.x || now.y !== home.y || now.width !== home.width) letGo(id);
    }
  }

  /** @param {MouseEvent} event With no pointer behind it, a click comes from Enter or from a screen reader. */
  function click(event) {
    if (event.detail) return;
    const card = within(event, ".slot [data-card]")?.dataset.card;
    if (card) taps.card(card, event.shiftKey && table.dataset.mode !== "local" ? 1 : null);
    const pile = within(event, "[data-pile]");
    if (pile) taps.pile(Number(pile.dataset.pile));
  }

  table.addEventListener("pointerdown", press, { signal });
  addEventListener(
    "pointermove",
    (event) => (event.pointerType === "mouse" && !event.buttons ? letGo(event.pointerId) : follow(event)),
    { signal },
  );
  addEventListener("blur", () => [...grips.keys()].forEach(letGo), { signal });
  addEventListener("resize", letGoOfMoved, { signal });
  addEventListener("pointerup", release, { signal });
  addEventListener("pointercancel", release, { signal });
  table.addEventListener("click", click, { signal });
  table.addEventListener(
    "contextmenu",
    (event) => (underWay(game.own) || within(event, ".card")) && event.preventDefault(),
    { signal },
  );
}
