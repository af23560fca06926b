/** @import { Game } from "../game.js" */

import { one, within } from "../dom.js";
import { underWay } from "../predict.js";
import { closeDialogs, openDialog } from "./dialogs.js";
import { pref, setPref } from "./prefs.js";
import { chooseLevel, shareResult } from "./progress.js";
import { watchReactions, watchRematch } from "./rematch.js";
import { prepareLinks } from "./share.js";

/** @type {(game: Game, app: HTMLElement, signal: AbortSignal) => void} The table's buttons. */
export function watchControls(game, app, signal) {
  const { transport, table } = game;
  const online = table.dataset.mode === "online";
  const rematch = watchRematch(game);
  const react = watchReactions(game);
  let interrupted = false;

  function askFirst() {
    interrupted = underWay(game.own);
    openDialog(one(app, "#confirm"));
  }

  function askForDeal() {
    const state = game.own;
    if (!state) return;
    if (state.players.some(({ connected }) => !connected))
      game.remark(gettext("A new deal needs both players at the table."));
    else if (online || state.phase === "waiting" || state.phase === "finished") game.endRound("new_deal");
    else askFirst();
  }

  function switchStrict() {
    if (online) transport.send({ type: "strict", on: !game.strict });
    else setPref(table.dataset.mode === "local" ? "strictLocal" : "strict", !game.strict);
  }

  /** @type {Record<string, (button: HTMLElement) => void>} */
  const actions = {
    ready: () => game.ready(0),
    "ready-top": () => game.ready(1),
    flip: () => game.flip(),
    pause: () => game.pause(),
    "new-deal": askForDeal,
    resign: askFirst,
    "give-up": () => game.endRound(online ? "resign" : "new_deal"),
    "keep-playing": () => interrupted && !online && game.ready(),
    again: rematch,
    agree: () => game.endRound("new_deal"),
    repair: () => game.endRound("new_deal"),
    "keep-deal": () => transport.send({ type: "keep_deal" }),
    "not-now": () => transport.send({ type: "keep_deal" }),
    "free-seat": () => transport.send({ type: "free_seat" }),
    strict: switchStrict,
    "strict-next": switchStrict,
    level: (button) => chooseLevel(game, button.getAttribute("value") ?? ""),
    "try-match": () => {
      chooseLevel(game, "match");
      rematch();
    },
    "share-time": (button) => shareResult(game, button),
    turn: () => setPref("turned", !pref("turned")),
    tray: () => {
      game.panel.trayOpen = !game.panel.trayOpen;
      game.show({});
    },
    react,
    reconnect: () => transport.connect(),
    "take-seat": () => transport.connect(true),
  };
  game.goOn = () => (game.own?.phase === "finished" ? rematch() : game.ready());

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
      // Afterwards, Enter should mean Ready and not the same button again.
      if (within(event, ".table button[data-do]") && !app.querySelector("dialog[open]"))
        table.focus({ preventScroll: true });
    },
    { signal },
  );
  // The computer would play on behind a dialog.
  document.addEventListener("dialog", () => !online && game.pause(), { signal });
  for (const name of ["online", "offline"]) document.addEventListener(name, () => game.show({}), { signal });

  // No dialog stays in the way of news.
  game.watchers.push((before, state) => {
    if (!before) return;
    const begins = underWay(state) && !underWay(before);
    const ends = state.phase === "finished" && before.phase !== "finished";
    if (begins || ends || (before.guest === "free" && !state.guest)) closeDialogs();
    // Its seat was freed while this page slept.
    if (before.seat !== null && state.seat === null) table.dataset.watch ??= "freed";
  });
  game.onLink = (link) => {
    if (link === "superseded" || link === "gone") closeDialogs();
    if (link === "superseded") table.dataset.watch = "moved";
  };
  prepareLinks(table);
}
