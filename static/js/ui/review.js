// htmx fetches a finished round's review, and it is shown in place of the table, which stays connected behind it.

import { onHtmx } from "../documents/htmx.js";
import { all, one } from "../dom.js";
import { emit } from "../events.js";

const app = one(document, "#app");
const review = one(document, "#review");

/** @param {HTMLElement} place The calls to other tables go with the player. */
export const bringCalls = (place, from = document.body) => place.prepend(...all(from, "[data-call]"));

onHtmx("configRequest", (request, link) => {
  if (link.matches("[data-do=replay]")) request.path = link.getAttribute("href");
});
onHtmx("beforeSwap", ({ xhr, target, shouldSwap }) => {
  if (target !== review || !shouldSwap) return;
  history.pushState(null, "", xhr.responseURL);
  app.remove();
});
onHtmx("afterSwap", ({ target }) => {
  if (target !== review) return;
  scrollTo(0, 0);
  bringCalls(one(review, ".calls"), app);
  one(review, "[data-back]").onclick = (event) => {
    event.preventDefault();
    history.back();
  };
  emit("review", true);
});

/** Call it when the address has changed. Returns whether it is a table's, and not a replay's. */
export function showTable() {
  if (location.pathname.startsWith("/replay/") && !location.pathname.endsWith("/play/")) {
    location.reload();
    return false;
  }
  if (app.isConnected) return true;
  bringCalls(one(app, ".notices"));
  review.replaceChildren();
  review.before(app);
  one(app, ".table").focus({ preventScroll: true });
  emit("review", false);
  return true;
}
