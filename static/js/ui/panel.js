// Everything at the table but the cards: it is drawn, and what has just changed is marked by a sound or a movement.

/** @import { Game } from "../game.js" */
/** @import { Presentation, State } from "../types.js" */

import { pop } from "../board/anim.js";
import { one, set, within, write } from "../dom.js";
import { on } from "../events.js";
import { underWay } from "../predict.js";
import { draw } from "./draw.js";
import { holdScreen } from "./screen.js";
import { sound } from "./sound.js";

const SETTLE_MS = 900;

/** @type {(game: Game, text: string) => void} For a screen reader. */
export function announce(game, text) {
  write(one(game.table, ".announcer"), text);
}

/** @type {(game: Game, app: HTMLElement) => void} */
export function watchPanel(game, app) {
  const { table, signal } = game;
  const result = one(table, "[data-result]");
  const news = one(result, ".news");
  const verdict = () => `${one(result, "h2").textContent}\n${one(result, ".time").textContent}`;

  /** @param {Presentation} presentation */
  function redraw(presentation) {
    const live = game.viewer.connection === "open" ? game.state : null;
    const resultIsNew = presentation.result && result.hidden;
    const [wordsBefore, newsBefore] = [verdict(), news.textContent];
    draw(app, presentation);
    if (presentation.result && resultIsNew) {
      pop(one(result, "h2"));
      announce(game, `${verdict()}\n${news.textContent}`.trim());
    } else if (verdict() !== wordsBefore) {
      announce(game, ""); // A name has changed or gone, and must not linger in what was spoken.
    } else if (news.textContent !== newsBefore) {
      announce(game, news.textContent ?? "");
    }
    if (live?.replay) set(one(table, "[data-do=replay]"), "href", live.replay);
    if (holdScreen(table, underWay(live)) && !app.querySelector("dialog[open]")) table.focus({ preventScroll: true });
    set(table, "data-ended", game.state?.ended ?? "");
  }

  /** @param {number} ms */
  function countDown(ms) {
    const face = one(table, ".countdown");
    const number = Math.max(1, Math.ceil(ms / 1000 - 0.05));
    write(face, String(number));
    pop(face);
    sound("tick");
    game.later("countdown", number > 1 ? ms - (number - 1) * 1000 : null, () => countDown((number - 1) * 1000));
  }

  /** @type {(before: State | null, state: State) => void} */
  function follow(before, { phase, starts_in_ms = 0 }) {
    if (phase !== "countdown") game.later("countdown", null, () => {});
    else if (before?.phase !== phase) countDown(starts_in_ms);
    if (!before || before.phase === phase) return;
    // The next result may be in the same words, which would not be spoken again.
    if (phase !== "finished") return announce(game, "");
    result.toggleAttribute("data-settling", true);
    game.later("settle", SETTLE_MS, () => result.removeAttribute("data-settling"));
  }

  /** @param {Event} press Fingers that are still racing, on the screen or the keys, must not deal the result away. */
  function ignoreWhileSettling(press) {
    if (!result.hasAttribute("data-settling") || within(press, "form")) return;
    press.preventDefault();
    press.stopPropagation();
  }

  on("draw", redraw, signal);
  on("state", follow, signal);
  result.addEventListener("click", ignoreWhileSettling, { capture: true, signal });
  signal.addEventListener("abort", () => holdScreen(table, false));
}
