// An update waits while a control is being pressed, since it could replace the control or move it from under the finger.

import { within } from "../dom.js";

const CONTROLS = "a, button, summary, label, input, select";
/** A touch's click comes a little after its end. */
const CLICK_MS = 150;
/** The end of a press is not always reported. */
const LONGEST_MS = 10_000;

/** @type {(() => void)[]} */
const waiting = [];
let timer = 0;

export const isPressing = () => timer !== 0;

/** @param {() => void} update It runs now, or in its turn once the press has had its effect. */
export function afterPress(update) {
  if (isPressing()) waiting.push(update);
  else update();
}

/** @param {number} ms */
function holdFor(ms) {
  clearTimeout(timer);
  timer = setTimeout(() => {
    timer = 0;
    for (const update of waiting.splice(0)) update();
  }, ms);
}

addEventListener("pointerdown", (event) => event.button === 0 && within(event, CONTROLS) && holdFor(LONGEST_MS), true);
addEventListener(
  "keydown",
  (event) => event.key === " " && within(event, "button, summary") && holdFor(LONGEST_MS),
  true,
);
for (const ending of ["pointerup", "pointercancel", "keyup", "contextmenu"])
  addEventListener(ending, () => isPressing() && holdFor(CLICK_MS), true);
addEventListener("blur", () => isPressing() && holdFor(CLICK_MS));
