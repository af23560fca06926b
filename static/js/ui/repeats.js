// With Steady taps, a second touch in the same place does not undo a control, or press whatever has taken its place.

import { within } from "../dom.js";
import { pref } from "./prefs.js";

export const REPEAT_MS = 600;
const SAME_PLACE_PX = 44;

/** @type {{at: number, x: number, y: number, steady: boolean} | null} The last touch that counted, if on a control. */
let last = null;
/** @type {number | null} The pointer whose touch is a repeat. */
let repeating = null;

/** @param {PointerEvent} event */
function begin(event) {
  const [at, x, y, steady] = [performance.now(), event.clientX, event.clientY, pref("steady")];
  const isAgain = last !== null && at - last.at < REPEAT_MS && Math.hypot(x - last.x, y - last.y) < SAME_PLACE_PX;
  // The first touch may have been on the switch itself.
  repeating = isAgain && (steady || last?.steady) ? event.pointerId : null;
  if (repeating !== null) return;
  const onControl = event.pointerType !== "mouse" && within(event, "a, button:not(.card), label");
  last = onControl ? { at, x, y, steady } : null;
}

/** @param {MouseEvent} event */
function ignoreRepeat(event) {
  // A click does not name its pointer in every browser. One with no `detail` comes from a key.
  const isRepeat = event.type === "click" ? event.detail > 0 : Object(event).pointerId === repeating;
  if (repeating === null || !isRepeat) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("pointerdown", begin, true);
addEventListener("pointerdown", ignoreRepeat, true);
addEventListener("pointerup", ignoreRepeat, true);
addEventListener("click", ignoreRepeat, true);
