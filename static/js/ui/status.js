// What the page says: what has happened, and what it is waiting for.

/** @import { Picture, State } from "../types.js" */

import { rankName } from "../board/faces.js";
import { fill, isolate } from "../dom.js";
import { RANKS, rankOf } from "../engine/cards.js";
import { fitting, sides, underWay } from "../predict.js";

/** @param {number} seat */
const numbered = (seat) => fill(gettext("Player %s"), seat + 1);

/** @type {(seat: number, setup: DOMStringMap) => string} */
export const nameOf = (seat, { names = "[]" }) => JSON.parse(names)[seat] ?? "";

/** @type {(state: State, seat: number, setup: DOMStringMap) => string} */
export function playerName(state, seat, setup) {
  if (seat === state.seat && state.mode !== "local") return gettext("You");
  if (nameOf(seat, setup)) return isolate(nameOf(seat, setup));
  if (state.mode === "local" || state.seat === null) return numbered(seat);
  if (state.mode === "computer") return gettext("Computer");
  return "strangers" in setup ? gettext("Opponent") : gettext("Friend");
}

/** @type {(state: State, seat: number, setup: DOMStringMap) => string} Somebody else, at the start of a sentence. */
export function subject(state, seat, setup) {
  if (state.seat === null || nameOf(seat, setup)) return playerName(state, seat, setup);
  return "strangers" in setup ? gettext("Your opponent") : gettext("Your friend");
}

/** @type {(state: State, pile: number | null) => string} */
export function misfit({ centre, strict }, pile) {
  const refusal = gettext("That card does not fit.");
  const tops = pile === null ? centre : [centre[pile]];
  const ranks = [...new Set(tops.flatMap((top) => [12, 1].map((step) => rankName(RANKS[(rankOf(top) + step) % 13]))))];
  return strict
    ? refusal
    : `${refusal} ${fill(gettext("You need %s or %s."), ranks.slice(0, -1).join(", "), ranks.at(-1) ?? "")}`;
}

/** @type {(state: State, seat: number, ms: number) => string} */
export function frozen(state, seat, ms) {
  const text = gettext("Frozen for %s s: two wrong cards in a row.");
  return (state.mode === "local" ? `${numbered(seat)}. ` : "") + fill(text, Math.round(ms / 1000));
}

/** @type {(link: string) => string} */
export const linkFault = (link) =>
  ({
    no_key: gettext("Speed needs cookies to know your seat. Allow them for this site, then reload."),
    gone: gettext("This table has been closed, or has expired."),
    superseded: gettext("This game is now open in another tab or on another device."),
    blocked: gettext("This network blocks live play. Try another network, or play the computer."),
    too_much: gettext("Too many connections or messages. Trying again shortly…"),
  })[link] ?? gettext("No connection. Reconnecting…");

/** @param {Picture} picture */
export function status(picture) {
  const { state, link, notice, setup } = picture;
  if (link !== "open" && link !== "connecting") return linkFault(link);
  if (!state) return gettext("Connecting…");
  if (state.damaged) return gettext("This table’s saved game is damaged. A new deal will start it afresh.");
  if (picture.stalled && underWay(state)) return gettext("Your link has stalled. Waiting for it…");
  if (notice || state.caption) return notice || (state.caption ?? "");
  if (state.seat === null) return watching(state, setup);
  if (state.phase === "countdown") return gettext("Get ready…");
  if (state.phase === "playing") return playing(state, picture);
  const unkept = state.unkept ? ` ${gettext("This game is not kept: the browser’s storage is blocked or full.")}` : "";
  if (state.phase === "finished") return (absence(state, setup) || gettext("The round is over.")) + unkept;
  return (
    (state.phase === "paused" ? `${whyPaused(state, setup)} ${toGoOn(state, setup)}` : toStart(state, setup)) + unkept
  );
}

/** @type {(state: State, setup: DOMStringMap) => string} */
function watching(state, setup) {
  if (state.guest === "free") return gettext("A seat is free.");
  if (state.phase === "paused") return `${gettext("You are watching.")} ${whyPaused(state, setup)}`;
  return state.phase === "waiting"
    ? gettext("Both seats are taken, so you are watching.")
    : gettext("You are watching.");
}

/** @type {(state: State, picture: Picture) => string} */
function playing(state, { nudged, hurry, setup, advice }) {
  const other = sides(state)[1];
  if (state.players[other].stalled) return fill(gettext("%s: the link has stalled."), subject(state, other, setup));
  if (state.blocked) return gettext("Nobody can play. Flip the centre cards.");
  if (!hurry && (advice || !nudged)) return advice;
  const able = sides(state).filter((seat) => fitting(state, seat).length);
  if (state.mode !== "local") {
    if (able.length && hurry) return gettext("Time is running out. Play the marked card.");
    return able.length ? gettext("You have a card that fits.") : gettext("Your opponent can still play.");
  }
  if (able.length === 1) return fill(gettext("%s has a card that fits."), numbered(able[0]));
  return gettext("You both have a card that fits.");
}

/** @type {(state: State, setup: DOMStringMap) => string} Of the other player, if they are not here. */
function absence(state, setup) {
  const seat = sides(state)[1];
  const { connected, away } = state.players[seat];
  if (connected) return "";
  // A friend who is elsewhere on the site has not left, and is called back.
  if (!state.hidden_start && state.phase === "waiting" && away !== "dropped")
    return fill(
      gettext("%s is away from the table, and is being called if still on the site."),
      subject(state, seat, setup),
    );
  const text = { left: gettext("%s has left the table."), dropped: gettext("%s lost the connection.") }[away ?? ""];
  return fill(text ?? gettext("%s is not here."), subject(state, seat, setup));
}

/** @type {(state: State, setup: DOMStringMap) => string} */
export function rematchAsked(state, setup) {
  const [me, other] = sides(state);
  if (state.seat === null) return "";
  if (state.players[other].wants_deal) return fill(gettext("%s wants a rematch."), subject(state, other, setup));
  return state.players[me].wants_deal ? gettext("Waiting for your opponent to agree.") : "";
}

/** @type {(state: State, setup: DOMStringMap) => string} */
function whyPaused(state, setup) {
  const { seat = null, why = "restart" } = state.paused_by ?? {};
  if (why === "restored") return gettext("Paused: the server had to go back to its last saved move.");
  if (seat === null) return gettext("Paused: the server was interrupted.");
  if (state.mode === "local" && why === "pause") return gettext("Paused.");
  /** @type {Record<string, string[]>} */
  const texts = {
    pause: [gettext("Paused by you."), gettext("Paused. %s pressed Pause.")],
    hidden: [
      gettext("Paused: you switched to another tab or app."),
      gettext("Paused. %s switched to another tab or app."),
    ],
    dropped: [gettext("Paused: you lost the connection."), gettext("Paused. %s lost the connection.")],
    left: [gettext("Paused: you left or reloaded the page."), gettext("Paused. %s left or reloaded the page.")],
    stalled: [gettext("Paused: your link stalled."), gettext("Paused. %s: the link has stalled.")],
    moved: [
      gettext("Paused: you opened the game somewhere else."),
      gettext("Paused. %s opened the game somewhere else."),
    ],
  };
  const [mine, theirs] = texts[why] ?? texts.pause;
  return seat === state.seat ? mine : fill(theirs, subject(state, seat, setup));
}

/** @type {(state: State, setup: DOMStringMap) => string} */
function toGoOn(state, setup) {
  const other = sides(state)[1];
  if (state.paused_by?.why === "stalled") return gettext("Play will go on by itself.");
  const said = state.paused_by?.seat === other && state.paused_by.why === state.players[other].away;
  if (!state.players[other].connected) return said ? gettext("Waiting for them to return.") : absence(state, setup);
  return awaited(state) || gettext("Press Ready to go on.");
}

/** @param {State} state */
function awaited(state) {
  const [me, other] = sides(state).map((seat) => state.players[seat]);
  if (state.mode === "local" && me.ready !== other.ready) {
    return fill(gettext("Waiting for %s to press Ready."), numbered(me.ready ? 1 : 0));
  }
  return me.ready ? gettext("Waiting for your opponent to press Ready.") : "";
}

/** @type {(state: State, setup: DOMStringMap) => string} */
function toStart(state, setup) {
  const other = state.players[sides(state)[1]];
  if (state.guest === "free") return gettext("Waiting for a friend. Send them this link.");
  const invited = state.seat === 1 && state.round === 1 && !("strangers" in setup) && !state.players[1].ready;
  if (invited) return `${gettext("You have been invited to play. Press Ready.")} ${absence(state, setup)}`.trim();
  if (!other.connected) return other.away ? absence(state, setup) : gettext("Waiting for your opponent to connect.");
  if (awaited(state)) return awaited(state);
  if (state.mode === "local") return gettext("Both press Ready. Then lay cards one higher or lower.");
  if (state.mode === "online" && other.ready) return gettext("Your opponent is ready. Press Ready to start.");
  return state.day ? gettext("One try, on the same cards as everyone. Press Ready.") : gettext("Press Ready to start.");
}
