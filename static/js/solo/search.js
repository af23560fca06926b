/** @import { Game } from "../game.js" */

import { one, page, write } from "../dom.js";
import { Socket } from "../transport/socket.js";
import { session } from "../transport/store.js";
import { linkFault } from "../ui/status.js";

/** @type {(strip: HTMLElement, game: () => Game, signal: AbortSignal) => void} A hidden tab is not paired. */
export function seekStranger(strip, game, signal) {
  /** @type {Record<string, string>} */
  const texts = {
    open: gettext("Looking for a person. Play the computer while you wait."),
    lost: gettext("No connection. The search will go on when it is back."),
    too_much: gettext("Too many searches from your network. Try again within the hour."),
    superseded: gettext("You are now looking in another tab."),
  };
  let life = new AbortController();

  /** @param {{room?: string}} news */
  function message({ room }) {
    if (!room) return;
    const { phase = "waiting" } = game().own ?? {};
    if (phase !== "waiting" && phase !== "finished") session.put("speed.kept", room);
    game().pause("left");
    // Back should lead to the game that was kept, and not to another search.
    history.replaceState(null, "", page.dataset.computerUrl);
    location.assign(room);
  }

  function follow() {
    life.abort();
    life = new AbortController();
    if (document.hidden || signal.aborted) return;
    const link = (/** @type {string} */ name) => write(one(strip, "p"), texts[name] ?? linkFault(name));
    new Socket(strip.dataset.socket ?? "", {}, { message, link }, life.signal);
  }

  document.addEventListener("visibilitychange", follow, { signal });
  signal.addEventListener("abort", follow);
  follow();
}
