// Which of the page's parts are shown, and how. Each is the element with that `data-part`.

/** @import { Offer, Parts, State, Viewer } from "../types.js" */

import { underWay } from "../predict.js";
import { inRoom, isVacant, otherSeat } from "./people.js";

/** @type {(state: State | null, viewer: Viewer, offer: Offer | null) => Parts} `state` is null while there is no connection. */
export function parts(state, viewer, offer) {
  const always = { ...frame(state, viewer), ...withoutConnection(viewer) };
  if (!state) return always;
  const over = state.phase === "finished" && !state.damaged;
  const own = state.seat === null ? watcher(state, viewer) : { ...player(state, viewer), ...talk(state, viewer) };
  return { ...always, ...own, ...(over && inResult(state, viewer, offer)), countdown: state.phase === "countdown" };
}

/** @type {(state: State | null, viewer: Viewer) => Parts} What does not depend on a connection. */
function frame(state, viewer) {
  const { kind, connection } = viewer;
  const racing = underWay(state);
  const over = state?.phase === "finished";
  const open = connection !== "gone";
  return {
    turn: kind === "local" && { pressed: viewer.turned },
    "skip-lesson": kind === "lesson" && !over,
    "room-open": kind === "friends" && open,
    "seek-again": kind === "strangers" && !racing && !(over && isDeserted(state)),
    "to-party": kind === "match" && open && !over && (!racing || state?.seat === null),
    "daily-title": kind === "daily" && !(viewer.newDay && !over),
    "daily-late": kind === "daily" && viewer.newDay && !over,
    search: viewer.search !== "",
    "search-computer": viewer.search === "alone" && awaitsReady(state),
    "search-friend": viewer.search === "alone" && !racing,
  };
}

/** @type {(viewer: Viewer) => Parts} */
function withoutConnection({ connection }) {
  return {
    "play-here": connection === "superseded",
    reload: connection === "no_key",
    "new-game": connection === "gone",
    "play-computer": connection === "blocked",
  };
}

/** @param {State | null} state A round that a stall has paused goes on by itself. */
const awaitsReady = (state) =>
  state?.phase === "waiting" || (state?.phase === "paused" && state.paused_by?.why !== "stalled");

/** @type {(state: State, viewer: Viewer) => Parts} */
function levels(state, { kind, choosesLevel }) {
  if (!choosesLevel) return {};
  const chosen = state.pace_ms ? "match" : state.level;
  return {
    levels: true,
    level: !underWay(state),
    "level-gentle": { pressed: chosen === "gentle" },
    "level-easy": { pressed: chosen === "easy" },
    "level-medium": { pressed: chosen === "medium" },
    "level-hard": { pressed: chosen === "hard" },
    "level-match": kind === "computer" && { pressed: chosen === "match" },
  };
}

/** @param {State} state The other player is not at the table. */
const isDeserted = (state) => state.seat !== null && !state.players[otherSeat(state)].connected;

/** @type {(state: State, viewer: Viewer) => Parts} */
function player(state, viewer) {
  const { kind } = viewer;
  const { phase } = state;
  if (state.damaged) return { leave: kind === "friends", "deal-afresh": true };
  const other = otherSeat(state);
  const vacant = isVacant(state, other);
  const between = phase === "waiting" || phase === "finished";
  const beforePlay = awaitsReady(state);
  const solo = kind === "computer" || kind === "local";
  const twoPeople = kind === "friends" || kind === "local";
  const strict = { pressed: Boolean(state.strict), disabled: underWay(state) };
  return {
    ...levels(state, viewer),
    handover: kind === "friends" || kind === "strangers",
    leave: kind === "friends",
    ready: beforePlay && { pressed: state.players[1 - other].ready },
    "ready-top": beforePlay && kind === "local" && { pressed: state.players[other].ready },
    flip: phase === "playing",
    pause: underWay(state) && kind !== "lesson",
    "new-deal": (solo || kind === "friends" || kind === "strangers") && phase !== "finished",
    resign: inRoom(viewer) && !between,
    strict: twoPeople && between && strict,
    "strict-in-menu": (kind === "computer" || kind === "challenge") && strict,
    "strict-told": inRoom(viewer) && kind !== "friends" && Boolean(state.strict) && phase === "waiting",
    "head-start": twoPeople && between && { pressed: Boolean(state.head_start) },
    learn: solo && beforePlay && viewer.firstVisit,
    tip: phase === "waiting" && viewer.firstVisit && kind !== "local" && !vacant && !viewer.search,
    "kept-game": kind === "strangers" && phase === "waiting" && state.round === 1 && viewer.keptGame,
    "today-instead": kind === "daily" && phase === "waiting" && viewer.newDay,
    share: kind === "friends" && beforePlay && (isDeserted(state) || state.round === 1),
    invitation: phase === "waiting" && vacant,
    "computer-meanwhile": beforePlay && vacant,
    "free-seat": state.seat === 0 && state.guest === "freeable",
  };
}

/** @type {(state: State, viewer: Viewer) => Parts} Reactions, and requests for a new deal. */
function talk(state, viewer) {
  if (!inRoom(viewer) || isDeserted(state)) return {};
  const other = otherSeat(state);
  const begun = state.phase !== "finished" && !state.damaged;
  return {
    reactions: !viewer.muted && { pressed: viewer.trayOpen },
    tray: !viewer.muted && viewer.trayOpen,
    request: begun && state.players.some(({ wants_deal }) => wants_deal),
    agree: begun && state.players[other].wants_deal,
  };
}

/** @type {(state: State, viewer: Viewer) => Parts} */
function watcher(state, { kind, watch }) {
  if (kind === "match") return {};
  const vacant = kind === "friends" && (isVacant(state, 0) || isVacant(state, 1));
  const someoneAway = state.players.some(({ connected }) => !connected);
  const mayAsk = kind === "friends" && !vacant && someoneAway && !underWay(state);
  return {
    "take-seat": vacant,
    "ask-for-seat": mayAsk,
    "own-room": !vacant && !mayAsk,
    "why-moved": watch === "moved",
    "why-freed": watch === "freed",
    "why-given": watch === "given",
    "why-left": watch === "left",
    "why-taken": kind === "friends" && !watch && !vacant,
  };
}

/** @type {(state: State, viewer: Viewer, offer: Offer | null) => Parts} */
function inResult(state, viewer, offer) {
  const { kind } = viewer;
  const always = { result: true, replay: Boolean(state.replay), "result-to-party": kind === "match" };
  if (state.seat === null || kind === "match") return always;
  const vacant = isVacant(state, otherSeat(state));
  const strangerGone = kind === "strangers" && isDeserted(state);
  const again = kind !== "daily" && kind !== "lesson" && !vacant && !strangerGone;
  return {
    ...always,
    rematch: again && { pressed: state.players[state.seat].wants_deal },
    "not-now": again && inRoom(viewer) && state.players.some(({ wants_deal }) => wants_deal),
    "invite-another": vacant,
    "next-stranger": strangerGone,
    "after-lesson": kind === "lesson",
    "share-time": kind === "daily" && state.winner === 0,
    "share-result": kind === "daily" && state.winner !== 0,
    "today-next": kind === "daily" && viewer.newDay,
    challenge: kind === "computer" && Boolean(state.replay),
    offer: offer !== null && offer.name !== "name",
    "accept-offer": offer?.name === "strict" || offer?.name === "head_start",
    "accept-level": Boolean(offer?.level),
    "offer-daily": offer?.name === "daily",
    "ask-name": offer?.name === "name",
  };
}
