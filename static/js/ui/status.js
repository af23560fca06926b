// What the page says: what has happened, and what it is waiting for.

/** @import { Picture, State } from "../types.js" */

import { canPlay, sides } from "../predict.js";

/** @param {number} seat */
const numbered = (seat) => interpolate(gettext("Player %s"), [seat + 1]);

/**
 * @param {State} state
 * @param {number} seat
 * @param {boolean} strangers
 */
export function playerName(state, seat, strangers) {
  if (state.mode === "local" || state.seat === null) return numbered(seat);
  if (seat === state.seat) return gettext("You");
  if (state.mode === "computer") return gettext("Computer");
  return strangers ? gettext("Opponent") : gettext("Friend");
}

/** @param {State} state */
export function outcome(state) {
  if (state.winner === null) return gettext("A draw");
  if (state.mode === "local" || state.seat === null) return interpolate(gettext("%s wins"), [numbered(state.winner)]);
  if (state.winner === state.seat) return gettext("You win!");
  return state.mode === "computer" ? gettext("The computer wins") : gettext("Your opponent wins");
}

/** @param {Picture} picture */
export function status({ state, link, nudged, notice, strangers }) {
  if (link === "no_key")
    return gettext("Speed needs cookies to know your seat. Allow them for this site, then reload.");
  if (link === "gone") return gettext("This table has been closed, or has expired.");
  if (link === "superseded") return gettext("This game is now open in another tab or on another device.");
  if (link === "too_much") return gettext("Too many connections or messages. Trying again shortly…");
  if (link === "lost") return gettext("No connection. Reconnecting…");
  if (!state) return gettext("Connecting…");
  if (state.damaged) return gettext("This table’s saved game is damaged. A new deal will start it afresh.");
  if (notice) return notice;
  if (state.seat === null) return watching(state);
  if (state.phase === "countdown") return gettext("Get ready…");
  if (state.phase === "playing") return playing(state, nudged);
  return state.phase === "finished" ? finished(state) : beforePlay(state, strangers);
}

/** @param {State} state */
function watching(state) {
  if (state.guest === "free") return gettext("A seat is free.");
  if (state.phase === "paused") return gettext("You are watching. The round is paused.");
  return state.phase === "waiting"
    ? gettext("Both seats are taken, so you are watching.")
    : gettext("You are watching.");
}

/**
 * @param {State} state
 * @param {boolean} nudged
 */
function playing(state, nudged) {
  if (state.blocked) return gettext("Nobody can play. Flip the centre cards.");
  if (!nudged) return "";
  const able = sides(state).filter((seat) => canPlay(state, seat));
  if (state.mode !== "local") {
    return able.length ? gettext("You have a card that fits.") : gettext("Your opponent can still play.");
  }
  if (able.length === 1) return interpolate(gettext("%s has a card that fits."), [numbered(able[0])]);
  return gettext("You both have a card that fits.");
}

/** @param {State} state */
function finished(state) {
  const [me, other] = sides(state).map((seat) => state.players[seat]);
  if (state.day) return gettext("That was today’s deal. The next comes at midnight UTC.");
  if (!other.connected) return gettext("Your opponent has left the table.");
  return me.wants_deal ? gettext("Waiting for your opponent to agree.") : gettext("The round is over.");
}

/**
 * @param {State} state
 * @param {boolean} strangers
 */
function beforePlay(state, strangers) {
  const [me, other] = sides(state).map((seat) => state.players[seat]);
  const paused = state.phase === "paused";
  if (!other.connected) {
    if (paused) return gettext("Your opponent lost the connection. The round is paused until they return.");
    if (strangers) return gettext("Waiting for your opponent to connect.");
    if (state.guest === "free") return gettext("Waiting for a friend. Send them the invitation.");
    return gettext("Your friend is away. Waiting for them to come back.");
  }
  if (state.mode === "local" && me.ready !== other.ready) {
    return interpolate(gettext("Waiting for %s to press Ready."), [numbered(me.ready ? 1 : 0)]);
  }
  if (me.ready) return gettext("Waiting for your opponent to press Ready.");
  if (paused) return gettext("Paused. Press Ready to go on.");
  if (state.mode === "local") return gettext("Both press Ready. Then lay cards one higher or lower.");
  if (state.mode === "online" && other.ready) return gettext("Your opponent is ready. Press Ready to start.");
  return state.day ? gettext("One try, on the same cards as everyone. Press Ready.") : gettext("Press Ready to start.");
}
