// A room: with a friend, with a stranger, or a party's match.

/** @import { Game } from "../game.js" */
/** @import { Actions } from "../ui/controls.js" */

import { all, one } from "../dom.js";
import { on } from "../events.js";
import { app, mount } from "../table.js";
import { ask } from "../transport/site.js";
import { Socket } from "../transport/socket.js";
import { session } from "../transport/store.js";
import { watchBests } from "../ui/bests.js";
import { keepAwake } from "../ui/screen.js";
import { watchClocks } from "./clocks.js";
import { heldFor } from "./evening.js";
import { watchReactions, watchRequests } from "./talk.js";

const RESULT_MS = 3500;
const setup = one(app, ".table").dataset;

/** Another tab may have the seat, or it may have gone to another browser. The room's page says which. */
async function explainLoss() {
  if ((await ask(location.pathname))?.headers.get("Speed-Watch")) location.reload();
}

/** @param {Game} game A finished match leads back to its party, but not from under someone who reads its review. */
function returnToParty(game) {
  const over = game.presentation?.result && game.state?.ended !== "draw";
  game.later("party", over && game.table.isConnected ? RESULT_MS : null, () => location.replace(setup.party ?? ""));
}

/** @param {Game} game */
function evenOut(game) {
  on("message", ({ type, seat, ms }) => {
    if (type === "delay") game.viewer.roundTrips[seat] = Math.max(ms, 1);
  });
  on("draw", () => {
    const { state, viewer } = game;
    const hold = state && state.seat !== null ? heldFor(state, viewer.roundTrips, state.seat) : 0;
    Object.assign(game.transport, { hold });
  });
}

/** @param {Game} game The page comes with a match's names, and a socket that waits sends every change. */
function followNames(game) {
  if (setup.names) game.show({ names: JSON.parse(setup.names) });
  on("documents", () => {
    const names = all(document, "#names i").map(({ textContent }) => textContent ?? "");
    if (names.length) game.show({ names });
  });
}

/** @param {Game} game Only this page counts its wrong cards, and strict play is to be offered to both friends. */
function reportFumbles(game) {
  let reported = 0;
  on("connection", () => {
    reported = 0;
  });
  on("draw", () => {
    const { own, viewer } = game;
    if (!own || !viewer.fumbled || own.fumbled || own.strict || own.round === reported) return;
    reported = own.round;
    game.transport.send({ type: "fumbled", round: own.round });
  });
}

/** @type {(game: Game) => Actions} */
function room(game) {
  game.show({ watch: setup.watch ?? "", keptGame: session.json("speed.kept") === location.pathname });
  watchBests(game);
  watchClocks(game);
  evenOut(game);
  followNames(game);
  on("draw", () => keepAwake(game.own !== null, "waiting"));
  if (game.viewer.kind === "friends") reportFumbles(game);
  if (game.viewer.kind === "match") on("draw", () => returnToParty(game));
  on("connection", (connection) => connection === "superseded" && explainLoss());
  on("state", (before, { seat }) => before && before.seat !== null && seat === null && explainLoss());
  return {
    ...watchReactions(game),
    ...watchRequests(game),
    "free-seat": () => game.transport.send({ type: "free_seat" }),
    "take-seat": () => game.transport.connect(true),
  };
}

const query = { watch: setup.watch ? "1" : "former", signals: "1" };
mount((listener, signal) => new Socket(setup.socket ?? "", query, listener, signal), room);
