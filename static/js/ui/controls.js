/** @import { Game } from "../game.js" */

import { one, seconds, within } from "../dom.js";
import { openDialog } from "./dialogs.js";
import { pref, setPref } from "./prefs.js";
import { shareText } from "./share.js";

/**
 * The table's buttons.
 * @param {Game} game
 * @param {HTMLElement} app
 * @param {AbortSignal} signal
 */
export function watchControls(game, app, signal) {
  const { socket } = game;

  function askForDeal() {
    const state = game.own;
    const midRound = state && state.phase !== "waiting" && state.phase !== "finished";
    if (midRound && state.mode !== "online") openDialog(one(app, "#confirm"));
    else game.newDeal();
  }

  /** @param {HTMLElement} button */
  async function shareTime(button) {
    const state = game.own;
    if (!state) return;
    const won = gettext("Speed, daily deal of %s: I won in %s.");
    const other =
      state.winner === null
        ? gettext("Speed, daily deal of %s: a draw in %s.")
        : gettext("Speed, daily deal of %s: I lost in %s.");
    const text = interpolate(state.winner === 0 ? won : other, [state.day ?? "", seconds(state.time_ms ?? 0)]);
    game.remark(await shareText(`${text} ${button.dataset.link}`));
  }

  /** @type {Record<string, (button: HTMLElement) => void>} */
  const actions = {
    ready: () => game.ready(0),
    "ready-top": () => game.ready(1),
    flip: () => game.flip(),
    pause: () => game.pause(),
    rules: () => game.pause(),
    "new-deal": askForDeal,
    "deal-anyway": () => game.newDeal(),
    again: () => game.newDeal(),
    agree: () => game.newDeal(),
    repair: () => game.newDeal(),
    "keep-deal": () => socket.send({ type: "keep_deal" }),
    "free-seat": () => socket.send({ type: "free_seat" }),
    "share-time": shareTime,
    turn: () => setPref("turned", !pref("turned")),
    reconnect: () => socket.connect(),
    "take-seat": () => {
      socket.watching = false;
      socket.connect();
    },
  };

  // While another finger is on the screen a touch makes no click, so these act on the touch itself.
  const instant = "[data-do^=ready], [data-do=flip], [data-do=pause]";
  let touched = false;
  app.addEventListener(
    "pointerup",
    (event) => {
      const button = event.pointerType === "touch" && within(event, instant);
      touched = Boolean(button);
      if (button) actions[button.dataset.do ?? ""](button);
    },
    { signal },
  );
  app.addEventListener(
    "click",
    (event) => {
      const button = within(event, "[data-do]");
      if (button && !(touched && event.detail)) actions[button.dataset.do ?? ""]?.(button);
      // After a click, Enter should mean Ready and not the same button again.
      if (event.detail && within(event, ".table button") && !document.querySelector("dialog[open]")) {
        game.table.focus({ preventScroll: true });
      }
    },
    { signal },
  );
  // The computer would play on behind a dialog.
  document.addEventListener("dialog", () => game.own?.mode !== "online" && game.pause(), { signal });
}
