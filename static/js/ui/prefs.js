// Choices that this browser remembers. Each is also an attribute of the page, for the styles.

const prefs = { sound: true, colours: false, hints: false, turned: false, seen: false };

/** @typedef {keyof typeof prefs} Pref */

try {
  Object.assign(prefs, JSON.parse(localStorage.getItem("speed") ?? "{}"));
} catch {
  // Storage is refused along with cookies; the defaults do.
}

/** @param {Pref} name */
export function pref(name) {
  return prefs[name];
}

/**
 * @param {Pref} name
 * @param {boolean} value
 */
export function setPref(name, value) {
  prefs[name] = value;
  try {
    localStorage.setItem("speed", JSON.stringify(prefs));
  } catch {
    // It lasts for this visit.
  }
  showPrefs();
}

export function showPrefs() {
  document.documentElement.toggleAttribute("data-colours", prefs.colours);
  document.documentElement.toggleAttribute("data-turned", prefs.turned);
  for (const box of document.querySelectorAll("input")) {
    const name = /** @type {Pref | undefined} */ (box.dataset.pref);
    if (!name) continue;
    box.checked = prefs[name];
    box.onchange = () => setPref(name, box.checked);
  }
  document.dispatchEvent(new Event("prefs"));
}
