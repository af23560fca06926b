// The status line: what has happened, and what the table is waiting for.

/** @import { Connection, State, Viewer } from "../types.js" */

import { fill } from "../dom.js";
import { fitting, sides, underWay } from "../predict.js";
import { absence, awaitedReady, countsDealt, interruption, otherIsReady } from "./others.js";
import { about, isVacant, isViewer, numbered, otherSeat, sentences } from "./people.js";

/** @param {Connection} connection */
export function connectionFault(connection) {
  switch (connection) {
    case "connecting":
    case "open":
      // Translators: The status line, until the table has arrived.
      return gettext("Connecting…");
    case "no_key":
      return gettext("Speed needs cookies to know your seat. Allow them for this site, then reload.");
    case "gone":
      return gettext("This table has been closed, or has expired.");
    case "superseded":
      return gettext("This game is now open in another tab or on another device.");
    case "blocked":
      return gettext("This network blocks live play. Try another network, or play the computer.");
    case "too_much":
      return gettext("Too many connections or messages. Trying again shortly…");
    case "lost":
      // Translators: The status line, while the page tries to reach the site.
      return gettext("No connection. Reconnecting…");
  }
}

/** @type {(state: State | null, viewer: Viewer) => string} How the search for a stranger is going, if there is one. */
export function searchStatus(state, viewer) {
  // A longer notice would move the cards in mid-race, so that news waits for the round's end.
  const search = viewer.search === "alone" && underWay(state) ? "open" : viewer.search;
  switch (search) {
    case "":
      return "";
    case "open":
      return gettext("Looking for a person. Play the computer while you wait.");
    case "alone":
      return gettext("Nobody else is here for a game now. The search goes on while you play the computer.");
    case "lost":
      return gettext("No connection. The search will go on when it is back.");
    case "too_much":
      return gettext("Too many searches from your network. Try again within the hour.");
    case "superseded":
      return gettext("You are now looking in another tab.");
    default:
      return connectionFault(search);
  }
}

/** @type {(state: State) => string} */
export const storageFault = (state) =>
  state.unkept ? gettext("This game is not kept: the browser’s storage is blocked or full.") : "";

/** @type {(state: State | null, viewer: Viewer) => string} A finished round has its result instead. */
export function status(state, viewer) {
  if (viewer.connection === "gone" && viewer.kind === "match") return gettext("This match is no longer kept.");
  if (!state || viewer.connection !== "open") return connectionFault(viewer.connection);
  if (state.damaged) return gettext("This table’s saved game is damaged. A new deal will start it afresh.");
  if (state.phase === "finished") return "";
  if (viewer.stalled && underWay(state)) return gettext("Your connection has stalled. Waiting for it…");
  if (viewer.notice) return viewer.notice;
  if (state.caption) return state.caption;
  if (state.seat === null) return watching(state, viewer);
  switch (state.phase) {
    case "countdown":
      // Translators: The status line, during the countdown.
      return gettext("Get ready…");
    case "playing":
      return inPlay(state, viewer);
    case "paused":
      return sentences(whyPaused(state, viewer), toGoOn(state, viewer), storageFault(state));
    case "waiting":
      return sentences(countsDealt(state, viewer), toStart(state, viewer), storageFault(state));
  }
}

/** @type {(state: State, viewer: Viewer) => string} */
export function watching(state, viewer) {
  if (isVacant(state, 0) || isVacant(state, 1)) return gettext("A seat is free.");
  if (state.phase === "waiting" && viewer.kind === "friends")
    return gettext("Both seats are taken, so you are watching.");
  // Translators: The status line of someone who has no seat.
  return sentences(gettext("You are watching."), state.phase === "paused" && whyPaused(state, viewer));
}

/** @type {(state: State, viewer: Viewer) => string} */
function inPlay(state, viewer) {
  const other = otherSeat(state);
  if (state.players[other].stalled) return interruption(state, viewer, other, "stalled");
  if (state.blocked) return gettext("Nobody can play. Flip the centre cards.");
  if (!viewer.hurry && (viewer.advice || !viewer.nudged)) return viewer.advice;
  const able = sides(state).filter((seat) => fitting(state, seat).length);
  if (state.mode === "local") {
    if (able.length === 2) return gettext("You both have a card that fits.");
    // Translators: The status line on one device. %s is "Player 1" or "Player 2".
    return able.length ? fill(gettext("%s has a card that fits."), numbered(able[0])) : "";
  }
  if (able.length && viewer.hurry) return gettext("Time is running out. Play the marked card.");
  if (able.length) return gettext("You have a card that fits.");
  if (state.mode === "computer") return gettext("The computer can still play.");
  return about(state, viewer, other, {
    // Translators: The status line, when the reader has no card that fits. %(name)s is a player's name.
    named: gettext("%(name)s can still play."),
    friend: gettext("Your friend can still play."),
    opponent: gettext("Your opponent can still play."),
  });
}

/** @type {(state: State, viewer: Viewer) => string} */
function whyPaused(state, viewer) {
  const { seat = null, why = "restart" } = state.paused_by ?? {};
  // Translators: The status line. A sentence that says why may follow.
  const paused = gettext("Paused.");
  if (viewer.kind === "computer" && viewer.keptGame) return gettext("This game was kept while you met an opponent.");
  if (why === "restored") return gettext("Paused: the server had to go back to its last saved move.");
  if (seat === null) return gettext("Paused: the server was interrupted.");
  const changedHands = isVacant(state, seat) || state.players[seat].newcomer;
  if (changedHands || (state.mode === "local" && why === "pause")) return paused;
  if (state.mode !== "local" && !isViewer(state, seat))
    return sentences(paused, interruption(state, viewer, seat, why));
  switch (why) {
    case "hidden":
      return gettext("Paused: you switched to another tab or app.");
    case "dropped":
      return gettext("Paused: you lost the connection.");
    case "left":
      return gettext("Paused: you left or reloaded the page.");
    case "stalled":
      return gettext("Paused: your connection stalled.");
    case "moved":
      return gettext("Paused: you opened the game somewhere else.");
    default:
      // Translators: The status line, after the reader has pressed Pause.
      return gettext("Paused by you.");
  }
}

/** @type {(state: State, viewer: Viewer) => string} */
function toGoOn(state, viewer) {
  const other = otherSeat(state);
  const { connected, away } = state.players[other];
  if (state.paused_by?.why === "stalled") return gettext("Play will go on by itself if the connection comes back.");
  if (connected) return awaited(state, viewer) || gettext("Press Ready to go on.");
  const alreadySaid = state.paused_by?.seat === other && state.paused_by.why === away && !isVacant(state, other);
  return alreadySaid ? gettext("Waiting for them to return.") : absence(state, viewer);
}

/** @type {(state: State, viewer: Viewer) => string} Whose Ready is missing, once one of this page's has been pressed. */
function awaited(state, viewer) {
  const [below, above] = sides(state);
  if (state.players[below].ready) return awaitedReady(state, viewer, above);
  return state.mode === "local" && state.players[above].ready ? awaitedReady(state, viewer, below) : "";
}

/** @type {(state: State, viewer: Viewer) => string} */
function toStart(state, viewer) {
  const other = otherSeat(state);
  if (isVacant(state, other)) {
    const send = gettext("Waiting for a friend. Send them this link.");
    return other === 0 ? sentences(gettext("Whoever made this room has left it."), send) : send;
  }
  const invited = viewer.kind === "friends" && state.seat === 1 && state.round === 1 && !state.players[1].ready;
  if (invited) return sentences(gettext("You have been invited to play. Press Ready."), absence(state, viewer));
  if (!state.players[other].connected) return absence(state, viewer);
  const waitingFor = awaited(state, viewer);
  if (waitingFor) return waitingFor;
  if (state.mode === "local") return gettext("Both press Ready. Then lay cards one higher or lower.");
  if (state.day) return gettext("One try, on the same cards as everyone. Press Ready.");
  const otherWaits = state.mode === "online" && state.players[other].ready;
  return sentences(otherWaits && otherIsReady(state, viewer), gettext("Press Ready to start."));
}
