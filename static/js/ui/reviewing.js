// A replay shown in place of the table, which stays connected behind it.

/** @import { Game } from "../game.js" */

import { all, one } from "../dom.js";
import { sides } from "../predict.js";
import { ask } from "../transport/site.js";
import { rematchAsked, status } from "./status.js";

/** @type {AbortController | undefined} */
let showing;

export function closeReview() {
  showing?.abort();
}

/** @type {(app: HTMLElement, game: Game, path: string) => Promise<void>} */
export async function openReview(app, game, path) {
  closeReview();
  showing = new AbortController();
  const { signal } = showing;
  const { reviewScript = "", reviewStyles: href } = app.dataset;
  if (!document.querySelector(`link[href="${href}"]`)) {
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
  }
  const response = await ask(path, { headers: { "HX-Request": "true" } });
  if (!response) return game.remark(gettext("The replay will come when the network is back."));
  const [review] = all(new DOMParser().parseFromString(await response.text(), "text/html"), ".review");
  const ours = response.headers.get("Speed-Release") === document.documentElement.dataset.release;
  const script =
    review && (ours || !document.documentElement.dataset.release) && (await import(reviewScript).catch(() => null));
  if (signal.aborted) return;
  if (!script) return location.assign(path);
  if (location.pathname !== path) history.pushState(null, "", path);
  app.replaceWith(review);
  scrollTo(0, 0);
  script.review(review, signal);
  one(review, "[data-back]").onclick = (event) => {
    event.preventDefault();
    history.back();
  };
  /** @type {Game["watchers"][0]} */
  const call = (_before, state) => {
    const line = one(review, ".called");
    line.hidden = state.phase === "finished" && !state.players[sides(state)[1]].wants_deal;
    line.textContent = rematchAsked(state, game.picture.setup) || status({ ...game.picture, state, notice: "" });
  };
  game.watchers.push(call);
  signal.addEventListener("abort", () => {
    game.watchers.splice(game.watchers.indexOf(call), 1);
    review.replaceWith(app);
    game.table.focus({ preventScroll: true });
  });
}
