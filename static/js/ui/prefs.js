// Choices that this browser remembers. Some are also attributes of the page, for the styles.

import { page } from "../dom.js";
import { emit } from "../events.js";
import { store } from "../transport/store.js";

const DEFAULTS = {
  sound: true,
  colours: false,
  large: false,
  hints: false,
  turned: false,
  /** The language's own letters for the ranks on the cards. */
  letters: false,
  muted: false,
  byEar: false,
  steady: false,
  /** Against the computer. */
  strict: false,
  strictLocal: false,
  seen: false,
  askedName: false,
  frozen: false,
  /** @type {import("../engine/people.js").Estimate | null} */
  estimate: null,
  /** @type {Record<string, number>} */
  bests: {},
};

/** @typedef {typeof DEFAULTS} Prefs */

/** @returns {Prefs} */
function read() {
  const stored = store.json("speed");
  // Version 1 stored the choice of letters under the name of one alphabet.
  return { ...DEFAULTS, letters: Boolean(stored?.cyrillic), ...stored };
}

let prefs = read();

/** @type {<Name extends keyof Prefs>(name: Name) => Prefs[Name]} */
export const pref = (name) => prefs[name];

/** @type {<Name extends keyof Prefs>(name: Name, value: Prefs[Name]) => void} Whatever other tabs have set stays. */
export function setPref(name, value) {
  store.put("speed", { ...read(), [name]: value });
  showPrefs();
}

function showPrefs() {
  const before = prefs;
  prefs = read();
  page.toggleAttribute("data-colours", prefs.colours);
  page.toggleAttribute("data-turned", prefs.turned);
  for (const box of document.querySelectorAll("input")) {
    const name = /** @type {"sound" | undefined} */ (box.dataset.pref);
    if (!name) continue;
    box.checked = prefs[name];
    box.onchange = () => setPref(name, box.checked);
  }
  emit("prefs", before.large !== prefs.large);
}

addEventListener("storage", ({ key }) => (key ?? "speed") === "speed" && showPrefs());
addEventListener("pageshow", showPrefs);
showPrefs();
