// What every page with a table starts from. Each feature's `main.js` adds its transport and its own parts.

/** @import { Listener, Transport } from "./types.js" */
/** @import { Actions } from "./ui/controls.js" */

import { watchKeys } from "./board/keys.js";
import { watchPointers } from "./board/pointer.js";
import { one, page } from "./dom.js";
import { watchEar } from "./ear/ear.js";
import { numbers } from "./engine/numbers.js";
import { on } from "./events.js";
import { Game } from "./game.js";
import { upload } from "./transport/saves.js";
import { watchControls } from "./ui/controls.js";
import { fetchNews } from "./ui/documents.js";
import "./ui/install.js";
import "./ui/leaving.js";
import { watchOffers } from "./ui/offers.js";
import { watchPanel } from "./ui/panel.js";
import { showTable } from "./ui/review.js";
import { watchSounds } from "./ui/sound.js";

export const app = one(document, "#app");

/**
 * Bring the table in the page to life. `feature` listens to the game, and returns what its own buttons do.
 * @type {(open: (listener: Listener, signal: AbortSignal) => Transport, feature: (game: Game) => Actions,
 *   signal?: AbortSignal) => Game}
 */
export function mount(open, feature, signal = new AbortController().signal) {
  const game = new Game(one(app, ".table"), (listener) => open(listener, signal), signal);
  watchPointers(game, signal);
  watchKeys(game, signal);
  watchSounds(game);
  watchControls(game, app, { ...watchOffers(game), ...feature(game) });
  watchPanel(game, app);
  watchEar(game);
  return game;
}

if (!("structuredClone" in window && "HTMLDialogElement" in window)) one(document, ".too-old").classList.add("now");
Object.assign(numbers, JSON.parse(page.dataset.numbers ?? ""));
addEventListener("popstate", showTable);
on("dialog", (id) => (id === "ways" || id === "menu") && fetchNews());
on("network", (online) => online && upload());
upload();
