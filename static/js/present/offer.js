// The one thing that a result suggests for the next round.

/** @import { Offer, State, Viewer } from "../types.js" */

import { isVacant, otherSeat } from "./people.js";

const WINS_TO_GO_UP = 2;
const LOSSES_TO_GO_DOWN = 3;

/** @type {Record<string, string>} */
const HARDER = { gentle: "easy", easy: "medium", medium: "hard" };
/** @type {Record<string, string>} */
const GENTLER = { hard: "medium", medium: "easy", easy: "match", gentle: "match" };

/** @type {(state: State, viewer: Viewer) => Offer | null} */
export function offer(state, viewer) {
  const { kind } = viewer;
  if (state.seat === null || isVacant(state, otherSeat(state))) return null;
  if (state.players.some(({ newcomer }) => newcomer)) return null;
  const twoPeople = kind === "friends" || kind === "local";
  if (!twoPeople && kind !== "computer") return null;
  const rules = [strictPlay(state, viewer), twoPeople ? headStart(state) : null];
  // An answer may bring the other rule that this round has called for, but no mere suggestion.
  const suggestions = viewer.answered ? [] : [level(state, viewer), daily(viewer), name(state, viewer)];
  return [...rules, ...suggestions].find((each) => each && !viewer.declined.includes(each.name)) ?? null;
}

/** @type {(state: State, viewer: Viewer) => Offer | null} */
function strictPlay(state, viewer) {
  if (state.strict || !(state.fumbled || viewer.fumbled)) return null;
  return {
    name: "strict",
    text: gettext("In strict play, two wrong cards in a row freeze that hand for a second."),
    // Translators: A button in a round's result, which switches strict play on.
    accept: gettext("Try strict play"),
  };
}

/** @type {(state: State) => Offer | null} */
function headStart(state) {
  if (state.head_start || !state.won_twice) return null;
  return {
    name: "head_start",
    text: gettext("A head start evens the race: whoever is behind gets fewer cards."),
    accept: gettext("Try a head start"),
  };
}

/** @type {(state: State, viewer: Viewer) => Offer | null} */
function level(state, { kind, run }) {
  if (kind !== "computer" || state.pace_ms || run.level !== state.level) return null;
  const harder = run.clearWins >= WINS_TO_GO_UP && HARDER[run.level];
  const gentler = run.losses >= LOSSES_TO_GO_DOWN && GENTLER[run.level];
  const wanted = harder || gentler;
  if (!wanted) return null;
  /** @type {Record<string, string>} */
  const buttons = {
    // Translators: A button in a round's result. Easy is a level of the computer.
    easy: gettext("Try Easy"),
    // Translators: A button in a round's result. Medium is a level of the computer.
    medium: gettext("Try Medium"),
    // Translators: A button in a round's result. Hard is a level of the computer.
    hard: gettext("Try Hard"),
    // Translators: A button in a round's result. Match me is the level that follows the player's own pace.
    match: gettext("Try Match me"),
  };
  let text = gettext("You are winning clearly. Ready for a quicker computer?");
  if (gentler === "match") text = gettext("Match me sets the computer to your own pace.");
  else if (gentler) text = gettext("This level is quick. A slower one gives you time to look.");
  return { name: `${run.level} to ${wanted}`, text, accept: buttons[wanted], level: wanted };
}

/** @type {(viewer: Viewer) => Offer | null} */
function daily({ kind, dailyDue, offline }) {
  if (kind !== "computer" || !dailyDue || offline) return null;
  return { name: "daily", text: gettext("The daily deal: one try, on the same cards as everyone."), accept: "" };
}

/** @type {(state: State, viewer: Viewer) => Offer | null} It is a form, which says for itself what it asks. */
function name(state, { kind, nameDue, names }) {
  return kind === "friends" && nameDue && !names[state.seat ?? 0] ? { name: "name", text: "", accept: "" } : null;
}
