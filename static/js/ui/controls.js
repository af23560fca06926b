/** @import { Game } from "../game.js" */
/** @import { State } from "../types.js" */
/** @typedef {Record<string, (button: HTMLElement) => void>} Actions By the `data-do` of their buttons. */

import { one, within } from "../dom.js";
import { on } from "../events.js";
import { underWay } from "../predict.js";
import { isVacant } from "../present/people.js";
import { closeDialogs, openDialog } from "./dialogs.js";

const STEPPED_AWAY_MS = 60_000;
// While another finger is on the screen a touch makes no click, so these act on the touch itself.
const INSTANT = "[data-do^=ready], [data-do=flip], [data-do=pause]";

/** @type {(game: Game, app: HTMLElement, more: Actions) => void} The buttons of every table, and a feature's own. */
export function watchControls(game, app, more) {
  const { transport, table, signal } = game;
  const online = table.dataset.mode === "online";
  let interrupted = false;
  let touched = false;

  const askFirst = () => openDialog(one(app, "#confirm"));

  /** @param {string} id The computer would play on behind a dialog. */
  function pauseBehind(id) {
    // The question is reached through the menu, which has paused the round already.
    if (id !== "confirm") interrupted = underWay(game.own);
    if (!online) game.pause();
  }

  /** @type {Actions} */
  const actions = {
    ready: () => game.ready(0),
    flip: () => game.flip(),
    pause: () => game.pause(),
    again: () => game.rematch(),
    deal: () => game.endRound("new_deal"),
    "new-deal": () =>
      ["waiting", "finished"].includes(game.own?.phase ?? "") ? game.endRound("new_deal") : askFirst(),
    resign: askFirst,
    "give-up": () => game.endRound(online ? "resign" : "new_deal"),
    "keep-playing": () => interrupted && !online && game.ready(),
    strict: () => transport.send({ type: "strict", on: !game.own?.strict }),
    "head-start": () => transport.send({ type: "head_start", on: !game.own?.head_start }),
    reconnect: () => transport.connect(),
    reload: () => location.reload(),
    ...more,
  };

  /** @param {PointerEvent} event */
  function lift(event) {
    const button = event.pointerType === "touch" && within(event, INSTANT);
    touched = Boolean(button);
    if (button) actions[button.dataset.do ?? ""](button);
  }

  /** @param {MouseEvent} event */
  function click(event) {
    const button = within(event, "[data-do]");
    if (button && !(touched && event.detail)) actions[button.dataset.do ?? ""]?.(button);
    // Afterwards, Enter should mean Ready and not the same button again.
    if (within(event, ".table button") && button && !app.querySelector("dialog[open]"))
      table.focus({ preventScroll: true });
  }

  /** @type {(before: State | null, state: State) => void} */
  function follow(before, state) {
    if (!before) return;
    // No dialog stays in the way of news.
    const changed =
      before.phase !== state.phase && (state.phase === "finished" || (underWay(state) && !underWay(before)));
    const seatTaken = [0, 1].some((seat) => isVacant(before, seat) && !isVacant(state, seat));
    if (changed || seatTaken) closeDialogs();
    if (state.round === before.round) return;
    const stillHere = !document.hidden && table.isConnected && performance.now() - game.rematchAt < STEPPED_AWAY_MS;
    // Rematch also means Ready, unless there are uneven counts to see first.
    if (stillHere && !state.head_start?.cards) game.ready();
    game.rematchAt = -Infinity;
  }

  app.addEventListener("pointerup", lift, { signal });
  app.addEventListener("click", click, { signal });
  on("state", follow, signal);
  on("dialog", pauseBehind, signal);
  on("connection", (connection) => (connection === "superseded" || connection === "gone") && closeDialogs(), signal);
}
