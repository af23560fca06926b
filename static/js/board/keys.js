/** @import { Game } from "../game.js" */

import { all, one, within } from "../dom.js";
import { underWay } from "../predict.js";
import { Taps } from "./taps.js";

// Keys go by their place on the keyboard, whatever is printed on them. The bottom hand comes first.
const ROWS = ["ASDFG", "QWERT"];
const PILE_KEYS = ["ArrowLeft", "ArrowRight"];
const SHIFTS = ["ShiftLeft", "ShiftRight"]; // on one device, each player has their own

/** @param {HTMLElement} table Of a result: Rematch, or whatever stands in its place. */
const mainButton = (table) => all(table, ".result .row .primary").find((button) => button.offsetParent);

/**
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export function watchKeys(game, signal) {
  const rows = ROWS.slice(0, game.table.dataset.mode === "local" ? 2 : 1);
  /** @type {Map<string, HTMLElement>} */
  const slots = new Map();
  rows.forEach((row, side) => {
    game.board.sides[side].slots.forEach((slot, index) => {
      slots.set(`Key${row[index]}`, slot);
      if (!side) slots.set(`Digit${index + 1}`, slot).set(`Numpad${index + 1}`, slot);
      one(slot, "kbd").textContent = row[index].toLowerCase();
    });
  });
  relabel(slots);
  const taps = Taps.of(game);
  let spaceTaken = false;
  const held = new Set();

  /** @param {KeyboardEvent} event */
  function press(event) {
    const typing = within(event, "input, textarea, select") || document.querySelector("dialog[open]");
    if (!event.shiftKey) held.clear();
    if (SHIFTS.includes(event.code)) held.add(event.code);
    if (!game.table.isConnected || event.ctrlKey || event.altKey || event.metaKey || typing) return;
    const racing = underWay(game.own);
    const onControl = within(event, "a, button:not(.card)");
    const slot = slots.get(event.code);
    /** @type {() => void} */
    let act;
    if (slot && racing) {
      const card = slot.querySelector("[data-card]")?.getAttribute("data-card");
      const shifted = rows.length > 1 ? held.has(SHIFTS[Number(!!slot.closest(".top"))]) : event.shiftKey;
      act = () => card && taps.card(card, shifted ? 1 : null);
    } else if (PILE_KEYS.includes(event.code) && taps.awaitPile) {
      act = () => taps.pile(PILE_KEYS.indexOf(event.code));
    } else if (event.code === "Space" && (racing || (!onControl && within(event, ".table")))) {
      spaceTaken = true;
      act = () => game.flip();
    } else if (event.key === "Escape") act = () => game.pause();
    else if (event.key === "Enter" && !racing && !onControl)
      act = () => (game.own?.phase === "finished" ? mainButton(game.table)?.click() : game.ready());
    else if (event.key === "Enter" && !racing && within(event, "[data-do^=ready]")) act = () => game.ready();
    else if (event.key === "Enter" && event.repeat) act = () => {};
    else return;
    event.preventDefault();
    if (!event.repeat) act();
  }

  /** @param {KeyboardEvent} event */
  function release(event) {
    held.delete(event.code);
    // A focused button is pressed when Space comes up.
    if (event.code === "Space" && spaceTaken) event.preventDefault();
    if (event.code === "Space") spaceTaken = false;
  }

  addEventListener("keydown", press, { signal });
  addEventListener("blur", () => held.clear(), { signal });
  addEventListener("keyup", release, { signal });
}

/**
 * Where the browser knows the layout, a French keyboard is shown q and not a.
 * @param {Map<string, HTMLElement>} slots
 */
async function relabel(slots) {
  const { keyboard } = /** @type {{keyboard?: {getLayoutMap(): Promise<Map<string, string>>}}} */ (navigator);
  const layout = await keyboard?.getLayoutMap().catch(() => null);
  for (const [code, slot] of slots) {
    const letter = code.startsWith("Key") && layout?.get(code);
    if (letter) one(slot, "kbd").textContent = letter;
  }
}
