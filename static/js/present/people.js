// What the people at a table are called, and the words for them.

/** @import { State, Viewer } from "../types.js" */

import { fill, isolate } from "../dom.js";
import { sides } from "../predict.js";

/** @type {(viewer: Viewer) => boolean} */
export const inRoom = ({ kind }) => kind === "friends" || kind === "strangers" || kind === "match";

/** @type {(state: State, seat: number) => boolean} On one device nobody is "you". */
export const isViewer = (state, seat) => state.mode !== "local" && seat === state.seat;

/** @type {(state: State, seat: number) => boolean} Nobody holds that seat of a friend's room. */
export const isVacant = (state, seat) => Boolean(state.players[seat].vacant) || (seat === 1 && state.guest === "free");

/** @param {State} state The seat that is on top. */
export const otherSeat = (state) => sides(state)[1];

/** @param {number} seat */
export function numbered(seat) {
  // Translators: Stands for the name of a player who has none. %s is 1 or 2.
  return fill(gettext("Player %s"), seat + 1);
}

/** @type {(state: State, viewer: Viewer, seat: number) => string} Empty if the viewer knows them only by their role. */
export function nameOf(state, viewer, seat) {
  if (viewer.names[seat]) return isolate(viewer.names[seat]);
  return state.mode === "local" || state.seat === null ? numbered(seat) : "";
}

/**
 * A sentence about somebody else. Each form is whole, since languages decline "your friend" and a name differently.
 * A sentence that is only ever said of a friend, or of an opponent, has only that form.
 * @param {State} state
 * @param {Viewer} viewer
 * @param {number} seat
 * @param {{named: string, friend?: string, opponent?: string}} forms `named` has the placeholder `%(name)s`.
 * @param {Record<string, string | number>} [values] For other placeholders.
 */
export function about(state, viewer, seat, forms, values = {}) {
  const name = nameOf(state, viewer, seat);
  const byRole = viewer.kind === "friends" ? forms.friend : forms.opponent;
  return fill(name ? forms.named : (byRole ?? ""), { ...values, name });
}

/** @type {(state: State, viewer: Viewer, seat: number) => string} The label beside a hand. */
export function label(state, viewer, seat) {
  // Translators: The label beside one's own hand.
  if (isViewer(state, seat)) return gettext("You");
  const name = nameOf(state, viewer, seat);
  if (name) return name;
  // Translators: The label beside the computer's hand.
  if (state.mode === "computer") return gettext("Computer");
  // Translators: The label beside the hand of a friend who has given no name.
  if (viewer.kind === "friends") return gettext("Friend");
  // Translators: The label beside a stranger's hand.
  return gettext("Opponent");
}

/** @type {(...all: (string | false | undefined)[]) => string} Those that there are, one after another. */
export const sentences = (...all) => all.filter(Boolean).join(" ");
