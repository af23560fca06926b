// All that a table's page says and offers, as one pure function of the state and of who is looking.

/** @import { Presentation, Side, State, Viewer } from "../types.js" */

import { fill, seconds } from "../dom.js";
import { sides, underWay } from "../predict.js";
import { heldFor } from "../room/evening.js";
import { offer } from "./offer.js";
import { request } from "./others.js";
import { parts } from "./parts.js";
import { inRoom, isVacant, label, otherSeat } from "./people.js";
import { result } from "./result.js";
import { searchStatus, status } from "./status.js";

const SLOW_ROUND_TRIP_MS = 150;

/** @type {(kind: Viewer["kind"]) => Viewer} Someone whose page has just opened. */
export function newViewer(kind) {
  return {
    kind,
    connection: "connecting",
    stalled: false,
    offline: false,
    names: ["", ""],
    watch: "",
    roundTrips: [0, 0],
    firstVisit: false,
    turned: false,
    muted: false,
    trayOpen: false,
    keptGame: false,
    newDay: false,
    search: "",
    choosesLevel: kind === "computer",
    nudged: false,
    hurry: false,
    notice: "",
    advice: "",
    news: [],
    fumbled: false,
    run: { level: "", clearWins: 0, losses: 0 },
    dailyDue: false,
    nameDue: false,
    declined: [],
    answered: false,
  };
}

/** @type {(state: State | null, viewer: Viewer) => Presentation} `state` is the last that was heard, if any. */
export function present(state, viewer) {
  const live = viewer.connection === "open" ? state : null;
  const finished = live?.phase === "finished" && !live.damaged ? live : null;
  const offered = finished && offer(finished, viewer);
  return {
    status: status(state, viewer),
    urgent: Boolean(viewer.notice) || live?.phase === "playing" || (state !== null && !live),
    title: live ? arrival(live, viewer) : "",
    sides: state ? sides(state).map((seat) => side(state, viewer, seat)) : [],
    level: live ? levelChosen(live) : "",
    search: searchStatus(live, viewer),
    request: live ? request(live, viewer) : "",
    result: finished && result(finished, viewer),
    offer: offered,
    parts: parts(live, viewer, offered),
  };
}

/** @type {(state: State, viewer: Viewer) => string} For the tab's title, which is seen from another tab. */
function arrival(state, viewer) {
  const together = state.seat !== null && state.players[otherSeat(state)].connected;
  if (!inRoom(viewer) || !together || state.phase !== "waiting") return "";
  return viewer.kind === "friends" ? gettext("Your friend is here!") : gettext("Your opponent is here!");
}

/** @param {State} state */
function levelChosen({ level = "", pace_ms }) {
  /** @type {Record<string, string>} */
  const texts = {
    // Translators: A button that opens the choice of the computer's level. Gentle is the slowest.
    gentle: gettext("Level: Gentle"),
    // Translators: A button that opens the choice of the computer's level.
    easy: gettext("Level: Easy"),
    // Translators: A button that opens the choice of the computer's level.
    medium: gettext("Level: Medium"),
    // Translators: A button that opens the choice of the computer's level.
    hard: gettext("Level: Hard"),
    // Translators: A button that opens the choice of the computer's level. Match me follows the player's own pace.
    match: gettext("Level: Match me"),
  };
  return texts[pace_ms ? "match" : level] ?? "";
}

/** @type {(state: State, viewer: Viewer, seat: number) => Side} */
function side(state, viewer, seat) {
  const name = label(state, viewer, seat);
  if (!inRoom(viewer)) {
    // Translators: Beside the computer's name. %s is a time, such as "1.25 s".
    const pace = seat === 1 && state.pace_ms ? fill(gettext("%s a card"), seconds(state.pace_ms, 2)) : "";
    return { name, detail: pace };
  }
  // With no connection the page does not know who is here, and its status says why.
  if (viewer.connection !== "open") return { name, detail: "" };
  // Translators: Beside the name of a seat that nobody holds.
  if (isVacant(state, seat)) return { name, detail: gettext("seat free"), presence: "away" };
  if (!state.players[seat].connected) {
    // Translators: Beside the name of a player who is not connected.
    return { name, detail: gettext("offline"), presence: "away" };
  }
  const details = [];
  const waits = state.players[seat].ready && !underWay(state) && state.phase !== "finished";
  // Translators: Beside the name of a player who has pressed Ready.
  if (waits && seat !== state.seat) details.push(gettext("ready"));
  // Translators: Beside the name of a player who is far from the server.
  if (viewer.roundTrips[seat] >= SLOW_ROUND_TRIP_MS) details.push(gettext("slow connection"));
  // Translators: Beside the name of a player whose moves are held back to match the other's slow connection.
  else if (heldFor(state, viewer.roundTrips, seat)) details.push(gettext("evened out"));
  return { name, detail: details.join(" · "), presence: "here" };
}
