/** @import { Game } from "../game.js" */
/** @import { Connection, State } from "../types.js" */

import { one, page } from "../dom.js";
import { on } from "../events.js";
import { Socket } from "../transport/socket.js";
import { session } from "../transport/store.js";
import { keepAwake } from "../ui/screen.js";

// Two who are looking are paired at once, so after this long there is nobody else.
const ALONE_MS = 20_000;
const KEPT = "speed.kept";

/** @param {Game} game It is a game that a search led away from, until it is played on or dealt again. */
export function watchKeptGame(game) {
  game.show({ keptGame: session.get(KEPT) !== null });
  /** @type {(before: State | null, state: State) => void} */
  function follow(_before, { phase }) {
    if (phase === "paused" || !game.viewer.keptGame) return;
    session.remove(KEPT);
    game.show({ keptGame: false });
  }
  on("state", follow, game.signal);
}

/** @type {(game: Game, signal: AbortSignal) => void} A hidden tab is not paired. */
export function seekStranger(game, signal) {
  const path = one(game.table, ".seeking").dataset.socket ?? "";
  let life = new AbortController();

  /** @param {{room?: string}} news */
  function message({ room }) {
    if (!room) return;
    const { phase = "waiting" } = game.own ?? {};
    if (phase !== "waiting" && phase !== "finished") session.put(KEPT, room);
    game.pause("left");
    // Back should lead to the game that was kept, and not to another search.
    history.replaceState(null, "", page.dataset.computerUrl);
    location.assign(room);
  }

  /** @param {Connection | ""} search */
  function connection(search) {
    game.later("alone", search === "open" ? ALONE_MS : null, () => game.show({ search: "alone" }));
    keepAwake(search !== "" && search !== "superseded", "waiting");
    game.show({ search });
  }

  function follow() {
    life.abort();
    life = new AbortController();
    connection(signal.aborted ? "" : "connecting");
    if (!document.hidden && !signal.aborted) new Socket(path, {}, { message, connection }, life.signal);
  }

  document.addEventListener("visibilitychange", follow, { signal });
  signal.addEventListener("abort", follow);
  follow();
}
