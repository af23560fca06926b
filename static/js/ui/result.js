import { fill } from "../dom.js";

/** @param {number} count */
export function pausesMade(count) {
  // Translators: Follows a round's time, as in "31.2 s, no pauses".
  if (!count) return gettext("no pauses");
  // Translators: Follows a round's time, as in "31.2 s, 2 pauses". %s is their number.
  return fill(ngettext("%s pause", "%s pauses", count), count);
}
