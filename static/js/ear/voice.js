// The live region through which a screen reader speaks the table.

import { one } from "../dom.js";
import { pref } from "../ui/prefs.js";

/** @param {string} text It replaces what was said before. By ear, it also interrupts that. */
export function speak(text) {
  const [urgent, polite] = ["assertive", "polite"].map((manner) => one(document, `.caller[aria-live=${manner}]`));
  const [region, other] = pref("byEar") ? [urgent, polite] : [polite, urgent];
  other.replaceChildren();
  // A new element is spoken even when its words are the same as the last.
  region.replaceChildren(...(text ? [Object.assign(document.createElement("span"), { textContent: text })] : []));
}
