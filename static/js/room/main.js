// A room: with a friend, with a stranger, or a party's match.

/** @import { Game } from "../game.js" */
/** @import { Flags, Picture, State } from "../types.js" */
/** @import { Actions } from "../ui/controls.js" */

import { all, one, set, write } from "../dom.js";
import { numbers } from "../engine/numbers.js";
import { on } from "../events.js";
import { sides, underWay } from "../predict.js";
import { app, mount } from "../table.js";
import { ask } from "../transport/site.js";
import { Socket } from "../transport/socket.js";
import { session } from "../transport/store.js";
import { watchBests } from "../ui/bests.js";
import { pref, setPref } from "../ui/prefs.js";
import { nameOf } from "../ui/status.js";
import { watchClocks } from "./clocks.js";
import { watchReactions, watchRequests } from "./talk.js";

const SLOW_MS = 150;
const RESULT_MS = 3500;
const TITLE = document.title;
const table = one(app, ".table");
const setup = table.dataset;
/** Each seat's round trip in milliseconds, as the server measures it. */
const delays = [0, 0];
let askingName = false;

/** @type {(state: State, seat: number) => number} How long that seat's page waits before it sends a move. */
function held({ hidden_start, players }, seat) {
  const { least, most, mostFixed } = numbers.evening;
  const difference = players[1 - seat].connected && delays[seat] ? delays[1 - seat] - delays[seat] : 0;
  return difference < least ? 0 : Math.min(difference, hidden_start ? mostFixed : most);
}

/** A name is asked for once, after a first round with a friend. */
function offerName(/** @type {State | null} */ before, /** @type {State} */ { phase, seat }) {
  if (phase !== "finished") askingName = false;
  if (
    phase !== "finished" ||
    !before ||
    seat === null ||
    "strangers" in setup ||
    nameOf(seat, setup) ||
    pref("askedName")
  )
    return;
  askingName = true;
  setPref("askedName", true);
}

/** Another tab may have the seat, or it may have gone to another browser. The room's page says which. */
async function explainLoss() {
  if ((await ask(location.pathname))?.headers.get("Speed-Watch")) location.reload();
}

/** @type {(picture: Picture, flags: Flags) => void} */
function draw({ state, live, own }, flags) {
  if (!state) return;
  const together = own?.players[sides(own)[1]].connected;
  const inviting = own?.guest === "free" && own.phase === "waiting" && !own.damaged;
  Object.assign(flags, {
    together,
    inviting,
    [`guest:${live?.guest}`]: true,
    [`watch:${setup.watch ?? "none"}`]: true,
  });
  Object.assign(flags, { maker: own?.seat === 0, draw: live?.ended === "draw" });
  flags.deserted = "strangers" in setup && own?.phase === "finished" && !together;
  flags.canAsk =
    live &&
    !own &&
    !underWay(live) &&
    live.guest !== "free" &&
    live.players.filter(({ connected }) => connected).length === 1;
  flags.askName = askingName && own?.phase === "finished";
  flags.keptGame = state.round === 1 && session.json("speed.kept") === location.pathname;
  table.classList.toggle("shows-link", inviting);
  sides(state).forEach((seat, side) => {
    const [who, { connected, ready }] = [one(table, side ? ".who.top" : ".who.bottom"), state.players[seat]];
    const here = connected && live;
    const isReady = side && ready && !underWay(state) && state.phase !== "finished" && gettext("ready");
    const link = delays[seat] >= SLOW_MS ? gettext("slow link") : held(state, seat) && gettext("evened out");
    const details = [isReady, link].filter(Boolean).join(" · ");
    const absent = seat === 1 && state.guest === "free" ? gettext("not here yet") : gettext("offline");
    set(who, "data-presence", here ? "here" : "away");
    write(one(who, "small"), here ? details : absent);
  });
  const arrival = "strangers" in setup ? gettext("Your opponent is here!") : gettext("Your friend is here!");
  write(one(document, "title"), together && own?.phase === "waiting" ? `${arrival} · Speed` : TITLE);
}

/** @param {Game} game A finished match leads back to its party, but not from under someone who reads its review. */
function returnToParty(game) {
  const over = setup.party && game.picture.live?.phase === "finished" && game.picture.live.ended !== "draw";
  game.later("party", over && table.isConnected ? RESULT_MS : null, () => location.replace(setup.party ?? ""));
}

/** @type {(game: Game) => Actions} */
function room(game) {
  watchBests(game);
  watchClocks(game);
  on("draw", draw);
  on("draw", () => returnToParty(game));
  on("message", ({ type, seat, ms }) => type === "delay" && delays.splice(seat, 1, Math.max(ms, 1)));
  on("draw", ({ own }) => Object.assign(game.transport, { hold: own ? held(own, own.seat ?? 0) : 0 }));
  on("state", offerName);
  on("documents", () => {
    const names = all(document, "#names i").map(({ textContent }) => textContent);
    if (!setup.party) setup.names = JSON.stringify(names);
    game.show({});
  });
  on("link", (link) => link === "superseded" && explainLoss());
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
